"""The multi-step error: how readouts fare on their own outputs, in folds they have not seen."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from iresn.arrays import Floats, Ints
from iresn.growth.training import Training
from iresn.readout.closed_loop import Loop
from iresn.readout.folds import Fold
from iresn.reservoir.features import FeatureMap, State
from iresn.reservoir.signals import Signals
from iresn.reservoir.stepper import Stepper

_STARTS_A_FOLD = 3
_LONGEST_RUN = 100
_BLOWN_UP = 100  # variances of the target


class FreeRuns:
    """A few runs in each fold, each from the state that the true past leads to."""

    def __init__(
        self, rows: Training, loop: Loop, folds: Sequence[Fold], features: FeatureMap
    ) -> None:
        self._rows, self._loop, self._features = rows, loop, features
        shortest = min(len(fold.held) for fold in folds)
        steps = min(_LONGEST_RUN, max(shortest // 2, 1))
        places = np.concatenate(
            [np.linspace(f.held.start, f.held.stop - steps, _STARTS_A_FOLD) for f in folds]
        )
        states, inputs, targets = zip(*self._starts(places.astype(int), steps), strict=True)
        self._states = np.array(states, dtype=object).reshape(len(folds), 1, -1)
        by_fold = steps, -1, *self._states.shape
        self._inputs = np.stack(inputs, axis=-1).reshape(by_fold)
        self._targets = np.stack(targets, axis=-1).reshape(by_fold)

    def errors(self, weights: Floats, finish: Callable[[Floats], Floats] | None = None) -> Floats:
        """For weights (folds, columns, sizes, targets), an error a size, in the rows' units.

        It is the geometric mean of the runs' mean squared errors, which in chaos differ by orders
        of magnitude. Once a run is a standard deviation off, it counts as an unrelated one would,
        or else predicting the mean would win in fast chaos. `finish` is an output activation, on
        arrays (rows, targets).
        """
        n_folds, n_columns, n_sizes, n_targets = weights.shape
        units = np.broadcast_to(self._rows.target_units, n_targets)
        by_column = (weights if finish else weights * units).swapaxes(0, 1).reshape(n_columns, -1)
        stacked = self._features.layout.fold(by_column).reshape(n_folds * n_sizes, n_targets, -1)

        def read_out(signals: Signals) -> Floats:
            own = signals.values.reshape(len(signals.values), len(stacked), -1).transpose(1, 0, 2)
            outputs: Floats = (stacked @ own).transpose(1, 0, 2).reshape(n_targets, -1)
            return finish(outputs.T).T if finish else outputs

        stepper = Stepper(self._features, list(self._states.repeat(n_sizes, axis=1).flat))
        inputs = self._inputs.repeat(n_sizes, axis=3).reshape(*self._inputs.shape[:2], -1)
        outputs = self._loop.run(stepper, self._rows.scaling, read_out, inputs) / units[:, None]
        misses = outputs.reshape(len(inputs), n_targets, n_folds, n_sizes, -1) - self._targets
        squares, variance = np.mean(misses**2, axis=1), self._rows.targets.var(axis=0).mean()
        astray = np.logical_or.accumulate(squares > variance) & (squares < _BLOWN_UP * variance)
        by_run = np.nanmean(np.where(astray, 2 * variance, squares), axis=0) + np.finfo(float).tiny
        return np.asarray(np.exp(np.log(by_run).mean(axis=(0, 2))))

    def _starts(self, places: Ints, steps: int) -> Iterator[tuple[State, Floats, Floats]]:
        """The state before each of these fitted rows, and the inputs and targets from there."""
        before = 0
        for run in self._rows.runs:
            fitted, state, done = np.flatnonzero(run.fitted), self._features.zero_state(), 0
            for row in fitted[
                places[(places >= before) & (places < before + len(fitted))] - before
            ]:
                if row > done:
                    state, done = self._features.run(run.inputs[done:row], state, _nothing)[1], row
                room = [(0, max(row + steps - len(run.inputs), 0)), (0, 0)]
                inputs = np.pad(run.inputs[row : row + steps], room, mode="edge")
                targets = np.pad(run.targets[row : row + steps], room, constant_values=np.nan)
                yield state, inputs, targets
            before += len(fitted)


def least_free_error(
    grid: Floats, one_step: Floats, free_error: Callable[[float], float]
) -> Floats:
    """The multi-step errors over a grid of c; infinite where that c could not have won.

    Runs are costly, so they are made in order of the one-step error, and end once that alone is
    above the best multi-step error.
    """
    curve = np.full(len(grid), np.inf)
    for place in np.argsort(one_step):
        if one_step[place] > curve.min():
            break
        curve[place] = free_error(grid[place])
    return curve


def _nothing(signals: Signals) -> Floats:
    return signals.values[..., :0, :]
