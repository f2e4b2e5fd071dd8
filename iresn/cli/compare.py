"""`iresn models` and `iresn compare`."""

import sys
from ast import literal_eval
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from iresn.cli import reading_options as reading
from iresn.cli.destinations import check_destinations
from iresn.cli.importing import quick_imports
from iresn.cli.options import Horizon, Inputs, SourceName, Target, given, names_dataset, option
from iresn.cli.output import AsJson, print_json, print_line, print_table
from iresn.cli.trials import Fresh, Jobs, Keep, Scheduler, keeping, print_summary, run
from iresn.errors import InputError

if TYPE_CHECKING:
    from iresn.experiments.problem import Source


def models(as_json: AsJson = False) -> None:
    """List the models that compare can run."""
    with quick_imports():
        from iresn.models.named import all_models

    rows = [{"name": name, "description": each.description} for name, each in all_models().items()]
    if as_json:
        print_json(rows)
    else:
        print_table(["name", "description"], [list(row.values()) for row in rows])


def compare(
    source: SourceName,
    models: Annotated[str | None, option("A,B", "By default the paper's, but esn-de.")] = None,
    trials: Annotated[int, Option(metavar="COUNT", help="Seeds for each model.")] = 10,
    seed: Annotated[int, Option(metavar="NUMBER", help="The first seed.")] = 0,
    sweep: Annotated[list[str] | None, option("SETTING=A,B", "Vary a setting; repeatable.")] = None,
    target: Target = None,
    inputs: Inputs = None,
    horizon: Horizon = None,
    csv: Annotated[Path | None, option("FILE", "Write the table as CSV.")] = None,
    latex: Annotated[Path | None, option("FILE", "Write the table as LaTeX.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    keep: Keep = None,
    fresh: Fresh = False,
    time: reading.Time = None,
    step: reading.Step = None,
    sheet: reading.Sheet = None,
    dayfirst: reading.Dayfirst = None,
    decimal: reading.Decimal = None,
    markers: reading.Markers = None,
    transpose: reading.Transpose = False,
    as_json: AsJson = False,
) -> None:
    """Run models over several seeds, beside the baselines.

    \b
    Examples:
      iresn compare narma10 --models iresn,oesn,resn --trials 20
      iresn compare plant.csv --target TP --horizon 0 --latex table.tex
      iresn compare narma10 --models iresn-paper --sweep subreservoir_size=2,5 --sweep k_max=20,40
    """
    with quick_imports():
        from iresn.experiments.comparison import DEFAULT_MODELS, Comparison
        from iresn.experiments.export import to_csv, to_latex, to_records
        from iresn.storage.writing import write_atomically

    check_destinations([csv, latex], [Path(source)])
    layout = given(time=time, step=step, sheet=sheet, dayfirst=dayfirst, decimal=decimal)
    layout |= given(markers=markers, transpose=transpose or None)
    comparison = Comparison(
        _source(source, layout, given(target=target, inputs=inputs, horizon=horizon)),
        DEFAULT_MODELS if models is None else [name.strip() for name in models.split(",")],
        trials,
        grid=dict(map(_axis, sweep or ())),
        seed=seed,
        keep=keeping(keep, fresh),
    )
    run(comparison, jobs, scheduler)
    table = comparison.summary()
    for path, write in ((csv, to_csv), (latex, to_latex)):
        if path:
            write_atomically(path, write(table).encode(errors="replace"))
    if as_json:
        print_json({"source": comparison.task.name, "models": to_records(table)})
    else:
        print_summary(comparison)
    if all(trial.error for trial in comparison.trials):
        raise Exit(1)


def _source(source: str, layout: dict[str, Any], question: dict[str, Any]) -> "Source":
    from iresn import read_table
    from iresn.tables.models.forecaster import table_model

    if names_dataset(source, layout | question):
        return source
    prepared = table_model(**{"horizon": 1} | question).prepare(read_table(source, **layout))
    for finding in prepared.findings:
        print_line(f"- {finding.message}", sys.stderr)
    return prepared


def _axis(text: str) -> tuple[str, list[Any]]:
    name, _, values = text.partition("=")
    if not values:
        raise InputError(f"--sweep is {text!r}; write it as k_max=10,20,40.")
    return name.strip(), [_value(value.strip()) for value in values.split(",")]


def _value(text: str) -> Any:
    try:
        return literal_eval(text)
    except (ValueError, SyntaxError):
        return text
