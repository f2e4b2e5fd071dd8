"""Models by seeds on one problem: as a stream of trials, or in one call."""

import warnings
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from functools import cache, lru_cache, partial
from typing import Any

import pandas as pd

from iresn.arrays import Floats
from iresn.errors import InputError
from iresn.experiments.entrants import Choice, Entrant, entrants
from iresn.experiments.keeping import Keep, Kept
from iresn.experiments.printed import PAPER_MODELS
from iresn.experiments.problem import Problem, Source
from iresn.experiments.schedule import Schedule
from iresn.experiments.summary import COLUMNS, summarise
from iresn.experiments.trial import Job, Trial, work
from iresn.experiments.workers import Workers, open_workers
from iresn.models.checks import check_count
from iresn.models.showing import Showable

DEFAULT_MODELS = tuple(name for name in PAPER_MODELS if name != "esn-de")
MAX_TRIALS = 100_000


class Comparison(Showable):
    """Trials of several models. While one thread iterates `run`, any other may read or `stop`.

    Parameters
    ----------
    source
        A data set's name, a `Task`, or a file as `Forecaster(...).prepare(file)` gives it.
        Under the name of a generated data set each seed draws its own data; `task` is the first.
    models
        Names from `iresn models`, and pairs of a label and a scikit-learn regressor.
    trials, trials_of
        Seeds for each model, counted from `seed`; and other counts for some, by name.
    settings
        Arguments for some models, by name. A setting that is given is not tuned.
    grid
        Values of settings, in every combination of which each model runs.
    keep
        Where finished trials are kept for resuming: a folder, True for the user's cache, or False.
    """

    def __init__(
        self,
        source: Source,
        models: Iterable[Choice] = DEFAULT_MODELS,
        trials: int = 10,
        *,
        trials_of: Mapping[str, int] | None = None,
        settings: Mapping[str, Mapping[str, Any]] | None = None,
        grid: Mapping[str, Any] | None = None,
        seed: int = 0,
        keep: Keep = True,
    ) -> None:
        self._seed = check_count("seed", seed, 0)
        self.problem = Problem.of(source, seed)
        self.task = self.problem.task
        self.swept = tuple(grid or ())
        rows = entrants(self.problem, models, settings or {}, grid or {})
        counts = {row.name: trials for row in rows}
        for name in (trials_of or {}).keys() - counts.keys():
            raise InputError(f"There are trials for {name!r}, which is not among the models.")
        counts |= trials_of or {}
        total = sum(check_count("trials", counts[row.name], 1) for row in rows)
        if total > MAX_TRIALS:
            raise InputError(f"That would be {total:,} trials in all; the limit is {MAX_TRIALS:,}.")
        self._seeds = {row: range(seed, seed + counts[row.name]) for row in rows}
        self._kept = Kept(keep, self.problem)
        self._trials: dict[tuple[Entrant, int], Trial] = {}
        self._predictions: dict[tuple[Entrant, int], Floats] = {}
        self._schedule: Schedule | None = None
        self._baseline_errors: Callable[[int], dict[str, float]] = (
            partial(_generated_baseline_errors, self.task.name)
            if self.problem.redrawn
            else cache(self.problem.baseline_errors)
        )

    @property
    def total(self) -> int:
        return sum(map(len, self._seeds.values()))

    @property
    def trials(self) -> list[Trial]:
        """Those that have ended so far, failed ones included."""
        return list(self._trials.copy().values())

    def run(
        self, jobs: int | None = None, scheduler: str | None = None, *, background: bool = False
    ) -> Generator[Trial, None, None]:
        """The trials still to do, each as it ends. After a stop, `run` carries on.

        They run in `jobs` processes (by default one a core), or at a Dask scheduler's address.
        With `jobs=1` they run in this thread, and a stop waits for the trial under way.
        In the `background` the processes have a low priority, except on Windows.
        """
        self.stop()
        done = {key for key, trial in self._trials.copy().items() if trial.error is None}
        wanted = {
            row: [seed for seed in seeds if (row, seed) not in done]
            for row, seeds in self._seeds.items()
        }
        self._schedule = Schedule(wanted, self._seed, self._kept)
        start = partial(open_workers, self.problem, jobs, scheduler, background)
        return self._follow(self._schedule, start)

    def recall(self) -> None:
        """Take up the trials that were kept, and fit nothing."""
        kept = self.run(jobs=1)
        self.stop()
        list(kept)

    def adopt(self, table: pd.DataFrame) -> None:
        """Count the trials in an earlier `by_trial` table as done, whatever code made them."""
        rows = {row.name: row for row in self._seeds if not row.cell}
        done: list[dict[Any, Any]] = table[table["error"].isna()].to_dict("records")
        for values in done:
            del values["error"]
            row, seed = rows.get(values.pop("name")), values.pop("seed")
            if row and seed in self._seeds[row]:
                self._trials[row, seed] = Trial(row.name, {}, seed, values, resumed=True)

    def stop(self) -> None:
        """End the stream of trials and its workers."""
        if self._schedule is not None:
            self._schedule.stop()

    def summary(self) -> pd.DataFrame:
        """A row for each model's trials so far; then the baselines, unless it is a sweep."""
        trials = self._trials.copy()
        rows = [
            {"name": row.name}
            | summarise([trials[row, seed] for seed in seeds if (row, seed) in trials])
            | row.cell
            for row, seeds in self._seeds.items()
        ]
        if not self.swept:
            seeds = {seed for _, seed in trials if self.problem.redrawn} or {self._seed}
            errors = {seed: self._baseline_errors(seed) for seed in seeds}
            for name in errors[min(seeds)]:
                each = [Trial(name, {}, seed, {"test_nrmse": errors[seed][name]}) for seed in seeds]
                rows.append({"name": name} | summarise(each))
        return pd.DataFrame(rows, columns=list(dict.fromkeys(["name", *self.swept, *COLUMNS])))

    def by_trial(self) -> pd.DataFrame:
        """A row for each trial so far."""
        trials = self._trials.copy()
        keys = ((row, seed) for row, seeds in self._seeds.items() for seed in seeds)
        rows = [
            {"name": trial.name, "seed": trial.seed, "error": trial.error}
            | trial.values
            | trial.cell
            for trial in (trials[key] for key in keys if key in trials)
        ]
        measured = [*COLUMNS[2:8], "train_nrmse", "test_nrmse", "input_scale", "bias", "error"]
        return pd.DataFrame(
            rows, columns=list(dict.fromkeys(["name", *self.swept, "seed", *measured]))
        )

    def predictions(self, trial: Trial) -> Floats:
        """A finished trial's outputs on the test rows of `problem.draw(trial.seed)`.

        Those of each model's first seed are at hand; any other, or a resumed one, is fitted again.
        """
        key = next((key for key, each in self._trials.copy().items() if each is trial), None)
        if key is None or trial.error is not None:
            raise InputError(f"Seed {trial.seed} of {trial.name} is no finished trial of this run.")
        if key not in self._predictions:
            self._predictions[key] = self._outputs_again(key[0], trial)
        return self._predictions[key].copy()  # other comparisons may hold the same array

    def first_predictions(self, names: Iterable[str]) -> dict[str, Floats]:
        """The test outputs of the first seed, not the best, of each of these models with any."""
        firsts = {t.name: t for t in self.trials if t.seed == self._seed and t.error is None}
        return {name: self.predictions(firsts[name]) for name in names if name in firsts}

    def _outputs_again(self, row: Entrant, trial: Trial) -> Floats:
        model = _model_of(row, trial)
        if (shared := self._kept.outputs(model)) is not None:
            return shared
        outcome = work(self.problem, Job(model, trial.seed, with_predictions=True))
        if outcome.predictions is None:
            raise InputError(f"{trial.name} could not be fitted again: {outcome.error}")
        self._kept.share(model, outcome.predictions)
        return outcome.predictions

    def _follow(
        self, schedule: Schedule, start: Callable[[], Workers]
    ) -> Generator[Trial, None, None]:
        with closing(schedule.run(start())) as results:
            for row, seed, outcome, resumed in results:
                trial = Trial(row.name, row.cell, seed, outcome.values, outcome.error, resumed)
                if outcome.predictions is not None:
                    self._predictions[row, seed] = outcome.predictions
                    self._kept.share(_model_of(row, trial), outcome.predictions)
                self._trials[row, seed] = trial
                yield trial


def _model_of(row: Entrant, trial: Trial) -> Any:
    return row.seeded({name: trial.values[name] for name in row.tuned}, trial.seed)


@lru_cache(maxsize=1024)
def _generated_baseline_errors(name: str, seed: int) -> dict[str, float]:
    return Problem.of(name, seed).baseline_errors(seed)


def compare(
    source: Source,
    models: Iterable[Choice] = DEFAULT_MODELS,
    trials: int = 10,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> pd.DataFrame:
    """The paper's table for these models, beside the baselines. See `Comparison` for `options`."""
    comparison = Comparison(source, models, trials, **options)
    if failed := [trial for trial in comparison.run(jobs, scheduler) if trial.error]:
        warnings.warn(
            f"{len(failed)} of {comparison.total} trials failed, first one of {failed[0].name}: "
            f"{failed[0].error}",
            stacklevel=2,
        )
    return comparison.summary()


def sweep(
    source: Source, model: Choice, grid: Mapping[str, Any], trials: int = 10, **options: Any
) -> pd.DataFrame:
    """`compare` for one model, with a row for each combination of one or two settings' values."""
    if not isinstance(grid, Mapping) or len(grid) not in (1, 2):
        raise InputError(f"grid is {grid!r}; give one or two settings, as {{'k_max': [10, 20]}}.")
    return compare(source, [model], trials, grid=grid, **options)
