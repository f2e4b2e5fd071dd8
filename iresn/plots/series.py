"""Test output and test error over time (the paper's Figures 3 to 8)."""

import numpy as np
from bokeh.models import (
    BasicTicker,
    BasicTickFormatter,
    DatetimeTicker,
    DatetimeTickFormatter,
    PanTool,
    Range1d,
    WheelZoomTool,
)

from iresn.arrays import Floats, Ints
from iresn.datasets import Task
from iresn.experiments.growth_run import Snapshot
from iresn.plots import colors, text
from iresn.plots.live import Key, LivePlot, empty, fill, set_label

_PIXELS = 500
_PIXELS_OUT_OF_VIEW = 100
_OPENING_ROWS = 250


def envelope(values: Floats, buckets: int) -> Ints:
    """Rows that draw like the whole series at that many pixels: each bucket's extremes."""
    if len(values) <= 2 * buckets:
        return np.arange(len(values))
    width = -(-len(values) // buckets)
    starts = np.arange(0, len(values), width)
    table = np.pad(values, (0, -len(values) % width), mode="edge").reshape(-1, width)
    missing = np.isnan(table)
    lowest = np.where(missing, np.inf, table).argmin(axis=1)
    highest = np.where(missing, -np.inf, table).argmax(axis=1)
    return np.unique(np.concatenate([starts + lowest, starts + highest, [0, len(values) - 1]]))


def rows_in_view(times: Floats, start: float, end: float) -> slice:
    """With a row beyond each edge, so that lines run out of the picture."""
    first, stop = np.searchsorted(times, np.array([start, end], float))
    return slice(max(first - 1, 0), stop + 1)


def zoomed_envelope(values: Floats, view: slice, buckets: int) -> Ints:
    """The `envelope` of the rows in view, and a coarse one of all rows to pan onto."""
    in_view = view.start + envelope(values[view], buckets)
    return np.union1d(in_view, envelope(values, _PIXELS_OUT_OF_VIEW))


class _TimePlot(LivePlot):
    """Lines over the test rows, thinned to what the current zoom can show."""

    def __init__(self, y_label: str, line_colors: dict[str, str], x_range: Range1d | None) -> None:
        zoom = WheelZoomTool(dimensions="width", maintain_focus=False)
        super().__init__(
            "",
            y_label,
            x_range=x_range,
            tools=[PanTool(dimensions="width"), zoom],
            active_scroll=zoom,
            min_border_left=76,
        )
        self.figure.xaxis.ticker.desired_num_ticks = 6
        self.figure.yaxis.ticker.desired_num_ticks = 3
        self._lines = {name: self._source("time", "value") for name in line_colors}
        for name, color in line_colors.items():
            width = 3 if name == "target" else 1.5
            self.figure.line(
                "time",
                "value",
                source=self._lines[name],
                color=color,
                line_width=width,
                line_alpha=0.6 if name == "target" else 1,
            )
        self._time: Floats = np.empty(0)
        self._target: Floats = np.empty(0)
        self._series: dict[str, Floats] = {}
        self._task: Task | None = None
        self._column = 0

    def show_task(self, task: Task, column: int = 0) -> None:
        """Turn to one target of a task, before anything is predicted."""
        self._task, self._column = task, column
        self._target = task.y_test.reshape(len(task.y_test), -1)[:, column]
        dated = np.issubdtype(task.time_test.dtype, np.datetime64)
        time = task.time_test.astype("datetime64[ms]") if dated else task.time_test
        self._time = time.astype(float)
        (axis,) = self.figure.xaxis
        if dated != isinstance(axis.ticker, DatetimeTicker):  # a new model is dear on a live page
            axis.ticker = DatetimeTicker() if dated else BasicTicker()
            axis.formatter = DatetimeTickFormatter() if dated else BasicTickFormatter()
        first, last = self._time[0], self._time[-1] + (len(time) == 1)
        opening = last if len(time) <= 2 * _OPENING_ROWS else self._time[_OPENING_ROWS]
        self.x_range.bounds = (first, last)  # first: the browser clamps the ends to its bounds
        self.x_range.update(start=first, end=opening)
        self.hide_outputs()

    def hide_outputs(self) -> None:
        self._series = self._series_of({}) if self._task else {}
        self.redraw()

    def clear(self) -> None:
        self._task, self.title = None, type(self).title
        self.hide_outputs()

    def show(self, snapshot: Snapshot, pinned: Snapshot | None = None) -> None:
        if snapshot.task is not self._task:
            self.show_task(snapshot.task)
        outputs = {"output": snapshot.predictions[:, self._column]}
        # Another seed draws other data, on which the pinned output would mean nothing.
        if pinned and np.array_equal(pinned.task.y_test, snapshot.task.y_test, equal_nan=True):
            outputs["pinned"] = pinned.predictions[:, self._column]
        extra = (Key("pinned", colors.PINNED),) if "pinned" in outputs else ()
        self.legend = type(self).legend + extra
        self._series = self._series_of(outputs)
        self.redraw()

    def redraw(self) -> None:
        """Thin the lines again and fit the vertical axis; call it after a zoom."""
        view = rows_in_view(self._time, self.x_range.start, self.x_range.end)
        for name, source in self._lines.items():
            if name not in self._series:
                empty(source)
                continue
            values = self._series[name]
            rows = zoomed_envelope(values, view, _PIXELS)
            fill(source, {"time": self._time[rows], "value": values[rows]})
        seen = np.concatenate([[], *(values[view] for values in self._series.values())])
        seen = seen[np.isfinite(seen)]
        if len(seen):
            self._fit_y(seen.min(), seen.max())

    def _series_of(self, outputs: dict[str, Floats]) -> dict[str, Floats]:
        raise NotImplementedError

    def _fit_y(self, low: float, high: float) -> None:
        # Rounded outward, so that the axis stands still from step to step.
        unit = 10 ** np.floor(np.log10(high - low or 1)) / 4
        self.y_range.update(
            start=unit * np.floor(low / unit - 0.2), end=unit * np.ceil(high / unit + 0.2)
        )


class OutputPlot(_TimePlot):
    title = "Test output"
    caption = ""
    legend = (Key("target", colors.GREY), Key("network", colors.TEST))

    def __init__(self) -> None:
        lines = {"target": colors.GREY, "pinned": colors.PINNED, "output": colors.TEST}
        super().__init__("output", lines, None)

    def show_task(self, task: Task, column: int = 0) -> None:
        super().show_task(task, column)
        self.title = f"Test output: {text.target_labels(task)[column]}"

    def _series_of(self, outputs: dict[str, Floats]) -> dict[str, Floats]:
        return {"target": self._target, **outputs}


class ErrorPlot(_TimePlot):
    """Shares the time axis of `output`, so that the two zoom together."""

    title = "Test error"
    caption = "Rows that the network never saw. Scroll to zoom in or out, drag to pan."
    legend = (Key("target − network", colors.TEST),)

    def __init__(self, output: OutputPlot | None = None) -> None:
        lines = {"pinned": colors.PINNED, "output": colors.TEST}
        super().__init__("error", lines, output.x_range if output else None)

    def show_task(self, task: Task, column: int = 0) -> None:
        super().show_task(task, column)
        set_label(self.figure.xaxis, task.time_label)

    def _series_of(self, outputs: dict[str, Floats]) -> dict[str, Floats]:
        return {name: self._target - values for name, values in outputs.items()}

    def _fit_y(self, low: float, high: float) -> None:
        reach = max(-low, high)
        super()._fit_y(-reach, reach)
