r"""Hides `%`, `_` and `\` from formualizer.

Its COUNTIF and COUNTIFS read them as SQL's LIKE does, so that [10%] also counts [100%]. To a spreadsheet they are
ordinary characters. So it gets a copy of the workbook whose text has stand-ins for them.
"""

import io
import re
import zipfile

# Unicode keeps these three code points for a program's private use, so no label holds them.
_STAND_INS = {"%": "\ufdd0", "_": "\ufdd1", "\\": "\ufdd2"}
_ORIGINALS = str.maketrans({stand_in: character for character, stand_in in _STAND_INS.items()})

# Elements that hold at least one of the three.
_TEXT = re.compile(rb"<t(?: [^>]*)?>[^<%_\\]*+[^<]+</t>")
_FORMULA = re.compile(rb"<f(?: [^>]*)?>[^<%_\\]*+[^<]+</f>")
_STRING_LITERAL = re.compile(rb'"[^"]*"')
# A file writes an awkward character as _x0007_, and an underscore that could be taken for the start of one as _x005F_.
_CHARACTER = re.compile(rb"_x[0-9A-Fa-f]{4}_|[%_\\]")
_REPLACEMENTS = {character.encode(): stand_in.encode() for character, stand_in in _STAND_INS.items()}
_REPLACEMENTS[b"_x005F_"] = _REPLACEMENTS[b"_"]


def disguised(workbook: bytes) -> bytes:
    copy = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook)) as original,
        zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for part in original.namelist():
            archive.writestr(part, _disguised_xml(original.read(part)))
    return copy.getvalue()


def undisguised(text: str) -> str:
    return text.translate(_ORIGINALS)


def _disguised_xml(xml: bytes) -> bytes:
    return _FORMULA.sub(_disguised_formula, _TEXT.sub(_disguised_text, xml))


def _disguised_formula(element: re.Match[bytes]) -> bytes:
    """Only its strings: elsewhere, % is an operator and _ is part of a name."""
    return _STRING_LITERAL.sub(_disguised_text, element[0].replace(b"&quot;", b'"'))


def _disguised_text(text: re.Match[bytes]) -> bytes:
    return _CHARACTER.sub(lambda found: _REPLACEMENTS.get(found[0], found[0]), text[0])
