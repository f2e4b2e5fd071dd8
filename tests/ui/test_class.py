"""A server started as docs/serving.md says, on loopback, with several tabs that paint nothing."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from tornado.httpclient import HTTPClientError
from tornado.websocket import websocket_connect

from iresn import IRESN, datasets, nrmse
from iresn.plots import text
from iresn.ui.pages import PAGES

from . import driver
from .light_tab import LightTab

PASSWORD = secrets.token_hex()
DRAWN = {
    "grow": "Ready: press Grow",
    "data": "status idle",
    "compare": "The slanted rows",
    "inspect": "On rows that the model never saw",
    "lab": "NRMSE, new rows",
    "closed-loop": "Stays in range",
}
# The real app, which also logs when a session's state or a figure is made and freed.
_SERVE = """
import os, sys, time, weakref
os.environ["IRESN_ALLOW_REMOTE"] = "1"
from bokeh.plotting import figure
from bokeh.server import contexts, session
from panel.command import main
from panel.io import document
from iresn.experiments.growth_run import GrowthRun
from iresn.ui import memory, store

def log_lives(kind, name):
    def init(self, *arguments, init=kind.__init__, **options):
        init(self, *arguments, **options)
        print(name, "made", flush=True)
        weakref.finalize(self, print, name, "freed", flush=True)
    kind.__init__ = init

def slow_at_k_max_7(run, advance=GrowthRun.advance):
    if run.model.k_max == 7 and len(run.history) == 2:
        print("slow step begun", flush=True)
        time.sleep(1)
        print("slow step done", flush=True)
    return advance(run)

# Sessions age by the checks and not by the clock. With a lifetime this short, one stall of a
# loaded machine would end a session before its first callback has run.
async def check(context, lifetime, check=contexts.ApplicationContext._cleanup_sessions):
    checks.append(100)
    await check(context, lifetime)

checks = []
session.current_time = lambda: sum(checks)
contexts.ApplicationContext._cleanup_sessions = check
GrowthRun.advance = slow_at_k_max_7
sys.addaudithook(lambda event, about: event == "import" and print("imported", about[0], flush=True))
log_lives(store.Store, "store")
log_lives(figure, "figure")
document.GC_DEBOUNCE = memory._COLLECTED_SECONDS = 0.3
main()
"""


@pytest.fixture(scope="module")
def server():
    def arguments(port):
        options = {
            "address": "127.0.0.1",
            "port": port,
            "allow-websocket-origin": f"class.test:{port}",
            "basic-auth": PASSWORD,
            "cookie-secret": secrets.token_hex(),
            "unused-session-lifetime": 200,
            "check-unused-sessions": 100,
        }
        flags = [f"--{name}={value}" for name, value in options.items()] + ["--warm"]
        return ["-c", _SERVE, "serve", str(driver.ROOT / "dashboards" / "app.py"), *flags]

    with driver.python_server(arguments, "/app") as running:
        yield running
        assert "Traceback" not in running.log(), running.log()


def request(server, path, form=None, cookie=""):
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": cookie}
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
    response = connection.getresponse()
    connection.close()
    return response


def log_in(server, password):
    response = request(server, "/login", {"username": "student", "password": password})
    return "; ".join(each.split(";")[0] for each in response.headers.get_all("Set-Cookie", []))


def run(scenario):
    # A thread of its own, since Playwright keeps a loop running in the main one.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, asyncio.wait_for(scenario(), 120)).result()


def test_a_warm_server_has_done_its_imports_before_any_tab(server):
    before_listening = server.log().split("Bokeh app running")[0]
    assert "imported sklearn" in before_listening
    assert "store made" not in before_listening


def test_without_the_password_there_is_no_page_no_socket_and_no_session(server):
    before = server.log().count("store made")
    for cookie in ("", "user=student", log_in(server, "wrong")):
        for path in ("/app", "/app/autoload.js?bokeh-autoload-element=1"):
            response = request(server, path, cookie=cookie)
            assert response.status == 302
            assert "login" in response.headers["Location"]

    async def scenario():
        with pytest.raises(HTTPClientError, match="403"):
            await websocket_connect(f"ws://127.0.0.1:{server.port}/app/ws")

    run(scenario)
    assert server.log().count("store made") == before


def expected_error(seed):
    task = datasets.load("narma10", seed)
    settings = {"k_max": 4, "patience": None, "washout": task.washout, **task.settings}
    model = IRESN.paper(random_state=seed, **settings).fit(task.u_train, task.y_train)
    return text.number(nrmse(task.y_test, model.predict(task.u_test)))


def test_a_class_logs_in_and_grows_at_once(server):
    cookie, before = log_in(server, PASSWORD), server.log().count("store made")

    async def grow(query, until, **options):
        tab = await LightTab.open(f"{server.url}?{query}", cookie, **options)
        await tab.until_shown("Ready: press Grow")
        page = tab.html
        tab.click("Grow")
        await tab.until_shown(until)
        await tab.close()
        return page, tab.stat("test")

    async def scenario():
        *students, (too_large, _) = await asyncio.gather(
            grow("k_max=4&seed=0", "Ended"),
            grow("k_max=4&seed=1", "Ended"),
            grow("k_max=4&seed=2", "Ended", loading_seconds=1),  # outlasts an unused session
            grow("k_max=400&subreservoir_size=200&seed=1e999", "k = 1 "),  # closes in mid-run
        )
        assert [error for _, error in students] == [expected_error(seed) for seed in range(3)]
        assert "grows at most 2,000" in too_large
        assert "Seed cannot be" in too_large
        assert any("Several people" in page for page, _ in students)
        assert server.log().count("store made") == before + 4

    run(scenario)


def test_a_step_that_outlasts_its_closed_tab_ends_quietly(server):
    async def logged(words, since=0):
        while words not in server.log()[since:]:
            await asyncio.sleep(0.02)
        return server.log().index(words, since)

    async def scenario():
        tab = await LightTab.open(f"{server.url}?k_max=7", log_in(server, PASSWORD))
        await tab.until_shown("Ready: press Grow")
        tab.click("Grow")
        await logged("slow step begun")
        await tab.close()
        await logged("store freed", since=await logged("slow step done"))
        assert "Traceback" not in server.log()

    run(scenario)


def test_nothing_of_a_closed_tab_stays_in_memory_whatever_pages_it_opened(server):
    def alive(name):
        return server.log().count(f"{name} made") - server.log().count(f"{name} freed")

    async def scenario():
        link = f"{server.url}?k_max=2&system=henon&model=ngrc"
        tab = await LightTab.open(link, log_in(server, PASSWORD))
        for number, key in enumerate(PAGES):
            tab.turn_to(number)
            await tab.until_shown(DRAWN[key])
        assert alive("store") > 0
        assert alive("figure") > 0
        await tab.close()
        while alive("store") or alive("figure"):
            await asyncio.sleep(0.1)

    run(scenario)
