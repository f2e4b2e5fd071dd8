"""All that commands print: JSON, tables, plain lines and errors. A user's text stays text."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, TextIO

import typer

from iresn.errors import InputError

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]


def _printable(text: str) -> str:
    """The text without control codes, which a terminal would obey, in characters it can show."""
    encoding = sys.stdout.encoding or "utf-8"
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).encode(encoding, "replace").decode(encoding)


@contextmanager
def reporting_bad_input() -> Iterator[None]:
    """Turn an InputError into its sentence on standard error and exit status 2."""
    try:
        yield
    except InputError as error:
        print(f"Error: {_printable(str(error))}", file=sys.stderr)
        raise SystemExit(2) from None


@contextmanager
def showing_progress() -> Iterator[Callable[[str], None]]:
    """A function that shows what is going on: on standard error, if that is a terminal."""
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Starting") as status:
        yield lambda message: status.update(Text(_printable(message)))


def print_json(document: object, long: bool = False) -> None:
    """A `long` document gets no line breaks, which makes it several times quicker to write."""
    print(json.dumps(document, indent=None if long else 2, allow_nan=False))


def print_line(text: str = "", file: TextIO | None = None) -> None:
    print(_printable(text), file=file)


def print_note(text: str) -> None:
    """On standard error, where it does not mix with data."""
    print(f"Note: {_printable(text)}", file=sys.stderr)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, with numbers to the right and None as a blank."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(value: object) -> Text:
        if isinstance(value, int | float):
            return Text(f"{value:,}" if isinstance(value, int) else f"{value:.5g}", justify="right")
        return Text("" if value is None else _printable(str(value)))

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in header:
        table.add_column(cell(name), overflow="fold")
    for row in rows:
        table.add_row(*map(cell, row))
    Console().print(table)
