"""A user's text, made safe for SVG, HTML and Word, and kept from turning its neighbours around."""

import html
import re

# XML cannot hold control characters, and a mark that sets the direction would reach past the label that has it.
_UNFIT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
# Words of a script that runs from right to left, with what joins them and any number that stands among them.
_RIGHT_TO_LEFT = re.compile(f"({_LETTER}+(?:[ 0-9\u200c\u200d-]+{_LETTER}+)*)")


def escaped(text: str) -> str:
    return html.escape(_UNFIT.sub("", text))


def by_direction(text: str) -> list[tuple[str, bool]]:
    """Its pieces, each with whether it runs from right to left."""
    return [(piece, bool(position % 2)) for position, piece in enumerate(_RIGHT_TO_LEFT.split(text)) if piece]


def isolated(label: str) -> str:
    """Escaped, and such that a count after an Arabic or Hebrew label stays after it."""
    return _RIGHT_TO_LEFT.sub("\u2068\\1\u2069", escaped(label))
