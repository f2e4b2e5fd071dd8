"""A network that runs on its own outputs."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from iresn.arrays import Floats, Ints
from iresn.reservoir.features import ReadOut
from iresn.reservoir.scaling import Scaling
from iresn.reservoir.stepper import Stepper

_MARGIN = 0.25  # of the training range; beyond it, a run has left that range
_HELD_AT = 100  # training ranges; a run that blows up is held there, so that it stays finite


@dataclass(frozen=True, eq=False)
class Loop:
    """Each row's targets are the next row's inputs in these `columns`.

    `lowest` and `highest` are the targets' range in training, and `last` their final values.
    `noise` is what training added to the fed inputs.
    """

    columns: Ints
    lowest: Floats
    highest: Floats
    last: Floats
    noise: float = 0.0

    def ending(self, targets: Floats, outputs: Floats) -> Self:
        """After a row with these targets, or with the model's outputs where they are missing."""
        return replace(self, last=np.where(np.isnan(targets), outputs, targets))

    def run(self, stepper: Stepper, scaling: Scaling, read_out: ReadOut, inputs: Floats) -> Floats:
        """The outputs (steps, targets, lanes) for scaled inputs (steps, inputs, lanes).

        From the second step on, the fed columns of `inputs` are overwritten. `read_out` gives
        outputs (targets, lanes) in the targets' own units.
        """
        center, spread = scaling.center[self.columns, None], scaling.spread[self.columns, None]
        low, high = (bound[:, None] for bound in self._widened(_HELD_AT))
        in_order = np.array_equal(self.columns, np.arange(inputs.shape[1]))
        fed = slice(None) if in_order else self.columns  # a slice is much faster
        outputs = np.empty((len(inputs), len(self.columns), inputs.shape[2]))
        scaled = inputs[0, fed]
        for row, output in zip(inputs, outputs, strict=True):
            row[fed] = scaled
            np.fmin(np.fmax(read_out(stepper.step(row)), low), high, out=output)
            scaled = (output - center) / spread
        return outputs

    def leaves_range_at(self, outputs: Floats) -> int | None:
        """The first of the outputs (rows, targets) that is well outside the training range."""
        low, high = self._widened(_MARGIN)
        outside = np.flatnonzero(((outputs < low) | (outputs > high)).any(axis=1))
        return int(outside[0]) if len(outside) else None

    def _widened(self, ranges: float) -> tuple[Floats, Floats]:
        reach = ranges * np.maximum(self.highest - self.lowest, 1e-9 * np.abs(self.highest))
        return self.lowest - reach, self.highest + reach
