"""Plays a growth run: Grow, Pause, Step, Stop, Reset, and looking back."""

import asyncio
import time
from contextlib import suppress
from functools import partial

import param

from iresn.errors import InputError
from iresn.experiments.growth_run import GrowthRun, Snapshot
from iresn.ui.browser import Browser, in_background
from iresn.ui.settings import make_model
from iresn.ui.store import Store

READY, GROWING, PAUSED, ENDED = "ready", "growing", "paused", "ended"
_RUN_SECONDS = 5.0
_LONGEST_STEP_SECONDS = 0.4


class _Abandoned(Exception):
    """Unwinds a search for candidates that nobody is waiting for."""


class Player(param.Parameterized):  # type: ignore[misc]
    """The buttons only say what is wanted; one loop computes, in a thread, until that is shown.

    So a button answers at once, and a session never computes two things at a time.

    Attributes
    ----------
    reached
        The last step that has been shown. The run itself may be a step ahead.
    k, ridge
        The step to show, and a c to try instead of its own.
    speed
        1 plays a run in about five seconds.
    busy
        Whether the loop still has something to do.
    """

    state: str = param.String(READY)
    stop_reason: str = param.String()
    progress: str = param.String()
    speed: float = param.Number(1.0)
    reached: int = param.Integer(0)
    k: int = param.Integer(0)
    ridge: float | None = param.Parameter()

    def __init__(self, store: Store, browser: Browser) -> None:
        super().__init__()
        self._store = store
        self._browser = browser
        self._attempt = 0  # results that arrive for an earlier one are dropped
        self._steps_owed = 0
        self._due = 0.0
        self.busy = False
        self._woken = asyncio.Event()
        self._shown: tuple[int, float | None] | None = None
        self._settings = (store.values, store.task)
        store.param.watch(self._follow_settings, ["values", "task"])

    def grow(self) -> None:
        if self.state == ENDED:
            self.reset()
        self._due = 0.0
        self._store.notice = ""
        self._want(state=GROWING)

    def pause(self) -> None:
        if self.state == GROWING:
            self._want(state=PAUSED, progress="")

    def step(self) -> None:
        if self.state != ENDED:
            self._steps_owed += 1
            self._want(state=PAUSED)

    def stop(self, reason: str = "you stopped it") -> None:
        if self.state in (GROWING, PAUSED):
            self._end(reason)

    def reset(self) -> None:
        self._attempt += 1
        self._steps_owed, self._shown = 0, None
        with self._browser.frame():
            self._store.param.update(run=None, finished_run=None, snapshot=None)
            self._want(state=READY, stop_reason="", progress="", reached=0, k=0, ridge=None)

    def look_at(self, k: int, ridge: float | None) -> None:
        """Show a step already grown, at `ridge` or, given None, at its own c."""
        self.pause()
        self._want(k=min(k, self.reached), ridge=ridge)

    def wake(self) -> None:
        self._woken.set()
        if not self.busy:
            self.busy = True
            in_background(self._work)

    def _follow_settings(self, *events: object) -> None:
        settings = (self._store.values, self._store.task)
        if settings != self._settings:
            self._settings = settings
            self.reset()

    def _want(self, **changes: object) -> None:
        with self._browser.frame():
            self.param.update(**changes)
        self.wake()

    def _end(self, reason: str) -> None:
        self._steps_owed = 0
        store = self._store
        with self._browser.frame():
            if store.run:
                store.run.stop(self.reached, reason)
            store.finished_run = store.run
            self._want(state=ENDED, stop_reason=reason, progress="")

    @property
    def _wants_step(self) -> bool:
        return self.state == GROWING or self._steps_owed > 0

    async def _work(self) -> None:
        try:
            while self._browser.connected and await self._try_next_job():
                pass
            if not self._browser.connected:
                self.stop("the page lost its connection")
        finally:
            self.busy = False

    async def _try_next_job(self) -> bool:
        attempt = self._attempt
        try:
            return await self._next_job(attempt)
        except _Abandoned:
            return True
        except Exception as error:
            if attempt != self._attempt:
                return True
            expected = isinstance(error, InputError)
            with self._browser.frame():
                self._store.notice = str(error) if expected else f"Growth failed: {error!r}"
                self._end("it could not go on")
            if expected:
                return False
            raise

    async def _next_job(self, attempt: int) -> bool:
        """Do the most pressing thing; False if there is nothing to do."""
        store = self._store
        if store.task is None:
            if not self._wants_step:
                return False
            await self._download(attempt)
        elif store.run is None:
            if self.state == ENDED:
                return False
            await self._open_run(attempt)
        elif self._shown != (self.k, self.ridge):
            await self._show_wanted(store.run, attempt)
        elif self._wants_step:
            await self._show_next(store.run, attempt)
        else:
            return False
        return True

    async def _download(self, attempt: int) -> None:
        self._want(progress="Downloading the data")
        task = await asyncio.to_thread(self._store.download)
        if attempt == self._attempt:
            self._settings = (self._store.values, task)
            with self._browser.frame():
                self._store.task = task

    async def _open_run(self, attempt: int) -> None:
        task, values = self._store.task, self._store.values
        progress = partial(self._report, asyncio.get_running_loop(), attempt)

        def open_run() -> GrowthRun:
            assert task is not None
            run = GrowthRun(task, make_model(values, task), progress)
            run.advance()
            return run

        run = await asyncio.to_thread(open_run)
        if attempt == self._attempt:
            self._store.run = run

    async def _show_wanted(self, run: GrowthRun, attempt: int) -> None:
        wanted = (self.k, self.ridge)
        snapshot = await asyncio.to_thread(run.snapshot, *wanted, last=self.reached)
        await self._browser.ready()
        if attempt == self._attempt:
            self._shown = wanted
            self._show(snapshot)

    async def _show_next(self, run: GrowthRun, attempt: int) -> None:
        k = self.reached + 1

        def compute() -> Snapshot:
            if len(run.history) <= k:
                run.advance()
            return run.snapshot(last=k)

        try:
            snapshot, _ = await asyncio.gather(asyncio.to_thread(compute), self._browser.ready())
        except InputError:
            if self.state == ENDED:  # stopped while the step was being computed
                return
            raise
        await self._wait_until_due()
        if attempt != self._attempt or not self._wants_step:
            return
        self._steps_owed = max(0, self._steps_owed - 1)
        self._shown = (k, None)
        self._show(snapshot, reached=k, k=k, ridge=None)

    async def _wait_until_due(self) -> None:
        if self.state == GROWING:
            self._woken.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._woken.wait(), self._due - time.monotonic())
        seconds = min(_RUN_SECONDS / self._store.values["k_max"], _LONGEST_STEP_SECONDS)
        self._due = time.monotonic() + seconds / self.speed

    def _show(self, snapshot: Snapshot, **position: object) -> None:
        with self._browser.frame():
            self._store.snapshot = snapshot
            self.param.update(progress="", **position)
            reason = snapshot.history[-1].step.stop_reason
            if reason and self.state != ENDED:
                self._end(reason)
                if self._store.run and self._store.run.model.patience is not None:
                    self.k = snapshot.best_k

    def _report(self, loop: asyncio.AbstractEventLoop, attempt: int, message: str) -> None:
        """Called in the computing thread."""
        if attempt != self._attempt or self.state == ENDED or not self._browser.connected:
            raise _Abandoned
        loop.call_soon_threadsafe(self._show_progress, attempt, message)

    def _show_progress(self, attempt: int, message: str) -> None:
        if attempt == self._attempt and self._wants_step:
            with self._browser.frame():
                self.progress = message
