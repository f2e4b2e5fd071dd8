"""How the tabs of a class share one server, so that none holds up the others."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from functools import lru_cache
from typing import Any, TypeVar

Result = TypeVar("Result")
_RUSH_SECONDS = 0.2
_LOOK_SECONDS = 0.03
_BREATH_SECONDS = 0.02


class Line:
    """Serves `at_once` jobs, in the order in which they came."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._places: list[object] = []

    @property
    def crowded(self) -> bool:
        """Whether any job is waiting."""
        return len(self._places) > self._at_once

    @contextmanager
    def join(self) -> Iterator[Callable[[], bool]]:
        """Holds a place, and gives a function that says whether its turn has come."""
        self._places.append(place := object())
        try:
            yield lambda: place in self._places[: self._at_once]
        finally:
            self._places.remove(place)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Waits until its turn has come."""
        with self.join() as has_turn:
            while not has_turn():
                await asyncio.sleep(_LOOK_SECONDS)
            yield


class Rush:
    """Notices requests that come on each other's heels, as when a class begins."""

    def __init__(self) -> None:
        self._answered = -math.inf

    def arrive(self) -> bool:
        """Whether the request before this one has only just been answered."""
        rushed = time.monotonic() - self._answered < _RUSH_SECONDS
        asyncio.get_running_loop().call_soon(self._note_answer)
        self._answered = math.inf
        return rushed

    def _note_answer(self) -> None:
        self._answered = time.monotonic()


async def wait_to_draw() -> None:
    """Await before a slow frame. Tabs then draw one by one, with others answered in between."""
    loop = asyncio.get_running_loop()
    turn = _turn(loop)
    await turn.acquire()
    loop.call_soon(loop.call_later, _BREATH_SECONDS, turn.release)  # counted from the frame's end


@lru_cache(maxsize=1)
def _turn(loop: asyncio.AbstractEventLoop) -> asyncio.Lock:
    return asyncio.Lock()


def in_own_thread(work: Callable[..., Result], *arguments: Any) -> asyncio.Future[Result]:
    """For work that may take minutes: `asyncio.to_thread` has only a few threads for all tabs."""
    thread = ThreadPoolExecutor(1)
    running = asyncio.wrap_future(thread.submit(work, *arguments))
    thread.shutdown(wait=False)
    return running
