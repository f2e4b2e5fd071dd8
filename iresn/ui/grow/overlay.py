"""The switch that sets an OESN beside the growing network."""

import asyncio
from collections.abc import Callable
from html import escape

import panel as pn
import panel_material_ui as pmui

import iresn
from iresn.datasets import Task
from iresn.errors import InputError
from iresn.plots import text
from iresn.plots.overlay import OESN_KEY, Rival
from iresn.tables.findings import counted
from iresn.ui.browser import Browser, in_background
from iresn.ui.components import Markup
from iresn.ui.grow.sidebar import NOTE_STYLE
from iresn.ui.store import OWN_DATA, Store
from iresn.ui.trials import follow

_MODEL = "oesn"


class Overlay:
    """Fits the trial that `compare` would for this data and seed, and then calls `redraw`."""

    def __init__(self, store: Store, browser: Browser, redraw: Callable[[], None]) -> None:
        self._store, self._browser, self._redraw = store, browser, redraw
        self._fitted: tuple[tuple[Task, int], Rival | str] | None = None
        self._busy = False
        self._switch = pmui.Switch(
            label="Overlay OESN",
            description="Draw the original echo state network on the test plots, as the paper "
            "does: a large random reservoir with a pseudo-inverse readout. Its input scale and "
            "bias are tuned on the training rows.",
            size="small",
            sx={"& .MuiTypography-root": {"fontSize": "14px", "marginLeft": "4px"}},
            margin=(4, 12, 0, 18),
        )
        self._note = Markup(styles=NOTE_STYLE, sizing_mode="stretch_width", margin=(0, 14))
        self.view = pn.Column(self._switch, self._note, sizing_mode="stretch_width")
        self._switch.param.watch(self._update, "value")
        store.param.watch(self._update, ["task", "values"])

    @property
    def rival(self) -> Rival | None:
        return result if isinstance(result := self._result, Rival) else None

    @property
    def _wanted(self) -> tuple[Task, int] | None:
        task = self._store.task
        return (task, self._store.values["seed"]) if task and self._switch.value else None

    @property
    def _result(self) -> Rival | str | None:
        """The wanted OESN, or why it could not be fitted; None until that is known."""
        return self._fitted[1] if self._fitted and self._fitted[0] == self._wanted else None

    def _update(self, *events: object) -> None:
        with self._browser.frame():
            self._note.html = self._describe()
            self._redraw()
        if self._wanted and self._result is None and not self._busy:
            self._busy = True
            in_background(self._work)

    def _describe(self) -> str:
        result = self._result
        if isinstance(result, Rival):
            return (
                f'Test NRMSE <b data-stat="oesn" style="color:{OESN_KEY.color}">'
                f"{text.number(result.test)}</b> with {counted(result.n_neurons, 'neuron')}, "
                f"input scale {result.input_scale:g} and bias {result.bias:g}."
            )
        return escape(result or "Tuning and fitting it…") if self._wanted else ""

    async def _work(self) -> None:
        try:
            while self._browser.connected and (wanted := self._wanted) and self._result is None:
                try:
                    result: Rival | str | None = await self._fit(*wanted)
                except InputError as error:
                    result = str(error)
                self._fitted = (wanted, result) if result else None
                self._update()
        finally:
            self._busy = False

    async def _fit(self, task: Task, seed: int) -> Rival | str | None:
        source = task if self._store.data == OWN_DATA else self._store.data
        comparison = await asyncio.to_thread(
            lambda: iresn.Comparison(source, [_MODEL], 1, seed=seed)
        )
        async for _ in follow(comparison, self._browser, lambda: self._wanted == (task, seed)):
            pass
        if not comparison.trials:
            return None
        [trial] = comparison.trials
        if trial.error:
            return f"It could not be fitted. {trial.error}"
        predictions = await asyncio.to_thread(comparison.predictions, trial)
        found = trial.values
        size, tuning = int(found["n_neurons"]), (found["input_scale"], found["bias"])
        return Rival(task, size, *tuning, found["test_nrmse"], predictions)
