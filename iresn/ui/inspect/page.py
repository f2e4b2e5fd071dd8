"""The Inspect page: finds a model to look into, and keeps one block lit on every plot."""

import asyncio
from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import numpy as np
import panel as pn
from bokeh.events import Tap

from iresn.experiments.inspection import Inspection
from iresn.experiments.subjects import Progress, Subject
from iresn.models.named import named_model
from iresn.plots import colors, text
from iresn.ui.browser import Browser
from iresn.ui.components import Markup
from iresn.ui.facts import CARD_STYLE, Tile, banner, dynamics_tiles, tiles, verdict_banner
from iresn.ui.inspect import sections
from iresn.ui.inspect.sidebar import GROWN, Sidebar
from iresn.ui.latest import Latest
from iresn.ui.settings import make_model
from iresn.ui.store import Store


class InspectPage:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._browser = browser = Browser()
        self._latest = Latest(browser, self._refuse)
        self._sidebar = Sidebar(store)
        self._asked: tuple[object, ...] = ()
        self._shown: tuple[Subject, Inspection] | None = None
        self._tiles = ""

        spectra, block, readout = sections.Spectra(), sections.Block(), sections.Readout()
        self._sections = (spectra, block, sections.Memory(), readout)
        self._facts = Markup(**CARD_STYLE)
        self.sidebar = self._sidebar.view
        self.main = pn.Column(
            self._facts,
            *(section.view for section in self._sections),
            browser.beacon,
            sizing_mode="stretch_width",
            styles={"gap": "8px"},
        )

        spectra.weights.figure.on_event(Tap, partial(self._clicked, self._block_in_weights))
        spectra.eigenvalues.figure.on_event(Tap, partial(self._clicked, self._block_of_eigenvalue))
        for plot in (block.shares, block.errors):
            plot.figure.on_event(Tap, partial(self._clicked, lambda x, y: round(x) - 1))
        for surface in readout.surfaces:
            surface.figure.on_event(Tap, self._move)
        self._sidebar.model.param.watch(self._refresh, "value")
        self._sidebar.block.param.watch(self._light, "value")
        store.param.watch(self._refresh, ["page", "task", "values", "finished_run"])
        store.param.watch(self._follow_snapshot, "snapshot")
        self._announce("Getting ready", "")
        pn.state.onload(self._refresh)

    def _follow_snapshot(self, *events: object) -> None:
        if self._store.finished_run:  # a growing network changes faster than it can be inspected
            self._refresh()

    def _refresh(self, *events: object) -> None:
        store, name = self._store, self._sidebar.model.value
        snapshot = store.snapshot if name == GROWN and store.run else None
        if snapshot and (snapshot.task is not store.task or len(snapshot.history) == 1):
            snapshot = None
        asked = (name, store.task, store.values, snapshot)
        if store.page != "inspect" or asked == self._asked:
            return
        self._asked, task, values, run = asked, store.task, store.values, store.run
        if task is None:
            self._refuse("This data set is not on this machine yet: the Grow page downloads it.")
        elif name != GROWN:
            about = f"{named_model(name).description} Unlike in a comparison, it is not tuned."
            self._inspect("Fitting", about, partial(Subject.named, task, name, values["seed"]))
        elif snapshot and run:
            k, ridge = snapshot.k, snapshot.scores.ridge
            about = "The size and c that the Grow page shows."
            self._inspect("Measuring", about, lambda _: Subject.of_run(run, k, ridge))
        else:
            about = "Grown here with the Grow page's settings, and shown at its best size."
            self._inspect("Growing", about, partial(Subject.grown, task, make_model(values, task)))

    def _move(self, event: Any) -> None:
        subject = self._shown and self._shown[0]
        if subject and subject.surface and event.x is not None and (event.y or 0) > 0:
            k, ridge = subject.surface.nearest(event.x, event.y)
            about = "The size and c that you clicked. The star marks the best."
            self._inspect("Measuring", about, lambda _: subject.at(k, ridge))

    def _inspect(self, doing: str, about: str, find: Callable[[Progress], Subject]) -> None:
        async def job() -> None:
            subject = await self._latest.compute(find, partial(self._announce, doing))
            seen = await asyncio.to_thread(Inspection.of, subject.model, subject.task)
            self._latest.check()
            with self._browser.frame():
                self._show(subject, seen)

        self._shown = None
        with self._browser.frame():
            self._sidebar.about.html = escape(about)
            self._announce(doing, "")
            for section in self._sections:
                section.fade()
        self._latest.run(job)

    def _announce(self, doing: str, detail: str) -> None:
        with self._browser.frame():
            self._facts.html = self._tiles + banner(colors.GREY, "…", doing, detail)

    def _refuse(self, reason: str) -> None:
        self._shown, self._tiles = None, ""
        self._facts.html = banner(colors.ORANGE, "!", "Nothing to inspect", reason)
        self._sidebar.show_block(None, None)
        for section in self._sections:
            section.withhold("There is no fitted model to look into.")

    def _show(self, subject: Subject, seen: Inspection) -> None:
        self._tiles = tiles(_facts(subject, seen))
        self._facts.html = self._tiles + (
            verdict_banner(seen.neurons.dynamics.verdict)
            if seen.neurons
            else banner(colors.GREY, "–", "No reservoir", "Without neurons there is no echo.")
        )
        count = max(len(subject.model.reservoir_.weights.blocks), 1)
        block = self._sidebar.block
        block.param.update(value=min(block.value or 1, count), end=count)
        self._shown = (subject, seen)
        self._light()

    def _light(self, *events: object) -> None:
        if self._shown is None:
            return
        subject, seen = self._shown
        block, lit = self._sidebar.block, None
        if seen.neurons and seen.neurons.has_blocks:
            lit = min(block.value or 1, block.end) - 1
        with self._browser.frame():
            self._sidebar.show_block(seen.neurons, lit)
            for section in self._sections:
                section.show(subject, seen, lit)

    def _clicked(self, block_at: Callable[[float, float], int], event: Any) -> None:
        if self._shown and self._shown[1].neurons and None not in (event.x, event.y):
            number = block_at(event.x, event.y) + 1
            if 1 <= number <= self._sidebar.block.end:
                self._sidebar.block.value = number

    @property
    def _weights(self) -> Any:
        assert self._shown
        return self._shown[0].model.reservoir_.weights

    def _block_in_weights(self, x: float, y: float) -> int:
        """The block on the diagonal that is nearest to the click, or -1 if it is far from all."""
        numbers = self._weights.block_numbers
        if abs(x - y) > max(len(numbers) / 4, *map(len, self._weights.blocks)):
            return -1
        return int(numbers[int(np.clip((x + y) / 2, 0, len(numbers) - 1))])

    def _block_of_eigenvalue(self, x: float, y: float) -> int:
        nearest = np.argmin(np.abs(self._weights.eigenvalues - complex(x, y)))
        return int(self._weights.block_numbers[nearest])


def _facts(subject: Subject, seen: Inspection) -> list[Tile]:
    model = subject.model
    facts = [Tile("neurons", "Neurons", f"{model.n_neurons_:,}", "In the whole reservoir.")]
    if subject.history:
        facts.append(Tile("k", "Step k", str(subject.k), "The step of growth that is shown."))
    if model.ridge_:
        facts.append(Tile("ridge", "c", text.ridge(model.ridge_), "The readout's penalty."))
    hint = "On rows that the model never saw."
    facts.append(Tile("test", "Test NRMSE", text.number(seen.test_error), hint))
    return facts + (dynamics_tiles(seen.neurons.dynamics) if seen.neurons else [])
