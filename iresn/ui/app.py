"""The entry point of a browser session."""

from typing import Any

import panel as pn
from jinja2 import Template

from iresn.ui import guard
from iresn.ui.browser import wait_for_slow_tab
from iresn.ui.delivery import deliver_every_message
from iresn.ui.memory import prepare_memory, return_memory
from iresn.ui.sharing import Rush
from iresn.ui.shell import Shell

TITLE = "IRESN"
_REFUSAL_PAGE = Template(f"<!DOCTYPE html><title>{TITLE}</title><p>{guard.REFUSAL}</p>")
_RUSH = Rush()


def session_view() -> Any:
    """The dashboard for the current session, or a refusal if its browser is on another machine."""
    document = pn.state.curdoc
    request = document.session_context.request
    # A server that warms up builds a session that no browser asked for.
    if guard.is_allowed(getattr(request, "remote_ip", ""), getattr(request, "host", "")):
        prepare_memory()
        deliver_every_message()
        wait_for_slow_tab()
        pn.state.on_session_destroyed(return_memory)
        return Shell(in_turn=_RUSH.arrive()).view
    # Plain HTML, since a foreign host gets no websocket to draw anything with.
    document.template = _REFUSAL_PAGE
    return pn.pane.Str(guard.REFUSAL)
