"""How the Grow page feels in Chromium: time to paint, frame rate, and the delay of its buttons.

    python benchmarks/dashboard.py

It starts its own servers and takes every time but theirs inside the browser. Each tab has an
empty cache. Run it on an idle machine: the server and the browser share the cores.
"""

import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "ui"))
import driver

REPEATS = 3
SERVERS = {
    "iresn serve": driver.iresn_server,
    "make serve": partial(driver.panel_server, options=["--warm"]),
    "panel serve, without --warm": driver.panel_server,
}

# Notes each click, the moment all plots have painted, and what each later frame shows.
RECORDER = """
window.timing = {clicks: [], frames: [], painted: null}
addEventListener("click", event => timing.clicks.push(event.timeStamp), true)
function watch() {
    const now = performance.now()
    const doc = window.Bokeh?.documents?.[0]
    if (timing.painted === null && doc?.is_idle) {
        const plots = [...doc.all_models].filter(model => model.type == "Figure")
        const done = plot => Bokeh.index.find_one(plot)?.has_finished()
        if (plots.length == 8 && plots.every(done)) timing.painted = now
    }
    const read = name => window.summary?.querySelector(`[data-stat=${name}]`).textContent
    const [neurons, status, last] = [read("neurons"), read("status"), timing.frames.at(-1)]
    const changed = neurons != last?.neurons || status != last?.status
    if (changed) timing.frames.push({now, neurons, status})
    requestAnimationFrame(watch)
}
watch()
"""


def painted_tab(browser, url):
    tab = driver.Tab(browser)
    tab.page.add_init_script(RECORDER)
    tab.page.goto(url)
    tab.page.wait_for_function("timing.painted !== null", polling=200)
    return tab


def first_paint(browser, start_server):
    """Seconds until a new server listens, and from the first request until the plots show."""
    start = time.perf_counter()
    with start_server() as server:
        listening = time.perf_counter() - start
        tab = painted_tab(browser, server.url)
        painted = tab.page.evaluate("timing.painted") / 1000
        tab.page.close()
    return listening, painted


def measure(browser, url):
    tab = painted_tab(browser, url)
    tab.wait_until_ready()
    tab.page.locator(".tiles").evaluate("tiles => { window.summary = tiles.parentNode }")
    figures = {"plots painted (s)": tab.page.evaluate("timing.painted") / 1000}

    first, last, _ = play(tab)
    figures["first frame after Grow (s)"] = first
    figures["default run (s)"] = last

    tab.choose("Speed", "Full")
    first, last, frames = play(tab)
    figures["frames/s at full speed"] = (frames - 1) / (last - first)

    restart(tab)
    stop = tab.button("Stop").bounding_box()
    tab.click("Grow")
    wait_for(tab, "frame => frame.neurons >= 50")
    tab.page.mouse.click(stop["x"] + 10, stop["y"] + 10)
    wait_for(tab, "frame => frame.status?.includes('you stopped')")
    stopped = next(frame for frame in since_click(tab) if "you stopped" in frame["status"])
    figures["Stop (s)"] = stopped["now"]
    tab.page.close()
    return figures


def restart(tab):
    if tab.button("Reset").is_enabled():
        tab.click("Reset")
    tab.wait_until_ready()
    tab.page.wait_for_timeout(500)


def play(tab):
    """Seconds from Grow to the first block and to the last, and how many sizes were shown."""
    restart(tab)
    tab.click("Grow")
    wait_for(tab, "frame => frame.status?.startsWith('Ended')")
    first_seen = {frame["neurons"]: frame["now"] for frame in reversed(since_click(tab))}
    times = [time for neurons, time in first_seen.items() if neurons != "0"]
    return min(times), max(times), len(times)


def wait_for(tab, condition):
    # Playwright's own locators search every shadow root, which would slow the page down.
    tab.page.wait_for_function(f"({condition})(timing.frames.at(-1))", polling=50)


def since_click(tab):
    timing = tab.page.evaluate("timing")
    click = timing["clicks"][-1]
    later = [frame for frame in timing["frames"] if frame["now"] > click]
    return [frame | {"now": (frame["now"] - click) / 1000} for frame in later]


def main():
    with driver.chromium() as browser, SERVERS["make serve"]() as server:
        print(f"a new server: median of {REPEATS}")
        for name, start_server in SERVERS.items():
            times = [first_paint(browser, start_server) for _ in range(REPEATS)]
            listening, painted = map(median, zip(*times, strict=True))
            print(f"  {name}: listens after {listening:.2f} s, plots painted {painted:.2f} s later")
        for name in sys.argv[1:] or ["narma10", "lorenz"]:
            url = f"{server.url}?data={name}"
            runs = [measure(browser, url) for _ in range(REPEATS)]
            print(f"{name}: median (least, most) of {REPEATS}")
            for figure in runs[0]:
                values = [run[figure] for run in runs]
                print(f"  {figure:28}{median(values):6.2f}  ({min(values):.2f}, {max(values):.2f})")


if __name__ == "__main__":
    main()
