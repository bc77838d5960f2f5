"""Shows on a terminal what a long run is doing."""

import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")

_QUIET_SECONDS, _TICK = 1.0, 0.25
_doing = "Working"


def doing(text: str) -> None:
    global _doing
    _doing = text


def steps(items: Sequence[Item], text: str) -> Iterator[Item]:
    for position, item in enumerate(items, 1):
        doing(f"{text} {position} of {len(items)}")
        yield item


@contextmanager
def shown() -> Iterator[None]:
    """One line that rewrites itself, and is gone at the end. Nothing is shown for a quick run, or in a pipe."""
    done, start, terminal = threading.Event(), time.monotonic(), sys.stderr

    def tick() -> None:
        width = 0
        done.wait(_QUIET_SECONDS - _TICK)
        while not done.wait(_TICK):
            line = f"{_doing}... {time.monotonic() - start:.0f} s"
            print("\r" + line.ljust(width), end="", file=terminal, flush=True)
            width = len(line)
        if width:
            print("\r" + " " * width + "\r", end="", file=terminal, flush=True)

    thread = threading.Thread(target=tick if terminal.isatty() else None, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
