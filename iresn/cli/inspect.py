"""`iresn inspect`."""

from pathlib import Path
from typing import Annotated

import typer

from iresn.cli import reading_options as reading
from iresn.cli.importing import quick_imports
from iresn.cli.output import AsJson, print_json, print_line, print_table


def inspect(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A CSV, TSV, text, xlsx or .npy file.")
    ],
    time: reading.Time = None,
    step: reading.Step = None,
    sheet: reading.Sheet = None,
    dayfirst: reading.Dayfirst = None,
    decimal: reading.Decimal = None,
    markers: reading.Markers = None,
    transpose: reading.Transpose = False,
    as_json: AsJson = False,
) -> None:
    """Show how a file is read and what is found in it.

    \b
    Examples:
      iresn inspect plant.csv
      iresn inspect lab.xlsx --sheet 2024 --json
      iresn inspect export.csv --dayfirst --step 1h
    """
    with quick_imports():
        from iresn.tables.findings import counted
        from iresn.tables.reading import read_table
        from iresn.tables.steps import describe_step

    table = read_table(
        file,
        time=time,
        step=step,
        sheet=sheet,
        dayfirst=dayfirst,
        decimal=decimal,
        markers=markers,
        transpose=transpose,
    )
    if as_json:
        print_json(table.summary())
        return
    index = table.frame.index
    span = "with no dates"
    if table.step is not None:
        span = f"from {index[0]} to {index[-1]}, {describe_step(table.step)} apart"
    print_line(f"{table.name}: {counted(len(index), 'row')} {span}")
    print_line()
    print_table(
        ["column", "kind", "missing", "mean"],
        [(column.name, column.kind, column.missing, column.mean) for column in table.columns],
    )
    print_line()
    print_line("Findings:" if table.findings else "No findings.")
    for finding in table.findings:
        print_line(f"- {finding.message}")
