"""How the dashboard bears a long upload, in Chromium.

    python benchmarks/upload.py [ROWS]

It uploads a simulated CSV of a million rows, zooms in, grows a few blocks, scores them and saves
the predictions. For each stage it prints the time taken, and the longest stall of the server's
event loop, during which no session gets an answer. Run it on an idle machine.
"""

import asyncio
import re
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import expect
from simulated import TARGET, simulated_plant

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "ui"))
import driver

TICK_SECONDS = 0.01
ROWS_IN_FULL = 1500  # a column's plot draws every row of a view this long


def serve_and_log_stalls(port):
    from iresn.ui.server import serve

    async def tick():
        while True:
            before = time.monotonic()
            await asyncio.sleep(TICK_SECONDS)
            if (late := time.monotonic() - before - TICK_SECONDS) > TICK_SECONDS:
                print(f"stall {late:.3f}", flush=True)

    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    ticking = loop.create_task(tick())
    serve(port)
    ticking.cancel()


@contextmanager
def stage(name, server):
    logged, start = len(server.log()), time.perf_counter()
    yield
    seconds = time.perf_counter() - start
    stall = max(map(float, re.findall(r"stall (\S+)", server.log()[logged:])), default=0)
    print(f"{name:34}{seconds:8.2f}{stall:15.2f}", flush=True)


def wait_until_idle(tab):
    expect(tab.page.locator(".status.idle")).to_be_visible()


def zoom_to_the_real_points(tab, column, server):
    times = column.index.to_numpy("datetime64[ms]").astype(float)
    in_view = np.ones(len(times), bool)
    while in_view.sum() > ROWS_IN_FULL:
        with stage(f"zoom into {in_view.sum():,} rows", server):
            start, end = tab.zoom(TARGET, 0.5, 0.53)
        in_view = (start <= times) & (times <= end)
    np.testing.assert_array_equal(tab.drawn(TARGET)[times[in_view]], column[in_view])
    print(f"  all {in_view.sum():,} points in view equal the file's")


def measure(tab, server, frame, file):
    # A small run first, so that the server has done its imports.
    tab.page.goto(f"{server.url}?page=data")
    tab.click("Grow a model")
    tab.wait_until_ended()
    tab.click("Score and download")
    expect(tab.page.locator(".verdict")).to_be_visible()
    wait_until_idle(tab)

    print(f"{'':34}{'seconds':>8}{'longest stall':>15}")
    with stage("upload to plots", server):
        tab.upload("Upload a table", file)
        expect(tab.fact("Rows")).to_have_text(f"{len(frame):,}")
        expect(tab.page.locator("figure:visible")).to_have_count(frame.shape[1])
        tab.painted(TARGET)
    with stage("inputs checked", server):
        expect(tab.page.locator("[data-note=target]")).to_be_visible()
    zoom_to_the_real_points(tab, frame[TARGET], server)
    with stage("grow three steps", server):
        tab.click("Grow a model")
        expect(tab.stat("status")).to_have_text("Growing")
        expect(tab.stat("detail")).to_have_text(re.compile(r"^k = ([3-9]|\d\d)"))
    with stage("stop", server):
        tab.click("Stop")
        tab.wait_until_ended()
    with stage("score, to plots", server):
        tab.click("Score and download")
        expect(tab.page.get_by_text(f"From {file.name}")).to_be_visible()
        wait_until_idle(tab)
        tab.painted("Test rows")
    for label in ("Test predictions", "Report"):
        with stage(f"download: {label}", server):
            tab.download(label, file.parent)


def main(rows):
    driver.PATIENCE_MS = 600_000
    frame = simulated_plant(rows)
    with (
        tempfile.TemporaryDirectory() as folder,
        driver.chromium() as browser,
        driver.python_server(lambda port: [__file__, "--serve", str(port)]) as server,
    ):
        frame.to_csv(file := Path(folder) / "long.csv")
        print(f"{rows:,} rows of a time and 5 numbers, {file.stat().st_size / 1e6:.0f} MB")
        measure(driver.Tab(browser), server, frame, file)


if __name__ == "__main__":
    if "--serve" in sys.argv:
        serve_and_log_stalls(int(sys.argv[-1]))
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
