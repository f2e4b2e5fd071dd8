"""A comparison's trials and table as figures: the spread, the price of accuracy, and a sweep."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from bokeh.models import FixedTicker, HoverTool, PlainText
from bokeh.palettes import Viridis256

from iresn.arrays import Floats
from iresn.experiments.export import cell
from iresn.plots import colors, text
from iresn.plots.live import Key, LivePlot, fill, fit_log, positive, set_label

_FAMILIES = (Key("IRESN", colors.ORANGE, "●"), Key("other networks", colors.BLUE, "●"))
_GOLDEN = (5**0.5 - 1) / 2
_LETTER, _LINE = 0.024, 0.075  # the room that text takes, as shares of a small plot's sides
_SHIFTS = (0, 1, -1)


def _color(name: str) -> str:
    return _FAMILIES[not name.startswith("iresn")].color


def _name_ticks(axis: Any, names: Sequence[str]) -> None:
    axis.ticker = FixedTicker(ticks=list(range(len(names))))
    axis.major_label_overrides = {place: PlainText(name) for place, name in enumerate(names)}


class SpreadPlot(LivePlot):
    title = "Spread of the test error"
    caption = "A dot for each trial; left is better. Where rows overlap, their order is unsure."
    legend = (*_FAMILIES, Key("median", colors.GREY, "┃"))

    def __init__(self) -> None:
        super().__init__("test NRMSE", "", x_axis_type="log", min_border_right=20)
        self._dots = self._source("error", "place", "color", "name", "seed")
        self._medians = self._source("error", "place")
        self._names: list[str] = []
        dots = self.figure.scatter(
            "error", "place", source=self._dots, color="color", alpha=0.6, size=7
        )
        mark = {"marker": "dash", "angle": np.pi / 2, "size": 20, "line_width": 2.5}
        self.figure.scatter("error", "place", source=self._medians, color=colors.GREY, **mark)
        tooltips = [("model", "@name"), ("seed", "@seed"), ("test NRMSE", "@error")]
        self.figure.add_tools(HoverTool(renderers=[dots], tooltips=tooltips))

    def draw(self, trials: pd.DataFrame, names: Sequence[str]) -> None:
        """`trials` is `Comparison.by_trial()`; each of `names` gets a row, from the top."""
        if list(names) != self._names:
            self._names = list(names)
            _name_ticks(self.figure.yaxis, names)
            self.y_range.update(start=len(names) - 0.5, end=-0.5)
        trials = trials[np.isfinite(positive(trials["test_nrmse"]))]
        errors, seeds = trials["test_nrmse"].to_numpy(float), trials["seed"].to_numpy(float)
        places = np.array([self._names.index(name) for name in trials["name"]])
        fill(
            self._dots,
            {
                "error": errors,
                "place": places + 0.5 * ((seeds * _GOLDEN + 0.5) % 1 - 0.5),
                "color": [_color(name) for name in trials["name"]],
                "name": list(trials["name"]),
                "seed": seeds,
            },
        )
        medians = pd.Series(errors).groupby(places).median()
        fill(self._medians, {"error": medians.to_numpy(), "place": medians.index.to_numpy()})
        fit_log(self.x_range, self.figure.xaxis, errors)


class _CostPlot(LivePlot):
    """Mean test error against another column of the table."""

    def __init__(self, column: str, x_label: str) -> None:
        log = {"x_axis_type": "log", "y_axis_type": "log"}
        super().__init__(x_label, "mean test NRMSE", min_border_left=58, **log)
        self._column = column
        self._points = self._source("cost", "error", "name", "color", "label", "side", "dx", "dy")
        style = {"source": self._points, "color": "color"}
        points = self.figure.scatter("cost", "error", size=9, **style)
        place = {"text_align": "side", "text_baseline": "middle"}
        place |= {"x_offset": "dx", "y_offset": "dy"}
        self.figure.text("cost", "error", "label", text_font_size="11px", **place, **style)
        tooltips = [("", "@name"), (x_label, "@cost"), ("test NRMSE", "@error")]
        self.figure.add_tools(HoverTool(renderers=[points], tooltips=tooltips))

    def draw(self, summary: pd.DataFrame, swept: Sequence[str] = ()) -> None:
        """`summary` is `Comparison.summary()`. A sweep's points are named by their settings."""
        rows = summary[np.isfinite(positive(summary[[self._column, "test_nrmse_mean"]])).all(1)]
        rows = rows.sort_values("test_nrmse_mean")  # the best get the first pick of room
        costs, errors = (rows[name].to_numpy(float) for name in (self._column, "test_nrmse_mean"))
        keys = rows[list(swept) or ["name"]].astype(object).to_numpy()
        names = [" × ".join(map(cell, key)) for key in keys]
        color = _color(summary["name"].iloc[0])
        self.legend = (Key(" × ".join(swept), color, "●"),) if swept else _FAMILIES
        fit_log(self.x_range, self.figure.xaxis, [*costs / 1.1, *costs * 1.1])
        self._fit_log_y([*errors / 1.05, *errors * 1.05])
        spots = label_spots(_share(costs, self.x_range), _share(errors, self.y_range), names)
        sides, shifts = ([spot[part] if spot else 0 for spot in spots] for part in (0, 1))
        fill(
            self._points,
            {
                "cost": costs,
                "error": errors,
                "name": names,
                "color": [_color(name) for name in rows["name"]],
                "label": [name if spot else "" for name, spot in zip(names, spots, strict=True)],
                "side": ["left" if side > 0 else "right" for side in sides],
                "dx": [7 * side for side in sides],
                "dy": [-11 * shift for shift in shifts],
            },
        )


class NeuronsPlot(_CostPlot):
    title = "Error against size"
    caption = "Lower left is better: less error from fewer neurons. Hover over a dot for its name."

    def __init__(self) -> None:
        super().__init__("n_neurons", "neurons")


class TimePlot(_CostPlot):
    title = "Error against time"
    caption = "Lower left is better. The one search for input scale and bias is not counted."

    def __init__(self) -> None:
        super().__init__("seconds", "CPU seconds a fit")


def _share(values: Floats, limits: Any) -> Floats:
    return np.asarray(np.log(values / limits.start) / np.log(limits.end / limits.start))


def label_spots(xs: Floats, ys: Floats, names: Sequence[str]) -> list[tuple[int, int] | None]:
    """For points in the unit square, each name's side (1 is right) and lines up, if it has room."""
    taken = [(x - _LETTER / 2, x + _LETTER / 2, y) for x, y in zip(xs, ys, strict=True)]

    def place(x: float, y: float, name: str) -> tuple[int, int] | None:
        for shift, side in ((shift, side) for shift in _SHIFTS for side in (1, -1)):
            left, right = sorted([x + side * _LETTER, x + side * _LETTER * (1 + len(name))])
            level = y + shift * _LINE
            clear = all(right < a or left > b or abs(level - c) > 0.9 * _LINE for a, b, c in taken)
            if clear and left > 0 and right < 1 and 0.02 < level < 0.98:
                taken.append((left, right, level))
                return side, shift
        return None

    return [place(*point) for point in zip(xs, ys, names, strict=True)]


class SweepPlot(LivePlot):
    title = "Mean test NRMSE for each setting"
    caption = "Choosing the best cell tunes on the test rows, so its error is a little hopeful."
    legend = (Key("least error", Viridis256[-1], "■"), Key("most error", Viridis256[60], "■"))

    def __init__(self) -> None:
        super().__init__("", "")
        self.figure.center = []
        self._cells = self._source("x", "y", "color", "ink", "label")
        self._axes: object = None
        self.figure.rect("x", "y", 0.98, 0.96, source=self._cells, color="color")
        centred = {"text_align": "center", "text_baseline": "middle", "text_font_size": "12px"}
        self.figure.text("x", "y", "label", source=self._cells, color="ink", **centred)

    def draw(self, summary: pd.DataFrame, swept: Sequence[str]) -> None:
        """`summary` is a sweep's table. The first setting runs across, and a second one up."""
        x, across = pd.factorize(summary[swept[0]])
        y, up = pd.factorize(summary[swept[1] if swept[1:] else "name"])
        if (axes := (tuple(swept), list(across), list(up))) != self._axes:
            self._axes = axes
            for axis, limits, name, values in [
                (self.figure.xaxis, self.x_range, swept[0], across),
                (self.figure.yaxis, self.y_range, "".join(swept[1:]), up),
            ]:
                _name_ticks(axis, [cell(value) for value in values.tolist()])
                set_label(axis, name)
                limits.update(start=-0.5, end=len(values) - 0.5)
        errors = summary["test_nrmse_mean"].to_numpy(float)
        logs = pd.Series(np.log(positive(errors)))
        merit = ((logs.max() - logs) / ((logs.max() - logs.min()) or 1)).fillna(-1)
        labels = [
            "failed" if failed and not done else text.number(error)
            for error, done, failed in zip(errors, summary.trials, summary.failed, strict=True)
        ]
        fill(
            self._cells,
            {
                "x": x,
                "y": y,
                "color": [Viridis256[60 + int(195 * m)] if m >= 0 else "#868d9830" for m in merit],
                "ink": ["black" if m > 0.45 else "white" if m >= 0 else colors.GREY for m in merit],
                "label": labels,
            },
        )
