"""The entry point of a browser session."""

from importlib import import_module
from typing import Any

import panel as pn
from bokeh.settings import settings
from jinja2 import Template

from iresn.ui import guard
from iresn.ui.browser import wait_for_slow_tab
from iresn.ui.delivery import deliver_every_message, keep_widgets_in_step
from iresn.ui.memory import prepare_memory, return_memory
from iresn.ui.sharing import Rush
from iresn.ui.shell import Shell

TITLE = "IRESN"
_REFUSAL_PAGE = Template(f"<!DOCTYPE html><title>{TITLE}</title><p>{guard.REFUSAL}</p>")
_RUSH = Rush()


def warm_up() -> None:
    """Imports what the first page needs, so that the first tab does not wait for that."""
    for name in ("iresn.ui.grow.page", "iresn.models.iresn"):
        import_module(name)


def _prepare_server() -> None:
    prepare_memory()
    deliver_every_message()
    settings.perform_document_validation.set_value(False)  # it walks each new page, only to log


def session_view() -> Any:
    """The dashboard for the current session, or a refusal if its browser is on another machine."""
    document = pn.state.curdoc
    request = document.session_context.request
    if not hasattr(request, "remote_ip"):  # `panel serve --warm`, with no browser behind it
        warm_up()
    elif guard.is_allowed(request.remote_ip, request.host):
        _prepare_server()
        keep_widgets_in_step()
        wait_for_slow_tab()
        pn.state.on_session_destroyed(return_memory)
        return Shell(in_turn=_RUSH.arrive()).view
    # Plain HTML, since a foreign host gets no websocket to draw anything with.
    document.template = _REFUSAL_PAGE
    return pn.pane.Str(guard.REFUSAL)
