import socket

import pytest

from iresn.errors import InputError
from iresn.ui.server import serve

from . import driver


def test_serve_runs_the_app_from_any_folder(open_tab):
    with driver.iresn_server() as server:
        tab = open_tab("data=phosphorus", url=server.url)
        tab.wait_until_ready()
        tab.page.close()
        assert "Traceback" not in server.log()


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"Port {port} is not free"):
            serve(port)
