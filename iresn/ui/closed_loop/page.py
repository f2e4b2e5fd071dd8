"""The Closed loop page: fits a model, and lets it run on its own outputs."""

import asyncio

import panel as pn

from iresn import datasets
from iresn.experiments.free_running import SYSTEMS, Continuation, continuations, loop_model
from iresn.plots import colors
from iresn.plots.free_run import AttractorPlot, FreeRunPlot, RunErrorPlot, ValidTimePlot
from iresn.ui.browser import Browser
from iresn.ui.closed_loop.sidebar import Sidebar
from iresn.ui.closed_loop.summary import fate_banner, run_tiles
from iresn.ui.components import Markup, PlotGrid, stylesheet
from iresn.ui.facts import CARD_STYLE, banner
from iresn.ui.latest import Latest
from iresn.ui.sharing import in_own_thread
from iresn.ui.store import Store

_STALE = '<i class="stale"></i>'
_FIXED_SIZE = '<p class="absent">This model is fitted at once, not grown step by step.</p>'


class ClosedLoopPage:
    def __init__(self, store: Store) -> None:
        self._browser = browser = Browser()
        self._latest = Latest(browser, self._refuse)
        self._sidebar = Sidebar(store, self._start)
        self._runs: list[Continuation] = []
        self._fitting = False

        self._series, self._errors, self._growth = FreeRunPlot(), RunErrorPlot(), ValidTimePlot()
        self._attractors = AttractorPlot(true=True), AttractorPlot(true=False)
        self._plots = (self._series, *self._attractors, self._errors, self._growth)
        sheets = [*CARD_STYLE["stylesheets"], stylesheet(__package__, "page.css")]
        self._grid = PlotGrid(self._plots, **CARD_STYLE | {"stylesheets": sheets})
        self._facts = Markup(html=banner(colors.GREY, "…", "Getting ready", ""), **CARD_STYLE)
        self.sidebar = self._sidebar.view
        self.main = pn.Column(
            self._facts,
            pn.Column(self._grid, browser.beacon, sizing_mode="stretch_width"),
            sizing_mode="stretch_width",
            styles={"gap": "8px"},
        )
        self._sidebar.button.on_click(
            lambda event: self._stop() if self._fitting else self._start()
        )
        pn.state.onload(self._start)

    def _start(self) -> None:
        self._latest.run(self._fit)

    def _stop(self) -> None:
        async def rest() -> None:
            self._end("Stopped early.")

        self._latest.run(rest)

    async def _fit(self) -> None:
        sidebar, loop = self._sidebar, asyncio.get_running_loop()
        system, name, noise = sidebar.system.value, sidebar.model.value, sidebar.noise.value
        seed = sidebar.seed.value or 0  # an emptied field
        self._runs = []
        self._set_fitting(True)
        self._announce("")

        def progress(message: str) -> None:
            self._latest.check()
            if not self._runs:  # later on, each step announces itself
                loop.call_soon_threadsafe(self._announce, message)

        task = await asyncio.to_thread(datasets.load, system, seed)
        model = loop_model(task, name, seed, noise)
        steps = continuations(task, model, progress)
        while step := await in_own_thread(next, steps, None):
            k, run = step
            await self._browser.ready()
            self._latest.check()
            self._runs.append(run)
            # The first labels each axis, and Bokeh would walk the page for each label.
            with self._browser.frame(), pn.io.hold(freeze=len(self._runs) == 1):
                self._draw(run, grows=k is not None)
                if k is not None:
                    self._announce(f"Step {k} of at most {model.k_max}.")
        self._end()

    def _draw(self, run: Continuation, grows: bool) -> None:
        self._series.draw(run)
        self._errors.draw(run)
        for plot in self._attractors:
            plot.draw(run, SYSTEMS[run.task.name])
        self._growth.draw(self._runs)
        headings = [plot.heading() for plot in self._plots]
        self._grid.headings = [*headings[:-1], headings[-1] + ("" if grows else _FIXED_SIZE)]

    def _announce(self, detail: str) -> None:
        if self._runs:
            detail += " The plots show the network that it would keep if it stopped now."
        self._say(banner(colors.GREY, "…", "Fitting", detail))

    def _end(self, preface: str = "") -> None:
        self._set_fitting(False)
        if self._runs:
            self._say(fate_banner(self._runs[-1], preface))
        else:
            self._say(banner(colors.GREY, "–", "Stopped", "No model had been fitted yet."))

    def _refuse(self, reason: str) -> None:
        self._runs = []
        self._set_fitting(False)
        self._say(banner(colors.ORANGE, "!", "This model cannot be fitted", reason))

    def _set_fitting(self, fitting: bool) -> None:
        self._fitting = fitting
        with self._browser.frame():
            self._sidebar.button.label = "Stop" if fitting else "Fit again"

    def _say(self, message: str) -> None:
        """Without a run, the plots are faded: they still show the model before."""
        with self._browser.frame():
            self._facts.html = run_tiles(self._runs[-1] if self._runs else None) + message
            if not self._runs:
                self._grid.headings = [plot.heading() + _STALE for plot in self._plots]
