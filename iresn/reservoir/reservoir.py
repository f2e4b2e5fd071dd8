"""A reservoir as an immutable value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from iresn.arrays import Floats, Ints
from iresn.reservoir.couplings import Hierarchy, Lateral
from iresn.reservoir.forgetting import block_memories, slowest_first, typical_memory
from iresn.reservoir.lanes import Group, Noise, Reader, TimeLoop, count_lanes
from iresn.reservoir.neurons import NEURONS, Activation
from iresn.reservoir.spectrum import largest_singular_value
from iresn.reservoir.steps import Steps, plain, time_warping
from iresn.reservoir.weights import Weights

_FEWEST_ROWS_FOR_LANES = 200


@dataclass(frozen=True, eq=False)
class Reservoir:
    """x(n) = (1 - leak) x(n-1) + leak f(W x(n-1) + W_in u(n) + bias).

    With leak 1 and no bias this is the paper's equation 1. `input_weights` has shape
    (neurons, inputs); `bias` and `leak` have one value a neuron. `activation` names the kind of
    neuron, which may have a step rule of its own, and a `coupling` joins the blocks.
    """

    weights: Weights
    input_weights: Floats
    bias: Floats
    leak: Floats
    activation: str = "tanh"
    coupling: Lateral | Hierarchy | None = None

    @classmethod
    def empty(cls, n_inputs: int) -> Self:
        return cls(Weights(()), np.empty((0, n_inputs)), np.empty(0), np.empty(0))

    @classmethod
    def join(cls, parts: Sequence["Reservoir"]) -> Self:
        """Reservoirs with one activation, side by side and unconnected (equation 27)."""
        filled = [part for part in parts if part.n_neurons] or [cls.empty(0)]
        if len(filled) > 1 and any(p.coupling or p.neuron.rule is not plain for p in filled):
            raise ValueError("Only plain neurons in uncoupled blocks can be joined to others.")
        return cls(
            Weights(tuple(block for part in parts for block in part.weights.blocks)),
            np.concatenate([part.input_weights for part in parts]),
            np.concatenate([part.bias for part in parts]),
            np.concatenate([part.leak for part in parts]),
            filled[0].activation,
            filled[0].coupling,
        )

    def with_holders(self, input_weights: Floats) -> Self:
        """With further units outside W, in which a step rule or a coupling keeps its signals."""
        count = len(input_weights)
        return replace(
            self,
            weights=Weights((*self.weights.blocks, np.zeros((count, count)))),
            input_weights=np.concatenate([self.input_weights, input_weights]),
            bias=np.append(self.bias, np.zeros(count)),
            leak=np.append(self.leak, np.ones(count)),
        )

    def keep_blocks(self, blocks: Ints) -> Self:
        """Only the blocks with these numbers, in their old order. They must be unconnected."""
        neurons = self.weights.neurons_of(blocks)
        return replace(
            self,
            weights=Weights(tuple(self.weights.blocks[block] for block in np.unique(blocks))),
            input_weights=self.input_weights[neurons],
            bias=self.bias[neurons],
            leak=self.leak[neurons],
        )

    @property
    def n_neurons(self) -> int:
        return len(self.bias)

    @property
    def eigenvalues(self) -> NDArray[np.complex128]:
        return self.weights.eigenvalues

    @property
    def singular_values(self) -> Floats:
        return self.weights.singular_values

    @property
    def spectral_radius(self) -> float:
        return float(np.abs(self.eigenvalues).max(initial=0))

    @property
    def largest_singular_value(self) -> float:
        return float(self.singular_values.max(initial=0))

    @property
    def density(self) -> float:
        return self.weights.density

    @property
    def neuron(self) -> Activation:
        """The function that `activation` names, with its derivative."""
        return NEURONS[self.activation]

    @cached_property
    def block_contractions(self) -> Floats:
        """1 - leak + leak L s_max for each block alone, where L is the activation's largest slope.

        Time-warping neurons may have any leak from 0 to 1. Bitstreams take |W|, for their mean.
        """
        gains, bounds = self._gains, []
        for own, block in zip(self.weights.spans, self.weights.blocks, strict=True):
            block = np.abs(block) if self.neuron.noisy else block
            renewed = largest_singular_value(gains[own, None] * block)
            warps = self.neuron.rule is time_warping
            bounds.append(max(1, renewed) if warps else 1 - self.leak[own].min() + renewed)
        return np.array(bounds, dtype=float)

    @property
    def contraction(self) -> float:
        """The most that a step multiplies the distance between two runs by.

        Below 1, the echo state property is guaranteed. With a `coupling` it is a rate for the long
        run, as one block may first amplify what another passes on, or infinite if none is known.
        """
        if self.coupling:
            return self.coupling.contraction(self.block_contractions, self._gains)
        return float(self.block_contractions.max(initial=0))

    def run(self, inputs: Floats, start: Floats | None = None) -> Floats:
        """The states (rows, neurons) for inputs (rows, inputs), from `start` or from zero."""
        if not len(inputs):
            return np.empty((0, self.n_neurons))
        start = np.zeros(self.n_neurons) if start is None else start
        return self.read(inputs, start, lambda states, rows: states, self.n_neurons)[0].T

    def read(
        self,
        inputs: Floats,
        start: Floats,
        reader: Reader,
        width: int,
        noise: Noise | None = None,
        sequences: int = 1,
    ) -> tuple[Floats, Floats]:
        """What `reader` makes of the states, of shape (width, rows), and the last state.

        The inputs may be several equally long `sequences`, which each begin at `start`.
        """
        repeatable = noise is None and not self.neuron.noisy
        if repeatable and sequences == 1 and (lanes := self._count_lanes(len(inputs))) > 1:
            return TimeLoop(self._groups, reader, width).run(inputs, start, lanes)
        return TimeLoop([self._whole()], reader, width, noise).run_apart(inputs, start, sequences)

    def step(self, received: Floats, states: Floats) -> Floats:
        """The next states (neurons, lanes), for inputs (inputs, lanes) above a row of ones."""
        new: Floats = self._drive_weights.dot(received)
        self._steps(new[None], states)
        return new

    def _count_lanes(self, rows: int) -> int:
        if rows < _FEWEST_ROWS_FOR_LANES:
            return 1
        run_up = int(self._memories.mean() * self.n_neurons)
        return count_lanes(rows, int(self._memories.max()), self.n_neurons, run_up)

    @cached_property
    def _memories(self) -> Ints:
        """The steps that it takes to forget: for each block, or one number for the whole."""
        memories = None
        if self.neuron.rule is plain and not self.coupling:
            memories = block_memories(self.weights, self._drive_weights, self.leak, self.neuron)
        return np.array([typical_memory(self.leak)]) if memories is None else memories

    @cached_property
    def _groups(self) -> list[Group]:
        *some, (_, shortest) = slowest_first(self._memories)
        return [*(self._part(*each) for each in some), self._whole(shortest)]

    def _whole(self, memory: int = 0) -> Group:
        return Group(self._steps, self._drive_weights, slice(None), memory)

    def _part(self, blocks: Ints, memory: int) -> Group:
        part = self.keep_blocks(blocks)
        return Group(part._steps, part._drive_weights, self.weights.neurons_of(blocks), memory)

    @cached_property
    def _drive_weights(self) -> Floats:
        return np.column_stack([self.input_weights, self.bias])

    @property
    def _gains(self) -> Floats:
        """The most that each neuron's state changes with its pre-activation."""
        neuron = self.neuron
        leak = np.ones(self.n_neurons) if neuron.rule is time_warping else self.leak
        return leak * (neuron.slopes(self.n_neurons) if neuron.slopes else neuron.slope)

    @cached_property
    def _steps(self) -> Steps:
        if not self.n_neurons:
            return lambda states, state: None
        steps = self.neuron.rule(self, self.neuron.apply)
        return self.coupling.wrap(steps) if self.coupling else steps

    def __getstate__(self) -> dict[str, object]:
        """Without the cached steps, which are closures and cannot be sent to another process."""
        return {
            name: kept for name, kept in vars(self).items() if name not in ("_steps", "_groups")
        }
