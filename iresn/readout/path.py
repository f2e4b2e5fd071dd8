"""The errors of ridge readouts over the sizes of a growing H and over c."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial, wraps
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.linalg import blas

from iresn.arrays import Floats, Ints, Mask
from iresn.readout.factor import Factor
from iresn.readout.folds import Fold
from iresn.readout.threads import one_blas_thread, side_by_side

_TRUSTED = 1e-3  # the largest relative error in 1 - g for which a LOO value is given

Curve = Callable[["RidgePath", float], Floats]


def _once_per_ridge(compute: Curve) -> Curve:
    @wraps(compute)
    def lookup(path: "RidgePath", ridge: float) -> Floats:
        key = (compute.__name__, ridge)
        if key not in path.known:
            with one_blas_thread():
                path.known[key] = compute(path, ridge)
        return path.known[key]

    return lookup


class RidgePath:
    """Readouts on the first `sizes[0]`, `sizes[1]`, ... columns of H, at any c.

    H comes as `parts` of shape (rows, some columns), which paths share rather than copy. Each
    error is a mean square over rows and targets, one value a size, computed when first asked for.
    """

    def __init__(
        self,
        parts: Sequence[Floats],
        targets: Floats,
        penalized: Mask,
        folds: Sequence[Fold],
        sizes: Ints,
    ) -> None:
        self.parts = tuple(parts)
        self.targets = targets
        self.penalized = penalized
        self.folds = folds
        self.sizes = sizes
        self.known: dict[tuple[str, float], Floats] = {}

    def weights(self, size: int, ridge: float) -> Floats:
        """Equation 9 on the first `size` columns, where that is one of the `sizes`."""
        return self._every_size(ridge)[:size, self.sizes.tolist().index(size)].copy()

    @_once_per_ridge
    def _every_size(self, ridge: float) -> Floats:
        return self._weights(self._whole, ridge)

    @_once_per_ridge
    def residuals(self, ridge: float) -> Floats:
        """E of equation 26 with 0, 1, 2, ... columns."""
        return self._whole.penalize(ridge, self.penalized).residuals()

    @_once_per_ridge
    def train(self, ridge: float) -> Floats:
        return self._whole.squared_errors(self._every_size(ridge)) / self.targets.size

    def blocked(self, ridge: float) -> Floats:
        """The error on each contiguous fold of the readout fitted without it."""
        return np.asarray(self.by_fold(ridge).sum(axis=0))

    @_once_per_ridge
    def by_fold(self, ridge: float) -> Floats:
        """Each fold's share of `blocked`, of shape (folds, sizes)."""
        errors = [held.squared_errors(self._weights(rest, ridge)) for rest, held in self._splits]
        return np.array(errors) / self.targets.size

    def weights_by_fold(self, ridge: float) -> Floats:
        """The weights fitted without each fold, of shape (folds, columns, sizes, targets)."""
        with one_blas_thread():
            return np.array([self._weights(fitted, ridge) for fitted, _ in self._splits])

    @_once_per_ridge
    def loo(self, ridge: float) -> Floats:
        """Equation 28; infinite where rounding leaves 1 - g too uncertain.

        With R_c the penalised factor, Z = H R_c^-1 and z = Z'T, the outputs of the first n
        columns are the running sum of Z_j z_j, and their leverages g that of Z_j^2.
        """
        factor = self._whole.penalize(ridge, self.penalized)
        self.known["residuals", ridge] = factor.residuals()
        n = factor.n_columns
        upper = factor.upper[:n, :n]
        whitened = blas.dtrsm(1.0, upper, self._columns(slice(None)), side=1, overwrite_b=True).T
        squares = np.zeros((len(self.sizes), len(self.targets)))
        for projection, target in zip(factor.upper[:n, n:].T, self.targets.T, strict=True):
            squares += (self._running_sums(projection, whitened) - target) ** 2
        slack = 1 - self._running_sums(np.ones(n), np.square(whitened, out=whitened))

        pivots = np.abs(upper.diagonal())
        condition = np.maximum.accumulate(pivots) / np.minimum.accumulate(pivots)
        trusted = slack.min(axis=1) * _TRUSTED > np.finfo(float).eps * condition[self.sizes - 1]
        slack[~trusted] = 1
        squares /= np.square(slack, out=slack)
        return np.where(trusted, squares.sum(axis=1) / self.targets.size, np.inf)

    def _running_sums(self, scales: Floats, values: Floats) -> Floats:
        """For each size, the sum of scales[j] * values[j] over j < size."""
        last = self.sizes[-1]
        by_step = sparse.csr_array(
            (scales[:last], np.arange(last), np.append(0, self.sizes)),
            shape=(len(self.sizes), len(values)),
        )
        sums: Floats = by_step @ values
        for before, row in pairwise(sums):  # several times faster than cumsum along this axis
            row += before
        return sums

    def _weights(self, fitted: Factor, ridge: float) -> Floats:
        return fitted.penalize(ridge, self.penalized).weights_by_size(self.sizes)

    def _columns(self, rows: slice) -> Floats:
        return np.concatenate([part[rows].T for part in self.parts]).T

    @cached_property
    def _pieces(self) -> dict[int, Factor]:
        """A factor for each stretch of rows between the edges of the folds, by its first row."""
        spans = [span for fold in self.folds for span in (fold.held, fold.excluded)]
        edges = sorted({edge for span in spans for edge in (span.start, span.stop)})
        jobs = (partial(self._factor, slice(*ends)) for ends in pairwise(edges))
        return dict(zip(edges[:-1], side_by_side(jobs), strict=True))

    def _factor(self, rows: slice) -> Factor:
        return Factor.of(self._columns(rows), self.targets[rows])

    @cached_property
    def _whole(self) -> Factor:
        return Factor.merge(self._pieces.values())

    @cached_property
    def _splits(self) -> list[tuple[Factor, Factor]]:
        """For each fold, the factors of the rows to fit and of those held out."""
        starts = [0, *(fold.excluded.start for fold in self.folds)]
        stops = [*(fold.excluded.stop for fold in self.folds), len(self.targets)]
        before = self._ever_more(range(*edges) for edges in pairwise(starts))
        after = [*self._ever_more(range(*edges) for edges in reversed([*pairwise(stops)]))]
        return [
            (Factor.merge(earlier + after.pop()), Factor.stack(self._within(fold.held)))
            for earlier, fold in zip(before, self.folds, strict=True)
        ]

    def _ever_more(self, stretches: Iterable[range]) -> Iterator[list[Factor]]:
        """After each stretch of rows, one factor of all so far, or none while there are no rows."""
        factors: list[Factor] = []
        for stretch in stretches:
            factors = factors + self._within(stretch)
            factors = [Factor.stack(factors)] if factors else []
            yield factors

    def _within(self, rows: range) -> list[Factor]:
        return [piece for first, piece in self._pieces.items() if first in rows]
