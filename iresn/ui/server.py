"""Runs the dashboard without `panel serve`."""

import errno

import panel as pn

from iresn.errors import InputError
from iresn.ui.app import TITLE, session_view, warm_up

ADDRESS = "127.0.0.1"


def serve(port: int = 5006, show: bool = False) -> None:
    """Serve on 127.0.0.1 until interrupted. `show` also opens a browser."""
    if not 1 <= port <= 65535:
        raise InputError(f"port is {port}; it must be from 1 to 65535.")
    warm_up()
    try:
        pn.serve(
            session_view,
            title=TITLE,
            port=port,
            address=ADDRESS,
            websocket_origin=[f"{host}:{port}" for host in (ADDRESS, "localhost")],
            show=show,
        )
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise
        raise InputError(f"Port {port} is not free ({error.strerror}); choose another.") from error
