"""Each command's arguments."""

import argparse
import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from xltree import __version__
from xltree.cli import commands
from xltree.errors import InputError, suggest
from xltree.options import OPTIONS, Group, Option, options_of
from xltree.words import capitalised

_SOURCE = "a data file, a lesson file (.toml) or the name of a built-in lesson"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{capitalised(message)}. See `{self.prog} --help`.")


class _Command:
    """A command's parser, and the flags that it knows."""

    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self.parser = parser
        self.flags = ["-h", "--help"]

    def add(self, *names: str, **form: Any) -> None:
        self.flags += self.parser.add_argument(*names, **form).option_strings

    def add_output(self, kind: str, required: bool = False) -> None:
        self.add("-o", "--output", required=required, metavar=kind, help="where to write")
        self.add_force()

    def add_force(self) -> None:
        self.add("--force", action="store_true", help="replace files that someone may have edited")

    def add_json(self) -> None:
        self.add("--json", action="store_true", help="print the tree as JSON")

    def add_options(self, *own_groups: Group) -> None:
        self.add_these(options_of(*own_groups))

    def add_these(self, options: Sequence[Option]) -> None:
        sections: dict[Group, Any] = {}
        for option in options:
            if option.group not in sections:
                sections[option.group] = self.parser.add_argument_group(option.group.value)
            form: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
            if option.takes:
                form = {"metavar": option.takes, "action": "append" if option.repeats else "store"}
            action = sections[option.group].add_argument(option.flag, help=option.about.replace("%", "%%"), **form)
            self.flags += action.option_strings


def _build(command: _Command) -> None:
    command.add("source", metavar="SOURCE", help=_SOURCE)
    command.add_output("FILE")
    command.add_json()
    command.add_options()


def _tree(command: _Command) -> None:
    command.add("source", metavar="SOURCE", help=_SOURCE)
    command.add_force()
    command.add("--picture", metavar="FILE", help="also draw it, as .svg or .png")
    command.add_json()
    command.add_options()


def _explain(command: _Command) -> None:
    command.add("source", metavar="SOURCE", help=_SOURCE)
    command.add_output("FILE.docx|FILE.html", required=True)
    command.add_options()


def _predict(command: _Command) -> None:
    command.add("source", metavar="SOURCE", help=_SOURCE)
    command.add("new", metavar="NEW", help="a table with the same attributes, in any order")
    command.add_output("FILE.csv", required=True)
    command.add_options()


def _assign(command: _Command) -> None:
    command.add("source", metavar="SOURCE", help=_SOURCE)
    command.add_output("DIR", required=True)
    command.add("--roster", metavar="FILE", help="a course system's export of the class, or a table of id and name")
    command.add_options(Group.ASSIGNING, Group.ROSTER)


def _verify(command: _Command) -> None:
    command.add("workbook", metavar="WORKBOOK")


def _lessons(command: _Command) -> None:
    command.add("name", metavar="NAME", nargs="?")
    command.add_output("DIR")


def _live(command: _Command) -> None:
    command.add("source", metavar="SOURCE", nargs="?", help=f"{_SOURCE} (default: weather)")
    command.add_output("FILE")
    command.add_options(Group.CAPACITY)


def _grade(command: _Command) -> None:
    command.add("assignment", metavar="DIR", help="the folder that `xltree assign` wrote")
    command.add("submissions", metavar="SUBMISSIONS", help="the course system's zip, or any folder or zip of workbooks")
    command.add_output("OUT", required=True)
    about = "the share of its points that a right number earns if typed in place of a formula (default: 1)"
    command.add("--typed-credit", type=float, default=1.0, metavar="SHARE", help=about)
    command.add("--item", metavar="COLUMN", help="the course system's column for the scores (default: the only one)")
    command.add("--out-of", type=float, metavar="POINTS", help="that column's maximum (default: as in the class list)")
    command.add("--roster", metavar="FILE", help="a newer export of the class list than the one given to assign")
    command.add_these([OPTIONS[name] for name in ("id_column", "name_column", "encoding")])


def _app(command: _Command) -> None:
    command.add("--port", type=int, default=0, metavar="N", help="where to listen (default: any port that is free)")
    command.add("--no-browser", action="store_true", help="only print the page's address")


def _site(command: _Command) -> None:
    command.add_output("DIR", required=True)


# Each command's arguments, what it does with them, and its help.
_COMMANDS: dict[str, tuple[Callable[[_Command], None], commands.Action, str]] = {
    "app": (_app, commands.app, "Open a page in your browser that does every main job."),
    "build": (_build, commands.build, "Write the workbook, by default to output/<name>.xlsx, and print the tree."),
    "tree": (_tree, commands.tree, "Print the tree, with no workbook."),
    "explain": (_explain, commands.explain, "Write the worked solution, as a Word file or a web page."),
    "predict": (_predict, commands.predict, "Apply the tree to new records."),
    "assign": (_assign, commands.assign, "Write a worksheet and an answer key for each student."),
    "verify": (_verify, commands.verify, "Recalculate a workbook, and compare each formula with its stored value."),
    "lessons": (_lessons, commands.lessons, "List the built-in lessons, or copy one out to edit."),
    "live": (_live, commands.live, "Write a workbook that regrows its own tree, by default to output/live.xlsx."),
    "grade": (_grade, commands.grade, "Mark the worksheets that came back."),
    "site": (_site, commands.site, "Build that page as a static site, which needs nothing installed."),
}


def parse(arguments: Sequence[str]) -> tuple[commands.Action, argparse.Namespace]:
    if not arguments or arguments[0].startswith("-"):
        _answer_without_command(arguments)
    name, *rest = arguments
    if name not in _COMMANDS:
        raise InputError(f"There is no command '{name}'. {suggest(name, _COMMANDS)}")
    add_arguments, action, about = _COMMANDS[name]
    command = _Command(_Parser(prog=f"xltree {name}", description=about, allow_abbrev=False))
    add_arguments(command)
    rest = _with_marks_joined(rest, command.flags)
    for argument in rest:
        typed = argument.partition("=")[0]
        if typed.startswith("--") and typed not in (*command.flags, "--"):
            raise InputError(f"`xltree {name}` has no option {typed}. {suggest(typed, command.flags)}")
    return action, command.parser.parse_args(rest)


def _with_marks_joined(arguments: Sequence[str], flags: Sequence[str]) -> list[str]:
    """argparse would take the marks in `--missing-marks -,unknown` for an option."""
    joined: list[str] = []
    for argument in arguments:
        if joined and joined[-1] == OPTIONS["missing_marks"].flag and argument not in flags:
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _answer_without_command(arguments: Sequence[str]) -> NoReturn:
    parser = _Parser(
        prog="xltree",
        description="Turns a table into a workbook that teaches how a decision tree is built.",
        epilog="Try: xltree app, or xltree build loan",
    )
    parser.add_argument("--version", action="version", version=f"xltree {__version__}")
    listed = parser.add_subparsers(metavar="COMMAND")
    for name, (_, _, about) in _COMMANDS.items():
        listed.add_parser(name, help=about)
    parser.parse_args(arguments)
    parser.print_help(sys.stderr)
    raise SystemExit(2)
