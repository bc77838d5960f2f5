"""Looks up what a cell's style words mean."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_THEME = tomllib.loads((files("xltree.templates") / "theme.toml").read_text("utf-8"))
PALETTE: dict[str, str] = _THEME["palette"]
_CLASS_COLOURS = sum(name.startswith("class") for name in PALETTE)


@dataclass(frozen=True)
class Look:
    font: str = ""
    size: float = 0
    colour: str = ""
    fill: str = ""
    bold: bool = False
    italic: bool = False
    align: str = ""
    indent: int = 0
    format: str = "General"
    wrap: bool = False
    shrink: bool = False
    spill: bool = False  # may run on into the empty cells beside it, so it does not widen its column
    fold: bool = False  # a long heading takes two lines rather than widen its column
    room: float = 0  # the width to leave for what someone will type
    edges: frozenset[str] = frozenset()
    edge: str = ""


@cache
def look(style: str, base: bool = True) -> Look:
    """`style` is words from the theme; then, after a `|`, perhaps a number format."""
    words, _, number_format = style.partition("|")
    merged = dict(_THEME["base"]) if base else {}
    edges: set[str] = set()
    for word in words.split():
        merged |= _THEME["styles"][word]
        edges.update(merged.pop("edges", "").split())
    if number_format:
        merged["format"] = number_format
    colours = {key: PALETTE[merged[key]] for key in ("colour", "fill", "edge") if key in merged}
    merged |= colours
    return Look(**merged, edges=frozenset(edges))


def class_style(position: int) -> str:
    return f"class{position % _CLASS_COLOURS}"
