"""What surrounds every page: navigation, notices, the theme and the URL."""

from html import escape
from typing import Any
from urllib.parse import parse_qsl, urlencode

import panel as pn
import panel_material_ui as pmui
from panel.util import edit_readonly

from iresn.plots import colors
from iresn.ui.browser import Browser
from iresn.ui.components import Markup
from iresn.ui.pages import PAGES, Page
from iresn.ui.settings import FIELDS
from iresn.ui.sharing import Line, wait_to_draw
from iresn.ui.store import Store

_THEME = {
    "light": {"palette": {"primary": {"main": "#1b5fa6"}}},
    "dark": {"palette": {"primary": {"main": "#6db3f2"}}},
}
_FRAME = {
    "& .MuiToolbar-root": {"minHeight": "48px !important"},
    "& .MuiAppBar-root": {"background": "#14406e", "color": "white", "boxShadow": "none"},
    "& .main-content": {"padding": "10px 12px"},
}
_TABS = {
    "& .MuiTab-root, & .MuiTab-root.Mui-selected": {"color": "white"},
    "& .MuiTabs-indicator": {"background": colors.ORANGE, "height": "3px"},
}
_NOTICE_STYLE = {
    "padding": "8px 12px",
    "border-radius": "8px",
    "font-size": "13.5px",
    "overflow-wrap": "anywhere",
    "border": f"1px solid {colors.ORANGE}",
    "background": f"{colors.ORANGE}22",
}
_PLACEHOLDER = '<p role="status">Several people are opening the dashboard. Yours is coming…</p>'
_OPENING = Line(at_once=1)


class Shell:
    """One session's app. Pages are built when first opened, and then keep their state.

    Building one holds up the whole server for a moment. With `in_turn`, the first is built in
    steps, after those of earlier tabs, and the server answers everyone in between.
    """

    def __init__(self, in_turn: bool = False) -> None:
        self.store = store = Store(_current_query())
        self._pages: dict[str, Page] = {}
        self._sidebar = pn.Column(sizing_mode="stretch_width")
        # Panel would otherwise keep it as wide as the widest page, even a hidden one.
        narrow = {"min-width": "0"}
        self._main = pn.Column(notice_view(store), sizing_mode="stretch_width", styles=narrow)
        self._placeholder = Markup(html=_PLACEHOLDER)
        self._tabs = pmui.TabMenu(
            items=[{"label": entry.label} for entry in PAGES.values()],
            active=0,
            sx=_TABS,
            margin=(0, 24),
        )
        self.view = pmui.Page(
            title="IRESN",
            header=[self._tabs],
            sidebar=[self._sidebar],
            main=[self._main],
            sidebar_width=256,
            sidebar_resizable=False,
            site_url="",
            busy_indicator=None,
            theme_config=_THEME,
            sx=_FRAME,
        )
        # It would follow Panel's busy flag, and walk all its models twice for each event.
        with edit_readonly(self.view):
            self.view.busy = False
        asked = _current_query().get("page", store.page)
        if asked in PAGES:
            store.page = asked
        else:
            store.notice = f"{store.notice} There is no page “{asked[:40]}”.".strip()
        if in_turn:
            self._main.append(self._placeholder)
            pn.state.onload(self._open_in_turn)
        else:
            self._open_page()
        self._tabs.param.watch(self._tab_clicked, "active")
        store.param.watch(self._open_page, "page")
        store.param.watch(self._write_url, ["page", "data", "values"])
        self.view.param.watch(self._write_url, "dark_theme")

    def _tab_clicked(self, event: Any) -> None:
        self.store.page = list(PAGES)[event.new]

    async def _open_in_turn(self) -> None:
        browser = Browser()
        async with _OPENING.turn():
            for step in (self._page, self._add_sidebar, self._open_page):
                await wait_to_draw()
                if not browser.connected:
                    return
                with browser.frame(), pn.io.hold(freeze=True):
                    step()

    def _page(self) -> Page:
        key = self.store.page
        if key not in self._pages:
            self._pages[key] = PAGES[key].build(self.store)
        return self._pages[key]

    def _add_sidebar(self) -> None:
        if (sidebar := self._page().sidebar) not in self._sidebar:
            self._sidebar.append(sidebar)

    def _open_page(self, *events: object) -> None:
        self._placeholder.visible = False
        key = self.store.page
        self._add_sidebar()
        if (main := self._page().main) not in self._main:
            self._main.append(main)
        for name, page in self._pages.items():
            page.sidebar.visible = page.main.visible = name == key
        self._tabs.active = list(PAGES).index(key)

    def _write_url(self, *events: object) -> None:
        ours = {*FIELDS, "page", "theme"}
        query = self.store.query()
        query |= {key: value for key, value in _current_query().items() if key not in ours}
        if self.store.page != next(iter(PAGES)):
            query["page"] = self.store.page
        if self.view.dark_theme:
            query["theme"] = "dark"
        if pn.state.location:
            pn.state.location.search = f"?{urlencode(query)}"


def notice_view(store: Store) -> Markup:
    """Shows the store's notice while there is one."""
    view = Markup(styles=_NOTICE_STYLE, sizing_mode="stretch_width", margin=(0, 0, 8, 0))

    def show(*events: object) -> None:
        html = f'<div role="alert">{escape(store.notice)}</div>'
        view.param.update(html=html, visible=bool(store.notice))

    show()
    store.param.watch(show, "notice")
    return view


def _current_query() -> dict[str, str]:
    location = pn.state.location
    return dict(parse_qsl(location.search.removeprefix("?"))) if location else {}
