"""The growth loop (section 2.2 of the paper)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from iresn.arrays import Floats
from iresn.growth.free_runs import least_free_error
from iresn.growth.ridge_scan import descend, scan
from iresn.growth.settings import GrowthSettings
from iresn.growth.step import Step
from iresn.growth.training import Training
from iresn.growth.workspace import Addition, Workspace
from iresn.readout.threads import one_blas_thread

_COSTLY_COLUMNS = 2000  # past this, each value of c costs seconds
_ROUNDING = 1e-13  # errors below this share of the target cannot be told apart

# Given the latest step, the next few additions. Working on several at once is much faster.
BlockSource = Callable[[Step], Sequence[Addition]]


def grow(training: Training, settings: GrowthSettings, source: BlockSource) -> Iterator[Step]:
    """Yield step 0, then a step for each addition, until one has a `stop_reason`."""
    with one_blas_thread():
        workspace = Workspace.start(training, settings)
    floor = _ROUNDING**2 * float(np.mean(workspace.rows.targets**2))
    best, hope, first_error, n_neurons, ridge = _Best(), _Best(), floor, 0, 1.0
    while True:
        for k in range(workspace.first_new, len(workspace.additions)):
            n_neurons += workspace.additions[k].features.reservoir.n_neurons
            step = _evaluate(workspace, k, n_neurons, settings, ridge)
            ridge = step.ridge
            first_error = first_error if k else max(step.error, floor)
            margin = _chance(step, first_error) if settings.clear_gains else 0
            hope = hope.or_else(k, max(step.error, floor), margin)
            if workspace.multi_step:  # it wavers, so growth goes on while the one-step error falls
                step = _by_free_runs(step, workspace.multi_step, thin=not settings.ridge_grid)
                best = best.or_else(k, max(step.error, floor), 0)
            else:
                best = hope
            step = _judge(replace(step, best_k=best.k), k - max(best.k, hope.k), settings)
            yield step
            if step.stop_reason:
                return
        with one_blas_thread():
            workspace = workspace.extend(source(step))


class _Best(NamedTuple):
    k: int = 0
    error: float = np.inf

    def or_else(self, k: int, error: float, margin: float) -> "_Best":
        return _Best(k, error) if error * (1 + margin) < self.error else self


def _evaluate(
    workspace: Workspace, k: int, n_neurons: int, settings: GrowthSettings, last_ridge: float
) -> Step:
    path = workspace.path
    errors = path.loo if settings.criterion == "loo" else path.blocked

    def error_at(ridge: float) -> float:
        return float(errors(ridge)[k - workspace.first_new])

    costly = k and workspace.sizes[-1] > _COSTLY_COLUMNS and not settings.ridge_grid
    grid, curve = descend(error_at, last_ridge) if costly else scan(error_at, settings.ridge_grid)
    residual = np.array([path.residuals(c)[workspace.sizes[k]] for c in grid])
    kind = workspace.additions[k].kind
    return Step(k, kind, n_neurons, settings.criterion, grid, curve, residual, k, None, workspace)


def _by_free_runs(step: Step, errors: Callable[[float], Floats], thin: bool) -> Step:
    """The step judged by its multi-step error; with `thin`, at every other power of ten."""
    kept = np.rint(np.log10(step.ridge_grid)) % 2 == 0 if thin else slice(None)
    grid = step.ridge_grid[kept]
    with one_blas_thread():
        curve = least_free_error(grid, step.curve[kept], lambda c: errors(c)[step.place])
    residual = step.residual[kept]
    return replace(step, criterion="multi-step", ridge_grid=grid, curve=curve, residual=residual)


def _chance(step: Step, first_error: float) -> float:
    """The share of its error that a step may gain by luck: one standard error over the folds.

    Folds also differ where nothing is left to luck, as on noise-free data. So the share is at
    most that of step 0's error which remains.
    """
    if not 0 < step.error < np.inf:
        return 0
    shares = step.workspace.path.by_fold(step.ridge)[:, step.place]
    spread = float(shares.std(ddof=1) * np.sqrt(len(shares)))
    return min(spread / step.error, step.error / max(first_error, step.error))


def _judge(step: Step, without_gain: int, settings: GrowthSettings) -> Step:
    """The step with its reason to stop, if it has one."""
    residual = step.residual[np.argmin(step.curve)]
    if settings.tolerance is not None and residual < settings.tolerance:
        reason = f"the residual fell below {settings.tolerance:g}"
        return replace(step, stop_reason=reason, best_k=step.k)
    if step.k == len(settings.sizes):
        return replace(step, stop_reason=f"reached k_max = {step.k}")
    if settings.patience is not None and without_gain >= settings.patience:
        return replace(step, stop_reason=f"no gain in {settings.patience} blocks")
    return step
