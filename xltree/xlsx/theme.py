"""Looks up what a cell's style words mean."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_THEME = tomllib.loads((files("xltree.templates") / "theme.toml").read_text("utf-8"))
PALETTE: dict[str, str] = _THEME["palette"]


@dataclass(frozen=True)
class Look:
    font: str = ""
    size: float = 0
    colour: str = ""
    fill: str = ""
    bold: bool = False
    italic: bool = False
    align: str = ""
    indent: float = 0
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
    """`style` is words from the theme, or such as size=9; then, after a `|`, perhaps a number format."""
    words, _, number_format = style.partition("|")
    merged = dict(_THEME["base"]) if base else {}
    edges: set[str] = set()
    for word in words.split():
        name, _, setting = word.partition("=")
        if setting:
            merged[name] = float(setting) if name in ("size", "indent") else setting
        else:
            merged |= _THEME["styles"][word]
        edges.update(merged.pop("edges", "").split())
    if number_format:
        merged["format"] = number_format
    colours = {key: PALETTE.get(merged[key], merged[key]) for key in ("colour", "fill", "edge") if key in merged}
    merged |= colours
    return Look(**merged, edges=frozenset(edges))


def formatted(style: str, number_format: str) -> str:
    return f"{style}|{number_format}" if number_format else style


def overlaid(style: str, words: str, number_format: str = "") -> str:
    """With words that win over its own, and perhaps another number format."""
    own_words, _, own_format = style.partition("|")
    return formatted(f"{own_words} {words}", number_format or own_format)
