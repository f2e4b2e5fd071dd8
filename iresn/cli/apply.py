"""`iresn predict` and `iresn forecast`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from iresn.cli import reading_options as reading
from iresn.cli.destinations import check_destinations
from iresn.cli.importing import quick_imports
from iresn.cli.output import AsJson, print_json, print_note, showing_progress
from iresn.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from iresn.tables.models.table_model import TableModel
    from iresn.tables.table import Table

_READABLE_ROWS = 1000

ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A file from fit --out.")]
Out = Annotated[Path | None, Option(metavar="FILE", help="Write the CSV here, not to the screen.")]


def predict(
    model_file: ModelFile,
    file: Annotated[Path, Argument(metavar="FILE", help="New rows, with the model's inputs.")],
    out: Out = None,
    sheet: reading.Sheet = None,
    as_json: AsJson = False,
) -> None:
    """Apply a saved model to each row of a file.

    The file is read as the training file was. A forecast model gives for each row what it would
    have said its horizon's steps earlier.

    \b
    Examples:
      iresn predict tp.iresn march.csv
      iresn predict tp.iresn march.xlsx --out estimates.csv
    """
    check_destinations([out], [model_file, file])
    with showing_progress() as progress:
        progress(f"Predicting {file}")
        model = _load(model_file)
        table = _read(model, file, sheet)
        predictions = model.predict(table)
    _deliver(predictions, table, out, as_json)


def forecast(
    model_file: ModelFile,
    file: Annotated[
        Path | None,
        Argument(metavar="[FILE]", help="Newer rows, and the future of columns known ahead."),
    ] = None,
    out: Out = None,
    sheet: reading.Sheet = None,
    as_json: AsJson = False,
) -> None:
    """Forecast the next steps, with their intervals.

    \b
    Examples:
      iresn forecast tp.iresn
      iresn forecast tp.iresn latest.csv --out tomorrow.csv
    """
    check_destinations([out], [model_file, file])
    with showing_progress() as progress:
        with quick_imports():
            from iresn import Forecaster

        progress("Forecasting")
        model = _load(model_file)
        if not isinstance(model, Forecaster):
            raise InputError(
                f"{model_file} is a soft sensor; use predict, or fit with a horizon of 1 or more."
            )
        table = None if file is None else _read(model, file, sheet)
        predictions = model.forecast(table)
    _deliver(predictions, table, out, as_json)


def _load(path: Path) -> "TableModel":
    with quick_imports():
        from iresn import load
        from iresn.tables.models.table_model import TableModel

    model = load(path)
    if not isinstance(model, TableModel):
        raise InputError(
            f"{path} holds an {type(model).__name__}, which works on arrays; open it in Python "
            "with iresn.load."
        )
    return model


def _read(model: "TableModel", file: Path, sheet: str | None) -> "Table":
    from iresn import read_table

    return read_table(file, sheet=sheet, like=model.interpretation_)


def _deliver(
    predictions: "pd.DataFrame", table: "Table | None", out: Path | None, as_json: bool
) -> None:
    from iresn.storage.writing import write_atomically
    from iresn.tables.models.export import flag_notes, prediction_records, predictions_csv

    notes = [finding.message for finding in table.findings] if table else []
    notes += flag_notes(predictions)
    if out:
        write_atomically(out, predictions_csv(predictions).encode())
    if as_json:
        records = prediction_records(predictions)
        print_json({"predictions": records, "notes": notes}, long=len(records) > _READABLE_ROWS)
        return
    if not out:
        sys.stdout.write(predictions_csv(predictions))
    for note in notes:
        print_note(note)
