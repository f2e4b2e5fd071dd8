"""The pseudo-inverse readout of a growing H, judged on the last rows."""

from functools import cached_property

import numpy as np

from iresn.arrays import Floats
from iresn.readout.factor import Factor
from iresn.readout.path import RidgePath
from iresn.readout.threads import one_blas_thread


class HoldOutPath(RidgePath):
    """A path at c = 0 whose blocked error is that of the last fold alone."""

    def weights(self, size: int, ridge: float) -> Floats:
        with one_blas_thread():
            return self._whole.leading(size).minimum_norm()

    def blocked(self, ridge: float) -> Floats:
        return self._held_out

    def train(self, ridge: float) -> Floats:
        return self.residuals(ridge)[self.sizes] / self.targets.size

    def loo(self, ridge: float) -> Floats:
        """Infinite: without a penalty, leverages reach 1."""
        return np.full(len(self.sizes), np.inf)

    @cached_property
    def _held_out(self) -> Floats:
        last = self.folds[-1]
        fitted = Factor.merge(self._within(range(last.excluded.start)))
        held = Factor.merge(self._within(last.held))
        weights = np.zeros((fitted.n_columns, len(self.sizes), self.targets.shape[1]))
        for place, size in enumerate(self.sizes):
            weights[:size, place] = fitted.leading(size).minimum_norm()
        return np.asarray(held.squared_errors(weights) / (len(last.held) * self.targets.shape[1]))
