"""Starts the dashboard on loopback and works it in Chromium, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE_MS = 20_000
WORKERS_MS = 90_000  # they run at a low priority, so a busy machine serves them last
# A plot that was replaced stays in the browser's document for a while, but has no view.
_PLOT = """name => [...Bokeh.documents[0].all_models]
    .findLast(model => model.name == name && Bokeh.index.find_one(model))"""


class Server:
    def __init__(self, port, path, log):
        self.port = port
        self.url = f"http://127.0.0.1:{port}{path}"
        self._log = log

    def log(self):
        return self._log.read_text()


@contextmanager
def python_server(arguments, path="/", python=sys.executable):
    """Run Python with `arguments(port)` in an empty folder, with an empty download cache."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "server.log"
        environment = os.environ | {"XDG_CACHE_HOME": folder, "IRESN_ALLOW_REMOTE": ""}
        with log.open("w") as output:
            process = subprocess.Popen(
                [python, *arguments(port)],
                cwd=folder,
                env=environment,
                stdout=output,
                stderr=output,
            )
        try:
            deadline = time.monotonic() + PATIENCE_MS / 1000
            while not _listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.05)
            yield Server(port, path, log)
        finally:
            process.kill()
            process.wait()


def panel_server(script=ROOT / "dashboards" / "app.py", options=()):
    command = ["-m", "panel", "serve", str(script), *options, "--address", "127.0.0.1", "--port"]
    return python_server(lambda port: [*command, str(port)], f"/{script.stem}")


def iresn_server():
    return python_server(lambda port: ["-c", f"from iresn.ui.server import serve; serve({port})"])


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        expect.set_options(timeout=PATIENCE_MS)
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


class Tab:
    """A fresh browser tab. `problems` gathers console errors and requests to other machines."""

    def __init__(self, browser, width=1440, height=900, **options):
        self.page = browser.new_page(viewport={"width": width, "height": height}, **options)
        self.page.set_default_timeout(PATIENCE_MS)
        self.problems = []
        self.page.on("console", self._logged)
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("request", self._requested)
        self.page.on("websocket", self._requested)

    def _logged(self, message):
        if message.type == "error":
            self.problems.append(message.text)

    def _requested(self, request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            self.problems.append(f"request to {request.url}")

    def button(self, label):
        # A button's accessible name is its tooltip, so go by the text on it.
        return self.page.get_by_role("button").filter(has_text=label)

    def click(self, label):
        self.button(label).click()

    def choose(self, label, option):
        self.page.locator(".MuiFormControl-root", has_text=label).get_by_role("combobox").click()
        self.options(name=option, exact=True).click()

    def options(self, **which):
        """Of the open list. Their role depends on the version of panel-material-ui."""
        by_role = self.page.get_by_role
        return by_role("option", **which).or_(by_role("menuitem", **which))

    def field(self, label):
        return self.page.locator(".MuiFormControl-root", has_text=label).locator("input")

    def type(self, label, text):
        self.field(label).fill(text)
        self.field(label).blur()

    def stat(self, name):
        """One of the numbers above the Grow page's plots."""
        return self.page.locator(f"[data-stat={name}]")

    def wait_until_ready(self):
        expect(self.stat("neurons")).to_have_text("0")

    def wait_until_ended(self):
        expect(self.stat("status")).to_contain_text("Ended")

    def upload(self, label, path):
        self.page.locator("label", has_text=label).locator("input").set_input_files(path)

    def download(self, label, folder):
        """Click the button, and return the path of the file saved in `folder`."""
        with self.page.expect_download() as started:
            self.click(label)
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def fact(self, label):
        """One of the numbers at the top of the Data page."""
        return self.page.locator(f'[data-fact="{label}"]')

    def drawn(self, title):
        """The points that the browser holds for a Data page plot's first line, by position."""
        data = f"({_PLOT})(title).renderers[0].data_source.data"
        x, y = self.page.evaluate(f"title => [[...{data}.time], [...{data}.value]]", title)
        return pd.Series(y, x, float)

    def painted(self, title):
        """Wait until a Data page plot is on the screen, and return its handle."""
        plot = self.page.wait_for_function(_PLOT, arg=title)
        self.page.wait_for_function("plot => Bokeh.index.find_one(plot)?.has_finished()", arg=plot)
        return plot

    def zoom(self, title, left, right):
        """Drag a box between two shares of a plot's width; wait for its points; return its ends."""
        plot = self.painted(title)
        x, y, width, height = plot.evaluate("""plot => {
            const view = Bokeh.index.find_one(plot), frame = view.frame.bbox
            const canvas = view.canvas_view.el.getBoundingClientRect()
            window.before = plot.renderers[0].data_source.data
            return [canvas.x + frame.x, canvas.y + frame.y, frame.width, frame.height]
        }""")
        self.page.mouse.move(x + left * width, y + 2)
        self.page.mouse.down()
        self.page.mouse.move(x + right * width, y + height - 2, steps=3)
        self.page.mouse.up()
        self.page.wait_for_function(
            "plot => plot.renderers[0].data_source.data != before", arg=plot
        )
        return plot.evaluate("plot => [plot.x_range.start, plot.x_range.end]")
