"""Reads the cells of a workbook that was handed in. No formula is run and no link is followed."""

import io
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError
from python_calamine import CalamineWorkbook

from xltree.classroom.grade.statuses import Status, Ungradable
from xltree.classroom.grade.submissions import WORKBOOK_SUFFIXES, Handed
from xltree.table.readers.sheets import DAMAGE, FAR_CELL, panic_as_damage
from xltree.table.spelling import raw_cell
from xltree.xlsx.addresses import column_letters
from xltree.xlsx.archive import WORKBOOK_PART, sheet_parts, unpacked_size
from xltree.xlsx.formulas import Value
from xltree.xlsx.ods import CONTENT_PART, OdsCell, ods_sheets

MAX_MB, MAX_UNPACKED_MB = 10, 60

_ODS_REFERENCE = re.compile(r'("[^"]*")|\[([^\]]*)\]')
_FAR_ROW, _FAR_COLUMN = 20_000, 300
_TOO_FAR = "it has cells far outside the worksheet"
_READS_CELLS = re.compile(r"[A-Za-z]\$?\d|[A-Z]:\$?[A-Z]|\(.*[A-Za-z_]{2}")
_NOT_A_REFERENCE = re.compile(r'"[^"]*"|LOG10|\d[eE][-+]?\d')


@dataclass(eq=False)
class Page:
    """One sheet. Everything goes by its address."""

    values: dict[str, Value] = field(default_factory=dict)
    formulas: dict[str, str] = field(default_factory=dict)
    filled_from: dict[str, str] = field(default_factory=dict)  # for a filled formula: the cell whose text it shares
    uncalculated: set[str] = field(default_factory=set)  # formulas saved without a result

    def is_live(self, address: str) -> bool:
        """Whether it has a formula that reads other cells."""
        formula = self.formulas.get(address)
        return bool(formula and _READS_CELLS.search(_NOT_A_REFERENCE.sub("", formula)))

    def formula_as_seen(self, address: str) -> str | None:
        if address not in self.formulas:
            return None
        formula = f"={self.formulas[address]}"
        if address in self.filled_from:
            with suppress(TokenizerError, TranslatorError, IndexError):
                return str(Translator(formula, self.filled_from[address]).translate_formula(address))
        return formula


def read_pages(file: Handed) -> dict[str, Page]:
    """By the sheet's name, in the workbook's order."""
    if file.size > MAX_MB * 2**20:
        raise Ungradable(Status.OVERSIZED, f"larger than {MAX_MB} MB")
    try:
        content = file.read()
        if not content.startswith(b"PK") and not file.name.lower().endswith(WORKBOOK_SUFFIXES):
            raise Ungradable(Status.FOREIGN, "not an xlsx or ods workbook")
        pages = _read_formulas(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in pages.keys() & book.sheet_names:
            pages[name].values = _read_values(book, name) | pages[name].values
    except DAMAGE:
        raise Ungradable(Status.CORRUPT, "damaged, cut short or protected by a password") from None
    return pages


def _read_formulas(archive: zipfile.ZipFile) -> dict[str, Page]:
    if unpacked_size(archive) > MAX_UNPACKED_MB * 2**20:
        raise Ungradable(Status.OVERSIZED, f"unpacks to more than {MAX_UNPACKED_MB} MB")
    if WORKBOOK_PART in archive.namelist():
        parts = sheet_parts(archive).items()
        return {name: _xlsx_page(archive.read(part)) for name, part in parts if "chartsheets/" not in part}
    if CONTENT_PART in archive.namelist() and b"spreadsheet" in archive.read("mimetype"):
        return {name: _ods_page(cells) for name, cells in ods_sheets(archive.read(CONTENT_PART)).items()}
    raise Ungradable(Status.FOREIGN, "not an xlsx or ods workbook")


@panic_as_damage()
def _read_values(book: CalamineWorkbook, name: str) -> dict[str, Value]:
    rows: Any = book.get_sheet_by_name(name, load_merged_cells=False).to_python(False, preserve_errors=True)
    return {
        f"{column_letters(column)}{row}": value if type(value) in (str, float) else raw_cell(value)
        for row, cells in enumerate(rows, 1)
        for column, value in enumerate(cells, 1)
        if value != ""
    }


def _xlsx_page(xml: bytes) -> Page:
    if FAR_CELL.search(xml):
        raise Ungradable(Status.OVERSIZED, _TOO_FAR)
    page, root = Page(), ElementTree.fromstring(xml)
    namespace = root.tag[: root.tag.find("}") + 1]
    formula_tag, value_tag = f"{namespace}f", f"{namespace}v"
    first_of_fill: dict[str, str] = {}
    for cell in root.iter(f"{namespace}c"):
        formula = cell.find(formula_tag)
        if formula is None:
            continue
        address, fill = cell.get("r", ""), formula.get("si")
        if fill is not None and fill in first_of_fill:
            page.filled_from[address] = first_of_fill[fill]
            page.formulas[address] = page.formulas[first_of_fill[fill]]
        else:
            page.formulas[address] = formula.text or ""
            if fill is not None:
                first_of_fill[fill] = address
        if not cell.findtext(value_tag) and cell.get("t") != "str":
            page.uncalculated.add(address)
    return page


def _ods_page(cells: Iterable[OdsCell]) -> Page:
    page = Page()
    for cell in cells:
        kinds = [kind for attribute, kind in cell.element.items() if attribute.endswith("}value-type")]
        if kinds and (cell.rows.stop > _FAR_ROW or cell.columns.stop > _FAR_COLUMN):
            raise Ungradable(Status.OVERSIZED, _TOO_FAR)
        if formula := cell.get("formula"):
            address = f"{column_letters(cell.columns.start)}{cell.rows.start}"
            page.formulas[address] = _ODS_REFERENCE.sub(_as_calc_shows_it, formula.partition("=")[2])
            if "error" in kinds:
                page.values[address] = "".join(cell.element.itertext())
            if not kinds and len(cell.element) == 0:
                page.uncalculated.add(address)
    return page


def _as_calc_shows_it(found: re.Match[str]) -> str:
    """The file has [.A1:.B2] for A1:B2."""
    text, reference = found.groups()
    return text or reference.removeprefix(".").replace(":.", ":")
