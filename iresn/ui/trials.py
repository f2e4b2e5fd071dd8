"""Runs a comparison for a page, off the event loop, for as long as its tab is open."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Generator, Hashable
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from iresn.ui.browser import Browser
from iresn.ui.sharing import Line, in_own_thread

if TYPE_CHECKING:  # it brings scikit-learn, which a page can paint without
    from iresn.experiments.comparison import Comparison
    from iresn.experiments.trial import Trial

_LOOK_SECONDS = 0.25
_TURN_SECONDS = 20.0
# A comparison starts a process for each core, so a class would otherwise fill the memory.
_LINE = Line(at_once=2)
_ALIKE: WeakValueDictionary[Hashable, Line] = WeakValueDictionary()


async def follow(
    comparison: Comparison, browser: Browser, wanted: Callable[[], bool], kind: Hashable = None
) -> AsyncIterator[bool]:
    """Until the trials are done or not `wanted`, yields a few times a second whether they wait.

    They wait while other tabs have the workers, and make way for those after a turn of their own.
    Comparisons of one `kind` have the same trials, so one runs and the others reuse its results.
    """

    def needed() -> bool:
        return browser.connected and wanted()

    lines = (_ALIKE.setdefault(kind or comparison, Line(at_once=1)), _LINE)
    done = False
    while not done and needed():
        with ExitStack() as places:
            for line in lines:
                has_turn = places.enter_context(line.join())
                while not has_turn():
                    yield True
                    await asyncio.sleep(_LOOK_SECONDS)
                    if not needed():
                        return
            # The workers fill every core, and the server must still get one when it needs it.
            running = in_own_thread(_take_turn, comparison.run(background=True), lines)
            try:
                while not running.done():
                    await asyncio.wait([running], timeout=_LOOK_SECONDS)
                    if not needed():
                        comparison.stop()
                    yield False
            finally:
                comparison.stop()
            done = running.result()


def _take_turn(trials: Generator[Trial, None, None], lines: tuple[Line, ...]) -> bool:
    """False if it made way. It does so only after a new result, so that every turn gains one."""
    end = time.monotonic() + _TURN_SECONDS
    with closing(trials):
        for trial in trials:
            gained = not (trial.resumed or trial.error)
            if gained and any(line.crowded for line in lines) and time.monotonic() >= end:
                return False
    return True
