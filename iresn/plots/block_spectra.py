"""Weights and spectra by block, with one block lit, beside those of an ordinary reservoir."""

from typing import Any

import numpy as np
from bokeh.palettes import interp_palette
from numpy.typing import NDArray

from iresn.plots import colors
from iresn.plots.live import Key, empty, fill
from iresn.plots.spectra import EigenvaluePlot, SingularValuePlot, WeightPlot, ranks
from iresn.reservoir.weights import Weights

LIT = colors.ORANGE
BY_BLOCK = interp_palette([colors.PURPLE, colors.BLUE, colors.GREEN], 24)
LIT_KEY = Key("chosen", LIT, "●")
_BLOCK_KEYS = (Key("first block", BY_BLOCK[0], "●"), Key("last", BY_BLOCK[-1], "●"))
_RADIUS_KEY = Key("radius", colors.GREEN, "╍")
_LIT_MARK = {"size": 9, "fill_color": LIT, "line_color": "white"}


def _shades(weights: Weights) -> NDArray[Any]:
    places = (weights.block_numbers + 0.5) * len(BY_BLOCK) / len(weights.blocks)
    return places.astype(np.uint8)


def _keys(weights: Weights, lit: int | None, single: str) -> tuple[Key, ...]:
    keys = _BLOCK_KEYS if len(weights.blocks) > 1 else (Key(single, colors.BLUE, "●"),)
    return keys if lit is None else (*keys, LIT_KEY)


class BlockWeightPlot(WeightPlot):
    caption = "Who feeds whom. Blocks are squares on the diagonal: click one to light it up."
    legend = (*WeightPlot.legend[:2], Key("chosen block", LIT, "□"))


class BlockEigenvaluePlot(EigenvaluePlot):
    caption = "The nearer to the unit circle, the longer an echo. Click one to find its block."
    palette = BY_BLOCK

    def __init__(self) -> None:
        super().__init__()
        self._lit = self._source("x", "y")
        self.figure.scatter("x", "y", source=self._lit, **_LIT_MARK)

    def draw_blocks(self, weights: Weights, lit: int | None = None) -> None:
        self.draw(weights.eigenvalues, _shades(weights))
        chosen = weights.eigenvalues[weights.block_numbers == lit]
        fill(self._lit, {"x": chosen.real, "y": chosen.imag})
        self.legend = (*_keys(weights, lit, "eigenvalue"), _RADIUS_KEY)


class OrdinaryEigenvaluePlot(EigenvaluePlot):
    title = "An ordinary random reservoir"
    caption = "Scaled to the same spectral radius. Its eigenvalues fill the whole disc."
    palette = (colors.GREY, colors.GREY)
    legend = (Key("eigenvalue", colors.GREY, "●"), _RADIUS_KEY)


class BlockSingularValuePlot(SingularValuePlot):
    caption = "Above 1, a step can stretch the state. The spectral radius does not show that."
    palette = BY_BLOCK

    def __init__(self) -> None:
        super().__init__()
        self._ordinary, self._lit = self._source("rank", "value"), self._source("rank", "value")
        self.figure.line(
            "rank", "value", source=self._ordinary, color=colors.GREY, line_width=3, alpha=0.7
        )
        self.figure.scatter("rank", "value", source=self._lit, **_LIT_MARK)

    def draw_blocks(
        self, weights: Weights, lit: int | None = None, ordinary: Weights | None = None
    ) -> None:
        values, chosen = weights.singular_values, weights.block_numbers == lit
        fill(self._lit, {"rank": ranks(values)[chosen], "value": values[chosen]})
        self.legend = _keys(weights, lit, "this reservoir")
        if ordinary is None:
            empty(self._ordinary)
            self.draw(values, _shades(weights), reach=2.0)
            return
        others = np.sort(ordinary.singular_values)[::-1]
        fill(self._ordinary, {"rank": np.linspace(1, len(values), len(others)), "value": others})
        self.legend += (Key("ordinary", colors.GREY),)
        self.draw(values, _shades(weights), reach=max(1.0, others[0]))
