"""A drawing as PNG, through resvg and the installed fonts."""

import unicodedata
from functools import cache

from xltree.errors import InputError
from xltree.render.svg import FONTS, Drawing

_ZOOM, _MOST_PIXELS = 2, 16_000
_IN_NO_FONT = "\U0010fffd"


def png_bytes(drawing: Drawing, instead: str) -> bytes:
    """`instead` tells the user what to do if it cannot be drawn."""
    try:
        # One letter stands for its script, since each try reads the fonts again.
        scripts = {unicodedata.name(letter, "").partition(" ")[0]: letter for letter in _letters(drawing)}
        lacking = [letter for letter in scripts.values() if _sample(letter) == _sample(_IN_NO_FONT)]
    except ImportError:
        raise InputError(f"Drawing a PNG needs resvg-py, which is not installed here. {instead}") from None
    if lacking:
        raise InputError(f"No installed font has the letter {lacking[0]}. {instead}")
    return _rendered(drawing.svg, min(_ZOOM, _MOST_PIXELS / max(drawing.width, drawing.height)))


def _letters(drawing: Drawing) -> list[str]:
    return sorted(letter for letter in set(drawing.svg) if letter.isalpha())


@cache
def _sample(letter: str) -> bytes:
    """resvg does not report a letter that it lacks, but it draws all of those alike."""
    text = f'<text y="16" font-size="16" font-family="{FONTS}">{letter}</text>'
    return _rendered(f'<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24">{text}</svg>', 1)


def _rendered(svg: str, zoom: float) -> bytes:
    from resvg_py import svg_to_bytes

    return svg_to_bytes(svg_string=svg, zoom=zoom)
