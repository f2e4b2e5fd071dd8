"""The Data page's controls: files in and out, and forms that follow a value."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from io import BytesIO
from typing import Any

import panel_material_ui as pmui

from iresn.tables.limits import MAX_BYTES
from iresn.ui.browser import Browser
from iresn.ui.components import TOOLTIP_BELOW
from iresn.ui.data.study import File
from iresn.ui.store import Store

BUTTON: dict[str, Any] = {
    "variant": "outlined",
    "size": "small",
    "margin": 0,
    "disable_elevation": True,
    "stylesheets": [TOOLTIP_BELOW],
}
_SMALL_CHOICE = """
.MuiInputLabel-root[data-shrink=false] { transform: translate(14px, 9px) !important }
.MuiSelect-select { padding-block: 8.5px !important; max-height: 210px }
.MuiChip-root { height: 23px !important }
"""


class Upload(pmui.FileInput):  # type: ignore[misc]
    """A button that hands each file on and keeps no copy, so the same one can come again."""

    def __init__(
        self, store: Store, browser: Browser, take: Callable[[File], None], **params: Any
    ) -> None:
        # The widget's MB is 2**20 bytes. So it names our limit, and the reader refuses the rest.
        limits = {"max_file_size": MAX_BYTES // 10**6 * 2**20, "chunk_size": 2_000_000}
        super().__init__(uploaded_label=params["label"], **BUTTON | limits | params)
        self._store, self._browser, self._take = store, browser, take
        self._arrived = BytesIO()

    def _process_chunk(self, msg: Any) -> None:
        # The widget's own copies all earlier chunks for each, which holds up the whole server.
        if msg["chunk"] == 1:
            self._arrived = BytesIO()
        self._arrived.write(msg["data"])
        if msg["chunk"] == msg["total_chunks"]:
            whole = {"value": self._arrived.getvalue(), "filename": msg["name"], "mime_type": ""}
            self._buffer, self._arrived = [whole], BytesIO()

    def _update_file(self, filename: Any, mime_type: Any, value: Any) -> None:
        with self._browser.frame():
            self._store.notice = "" if value else "That file is empty."
            if value:
                self._take(File(str(filename).replace("\\", "/").rsplit("/")[-1], bytes(value)))

    def _handle_msg(self, msg: Any) -> None:
        if msg["status"] != "error":
            super()._handle_msg(msg)
            return
        with self._browser.frame():
            self._store.notice = f"The file was not uploaded. {msg['error']}"


def download(label: str, filename: str, make: Callable[[], bytes | str], **params: Any) -> Any:
    """A button whose file is made, in a thread, when it is clicked."""

    def content() -> BytesIO:
        made = make()
        return BytesIO(made.encode(errors="replace") if isinstance(made, str) else made)

    async def fetch() -> BytesIO:
        # The browser saves a file only when the data changes, so a second click needs a blank.
        button.param.update(data=None, loading=True)
        try:
            return await asyncio.to_thread(content)
        finally:
            button.loading = False

    button = pmui.FileDownload(label=label, filename=filename, callback=fetch, **BUTTON | params)
    return button


def column_choice(size: str, **params: Any) -> Any:
    """A choice of several names. It has no small `size`, so its style makes it one."""
    return pmui.MultiChoice(solid=False, stylesheets=[_SMALL_CHOICE], **params)


def choices(names: Iterable[str]) -> dict[str, str]:
    """Options for a list of a user's names, in which a material widget would look for icons."""
    return {name.replace(":material", ":\u200bmaterial"): name for name in names}


class Form:
    """Widgets by key. `changed` hears of the user's changes, and not of those by `show`."""

    def __init__(self, browser: Browser, changed: Callable[[str, Any], None]) -> None:
        self._browser = browser
        self._changed = changed
        self._showing = False
        self.widgets: dict[str, Any] = {}

    def add(self, key: str, kind: Any, label: str, tooltip: str, **params: Any) -> Any:
        widget = self.widgets[key] = kind(label=label, description=tooltip, size="small", **params)
        widget.param.watch(partial(self._heard, key), "value")
        return widget

    def show(self, values: Mapping[str, Any], options: Mapping[str, Any] | None = None) -> None:
        self._showing = True
        try:
            for key, each in (options or {}).items():
                self.widgets[key].options = each
            for key, value in values.items():
                if key in self.widgets:
                    self.widgets[key].value = value
        finally:
            self._showing = False

    def _heard(self, key: str, event: Any) -> None:
        if not self._showing:
            with self._browser.frame():
                self._changed(key, event.new)
