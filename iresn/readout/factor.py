"""Ridge regression from the triangular factor of [H, T].

Let [H, T] = QR. Every sum of squares that the regression needs is the same for R as for the
rows themselves, so R stands in for them, and factors of separate rows can be merged. A penalty
is further rows, sqrt(c) on the diagonal. Nothing forms H'H, which would square the condition
number and lose all that lies below c = 1e-10 or so.

The leading part of R is the factor of the leading columns of H. One factor therefore solves the
regression for every size that a growing network passes through.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy.linalg import blas, lapack

from iresn.arrays import Floats, Ints, Mask
from iresn.readout.threads import side_by_side

_PANEL = 16  # LAPACK's block size
_PIECE_ROWS = 1000
_LONG, _WIDE = 300, 256  # from here geqrf is as fast as geqrt, and lets other threads run


@dataclass(frozen=True, eq=False)
class Factor:
    """R of [H, T]: upper triangular, and with fewer rows than columns if [H, T] has fewer."""

    upper: Floats
    n_columns: int

    @classmethod
    def of(cls, columns: Floats, targets: Floats) -> Self:
        """From H (rows, columns) and T (rows, targets), with at least one row."""
        both = np.concatenate([columns.T, targets.T]).T
        if len(both) >= _LONG and both.shape[1] >= _WIDE:
            packed = lapack.dgeqrf(both, lwork=4 * _PANEL * both.shape[1], overwrite_a=True)[0]
        else:
            packed = lapack.dgeqrt(min(2 * _PANEL, *both.shape), both, overwrite_a=True)[0]
        return cls(np.asfortranarray(np.triu(packed[: both.shape[1]])), columns.shape[1])

    @classmethod
    def merge(cls, factors: Iterable["Factor"]) -> Self:
        """The square factor of all the rows behind the given factors."""
        first = next(others := iter(factors))
        width = first.upper.shape[1]
        upper = np.zeros((width, width), order="F")
        upper[: len(first.upper)] = first.upper
        for other in others:
            upper = lapack.dtpqrt(
                len(other.upper), min(_PANEL, width), upper, other.upper, overwrite_a=True
            )[0]
        return cls(upper, first.n_columns)

    @classmethod
    def stack(cls, factors: Sequence["Factor"]) -> "Factor":
        """`merge`, except that a single factor, which may have few rows, stays as it is."""
        return factors[0] if len(factors) == 1 else cls.merge(factors)

    def leading(self, size: int) -> "Factor":
        """The same regression on the first `size` columns only."""
        if size == self.n_columns:
            return self
        n_targets = self.upper.shape[1] - self.n_columns
        targets = self.upper[:, self.n_columns :]
        rest = np.linalg.qr(targets[size:], mode="r")
        upper = np.block(
            [[self.upper[:size, :size], targets[:size]], [np.zeros((n_targets, size)), rest]]
        )
        return Factor(upper, size)

    def dependent(self) -> Mask:
        """Which columns of H add next to nothing to those before them."""
        columns = self.upper[:, : self.n_columns]
        return np.asarray(np.abs(columns.diagonal()) <= 1e-8 * np.linalg.norm(columns, axis=0))

    def penalize(self, ridge: float, penalized: Mask) -> "Factor":
        """The factor with c |w|^2 added for the `penalized` columns (equation 5)."""
        penalty = np.zeros((self.n_columns, self.upper.shape[1]), order="F")
        np.fill_diagonal(penalty, np.sqrt(ridge) * penalized)
        return Factor.merge([self, Factor(penalty, self.n_columns)])

    def weights(self) -> Floats:
        """Least-squares weights (columns, targets); after `penalize`, those of equation 9."""
        return self.weights_by_size(np.array([self.n_columns]))[:, 0]

    def minimum_norm(self) -> Floats:
        """The pseudo-inverse's weights (columns, targets), which exist for any H."""
        n = self.n_columns
        cutoff = np.finfo(float).eps * n
        if len(self.upper) >= n and lapack.dtrcon(self.upper[:n, :n])[0] > cutoff:
            return self.weights()  # no singular value would be dropped, so no SVD is needed
        used = self.upper[: np.flatnonzero(self.upper.any(axis=1)).max(initial=0) + 1]
        return np.asarray(np.linalg.lstsq(used[:, :n], used[:, n:], rcond=cutoff)[0])

    def weights_by_size(self, sizes: Ints) -> Floats:
        """Weights (columns, sizes, targets) of the first `size` columns, zero for the others."""
        n = self.n_columns
        used = np.arange(n)[:, None] < sizes
        projections = used[:, :, None] * self.upper[:n, None, n:]
        solved: Floats = blas.dtrsm(1.0, self.upper[:n, :n], projections.reshape(n, -1))
        return solved.reshape(projections.shape)

    def residuals(self) -> Floats:
        """The least sum of squares with 0, 1, 2, ... columns; after `penalize`, equation 26."""
        squares = np.sum(self.upper[:, self.n_columns :] ** 2, axis=1)
        return np.cumsum(squares[::-1])[::-1][: self.n_columns + 1]

    def squared_errors(self, weights: Floats) -> Floats:
        """|HW - T|^2 on this factor's rows, for each size in weights (columns, sizes, targets)."""
        n = self.n_columns
        outputs = (self.upper[:, :n] @ weights.reshape(n, -1)).reshape(-1, *weights.shape[1:])
        outputs -= self.upper[:, None, n:]
        return np.asarray(np.einsum("rst,rst->s", outputs, outputs))


def factors_of(chunks: Iterable[tuple[Floats, Floats]]) -> Iterator[Factor]:
    """Factors of chunks of H and T, made side by side, in pieces that suit the cache."""

    def jobs() -> Iterator[Callable[[], Factor]]:
        for chunk in chunks:
            rows, n_columns = chunk[0].shape
            count = max(1, rows // max(_PIECE_ROWS, 4 * n_columns))
            pieces = (np.array_split(values, count) for values in chunk)
            yield from (partial(Factor.of, *piece) for piece in zip(*pieces, strict=True))

    return side_by_side(jobs())
