"""The server's end of one browser tab."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import panel as pn
from bokeh.models import ColumnDataSource, CustomJS, Spacer
from panel.io.state import set_curdoc

Work = Callable[[], Awaitable[None]]

# A hidden tab paints nothing and gets no animation frames, but its run should go on.
_ECHO = """
const frame = cb_obj.tags
const answer = () => { echo.tags = frame }
document.hidden ? answer() : requestAnimationFrame(() => setTimeout(answer))
"""
_CHECK_SECONDS = 0.2
_LOADING_SECONDS = 120


def in_background(work: Work) -> None:
    """Start `work`, and keep its session until it returns, even if the tab has closed.

    A session's end empties its plots, and work that outlasted it would draw on them.
    """

    async def with_session() -> None:
        session = _session_of(pn.state.curdoc)
        if session is None:  # as in a notebook
            return await work()
        session.block_expiration()
        try:
            await work()
        finally:
            session.unblock_expiration()

    pn.state.execute(with_session)


def _session_of(document: Any) -> Any:
    return getattr(getattr(document, "session_context", None), "session", None)


def wait_for_slow_tab() -> None:
    """Keep this session while its tab fetches the scripts, which is slow on a classroom's network.

    Bokeh would drop it after 15 s, and then build another whose styles come from the internet.
    """
    loaded = asyncio.Event()

    async def keep() -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(loaded.wait(), _LOADING_SECONDS)

    pn.state.onload(loaded.set)
    in_background(keep)


class Browser:
    """Sends changes in frames, and knows when the last has been painted.

    Frames sent faster than that would queue up, and Stop would wait behind them.
    `beacon` must be on the page.
    """

    def __init__(self) -> None:
        self._document = pn.state.curdoc
        self._signal = Spacer(width=0, height=0, margin=0, name="frame")
        echo = ColumnDataSource(name="painted")
        self._signal.js_on_change("tags", CustomJS(args={"echo": echo}, code=_ECHO))
        echo.on_change("tags", self._echoed)
        self._sent = self._painted = 0
        self._answered = asyncio.Event()
        self.beacon = pn.pane.Bokeh(self._signal, margin=0)

    @property
    def connected(self) -> bool:
        """False as soon as the tab closes, long before its session is destroyed."""
        session = _session_of(self._document)
        return session is not None and session.connection_count > 0

    @contextmanager
    def frame(self) -> Iterator[None]:
        """Changes made inside travel together. Outside it, async code changes no Bokeh model."""
        with set_curdoc(self._document), pn.io.hold():
            yield

    async def ready(self) -> None:
        """Await before each frame: returns once at most one is unpainted, or the tab is gone.

        Leaving one in flight lets the server prepare a frame while the browser paints.
        """
        self._sent += 1
        with self.frame():
            self._signal.tags = [self._sent]
        while self.connected and self._painted < self._sent - 1:
            self._answered.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._answered.wait(), _CHECK_SECONDS)
            if not self._painted:  # a signal that arrives with its page is no change, so ask again
                with self.frame():
                    self._signal.tags = [self._sent, time.monotonic()]

    def _echoed(self, attr: str, old: list[int], new: list[int]) -> None:
        self._painted = new[0]
        self._answered.set()
