"""From an `ESN`'s parts and its training rows to a trained network."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from iresn.arrays import Mask
from iresn.growth.free_runs import FreeRuns
from iresn.growth.training import Training
from iresn.models.fit import Fit
from iresn.models.learning import fading_rows
from iresn.models.parts import Parts
from iresn.models.searches import Search
from iresn.readout.closed_loop import Loop
from iresn.readout.folds import Fold, blocked_folds, needs_penalty
from iresn.readout.network import Network
from iresn.readout.nonlinear import Bounds
from iresn.readout.online import FadingRows
from iresn.readout.readouts import Regression, Solution, best_ridge
from iresn.reservoir.adaptation import adapt
from iresn.reservoir.features import FeatureMap
from iresn.reservoir.reservoir import Reservoir

_CLOSED_LOOP_GRID = tuple(float(f"1e{power}") for power in range(4, -31, -2))


@dataclass(frozen=True, eq=False)
class Trained:
    """A network, its c and the columns under it, and the rows that an online readout keeps."""

    network: Network
    ridge: float
    penalized: Mask
    recent: FadingRows | None


@dataclass(frozen=True, eq=False)
class Assembly:
    """`given` has the arguments of `ESN`, from which the `parts` were made."""

    given: Mapping[str, Any]
    parts: Parts
    original: Training

    def features(self, rng: np.random.Generator) -> FeatureMap:
        """Draw the reservoir, choose among the expansions, and then search."""
        untouched = deepcopy(rng)
        reservoir, rows = self._draw(self.parts, rng), self._sample
        fixed = FeatureMap.direct(rows.n_inputs)
        if self.parts.expansion:
            expansions = self.parts.expansion(rows.n_inputs, len(rows.targets))
            fixed, *others = (FeatureMap.join([fixed, each]) for each in expansions)
            if others:
                fixed = min(fixed, *others, key=lambda each: self._held_out_error(each, reservoir))
        if self.parts.search:
            search = Search(
                reservoir,
                self.parts.settings,
                lambda changes: self._draw(
                    Parts.of({**self.given, **changes}), deepcopy(untouched)
                ),
                partial(self._draw, self.parts),
                partial(self._beside, fixed),
                partial(self._held_out_error, fixed),
            )
            reservoir = self.parts.search(search, rng)
        return FeatureMap.join([fixed, FeatureMap.of(reservoir)])

    def train(self, features: FeatureMap, kept: Fit | None = None) -> Trained:
        """Fit the readout, with the c and the penalised columns of `kept` if there is one."""
        training, penalized = self._training, self._penalized(features)
        if kept and kept.ridge:
            penalized |= kept.penalized
        solution = self._solve(features, penalized, kept.ridge if kept else 0)
        solution = solution.times(training.target_units)
        return Trained(
            Network(training.scaling, features, solution.weights, solution.hidden, self._bounds),
            solution.ridge,
            penalized & bool(solution.ridge),
            solution.recent,
        )

    def _solve(self, features: FeatureMap, penalized: Mask, kept_ridge: float) -> Solution:
        training, is_ridge = self._training, self.given["readout"] == "ridge"
        every_row = partial(training.factor, features) if self._sample is not training else None
        if is_ridge and every_row:
            ridges = [kept_ridge] if kept_ridge else self.parts.settings["ridge"] or []
            if len(ridges) == 1:  # nothing is chosen, so no sample is needed
                return Solution(every_row().penalize(ridges[0], penalized).weights(), ridges[0])
        regression = self._regression(features, penalized)
        if is_ridge and self.original.loop and not kept_ridge:
            kept_ridge = self._closed_loop_ridge(self.original.loop, features, regression)
        fading = partial(fading_rows, training, features)
        return self.parts.readout(
            replace(regression, every_row=every_row, fading=fading, kept_ridge=kept_ridge)
        )

    @cached_property
    def _bounds(self) -> Bounds | None:
        around, rows = self.parts.output_activation, self.original
        return None if around is None else around(rows.targets * rows.target_units)

    @cached_property
    def _training(self) -> Training:
        """With the targets as they must be before the output activation."""
        rows, bounds = self.original, self._bounds
        if bounds is None:
            return rows
        runs = (replace(r, targets=bounds.invert(r.targets * rows.target_units)) for r in rows.runs)
        return replace(rows, runs=tuple(runs), target_units=np.ones_like(rows.target_units))

    @cached_property
    def _sample(self) -> Training:
        return self._training.sample()

    def _closed_loop_ridge(self, loop: Loop, features: FeatureMap, regression: Regression) -> float:
        runs = FreeRuns(self.original.sample(), loop, regression.folds, features)
        path, finish = regression.path(), self._bounds.apply if self._bounds else None
        return best_ridge(
            lambda ridge: runs.errors(path.weights_by_fold(ridge), finish)[0],
            self.parts.settings["ridge"] or _CLOSED_LOOP_GRID,
        )

    def _draw(self, parts: Parts, rng: np.random.Generator) -> Reservoir:
        rows = self._sample
        return adapt(parts.draw(rows.n_inputs, rng), [run.inputs for run in rows.runs])

    @cached_property
    def _folds(self) -> tuple[Fold, ...]:
        return self._sample.folds(self.given["fold_gap"])

    @cached_property
    def _direct_penalized(self) -> Mask:
        rows = self._sample
        return needs_penalty(rows.columns(FeatureMap.direct(rows.n_inputs)), self._folds)

    def _penalized(self, features: FeatureMap) -> Mask:
        direct = self._direct_penalized
        return np.append(direct, np.ones(features.n_columns - len(direct), dtype=bool))

    def _regression(self, features: FeatureMap, penalized: Mask) -> Regression:
        rows = self._sample
        return Regression(rows.columns(features), rows.targets, self._folds, penalized)

    def _beside(self, fixed: FeatureMap, reservoir: Reservoir) -> Regression:
        features = FeatureMap.join([fixed, FeatureMap.of(reservoir)])
        return self._regression(features, self._penalized(features))

    def _held_out_error(self, fixed: FeatureMap, reservoir: Reservoir) -> float:
        whole = self._beside(fixed, reservoir)
        fitted, held = whole.hold_out()
        columns, targets = whole.columns[fitted], whole.targets[fitted]
        folds = blocked_folds(np.arange(len(targets)), self.given["fold_gap"])
        solution = self.parts.readout(Regression(columns, targets, folds, whole.penalized))
        return float(np.mean((solution.outputs(whole.columns[held]) - whole.targets[held]) ** 2))
