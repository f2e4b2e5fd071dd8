"""The recurrent weight matrix W and its spectrum."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from iresn.arrays import Floats, Ints, Mask, spans
from iresn.reservoir.spectrum import compressed

_SPARSE_BELOW = 0.15  # the share of non-zeros under which CSR beats a dense product
_DENSE_IN_ONE_LANE, _DENSE_IN_SEVERAL = 120, 40  # neurons, whose zeros cost less than skipping them
_TINY_BLOCK = 6


class Multiplier(NamedTuple):
    """`multiply` takes states, and gives W times them, in this `shape`."""

    multiply: Callable[[Floats], Floats]
    shape: tuple[int, ...]

    def flat(self, states: Floats) -> Floats:
        return self.multiply(states.reshape(self.shape)).reshape(states.shape)


@dataclass(frozen=True, eq=False)
class Weights:
    """A block-diagonal matrix (equation 27). An ordinary reservoir is a single block."""

    blocks: tuple[Floats, ...]

    @cached_property
    def size(self) -> int:
        return sum(len(block) for block in self.blocks)

    @cached_property
    def spans(self) -> list[slice]:
        """Each block's neurons."""
        return spans(tuple(map(len, self.blocks)))

    @cached_property
    def block_numbers(self) -> Ints:
        """For each neuron, the index of its block."""
        sizes = np.array([len(block) for block in self.blocks], dtype=np.intp)
        return np.repeat(np.arange(len(sizes)), sizes)

    def neurons_of(self, blocks: Ints) -> Mask:
        wanted = np.zeros(len(self.blocks), dtype=bool)
        wanted[blocks] = True
        return wanted[self.block_numbers]

    def dense(self) -> Floats:
        matrix = np.zeros((self.size, self.size))
        for own, block in zip(self.spans, self.blocks, strict=True):
            matrix[own, own] = block
        return matrix

    @property
    def density(self) -> float:
        return int(sum(np.count_nonzero(block) for block in self.blocks)) / max(self.size, 1) ** 2

    def multiply(self, states: Floats) -> Floats:
        """W @ states, for states of shape (neurons, lanes)."""
        return self.multiplier(states.shape[1]).flat(states)

    def multiplier(self, lanes: int) -> Multiplier:
        """The quickest way to `multiply` so many lanes."""
        dense = self.size <= (_DENSE_IN_ONE_LANE if lanes == 1 else _DENSE_IN_SEVERAL)
        operand = self.dense() if dense else self._operand
        if operand.ndim == 2:
            return Multiplier(operand.dot, (self.size, lanes))
        if lanes == 1 and operand.shape[1] <= _TINY_BLOCK:
            operand = np.asfortranarray(operand)  # NumPy then loops, and calls no BLAS for each
        return Multiplier(partial(np.matmul, operand), (*operand.shape[:2], lanes))

    @cached_property
    def eigenvalues(self) -> NDArray[np.complex128]:
        """Block by block, in the order of the neurons."""
        return self._by_block(np.linalg.eigvals).astype(np.complex128)

    @cached_property
    def singular_values(self) -> Floats:
        """Block by block, in the order of the neurons."""
        return self._by_block(np.linalg.svdvals)

    @cached_property
    def stack(self) -> Floats | None:
        """The blocks as one array, if they are of one size."""
        return np.array(self.blocks) if len({len(block) for block in self.blocks}) == 1 else None

    @cached_property
    def _operand(self) -> Any:
        stack = self.stack
        if stack is not None and np.count_nonzero(stack) > _SPARSE_BELOW * stack.size:
            return stack
        parts = [compressed(block) for block in self.blocks]
        return parts[0] if len(parts) == 1 else sparse.block_diag(parts, format="csr")

    def _by_block(self, spectrum: Callable[[Floats], NDArray[Any]]) -> NDArray[Any]:
        if self.stack is not None:
            return spectrum(self.stack).ravel()
        return np.concatenate([np.empty(0), *map(spectrum, self.blocks)])
