"""Runs the comparison that has been chosen, and keeps its results current."""

import asyncio
from dataclasses import dataclass
from typing import Self

import pandas as pd
import param

from iresn.arrays import Floats
from iresn.errors import InputError
from iresn.experiments.comparison import Comparison
from iresn.ui.browser import Browser, in_background
from iresn.ui.compare.choices import Choices
from iresn.ui.sharing import Line, in_own_thread, wait_to_draw
from iresn.ui.store import Store
from iresn.ui.trials import follow

# Tabs further back in the line find the outputs that those before them have fitted.
_REFITTING = Line(at_once=2)


@dataclass(frozen=True, eq=False)
class Results:
    """A comparison as it stood at one moment."""

    comparison: Comparison
    trials: pd.DataFrame
    summary: pd.DataFrame

    @classmethod
    def of(cls, comparison: Comparison) -> Self:
        return cls(comparison, comparison.by_trial(), comparison.summary())

    @property
    def failed(self) -> int:
        return int(self.trials["error"].notna().sum())

    @property
    def complete(self) -> bool:
        return len(self.trials) == self.comparison.total


class Runner(param.Parameterized):  # type: ignore[misc]
    """The controls only say what is wanted; one loop works until that is so.

    Attributes
    ----------
    waiting
        Whether other tabs' comparisons are ahead of the one that is `running`.
    results
        None while there is nothing to compare, or the data waits to be loaded.
    drawn, outputs
        The models whose first trial is wanted on the test plots, and the outputs there are of them.
    """

    choices: Choices = param.Parameter()
    running: bool = param.Boolean(False)
    stopped: bool = param.Boolean(False)
    waiting: bool = param.Boolean(False)
    results: Results | None = param.Parameter()
    drawn: tuple[str, ...] = param.Parameter(())
    outputs: dict[str, Floats] = param.Parameter({})

    def __init__(self, store: Store, browser: Browser, choices: Choices) -> None:
        super().__init__(choices=choices, drawn=_telling_pair(choices.models))
        self._store, self._browser = store, browser
        self._loaded: Choices | None = None
        self._attempt = 0  # what arrives for an earlier one is dropped
        self._outputs_stale = self._fetching = False
        self.busy = False

    def choose(self, choices: Choices) -> None:
        """Turn to another comparison, ending the one under way. Its finished trials are kept."""
        same = choices.models == self.choices.models
        drawn = self.drawn if same else _telling_pair(choices.models)
        self._loaded = None
        self._want(choices=choices, drawn=drawn, running=False, stopped=False)

    def draw(self, names: tuple[str, ...]) -> None:
        self.drawn = names
        self._refresh_outputs()

    def start(self) -> None:
        if not self.running and self.choices.names:
            self._store.notice = ""
            if self.results is None:
                self._loaded = None
            self._want(running=True, stopped=False)

    def stop(self) -> None:
        if self.running:
            self._want(running=False, stopped=True)

    def wake(self) -> None:
        if not self.busy:
            self.busy = True
            in_background(self._work)

    def _want(self, **changes: object) -> None:
        self._attempt += 1
        if self.results:
            self.results.comparison.stop()
        self._show(waiting=False, **changes)
        self.wake()

    def _show(self, **changes: object) -> None:
        with self._browser.frame():
            self.param.update(**changes)

    async def _work(self) -> None:
        try:
            while self._browser.connected and (self._loaded is None or self.running):
                attempt = self._attempt
                try:
                    await (self._load() if self._loaded is None else self._run())
                except Exception as error:
                    if attempt == self._attempt:
                        self._loaded = self.choices
                        self._show(running=False, results=None)
                        self._complain(error)
        finally:
            self.busy = False
            if self.running:  # the page lost its connection
                self._show(running=False, stopped=True)

    def _complain(self, error: Exception) -> None:
        expected = isinstance(error, InputError)
        with self._browser.frame():
            self._store.notice = str(error) if expected else f"The comparison failed: {error!r}"
        if not expected:
            raise error

    async def _load(self) -> None:
        attempt, choices, results = self._attempt, self.choices, None
        if choices.names and (self.running or not choices.needs_download):
            results = await asyncio.to_thread(lambda: Results.of(choices.comparison()))
            await wait_to_draw()
        if choices is self.choices and (results or attempt == self._attempt):
            self._loaded = choices
            self._show(results=results, outputs={})
            self._refresh_outputs()

    async def _run(self) -> None:
        assert self.results is not None
        attempt, comparison, shown = self._attempt, self.results.comparison, None
        kind = self.choices if isinstance(self.choices.source, str) else None
        waits = follow(comparison, self._browser, lambda: attempt == self._attempt, kind)
        async for waiting in waits:
            if waiting != self.waiting:
                self._show(waiting=waiting)
            if (trials := comparison.trials) != shown and self._loaded:
                shown = trials
                await self._publish(comparison)
        if self._loaded and self._browser.connected:
            await self._publish(comparison)
            if attempt == self._attempt:
                self._show(running=False)

    async def _publish(self, comparison: Comparison) -> None:
        results = await asyncio.to_thread(Results.of, comparison)
        await self._browser.ready()
        await wait_to_draw()
        if self._loaded:
            self._show(results=results)
            self._refresh_outputs()

    def _refresh_outputs(self) -> None:
        self._outputs_stale = True
        if not self._fetching:
            self._fetching = True
            in_background(self._fetch_outputs)

    async def _fetch_outputs(self) -> None:
        """Apart from the main loop, since a trial that was kept has to be fitted again."""
        try:
            while self._outputs_stale and self._browser.connected:
                self._outputs_stale = False
                if self.results and not (comparison := self.results.comparison).swept:
                    async with _REFITTING.turn():
                        if not self._browser.connected:
                            return
                        outputs = await in_own_thread(comparison.first_predictions, self.drawn)
                    await wait_to_draw()
                    current = self.results and self.results.comparison is comparison
                    if current and list(outputs) != list(self.outputs):
                        self._show(outputs=outputs)
        except InputError as error:
            self._complain(error)
        finally:
            self._fetching = False


def _telling_pair(models: tuple[str, ...]) -> tuple[str, ...]:
    """The paper's IRESN over its OESN, or what comes nearest."""
    others = [name for name in models if name != "oesn"]
    return (*others[:1], "oesn") if "oesn" in models else tuple(others[:2])
