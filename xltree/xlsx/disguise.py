r"""A copy of a workbook that means the same, and that formualizer works out rightly.

- Its COUNTIF and COUNTIFS read `%`, `_` and `\` as SQL's LIKE does, so that [10%] also counts [100%]. To a spreadsheet
  they are ordinary characters. So the copy's text has stand-ins for them.
- It gives ROUND(SUMIFS(…,">"&B2),9) the result of the cell above, when that differs only in having "<=". Under an IF
  each is worked out by itself.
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
# Elements in which a conditional count or sum is only a part.
_NESTED_COUNT = re.compile(rb"<f>(?!IF\(|\w+IFS\([^()<]*\)</f>)([^<]*IFS\([^<]*)</f>")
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
    xml = _NESTED_COUNT.sub(rb"<f>IF(TRUE,\1)</f>", xml)
    return _FORMULA.sub(_disguised_formula, _TEXT.sub(_disguised_text, xml))


def _disguised_formula(element: re.Match[bytes]) -> bytes:
    """Only its strings: elsewhere, % is an operator and _ is part of a name."""
    return _STRING_LITERAL.sub(_disguised_text, element[0].replace(b"&quot;", b'"'))


def _disguised_text(text: re.Match[bytes]) -> bytes:
    return _CHARACTER.sub(lambda found: _REPLACEMENTS.get(found[0], found[0]), text[0])
