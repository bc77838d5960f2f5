"""Runs a command: its exit status, and which stream says what."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from xltree.cli.arguments import parse
from xltree.cli.commands import Outcome
from xltree.cli.terminal import progress_shown
from xltree.errors import OUT_OF_MEMORY, XltreeError


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A console or a pipe may not have every letter of the user's labels.
            stream.reconfigure(errors="backslashreplace")
    try:
        action, given = parse(sys.argv[1:] if arguments is None else arguments)
        # Trees and sheets are many small objects that live to the end, so frequent collections only cost time.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)  # and so does the last one
        with progress_shown() as progress:
            outcome = action(given, progress)
        _show(outcome)
        return outcome.status
    except XltreeError as error:
        print(f"xltree: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print(f"xltree: {OUT_OF_MEMORY}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("xltree: Stopped. No partial file was left.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Keep Python from trying to flush again at exit.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _show(outcome: Outcome) -> None:
    for notice in outcome.notices:
        print(notice, file=sys.stderr)
    if outcome.result:
        print(outcome.result, flush=True)
    if outcome.closing:
        print(outcome.closing, file=sys.stderr)
