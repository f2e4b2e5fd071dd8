"""`iresn fit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from iresn.cli import reading_options as reading
from iresn.cli.destinations import check_destinations
from iresn.cli.importing import quick_imports
from iresn.cli.options import Horizon, Inputs, SourceName, Target, given, names_dataset, option
from iresn.cli.output import AsJson, print_json, print_line, print_table, showing_progress

if TYPE_CHECKING:
    from iresn.tables.models.table_model import TableModel


def fit(
    source: SourceName,
    target: Target = None,
    inputs: Inputs = None,
    horizon: Horizon = None,
    known_ahead: Annotated[str | None, option("A,B", "Columns whose future is known.")] = None,
    calendar: Annotated[bool, Option(help="Use the hour, weekday and season if they help.")] = True,
    level: Annotated[float, Option(metavar="SHARE", help="What the intervals should hold.")] = 0.9,
    lowest: Annotated[float | None, option("VALUE", "The least that the target can be.")] = None,
    highest: Annotated[float | None, option("VALUE", "The most that the target can be.")] = None,
    outliers: Annotated[bool, Option("--outliers", help="Remove spikes from the inputs.")] = False,
    smoothing: Annotated[int, option("ROWS", "Average the inputs over their last rows.")] = 1,
    test_size: Annotated[float | None, option("SHARE", "0.2 by default; or a count.")] = None,
    period: Annotated[int | None, option("ROWS", "The length of a season.")] = None,
    effort: Annotated[str | None, option("LEVEL", "quick, normal or thorough.")] = None,
    seed: Annotated[int, Option(metavar="NUMBER", help="Seeds the network.")] = 0,
    out: Annotated[Path | None, option("FILE", "Save the model.")] = None,
    report: Annotated[Path | None, option("FILE", "Write an HTML report.")] = None,
    predictions: Annotated[Path | None, option("FILE", "Write the test rows as CSV.")] = None,
    script: Annotated[Path | None, option("FILE", "Write Python that repeats this run.")] = None,
    time: reading.Time = None,
    step: reading.Step = None,
    sheet: reading.Sheet = None,
    dayfirst: reading.Dayfirst = None,
    decimal: reading.Decimal = None,
    markers: reading.Markers = None,
    transpose: reading.Transpose = False,
    as_json: AsJson = False,
) -> None:
    """Fit a forecast or a soft sensor, and score it beside baselines.

    \b
    Examples:
      iresn fit sunspots
      iresn fit plant.csv --target TP --horizon 24 --lowest 0 --out tp.iresn
      iresn fit lab.xlsx --target TP --inputs pH,ORP --horizon 0 --report tp.html
    """
    check_destinations([out, report, predictions, script], [Path(source)])
    with showing_progress() as progress:
        with quick_imports():
            from iresn import datasets, read_table
            from iresn.datasets.tables import table_of
            from iresn.models.checks import check_count
            from iresn.tables.models.forecaster import table_model

        progress(f"Reading {source}")
        options = given(time=time, step=step, sheet=sheet, dayfirst=dayfirst, decimal=decimal)
        options |= given(markers=markers, transpose=transpose or None)
        check_count("seed", seed, 0)
        if is_dataset := names_dataset(source, options):
            options = {"seed": seed}
            table, settings = table_of(datasets.load(source, seed))
        else:
            table, settings = read_table(source, **options), {"horizon": 1}

        if test_size is not None and test_size.is_integer():
            test_size = int(test_size)
        settings |= given(target=target, inputs=inputs, horizon=horizon, known_ahead=known_ahead)
        settings |= given(test_size=test_size, period=period, network=given(effort=effort) or None)
        settings |= given(calendar=calendar, level=level, outliers=outliers, smoothing=smoothing)
        bounds = None if lowest is None and highest is None else (lowest, highest)
        model = table_model(**settings, bounds=bounds, random_state=seed).fit(table, progress)

        from iresn.storage.writing import write_atomically
        from iresn.tables.models.export import predictions_csv, reproducing_script

        progress("Writing")
        if out:
            model.save(out)
        if predictions:
            write_atomically(predictions, predictions_csv(model.test_predictions_).encode())
        if script:
            code = reproducing_script(model, source, options, is_dataset=is_dataset)
            write_atomically(script, code.encode())
        if report:
            from iresn.plots.model_report import model_report

            write_atomically(report, model_report(model, table).encode(errors="replace"))
    if as_json:
        print_json(model.summary())
    else:
        _print_result(model, [path for path in (out, report, predictions, script) if path])


def _print_result(model: "TableModel", written: list[Path]) -> None:
    from iresn.tables.findings import counted, listed, quoted

    summary = model.summary()
    inputs = listed(summary["inputs"] + summary["known_ahead"], 12)
    print_line(f"{summary['model']} for {quoted(summary['target'])} from {inputs}")
    rows = ", ".join(f"{count:,} {part}" for part, count in summary["rows"].items())
    print_line(f"Rows: {rows}. {counted(summary['n_neurons'], 'neuron')}.")
    if model.findings_:
        print_line()
        print_line("Findings:")
    for finding in model.findings_:
        print_line(f"- {finding.message}")
    print_line()
    last = [score for score in summary["scores"] if score["horizon"] == summary["horizon"]]
    print_table(
        ["on the test rows", "RMSE", "MAE", "NRMSE"],
        [[score[key] for key in ("model", "rmse", "mae", "nrmse")] for score in last],
    )
    print_line()
    print_line(model.verdict_)
    for path in written:
        print_line(f"Wrote {path}")
