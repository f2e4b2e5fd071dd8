"""Each page with a small job and a large one, in Chromium.

    python benchmarks/pages.py [PAGE ...]

A time runs from the click, or else from the request, until the result is shown and every plot is
painted. `upload.py ROWS` does this for the Data page. Run it on an idle machine.
"""

import sys
import time
from pathlib import Path

from playwright.sync_api import expect

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "ui"))
import cards
import driver

PAINTED = """() => [...Bokeh.documents[0].all_models].filter(model => model.type == "Figure")
    .every(plot => Bokeh.index.find_one(plot)?.has_finished() ?? true)"""


def grow(tab):
    tab.wait_until_ready()
    tab.choose("Speed", "Full")
    yield
    tab.click("Grow")
    tab.wait_until_ended()


def inspect(tab):
    yield
    tab.fact("test").wait_for()


def closed_loop(tab):
    yield
    tab.button("Fit again").wait_for()


def lab(key):
    def work(tab):
        tab.fact("capacity").wait_for()
        cards.wait_until_fresh(tab)
        before = tab.fact("capacity").text_content()
        yield
        tab.page.get_by_role("slider").first.press(key)
        expect(tab.fact("capacity")).not_to_have_text(before)

    return work


def compare(trials):
    def work(tab):
        tab.page.locator("table").first.wait_for()
        tab.type("Trials", str(trials))
        yield
        tab.click("Run")
        tab.page.get_by_text("Done: ").wait_for()

    return work


JOBS = [
    ("Grow, 50 neurons", "k_max=10", grow),
    ("Grow, 2,000 neurons", "k_max=400", grow),
    ("Grow, guided, 42 steps", "growth=guided&k_max=42", grow),
    ("Grow, guided, 200 steps", "growth=guided&k_max=200", grow),
    ("Inspect, 50 neurons", "page=inspect&k_max=10", inspect),
    ("Inspect, up to 2,000 neurons", "page=inspect&k_max=400", inspect),
    ("Lab, to 2 neurons", "page=lab", lab("Home")),
    ("Lab, to 400 neurons", "page=lab", lab("End")),
    ("Closed loop, ESN", "page=closed-loop&model=resn", closed_loop),
    ("Closed loop, guided IRESN", "page=closed-loop", closed_loop),
    ("Compare, 1 trial", "page=compare", compare(1)),
    ("Compare, 10 trials", "page=compare&data=lorenz", compare(10)),
]


def seconds(browser, url, work):
    tab = driver.Tab(browser)
    tab.page.goto(url, wait_until="commit")
    next(stages := work(tab))
    start = time.perf_counter()
    next(stages, None)
    tab.page.wait_for_function(PAINTED, polling=50)
    took = time.perf_counter() - start
    tab.page.close()
    return took


if __name__ == "__main__":
    driver.PATIENCE_MS = 300_000
    with driver.chromium() as browser, driver.panel_server() as server:
        for title, query, work in JOBS:
            if not sys.argv[1:] or title.startswith(tuple(sys.argv[1:])):
                print(
                    f"{title:32}{seconds(browser, f'{server.url}?{query}', work):7.2f} s",
                    flush=True,
                )
