"""The command line: its arguments, its exit status, and which stream says what."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn

from xltree import __version__
from xltree.errors import InputError, XltreeError, suggest
from xltree.options import flag, options_of

_SOURCE = "a data file, a lesson file (.toml) or the name of a built-in lesson"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def _add_options(parser: argparse.ArgumentParser, options: dict[str, Any]) -> None:
    groups: dict[str, Any] = {}
    for name, option in options.items():
        if option["group"] not in groups:
            groups[option["group"]] = parser.add_argument_group(option["group"])
        form: dict[str, Any] = {"metavar": option["value"], "action": "append" if option["repeats"] else "store"}
        if not option["value"]:
            form = {"action": argparse.BooleanOptionalAction}
        groups[option["group"]].add_argument(flag(name), help=option["about"].replace("%", "%%"), **form)


def _parsers() -> tuple[_Parser, dict[str, _Parser]]:
    parser = _Parser(
        prog="xltree",
        description="Turns a table into a workbook that teaches how a decision tree is built.",
        epilog="Try: xltree build loan",
    )
    parser.add_argument("--version", action="version", version=f"xltree {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, about: str, output: str = "", required: bool = False) -> argparse.ArgumentParser:
        own = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        if output:
            own.add_argument("-o", "--output", required=required, metavar=output, help="where to write")
        if name != "verify":
            own.add_argument("--force", action="store_true", help="replace files that someone may have edited")
        return own

    build = command("build", "Write the workbook, by default to output/<name>.xlsx, and print the tree.", "FILE")
    tree = command("tree", "Print the tree, with no workbook.")
    tree.add_argument("--picture", metavar="FILE", help="also draw it, as .svg or .png")
    predict = command("predict", "Apply the tree to new records.", "FILE.csv", required=True)
    assign = command("assign", "Write a worksheet and an answer key for each student.", "DIR", required=True)
    assign.add_argument("--roster", metavar="FILE", help="a table with the columns id and name")
    for own in (build, tree, predict, assign):
        own.add_argument("source", metavar="SOURCE", help=_SOURCE)
        _add_options(own, options_of("Assigning") if own is assign else options_of())
    predict.add_argument("new", metavar="NEW", help="a table with the same attributes, in any order")
    for own in (build, tree):
        own.add_argument("--json", action="store_true", help="print the tree as JSON")
    command("verify", "Recalculate a workbook, and compare each formula with its stored value.").add_argument(
        "workbook", metavar="WORKBOOK"
    )
    command("lessons", "List the built-in lessons, or copy one out to edit.", "DIR").add_argument(
        "name", metavar="NAME", nargs="?"
    )
    live = command("live", "Write a workbook that regrows its own tree, by default to output/live.xlsx.", "FILE")
    live.add_argument("source", metavar="SOURCE", nargs="?", help=f"{_SOURCE} (default: weather)")
    _add_options(live, options_of("Capacity"))
    grade = command("grade", "Mark the worksheets that came back.", "OUT", required=True)
    grade.add_argument("assignment", metavar="DIR", help="the folder that `xltree assign` wrote")
    grade.add_argument("submissions", metavar="SUBMISSIONS", help="a folder or a zip of xlsx and ods files")
    about = "the share of its points that a right number earns if typed in place of a formula (default: 1)"
    grade.add_argument("--typed-credit", type=float, default=1.0, metavar="SHARE", help=about)
    return parser, commands.choices


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser, commands = _parsers()
    if not arguments:
        parser.print_help(sys.stderr)
        raise SystemExit(2)
    if arguments[0].startswith("-"):
        return parser.parse_args(arguments)
    if arguments[0] not in commands:
        raise InputError(f"There is no command '{arguments[0]}'. {suggest(arguments[0], commands)}")
    own = commands[arguments[0]]
    known = [name for action in own._actions for name in action.option_strings]
    for typed in (argument.partition("=")[0] for argument in arguments if argument.startswith("--")):
        if typed not in (*known, "--"):
            raise InputError(f"`xltree {arguments[0]}` has no option {typed}. {suggest(typed, known)}")
    return own.parse_args(arguments[1:], argparse.Namespace(command=arguments[0]))


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A console or a pipe may not have every letter of the user's labels.
            stream.reconfigure(errors="backslashreplace")
    try:
        given = _parse(sys.argv[1:] if arguments is None else arguments)
        from xltree import commands, progress

        # Trees and sheets are many small objects that live to the end, so frequent collections only cost time.
        gc.set_threshold(200_000)
        with progress.shown():
            outcome = commands.run(given)
        for notice in outcome.notices:
            print(notice, file=sys.stderr)
        if outcome.result:
            print(outcome.result, flush=True)
        if outcome.closing:
            print(outcome.closing, file=sys.stderr)
        return outcome.status
    except XltreeError as error:
        print(f"xltree: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("xltree: Stopped. No partial file was left.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Keep Python from trying to flush again at exit.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
