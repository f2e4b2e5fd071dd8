"""Predictions as CSV or JSON, and a script that fits a model again."""

from collections.abc import Mapping
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd

from iresn.models.iresn import IRESN
from iresn.tables.findings import counted
from iresn.tables.models.predictor import FLAGS
from iresn.tables.models.table_model import TableModel


def predictions_csv(predictions: pd.DataFrame) -> str:
    """The column names are fixed, so no text from a user's file reaches a spreadsheet."""
    return _with_index(predictions).to_csv(index=False, lineterminator="\n")


def prediction_records(predictions: pd.DataFrame) -> list[dict[str, Any]]:
    """A dict for each row, as values that `json.dumps` takes."""

    def plain(column: pd.Series) -> list[Any]:
        if column.dtype.kind == "M":
            return [stamp.isoformat() for stamp in column]
        return list(column.astype(object).where(np.isfinite(column), None))

    columns = {str(name): plain(column) for name, column in _with_index(predictions).items()}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def flag_notes(predictions: pd.DataFrame) -> list[str]:
    """A sentence for each flag that is raised on any row."""
    return [
        f"{count:,} of {counted(len(predictions), 'row')} flagged {flag}: {meaning}."
        for flag, meaning in FLAGS.items()
        if (count := int(predictions[flag].sum()))
    ]


def reproducing_script(
    model: TableModel,
    source: str,
    reading: Mapping[str, Any] | None = None,
    *,
    is_dataset: bool = False,
    network: IRESN | None = None,
    k: int | None = None,
) -> str:
    """Python that reads `source` with the `reading` options, fits `model` and prints its scores.

    `source` is a file's path, or with `is_dataset` a data set's name. For a model that was
    finished by hand, give the `network`; and `k` if that was a step picked with `network.at`.
    """
    kind = type(model).__name__
    if is_dataset:
        imports = [kind, "datasets"]
        reads = f"table, _ = table_of(datasets.load({_literal(source)}{_arguments(reading, ', ')}))"
    else:
        imports = [kind, "read_table"]
        reads = f"table = read_table({_literal(source)}{_arguments(reading, ', ')})"
    lines = [reads, f"model = {kind}({_arguments(_changed(model))})"]
    if network is None:
        lines.append("model.fit(table)")
    else:
        imports.insert(0, "IRESN")
        lines += ["prepared = model.prepare(table)", *_growing(network, k)]
        lines.append("model.finish(prepared, network)")
    lines += ["print(model.scores_)", "print(model.verdict_)", '# model.save("model.iresn")']
    header = f"from iresn import {', '.join(imports)}\n"
    header += "from iresn.datasets.tables import table_of\n" * is_dataset
    return "\n".join([header, *lines, ""])


def _with_index(predictions: pd.DataFrame) -> pd.DataFrame:
    dated = isinstance(predictions.index, pd.DatetimeIndex)
    return predictions.rename_axis("time" if dated else "row").reset_index()


def _growing(network: IRESN, k: int | None) -> list[str]:
    built = f"network = IRESN({_arguments(_changed(network))})"
    if k is None:
        return [built, "network.fit(prepared.u_train, prepared.y_train)"]
    return [
        built,
        "steps = network.grow(prepared.u_train, prepared.y_train)",
        f"step = next(step for step in steps if step.k == {int(k)})",
        f"network = network.at(step, ridge={_literal(network.ridge_)})",
    ]


def _changed(estimator: Any) -> dict[str, Any]:
    defaults = type(estimator)().get_params()
    settings = estimator.get_params(deep=False).items()
    return {key: value for key, value in settings if _literal(value) != _literal(defaults[key])}


def _arguments(values: Mapping[str, Any] | None, lead: str = "") -> str:
    text = ", ".join(f"{name}={_literal(value)}" for name, value in (values or {}).items())
    return lead + text if text else ""


def _literal(value: Any) -> str:
    """Source code for a value. `repr` quotes and escapes, so a user's text stays a string."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, tuple) and len(value) > 1:
        return f"({', '.join(map(_literal, value))})"
    if np.iterable(value) and not isinstance(value, str):
        return f"[{', '.join(map(_literal, value))}]"
    return f'float("{value}")' if isinstance(value, float) and not isfinite(value) else repr(value)
