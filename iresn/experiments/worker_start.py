"""The first thing that a worker process runs. It imports little, so that it comes early."""

import os
import signal
import sys
import time
from threading import Thread

_NICENESS = 10


def begin(parent: int, background: bool) -> None:
    """Leave Ctrl-C to the parent, which ends its workers, and do not outlive a killed parent."""

    def watch() -> None:
        while os.getppid() == started_by:
            time.sleep(0.5)
        os._exit(1)

    # On Windows a launcher stands between the two, and the parent's id never changes.
    started_by = parent if os.name == "posix" else os.getppid()
    if background and sys.platform != "win32":
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()
