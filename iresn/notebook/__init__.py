"""For JupyterLab: pictures in one line, sliders, and the dashboard's Grow page in a cell."""

from typing import Any

import holoviews as hv
import panel as pn
from IPython.display import display_javascript

from iresn.notebook.grow import GrowView, send_icon_font
from iresn.notebook.pictures import bars, image, lines, spectrum
from iresn.notebook.sliders import drag
from iresn.ui.delivery import WIDGETS_IN_STEP

__all__ = ["GrowView", "bars", "drag", "image", "lines", "spectrum", "start"]


def start() -> None:
    """Send the scripts that draw and respond to the browser, so that it needs no network."""
    pn.extension(inline=True)
    display_javascript(WIDGETS_IN_STEP, raw=True)
    hv.Store.set_current_backend("bokeh")
    # HoloViews' own display fetches stylesheets from the internet, even when it is inline.
    hv.Store.set_display_hook("html+js", hv.core.Dimensioned, _through_panel)
    send_icon_font()


def _through_panel(picture: Any) -> Any:
    return pn.pane.HoloViews(picture)._repr_mimebundle_()
