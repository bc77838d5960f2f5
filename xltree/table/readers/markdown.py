"""The first table in a Markdown file."""

import re
from collections.abc import Iterable
from dataclasses import replace

from xltree.table.grid import Grid, gather

# The row of dashes under the header.
_RULE = re.compile(r"(?<![^\r\n]) *+\|?(?: *+:?-++:? *+\|)++(?: *+:?-++:?)? *+(?![^\r\n])")
_BAR = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(r"(\*\*|__|\*|`)(.+)\1")


def is_markdown(opening: str) -> bool:
    return bool(_RULE.search(opening))


def read_markdown(name: str, text: Iterable[str], most_values: float) -> Grid:
    """Rows keep the numbers of their lines."""
    lines = [line.strip() for line in text]
    rules = [number for number, line in enumerate(lines) if _RULE.match(line)]
    rule = rules[0] if rules else 0
    end = next((number for number in range(rule + 1, len(lines)) if "|" not in lines[number]), len(lines))
    rows = (_cells(line) if number >= rule - 1 and number != rule else [] for number, line in enumerate(lines[:end]))
    notices = [f"Read the first of {len(rules)} tables."] if len(rules) > 1 else []
    return replace(gather(name, rows, most_values), has_header=True, separator="|", notices=notices)


def _cells(line: str) -> list[str]:
    cells = (cell.strip().replace("\\|", "|") for cell in _BAR.split(line.removeprefix("|").removesuffix("|")))
    return [found[2] if (found := _EMPHASIS.fullmatch(cell)) else cell for cell in cells]
