"""Runs a page's jobs one at a time, skipping those that a newer one has made stale."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from iresn.errors import InputError
from iresn.growth.settings import Progress
from iresn.ui.browser import Browser, Work, in_background
from iresn.ui.sharing import Result, in_own_thread


class _Stale(Exception):
    """Unwinds a job that nobody is waiting for."""


class Latest:
    """`failed` is given a sentence, in a frame, when the job that is wanted fails."""

    def __init__(self, browser: Browser, failed: Callable[[str], None]) -> None:
        self._browser = browser
        self._failed = failed
        self._next: Work | None = None
        self._busy = self._outdated = False

    def run(self, job: Work) -> None:
        self._next, self._outdated = job, True
        if not self._busy:
            self._busy = True
            in_background(self._work)

    def cancel(self) -> None:
        self._next, self._outdated = None, True

    def check(self) -> None:
        """Ends the job that calls it, from any thread, if it is outdated or the tab is gone."""
        if self._stale:
            raise _Stale

    async def compute(self, work: Callable[[Progress], Result], say: Progress) -> Result:
        """For a job's long work, in a thread. It is checked at each message, which `say` gets."""
        loop = asyncio.get_running_loop()

        def progress(message: str) -> None:
            self.check()
            loop.call_soon_threadsafe(self._tell, say, message)

        self.check()
        result = await in_own_thread(work, progress)
        self.check()
        return result

    @property
    def _stale(self) -> bool:
        return self._outdated or not self._browser.connected

    def _tell(self, listener: Callable[[str], None], message: str) -> None:
        if not self._stale:
            with self._browser.frame():
                listener(message)

    async def _work(self) -> None:
        try:
            while self._next:
                job, self._next, self._outdated = self._next, None, False
                await self._try(job)
        finally:
            self._busy = False

    async def _try(self, job: Work) -> None:
        try:
            with suppress(_Stale):
                await job()
        except InputError as error:
            self._tell(self._failed, str(error))
        except Exception as error:
            logging.getLogger(__name__).exception("A page's job failed.")
            self._tell(self._failed, f"That failed unexpectedly: {error!r}")
