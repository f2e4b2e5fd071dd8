"""A free run against the truth: in time, and as an attractor."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import FixedTicker, PlainText

from iresn.analysis.chaos import THRESHOLD
from iresn.arrays import Floats
from iresn.experiments.free_running import Continuation, View
from iresn.plots import colors, text
from iresn.plots.live import Key, LivePlot, fill, positive, set_label
from iresn.tables.findings import counted

TRUTH, FREE, ESCAPE = colors.BLUE, colors.ORANGE, colors.PURPLE
_VALID_KEY = Key("valid time", f"{colors.GREEN}66", "■")
_FEWEST_ROWS = 50
_LANE = 0.38  # how far the truth swings to either side of its lane's middle
_FAR = 3  # spans beyond the frame, where a line that leaves it is cut off


def time_unit(run: Continuation) -> tuple[float, str]:
    """What one row counts for, and in which unit."""
    per_row = run.lyapunov_per_row
    return (per_row, "Lyapunov times") if per_row else (1.0, "steps")


class _TimePlot(LivePlot):
    """Covers the valid time, what comes soon after, and the moment at which a run escapes."""

    def __init__(self, y_label: str, **options: str) -> None:
        super().__init__("time after training", y_label, min_border_left=58, **options)
        self._valid, self._escape = self._source("end"), self._source("time")
        self.figure.vstrip(0, "end", source=self._valid, color=colors.GREEN, alpha=0.13)
        self.figure.vspan(x="time", source=self._escape, line_color=ESCAPE, line_width=2)

    def _cover(self, run: Continuation, keys: tuple[Key, ...]) -> Floats:
        """Mark the run's moments, and give the times of the rows on show."""
        per_row, unit = time_unit(run)
        escape = [] if run.left_range_at is None else [run.left_range_at]
        # In doublings, so that the axis seldom moves while the network grows.
        wanted = max(1.4 * run.valid_steps, 1.1 * sum(escape), _FEWEST_ROWS)
        rows = _FEWEST_ROWS * 2 ** int(np.ceil(np.log2(wanted / _FEWEST_ROWS)))
        times = per_row * np.arange(1, min(rows, len(run.truth)) + 1)
        fill(self._valid, {"end": [per_row * run.valid_steps]})
        fill(self._escape, {"time": [float(times[row]) for row in escape]})
        self.x_range.update(start=0, end=float(times[-1]))
        set_label(self.figure.xaxis, f"{unit} after training")
        self.legend = (*keys, _VALID_KEY, *[Key("leaves the range", ESCAPE, "┃")] * len(escape))
        return times


class FreeRunPlot(_TimePlot):
    title = "The free run against the truth"
    caption = "Once training ends, each output is the next input: the model never sees the truth."

    def __init__(self) -> None:
        super().__init__("coordinate")
        self.figure.yaxis.ticker = FixedTicker(ticks=[])
        self._lines = self._source("time", "truth", "output")
        self.figure.multi_line("time", "truth", source=self._lines, color=TRUTH, line_width=3)
        self.figure.multi_line("time", "output", source=self._lines, color=FREE, line_width=1.5)

    def draw(self, run: Continuation) -> None:
        """Each coordinate gets a lane of its own, scaled to the truth."""
        times = self._cover(run, (Key("truth", TRUTH), Key("free run", FREE)))
        middle, span = (run.truth.max(0) + run.truth.min(0)) / 2, np.ptp(run.truth, axis=0)
        lanes = -np.arange(len(middle))

        def lines(values: Floats) -> list[Floats]:
            swings = (2 * _LANE * (values[: len(times)] - middle) / span).clip(-_FAR, _FAR)
            return list(np.ascontiguousarray((lanes + swings).T, dtype=np.float32))

        columns = {"truth": lines(run.truth), "output": lines(run.outputs)}
        fill(self._lines, {"time": [times.astype(np.float32)] * len(lanes), **columns})
        names = map(PlainText, text.input_labels(run.task))
        self.figure.yaxis.ticker.ticks = lanes.tolist()
        self.figure.yaxis.major_label_overrides = dict(zip(lanes.tolist(), names, strict=True))
        self.y_range.update(start=lanes[-1] - 0.55, end=0.55)


class RunErrorPlot(_TimePlot):
    title = "How the error grows"
    caption = "Chaos multiplies any error by e in a Lyapunov time, so a better fit only buys time."

    def __init__(self) -> None:
        super().__init__("error, in standard deviations", y_axis_type="log")
        self._curve = self._source("time", "error")
        self.figure.hspan(y=[THRESHOLD], line_color=colors.GREEN, line_width=2, line_dash=[5, 3])
        self.figure.line("time", "error", source=self._curve, color=FREE, line_width=1.5)

    def draw(self, run: Continuation) -> None:
        limit = Key(f"limit, {THRESHOLD}", colors.GREEN, "╍")
        times = self._cover(run, (Key("error", FREE), limit))
        errors = positive(run.errors[: len(times)])
        fill(self._curve, {"time": times, "error": errors})
        self._fit_log_y(np.append(errors, [THRESHOLD / 4, 1]))


class AttractorPlot(LivePlot):
    """Both attractors get the truth's frame."""

    def __init__(self, true: bool) -> None:
        super().__init__("", "", min_border_left=58)
        self._true, color = true, TRUTH if true else FREE
        self.title = "The true attractor" if true else "The model's attractor"
        self.caption = (
            "The shape that the system traces over all the test rows."
            if true
            else "A good model keeps this shape, even after it has lost the true path."
        )
        self._path, self._points = self._source("x", "y"), self._source("x", "y")
        self._end = self._source("x", "y")
        self.figure.center = []
        self.figure.line("x", "y", source=self._path, color=color, line_width=0.8, alpha=0.8)
        self.figure.scatter("x", "y", source=self._points, color=color, size=1.5)
        self.figure.scatter("x", "y", source=self._end, color=color, size=9, line_color="white")
        self._end_key = Key("where it ends", color, "●")

    def draw(self, run: Continuation, view: View) -> None:
        values, columns = run.truth if self._true else run.outputs, {}
        for name, limits, column, rows in [
            ("x", self.x_range, view.across, slice(len(values) - view.lag)),
            ("y", self.y_range, view.up, slice(view.lag, None)),
        ]:
            low, high = run.truth[:, column].min(), run.truth[:, column].max()
            span = high - low
            limits.update(start=low - span / 10, end=high + span / 10)
            columns[name] = values[rows, column].clip(low - _FAR * span, high + _FAR * span)
        nothing: dict[str, list[float]] = {"x": [], "y": []}
        fill(self._path, columns if view.smooth else nothing)
        fill(self._points, nothing if view.smooth else columns)
        fill(self._end, {name: column[-1:] for name, column in columns.items()})
        blown_up = not self._true and run.fate == "blows up"
        self.legend = (Key("none: the run blows up", FREE, "✕") if blown_up else self._end_key,)
        names = text.input_labels(run.task)
        earlier = f", {counted(view.lag, 'step')} earlier" if view.lag else ""
        set_label(self.figure.xaxis, names[view.across] + earlier)
        set_label(self.figure.yaxis, names[view.up])


class ValidTimePlot(LivePlot):
    title = "Valid time as it grows"
    caption = "Of the network kept so far. Training rows choose it, so this curve may dip."
    legend = (Key("on the test rows", FREE),)

    def __init__(self) -> None:
        super().__init__("step k", "valid time", min_border_left=58)
        self.figure.xaxis.ticker.min_interval = 1
        self._curve = self._source("k", "time")
        self.figure.line("k", "time", source=self._curve, color=FREE, line_width=2)

    def draw(self, runs: Sequence[Continuation]) -> None:
        """`runs` has one run for each step, from k = 0."""
        per_row, unit = time_unit(runs[-1])
        times = [per_row * run.valid_steps for run in runs]
        fill(self._curve, {"k": list(range(len(runs))), "time": times})
        self.x_range.update(start=0, end=10 * max(1, -(-(len(runs) - 1) // 10)))
        self.y_range.update(start=0, end=1.08 * max(*times, 1))
        set_label(self.figure.yaxis, unit)
