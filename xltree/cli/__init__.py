"""The command line."""

from xltree.cli.running import main

__all__ = ["main"]
