"""From bytes to text, for the readers of text formats."""

import io

import chardet

from xltree.errors import InputError

_OPENING_LENGTH = 200_000


def text_stream(name: str, content: bytes, encoding: str | None) -> io.TextIOWrapper:
    """`encoding` replaces a guess. A command may read several files, and those in Unicode need none."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
    except LookupError:
        raise InputError(f"There is no encoding '{encoding}'. Try utf-8, cp1252 or gbk.") from None
    detected = _detected_encoding(content)
    if not encoding or (detected and is_unicode(detected)):
        encoding = detected
    if not encoding:
        raise InputError(f"{name} is neither text nor a spreadsheet. Save the table as CSV or xlsx.")
    return io.TextIOWrapper(io.BytesIO(content), encoding, newline="")


def _detected_encoding(content: bytes) -> str | None:
    return chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(content))["encoding"]


def opening_of(stream: io.TextIOWrapper) -> str:
    """Enough of the text to recognise its format. The stream is left at its start."""
    opening = stream.read(_OPENING_LENGTH)
    stream.seek(0)
    return opening


def is_unicode(encoding: str) -> bool:
    """Any other encoding is only a good guess."""
    return encoding.lower().startswith(("utf", "ascii"))
