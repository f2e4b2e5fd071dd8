"""What `SoftSensor` and `Forecaster` share."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from iresn.errors import InputError
from iresn.growth.settings import Progress
from iresn.models.checks import check_fitted
from iresn.models.iresn import IRESN
from iresn.models.saving import Saveable
from iresn.readout.threads import one_blas_thread
from iresn.tables.findings import Finding, listed
from iresn.tables.interpretation import Interpretation
from iresn.tables.models.evaluation import NETWORK, Evaluation
from iresn.tables.models.finishing import finish
from iresn.tables.models.options import Options
from iresn.tables.models.predictor import Predictor
from iresn.tables.models.preparation import Prepared, check_size, prepare
from iresn.tables.models.split import Split
from iresn.tables.models.timeline import Timeline
from iresn.tables.names import loose
from iresn.tables.reading import read_table
from iresn.tables.sources import Source
from iresn.tables.table import Table

Data = Table | Source


@dataclass(frozen=True, eq=False)
class TableFit:
    """All that fitting leaves behind, and `update` moves on."""

    predictor: Predictor
    timeline: Timeline
    interpretation: Interpretation
    split: Split
    evaluation: Evaluation
    findings: tuple[Finding, ...]


class TableModel(Saveable, BaseEstimator):  # type: ignore[misc]
    """`data` is a `Table`, or anything that `read_table` takes."""

    _fit: TableFit | None = None
    _test_predictions: pd.DataFrame | None = None

    def fit(self, data: Data, progress: Progress | None = None) -> Self:
        """`prepare`, grow and `finish`. `progress` is called with a short message now and then."""
        if progress is not None and not callable(progress):
            raise InputError(
                f"{type(self).__name__}.fit takes one table, with the target as a column of it. "
                "For arrays u and y, use IRESN."
            )
        prepared = self.prepare(data)
        return self.finish(prepared, prepared.grow(progress, every_row=False), progress)

    def prepare(self, data: Data) -> Prepared:
        """Split the rows, and choose and clean the inputs. The model is unchanged."""
        table = data if isinstance(data, Table) else read_table(data)
        with one_blas_thread():
            return prepare(table, Options.of(self.get_params(deep=False), table))

    def finish(self, prepared: Prepared, network: IRESN, progress: Progress | None = None) -> Self:
        """Calibrate, score and refit a network grown on `prepared.u_train` and `y_train`."""
        finished = finish(prepared, network.fit_, progress or (lambda message: None))
        self._fit = TableFit(
            finished.predictor,
            Timeline.of(prepared.rows[prepared.design.columns]),
            prepared.table.interpretation,
            prepared.split,
            finished.evaluation,
            prepared.findings,
        )
        self._test_predictions = finished.test_predictions
        return self

    def predict(self, data: Data) -> pd.DataFrame:
        """`prediction`, `lower`, `upper` and three flags for each row. The model is unchanged.

        Rows that follow the last one learnt carry on from there. Others start afresh, and are
        flagged `warming_up` until the reservoir has settled.
        """
        return self._predict(data, -1)

    def update(self, data: Data) -> Self:
        """Learn from the rows after the last one seen, and move on to their end.

        The reservoir, scaling and c stay. The readouts become those of a fit on all rows so far,
        and the errors made on the new rows join those behind the intervals. Steps between the last
        row and the new ones count as missing, like a gap within a file.
        """
        fit, rows = self.fit_, self._read(data)
        old, predictor = fit.timeline.locate(rows[self.inputs_])[0], fit.predictor
        rows = rows.iloc[: fit.predictor.design.history(rows)]
        if old >= len(rows):
            end = fit.timeline.last or f"row {fit.timeline.rows:,}"
            raise InputError(f"There are no new rows: the model has already learnt up to {end}.")
        rows = fit.timeline.joined(rows.iloc[old:])
        every = np.ones(len(rows), dtype=bool)
        predictor = predictor.calibrate(rows, every, predictor.predict(rows)).learn(rows, every)
        self._fit = replace(fit, predictor=predictor, timeline=fit.timeline.after(rows.index))
        return self

    def summary(self) -> dict[str, Any]:
        """The model and its test scores at the longest horizon, as values for `json.dumps`."""
        fit = self.fit_
        design, evaluation = fit.predictor.design, fit.evaluation
        rmse, mae, nrmse = map(_plain, evaluation.errors[NETWORK][-1])
        scores = self.scores_.reset_index()
        return {
            "model": type(self).__name__,
            "target": design.target,
            "horizon": design.horizon,
            "inputs": list(design.measured),
            "known_ahead": [*design.known, *design.cycles],
            "rows": {name: part.stop - part.start for name, part in fit.split.parts.items()},
            "n_neurons": self.n_neurons_,
            "test_rmse": rmse,
            "test_mae": mae,
            "test_nrmse": nrmse,
            "baselines": {
                name: _plain(errors[-1, -1])
                for name, errors in evaluation.errors.items()
                if name != NETWORK
            },
            "level": evaluation.level,
            "coverage": self.coverage_,
            "verdict": self.verdict_,
            "scores": scores.astype(object).where(scores.notna(), None).to_dict("records"),
            "findings": [asdict(finding) for finding in fit.findings],
        }

    @property
    def fit_(self) -> TableFit:
        return check_fitted(self, self._fit)

    @property
    def scores_(self) -> pd.DataFrame:
        """Test RMSE, MAE and NRMSE of the network and the baselines, by horizon and model."""
        return self.fit_.evaluation.scores()

    @property
    def verdict_(self) -> str:
        return self.fit_.evaluation.verdict()

    @property
    def coverage_(self) -> float:
        """The share of test values inside their intervals, at the longest horizon."""
        return float(self.fit_.evaluation.coverage[-1])

    @property
    def findings_(self) -> tuple[Finding, ...]:
        return self.fit_.findings

    @property
    def inputs_(self) -> list[str]:
        """The columns that new rows must have."""
        return self.fit_.predictor.design.columns

    @property
    def interpretation_(self) -> Interpretation:
        return self.fit_.interpretation

    @property
    def n_neurons_(self) -> int:
        return self.fit_.predictor.readouts.network.features.reservoir.n_neurons

    @property
    def test_predictions_(self) -> pd.DataFrame:
        """What was predicted for the test rows at the longest horizon, before they were learnt."""
        if self._test_predictions is None:
            raise AttributeError("Only a model fitted in this process has its test predictions.")
        return self._test_predictions

    def __sklearn_is_fitted__(self) -> bool:
        return self._fit is not None

    def _predict(self, data: Data, readout: int) -> pd.DataFrame:
        rows = self._read(data)
        old, resumed = self._resume(rows)
        runs = [(self.fit_.predictor.restarted(), rows.iloc[:old]), (resumed, rows.iloc[old:])]
        predictions = pd.concat(
            predictor.predict(part).frame(slice(None), readout, part.index)
            for predictor, part in runs
            if len(part)
        ).set_axis(rows.index)
        measured = rows[self.fit_.predictor.design.target]
        if measured.notna().any():
            predictions.insert(0, "measured", measured)
        return predictions

    def _resume(self, rows: pd.DataFrame) -> tuple[int, Predictor]:
        """How many of the rows are old, and the predictor to run the others with."""
        predictor = self.fit_.predictor
        old, follows = self.fit_.timeline.locate(rows[self.inputs_])
        return old, predictor if follows else predictor.restarted()

    def _table(self, data: Data) -> Table:
        return data if isinstance(data, Table) else read_table(data, like=self.interpretation_)

    def _read(self, data: Data, needed: list[str] | None = None) -> pd.DataFrame:
        """The target and the inputs, of which the `needed` ones must be there."""
        table = self._table(data)
        frame = table.frame
        names = self.fit_.predictor.design.all_columns
        spelled = {loose(name): name for name in frame.columns}
        found = {}
        for name in names:
            if name in frame or loose(name) in spelled:
                found[name] = frame[name if name in frame else spelled[loose(name)]]
            for column in table.columns if name not in found else ():
                if column.categories and name.startswith(f"{column.name}="):
                    found[name] = 0 * frame[column.frame_names[0]]  # a category that is not here
        if absent := [n for n in (self.inputs_ if needed is None else needed) if n not in found]:
            raise InputError(
                f"The model needs {listed(absent, 10)}, but the new rows have only "
                f"{listed(frame.columns, 20)}."
            )
        rows = pd.DataFrame(found, index=frame.index).reindex(columns=names)
        check_size(rows)
        return rows


def _plain(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
