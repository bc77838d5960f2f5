"""The results that a workbook stores beside its formulas.

They are read from the XML as it streams past. openpyxl would need two slow passes, and python-calamine does not say
which cells are formulas.
"""

import io
import zipfile
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree

from openpyxl.utils.escape import unescape

from xltree.xlsx.archive import sheet_parts

CellKey = tuple[str, str]  # a sheet's name and an address
Result = str | float | None  # an error is its text, such as #DIV/0!

_SHARED_STRINGS = "xl/sharedStrings.xml"


def stored_results(workbook: bytes) -> dict[CellKey, Result]:
    """The stored value of each formula, but for sheets that store none, as a live workbook's machinery does not."""
    archive = zipfile.ZipFile(io.BytesIO(workbook))
    shared_strings = _shared_strings(archive)
    results: dict[CellKey, Result] = {}
    for sheet, part in sheet_parts(archive).items():
        with archive.open(part) as xml:
            for cell in _formula_cells(xml):
                results[sheet, cell.attrib["r"]] = _result(cell, shared_strings)
    storing_sheets = {sheet for (sheet, _), result in results.items() if result is not None}
    if not storing_sheets:
        return results
    return {(sheet, address): result for (sheet, address), result in results.items() if sheet in storing_sheets}


def _formula_cells(xml: IO[bytes]) -> Iterator[ElementTree.Element]:
    for _, element in ElementTree.iterparse(xml):
        if element.tag.endswith("}row"):
            formula_tag = element.tag.removesuffix("row") + "f"
            yield from (cell for cell in element if cell.find(formula_tag) is not None)
            element.clear()  # so that memory does not grow with the sheet


def _shared_strings(archive: zipfile.ZipFile) -> list[str]:
    if _SHARED_STRINGS not in archive.namelist():
        return []
    return [_text(string) for string in ElementTree.fromstring(archive.read(_SHARED_STRINGS))]


def _text(element: ElementTree.Element) -> str:
    return unescape("".join(run.text or "" for run in element.iterfind(".//{*}t")))


def _result(cell: ElementTree.Element, shared_strings: list[str]) -> Result:
    cell_type = cell.get("t", "n")
    if cell_type == "inlineStr":
        return _text(cell)
    written = cell.findtext(cell.tag.removesuffix("c") + "v")
    if not written:
        return None
    if cell_type == "n":
        return float(written)
    if cell_type == "b":
        return written == "1"
    if cell_type == "s":
        return shared_strings[int(written)]
    return unescape(written)
