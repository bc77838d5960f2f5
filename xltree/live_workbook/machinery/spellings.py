"""Lets formulas, which have no regular expressions, recognise the words that a pattern of `build`'s does."""

import re
from itertools import product

from xltree.xlsx.formulas import listed, literal

_ANYTHING, _EDGE = "*", "¦"
_TOKEN = re.compile(r"\.\*|\\w\*|\\?.")
_OPEN_ENDS = (".*", r"\w*")


def spellings(pattern: re.Pattern[str]) -> list[str]:
    """All that a pattern of words, groups, | and ? matches. A * stands for any beginning or ending."""
    return sorted(set(_alternatives(_TOKEN.findall(pattern.pattern.removeprefix("(?i)")))))


def _alternatives(tokens: list[str]) -> list[str]:
    """Takes tokens from the front, to the end of their group."""
    branches: list[list[list[str]]] = [[]]  # each is a run of parts, and each part has its spellings
    while tokens and (token := tokens.pop(0)) != ")":
        if token == "|":
            branches.append([])
        elif token == "?":
            branches[-1][-1].append("")
        else:
            branches[-1].append(_alternatives(tokens) if token == "(" else [_spelt(token)])
    return ["".join(parts) for branch in branches for parts in product(*branch)]


def _spelt(token: str) -> str:
    if token in _OPEN_ENDS:
        return _ANYTHING
    if token in ".[{+*^$" or re.fullmatch(r"\\\w", token):
        raise NotImplementedError(f"A formula cannot follow {token} in a pattern.")
    return token[-1].lower()


def matches(pattern: re.Pattern[str], text: object) -> str:
    """A formula for whether the pattern matches the whole text, in any case."""
    whole = _EDGE.join(word for word in spellings(pattern) if _ANYTHING not in word)
    fenced = f'"{_EDGE}"&LOWER({text})&"{_EDGE}"'
    open_ended = (f"{_EDGE}{word}{_EDGE}" for word in spellings(pattern) if _ANYTHING in word)
    pieces = {word.removeprefix(_EDGE + _ANYTHING).partition(_ANYTHING)[0] for word in open_ended}
    finds = [(fenced, literal(f"{_EDGE}{whole}{_EDGE}")), *((literal(piece), fenced) for piece in sorted(pieces))]
    return f"OR({listed(f'ISNUMBER(FIND({sought},{within}))' for sought, within in finds)})"
