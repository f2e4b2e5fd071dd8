"""The first stage of fitting: from a table to the arrays that a network is grown on."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from iresn.arrays import Floats, Mask
from iresn.errors import InputError
from iresn.growth.settings import Progress
from iresn.growth.training import automatic_washout
from iresn.models.checks import check_count, is_auto
from iresn.models.iresn import IRESN
from iresn.tables.findings import Finding, counted, listed, quoted
from iresn.tables.models.cleaning import Cleaned, Cleaner
from iresn.tables.models.design import Design
from iresn.tables.models.options import Options
from iresn.tables.models.seasons import find_period
from iresn.tables.models.selection import choose_columns, choose_cycles
from iresn.tables.models.split import Split, note_test_range, split_rows
from iresn.tables.table import Table

LARGEST_VALUE = 1e50
_LEAST_FITTED = 6


@dataclass(frozen=True, eq=False)
class Prepared:
    """A table made ready for growth.

    Attributes
    ----------
    rows, usable
        The target and input columns as they were read, and the rows whose targets count.
    inputs, targets : (rows, inputs), (rows, readouts)
        The design's arrays for every row of the table, with NaN for targets not to fit on.
    grown_horizons
        The horizons whose targets steer growth.
    settings
        The arguments of the `IRESN` to grow on `u_train` and `y_train`.
    """

    table: Table
    options: Options
    design: Design
    split: Split
    rows: pd.DataFrame
    usable: Mask
    inputs: Floats
    targets: Floats
    grown_horizons: tuple[int, ...]
    period: int | None
    settings: dict[str, Any]
    findings: tuple[Finding, ...]

    @property
    def u_train(self) -> Floats:
        return self.growth_arrays(self.split.calibration_start)[0]

    @property
    def y_train(self) -> Floats:
        return self.growth_arrays(self.split.calibration_start)[1]

    def growth_arrays(self, stop: int) -> tuple[Floats, Floats]:
        """Inputs and targets for the table's rows from the horizon's up to `stop`."""
        rows = slice(self.design.horizon, stop)
        readouts = [self.design.horizons.index(horizon) for horizon in self.grown_horizons]
        return self.inputs[rows], self.targets[rows, readouts if len(readouts) > 1 else readouts[0]]

    def grow(self, progress: Progress | None = None, *, every_row: bool = True) -> IRESN:
        """The second stage: a network grown on the training rows.

        `finish` trains its own weights, so for that a long series needs none from `every_row`.
        """
        network = IRESN(**self.settings)
        for step in network.grow(self.u_train, self.y_train, progress):
            if progress:
                progress(f"Growing: step {step.k}, {counted(step.n_neurons, 'neuron')}")
            if step.stop_reason and not every_row:
                return network.so_far()
        return network


def prepare(table: Table, options: Options) -> Prepared:
    notes = list(table.findings)
    split, usable = split_rows(table, options, notes)
    n_train, horizon = split.calibration_start, options.horizon
    check_size(table.frame[[options.target]])
    washout = _washout(options, usable[:n_train])
    design = _design(table, table.frame.iloc[:n_train], options, notes)
    split = replace(split, rows=design.history(table.frame))
    rows, usable = table.frame[design.all_columns].iloc[: split.rows], usable[: split.rows]
    check_size(rows)

    inputs, cleaned = design.inputs(rows, design.start())
    target = rows[options.target].where(usable).to_numpy()
    targets = design.targets(target, np.full(len(design.horizons) - 1, np.nan))
    targets = np.where(design.blind(cleaned)[:, None], np.nan, targets)
    grown = _grown_horizons(design, targets[horizon + washout : n_train])
    if options.calendar:
        train = slice(horizon, n_train)
        wanted = targets[train, [design.horizons.index(each) for each in grown]]
        design = replace(
            design, cycles=choose_cycles(rows.index[train], inputs[train], wanted, notes)
        )
        inputs = design.inputs(rows, design.start())[0] if design.cycles else inputs
    _note_cleaning(rows, design, cleaned, notes)
    _note_bounds(rows[options.target], options.bounds, notes)
    note_test_range(rows, split, notes)
    period = options.period or find_period(rows.index[:n_train], target[:n_train])
    settings = {"fold_gap": horizon} | options.network | {"washout": washout}
    return Prepared(
        table,
        options,
        design,
        split,
        rows,
        usable,
        inputs,
        targets,
        grown,
        period,
        settings,
        tuple(notes),
    )


def check_size(rows: pd.DataFrame) -> None:
    huge = rows.abs() > LARGEST_VALUE
    if huge.to_numpy().any():
        name = huge.any().idxmax()
        raise InputError(
            f"{quoted(name)} is beyond ±{LARGEST_VALUE:g} at {huge[name].idxmax()}; mend it, or "
            "give that value in the markers option."
        )


def _washout(options: Options, measured: Mask) -> int:
    horizon, given = options.horizon, options.network.get("washout", "auto")
    rows = max(len(measured) - horizon, 0)
    washout = automatic_washout(rows) if is_auto(given) else check_count("washout", given, 0)
    fitted = int(measured[2 * horizon + washout :].sum())
    if fitted < _LEAST_FITTED:
        raise InputError(
            f"With a horizon of {horizon} and a washout of {washout}, the {len(measured):,} "
            f"training rows leave {counted(fitted, 'target')} to fit on; give more rows, or "
            "shorten one of the two."
        )
    return washout


def _design(table: Table, train: pd.DataFrame, options: Options, notes: list[Finding]) -> Design:
    measured, known = choose_columns(
        table, train.clip(-LARGEST_VALUE, LARGEST_VALUE), options, notes
    )
    check_size(train[measured + known])
    numbers = {column.name for column in table.columns if not column.categories}
    cleanable = np.array([name in numbers and name not in known for name in measured + known])
    values = train[measured + known].to_numpy()
    cleaner = Cleaner.of(values, cleanable, options.outliers, options.smoothing)
    return Design(options.target, options.horizon, tuple(measured), tuple(known), (), cleaner)


def _grown_horizons(design: Design, targets: Floats) -> tuple[int, ...]:
    """The first and the last; only the last if few rows have both, as with a lab value."""
    measured = ~np.isnan(targets[:, [0, -1]])
    together = measured.all(axis=1).sum() >= max(0.7 * measured[:, -1].sum(), _LEAST_FITTED)
    return (1, design.horizon) if design.horizon > 1 and together else (design.horizon,)


def _note_cleaning(
    rows: pd.DataFrame, design: Design, cleaned: Cleaned, notes: list[Finding]
) -> None:
    if unmeasured := int(rows[design.target].isna().sum()):
        message = (
            f"The target is missing in {unmeasured:,} of {counted(len(rows), 'row')}; only "
            "measured values are fitted and scored."
        )
        notes.append(Finding("missing targets", message, design.target))
    missing = rows[design.columns].isna().to_numpy()
    for kind, cells, noun in (
        ("filled", missing, "missing input"),
        ("outliers", cleaned.outliers, "outlier"),
    ):
        if cells.any():
            names = listed(np.array(design.columns)[cells.any(axis=0)], 5)
            message = (
                f"Held the last value in place of {counted(int(cells.sum()), noun)} in {names}."
            )
            notes.append(Finding(kind, message))
    blind = design.blind(cleaned) & rows[design.target].notna().to_numpy()
    if unfitted := int(blind[design.horizon :].sum()):
        message = (
            f"In {counted(unfitted, 'row')} most inputs had long been missing; such rows are "
            "flagged and scored, but not fitted on."
        )
        notes.append(Finding("stale rows", message))
    if design.cleaner.smoothing > 1:
        message = f"Measured inputs are the mean of their last {design.cleaner.smoothing} rows."
        notes.append(Finding("smoothed", message))


def _note_bounds(target: pd.Series, bounds: tuple[float, float], notes: list[Finding]) -> None:
    if beyond := int(((target < bounds[0]) | (target > bounds[1])).sum()):
        message = (
            f"The target lies beyond the bounds in {counted(beyond, 'row')}, which no prediction "
            "or interval can reach."
        )
        notes.append(Finding("bounds", message, str(target.name)))
