import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from bokeh.document import Document
from panel.io import document as panel_document

from iresn.ui import trials
from iresn.ui.data.jobs import Job
from iresn.ui.delivery import deliver_every_message
from iresn.ui.latest import Latest
from iresn.ui.sharing import in_own_thread, wait_to_draw


def run(scenario):
    # A thread of its own, since Playwright keeps a loop running in the main one.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, asyncio.wait_for(scenario(), 30)).result()


def new_browser():
    return SimpleNamespace(connected=True, frame=nullcontext)


class FakeComparison:
    """Each trial takes a moment; None of them means that they never end."""

    def __init__(self, running, count=None):
        self._running, self.left = running, count
        self.most_beside = 0
        self._stopped = threading.Event()

    def run(self, background):
        self._stopped = threading.Event()
        return self._trials(self._stopped)

    def stop(self):
        self._stopped.set()

    def _trials(self, stopped):
        self._running.add(self)
        self.most_beside = max(self.most_beside, len(self._running))
        try:
            while self.left != 0 and not stopped.wait(0.002):
                self.left = self.left and self.left - 1
                yield SimpleNamespace(resumed=False, error=None)
        finally:
            self._running.remove(self)


async def waits(comparison, browser, kind=None):
    return [waiting async for waiting in trials.follow(comparison, browser, lambda: True, kind)]


@pytest.fixture(autouse=True)
def _quick_looks(monkeypatch):
    monkeypatch.setattr(trials, "_LOOK_SECONDS", 0.002)


def test_comparisons_run_two_at_a_time_and_endless_ones_make_way(monkeypatch):
    monkeypatch.setattr(trials, "_TURN_SECONDS", 0)

    async def scenario():
        running, greedy = set(), new_browser()
        endless = [asyncio.create_task(waits(FakeComparison(running), greedy)) for _ in range(2)]
        short = [FakeComparison(running, 3) for _ in range(4)]
        waited = await asyncio.gather(*(waits(each, new_browser()) for each in short))
        assert [each.left for each in short] == [0] * 4
        assert all(map(any, waited))
        assert max(each.most_beside for each in short) <= 2
        greedy.connected = False
        await asyncio.gather(*endless)
        assert not running

    run(scenario)


def test_comparisons_of_one_kind_run_one_at_a_time_and_leave_room_for_another():
    async def scenario():
        running, greedy = set(), new_browser()
        endless = [waits(FakeComparison(running), greedy, "same") for _ in range(3)]
        endless = asyncio.gather(*endless)
        while not running:
            await asyncio.sleep(0.002)
        assert not any(await waits(FakeComparison(set(), 20), new_browser(), "other"))
        assert len(running) == 1
        greedy.connected = False
        await endless

    run(scenario)


def test_a_comparison_leaves_the_line_when_its_tab_closes():
    async def scenario():
        running, greedy, leaving = set(), new_browser(), new_browser()
        endless = [asyncio.create_task(waits(FakeComparison(running), greedy)) for _ in range(2)]
        await asyncio.sleep(0)
        last = FakeComparison(running, 3)
        async for waiting in trials.follow(last, leaving, lambda: True):
            leaving.connected = not waiting
        assert last.left == 3
        greedy.connected = False
        await asyncio.gather(*endless)

    run(scenario)


def test_the_server_answers_between_the_slow_frames_of_many_tabs():
    async def scenario():
        order, loop = [], asyncio.get_running_loop()

        async def draw():
            await wait_to_draw()
            order.append("frame")
            loop.call_soon(loop.call_soon, order.append, "answer")

        await asyncio.gather(*(draw() for _ in range(3)))
        assert order[:5] == ["frame", "answer", "frame", "answer", "frame"]

    run(scenario)


def test_an_update_queued_as_the_write_before_it_ends_is_sent(monkeypatch):
    async def scenario():
        document, sent, written = Document(), [], asyncio.Future()

        class Connection:
            _socket = None
            protocol = SimpleNamespace(create=lambda kind, events: events)

        def write(connection, msg):
            sent.extend(msg)
            return [written]

        monkeypatch.setattr(panel_document, "dispatch_django", write)  # for a socket of no kind
        panel_document.schedule_write_events(document, [Connection()], ["first"])
        await asyncio.sleep(0)
        written.set_result(None)
        panel_document.schedule_write_events(document, [Connection()], ["last"])
        await asyncio.sleep(0.05)
        assert sent == ["first", "last"]

    deliver_every_message()
    run(scenario)


def test_long_jobs_leave_threads_for_other_tabs_and_end_when_theirs_closes():
    async def scenario():
        browser, begun, ended = new_browser(), [], []

        def endless(progress):
            begun.append(True)
            try:
                for _ in range(3000):
                    threading.Event().wait(0.02)
                    progress("working")
            finally:
                ended.append(True)

        for _ in range(40):  # more than the loop's own pool has threads
            Job(browser).start("Working", endless, pytest.fail)
        latest = Latest(browser, pytest.fail)
        latest.run(lambda: in_own_thread(endless, lambda message: latest.check()))
        while len(begun) < 41:
            await asyncio.to_thread(threading.Event().wait, 0.01)
        assert not ended
        browser.connected = False
        while len(ended) < 41:
            await asyncio.sleep(0.01)

    run(scenario)
