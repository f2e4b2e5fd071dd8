"""Mends two races in Panel 1.9, by which a busy server or browser would lose an update."""

from typing import Any
from urllib.parse import quote

import panel as pn
from panel.io import document as panel_document

# A widget reads its values when React draws it, but follows them and writes them back only in
# effects, which run a task later. A change that arrives in between is missed or overwritten, so
# a button can stay disabled for good. Layout effects run in the same task as the drawing.
WIDGETS_IN_STEP = """(function mend(tries) {
    const component = window.Bokeh?.Panel?.ReactComponent.prototype
    if (!component) return tries && setTimeout(mend, 20, tries - 1)  // a notebook loads it later
    const code = component._render_code
    component._render_code = function () {
        return code.call(this).replaceAll("React.useEffect(", "React.useLayoutEffect(")
    }
})(3000)"""
_dispatch = getattr(panel_document, "_dispatch_msgs", None)


async def _dispatch_all(document: Any) -> None:
    # Panel queues a message while an earlier one is being written. If that write ends before the
    # new message's task starts, it clears the flag that the task looks for, and the message waits.
    if document in panel_document._WRITE_MSGS:
        panel_document._WRITE_BLOCK[document] = True
    assert _dispatch
    await _dispatch(document)


def deliver_every_message() -> None:
    if _dispatch and {"_WRITE_MSGS", "_WRITE_BLOCK"} <= vars(panel_document).keys():
        panel_document._dispatch_msgs = _dispatch_all


def keep_widgets_in_step() -> None:
    """Call it for each session, before its page is sent."""
    after_panel = f'addEventListener("DOMContentLoaded", () => {WIDGETS_IN_STEP})'
    pn.config.js_files["in_step"] = f"data:text/javascript,{quote(after_panel)}"
