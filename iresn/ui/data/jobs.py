"""A kind of work on the Data page, with the status that the page shows of it."""

from collections.abc import Callable
from typing import Any

import param

from iresn.growth.settings import Progress
from iresn.ui.browser import Browser
from iresn.ui.latest import Latest


class Job(param.Parameterized):  # type: ignore[misc]
    """Only the latest request counts, and it ends when the tab closes.

    Attributes
    ----------
    doing
        What it is busy with; empty when it is idle.
    problem
        Why the latest request failed, as plain text.
    """

    doing: str = param.String()
    problem: str = param.String()

    def __init__(self, browser: Browser) -> None:
        super().__init__()
        self._browser = browser
        self._latest = Latest(browser, self.cancel)

    def start(
        self, doing: str, compute: Callable[[Progress], Any], deliver: Callable[[Any], None]
    ) -> None:
        """`compute` runs in a thread; `deliver` gets its result, in a frame."""

        async def work() -> None:
            result = await self._latest.compute(compute, self._say)
            with self._browser.frame():
                self.doing = ""
                deliver(result)

        self.param.update(doing=doing, problem="")
        self._latest.run(work)

    def cancel(self, problem: str = "") -> None:
        self._latest.cancel()
        self.param.update(doing="", problem=problem)

    def _say(self, message: str) -> None:
        self.doing = message
