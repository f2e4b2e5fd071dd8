"""The base of figures that are redrawn at every step by swapping their data."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
from bokeh.layouts import column
from bokeh.models import (
    Column,
    ColumnDataSource,
    CustomJSTickFormatter,
    Div,
    FixedTicker,
    PlainText,
    Range1d,
)
from bokeh.plotting import figure
from numpy.typing import ArrayLike

from iresn.experiments.growth_run import Snapshot

_SHORT_TICKS = """
return tick >= 0.01 && tick < 1e4 ? `${+tick.toPrecision(3)}`
    : tick.toExponential(0).replace("+", "")
"""
_MOST_TICKS = 5
_SHORT = 64


class Key(NamedTuple):
    """One entry of a legend."""

    label: str
    color: str
    symbol: str = "━"


class LivePlot:
    """A Bokeh figure with a title, a legend and a line on how to read it.

    Those three are HTML outside the canvas, so that they wrap and cost nothing in a frame.
    Ranges are set here rather than by the browser, for the same reason.
    """

    title: str
    caption: str
    legend: tuple[Key, ...] = ()

    def __init__(self, x_label: str, y_label: str, **options: Any) -> None:
        self.x_range = options.pop("x_range", None) or Range1d(0.1, 1)
        self.y_range = options.pop("y_range", None) or Range1d(0.1, 1)
        defaults: Any = {
            "tools": [],
            "toolbar_location": None,
            "min_border_right": 14,
            "min_border_top": 9,
        }
        self.figure: Any = figure(
            x_range=self.x_range,
            y_range=self.y_range,
            sizing_mode="stretch_both",
            **defaults | options,
        )
        self.figure.xaxis.axis_label = PlainText(x_label) if x_label else None
        self.figure.yaxis.axis_label = PlainText(y_label) if y_label else None
        # Every renderer and every fill costs time in each frame, even one that shows nothing.
        self.figure.center = list(self.figure.ygrid)
        self.figure.update(outline_line_color=None, background_fill_alpha=0, border_fill_alpha=0)
        self.figure.axis.minor_tick_line_color = None
        self.figure.axis.major_tick_out = 0
        self.figure.axis.major_tick_in = 0
        self.figure.axis.major_label_standoff = 5
        for name in ("x", "y"):
            axis = getattr(self.figure, f"{name}axis")
            if options.get(f"{name}_axis_type") == "log":
                axis.ticker = FixedTicker(ticks=[])
                axis.formatter = CustomJSTickFormatter(code=_SHORT_TICKS)
            else:
                axis.ticker.desired_num_ticks = 4
        self._sources: list[ColumnDataSource] = []

    def show(self, snapshot: Snapshot) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        for source in self._sources:
            empty(source)

    def heading(self) -> str:
        """The title and legend as HTML."""
        keys = " ".join(
            '<span style="white-space:nowrap">'
            f'<span style="color:{key.color}">{key.symbol}</span> {escape(key.label)}</span>'
            for key in self.legend
        )
        return f"<b>{escape(self.title)}</b> <small>{keys}</small>"

    def layout(self, width: int = 480, height: int = 360) -> Column:
        """The whole figure, for `bokeh.io.show` or a report."""
        heading = Div(text=self.heading(), disable_math=True)
        caption = Div(text=escape(self.caption), disable_math=True)
        return column(heading, self.figure, caption, width=width, height=height)

    def _source(self, *columns: str) -> ColumnDataSource:
        self._sources.append(ColumnDataSource({name: [] for name in columns}))
        return self._sources[-1]

    def _fit_log_y(self, values: ArrayLike) -> None:
        fit_log(self.y_range, self.figure.yaxis, values)


def fit_log(limits: Range1d, axis: Any, values: ArrayLike) -> None:
    """Cover the values with round limits, which seldom have to move."""
    logs = np.log10(positive(values))
    if np.isnan(logs).all():
        return
    low, high = np.nanmin(logs) - 0.01, np.nanmax(logs) + 0.01
    decades = 10.0 ** np.arange(np.floor(low), np.ceil(high) + 1)
    steps = [1, 1.5, 2, 3, 4, 5, 6, 8] if high - low < 0.8 else [1, 2, 5]
    marks = np.outer(decades, steps).ravel()
    start, end = marks[marks <= 10**low].max(), marks[marks >= 10**high].min()
    ticks = decades if end / start > 99 else marks
    limits.update(start=start, end=end)
    set_ticks(axis, ticks[(ticks >= start) & (ticks <= end)])


def set_ticks(axis: Any, ticks: ArrayLike) -> None:
    values = np.asarray(ticks).tolist()
    axis.ticker.ticks = values[:: max(1, -(-len(values) // (_MOST_TICKS + 1)))]


def set_label(axes: Sequence[Any], words: str) -> None:
    """Only if it differs: each new model makes Bokeh walk every model of the page."""
    (axis,) = axes
    if axis.axis_label is None or axis.axis_label.text != words:
        axis.axis_label = PlainText(words)


def positive(values: ArrayLike) -> Any:
    """The values with NaN wherever a logarithmic axis could not show them."""
    array = np.asarray(values, dtype=float)
    return np.where(np.isfinite(array) & (array > 0), array, np.nan)


def fill(source: ColumnDataSource, columns: dict[str, Any]) -> None:
    """Give a source new data, in as few messages to the browser as possible."""
    data = {name: _for_sending(values) for name, values in columns.items()}
    if not all(_same(values, source.data[name]) for name, values in data.items()):
        source.data = data


def empty(source: ColumnDataSource) -> None:
    fill(source, {name: [] for name in source.data})


def _for_sending(values: Any) -> Any:
    # Each array travels as two messages of its own, which is slower than a short list.
    if isinstance(values, list):
        return [_for_sending(item) for item in values]
    is_short = isinstance(values, np.ndarray) and values.ndim == 1 and len(values) <= _SHORT
    return values.tolist() if is_short else values


def _same(new: Any, old: Any) -> bool:
    if isinstance(new, np.ndarray):
        return np.array_equal(new, old, equal_nan=True)
    if isinstance(new, list):
        return len(new) == len(old) and all(map(_same, new, old))
    return bool(new == old)
