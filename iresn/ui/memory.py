"""Keeps the server's garbage collections few, and hands closed tabs' memory back to the system."""

import asyncio
import ctypes
import gc
import sys
from typing import Any

_YOUNG_OBJECTS = 10_000
_COLLECTED_SECONDS = 11  # Panel collects a session's objects 5 to 10 s after its end
_FEW_TABS = 5
_M_ARENA_MAX = -8
_LIBC: Any = ctypes.CDLL(None) if sys.platform == "linux" else None
_IS_GLIBC = hasattr(_LIBC, "malloc_trim")
_sweep_due: asyncio.TimerHandle | None = None


def prepare_memory() -> None:
    """Call it before the first job's thread starts. It holds for the whole process."""
    # A full collection stops every tab, and by default each few pages that are built cause one.
    gc.set_threshold(_YOUNG_OBJECTS)
    if _IS_GLIBC:  # one heap for all threads, since the top of a thread's own is never trimmed
        _LIBC.mallopt(_M_ARENA_MAX, 1)


def return_memory(ended_session: Any) -> None:
    """Sweeps once, after the last of the sessions that end together."""
    global _sweep_due
    if _sweep_due:
        _sweep_due.cancel()
    loop = asyncio.get_running_loop()
    _sweep_due = loop.call_later(_COLLECTED_SECONDS, _sweep, ended_session.server_context)


def _sweep(server: Any) -> None:
    # Python returns memory a megabyte at a time, and one small object holds all of it: a name in
    # the cache of attributes, or a spare in the free lists, which a collection empties.
    getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
    if len(server.sessions) <= _FEW_TABS:  # with more, it would be felt
        gc.collect()
    if _IS_GLIBC:
        _LIBC.malloc_trim(0)
