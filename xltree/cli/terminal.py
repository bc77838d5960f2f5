"""Shows on a terminal what a long run is doing."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from xltree.progress import OnProgress, Progress, unwatched

QUIET_SECONDS, TICK = 1.0, 0.25


class _StatusLine:
    """One line that rewrites itself, and is gone at the end. It has a thread, so that its clock runs during a step."""

    def __init__(self) -> None:
        self.latest = Progress("Working")
        self.done = threading.Event()

    def update(self, progress: Progress) -> None:
        self.latest = progress

    def keep_showing(self) -> None:
        start, width = time.monotonic(), 0
        self.done.wait(QUIET_SECONDS - TICK)
        while not self.done.wait(TICK):
            if not self.latest.doing:
                continue
            text = f"{self.latest}... {time.monotonic() - start:.0f} s"
            print("\r" + text.ljust(width), end="", file=sys.stderr, flush=True)
            width = len(text)
        if width:
            print("\r" + " " * width + "\r", end="", file=sys.stderr, flush=True)


@contextmanager
def progress_shown() -> Iterator[OnProgress]:
    """Nothing is shown for a quick run, or in a pipe."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    line = _StatusLine()
    thread = threading.Thread(target=line.keep_showing, daemon=True)
    thread.start()
    try:
        yield line.update
    finally:
        line.done.set()
        thread.join()
