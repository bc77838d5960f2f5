"""The cells of an ods file, for what python-calamine does not tell."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

CONTENT_PART = "content.xml"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class OdsCell(NamedTuple):
    """It stands for as many rows and columns as it is repeated in. They count from 1."""

    rows: range
    columns: range
    element: ElementTree.Element

    def get(self, attribute: str) -> str | None:
        return self.element.get(_TABLE + attribute)


def ods_sheets(content: bytes) -> dict[str, Iterator[OdsCell]]:
    tables = ElementTree.fromstring(content).iter(f"{_TABLE}table")
    return {table.get(f"{_TABLE}name", ""): _cells(table) for table in tables}


def _cells(table: ElementTree.Element) -> Iterator[OdsCell]:
    rows = range(1, 1)
    for line in table.iter(f"{_TABLE}table-row"):
        rows, columns = range(rows.stop, rows.stop + int(line.get(f"{_TABLE}number-rows-repeated", 1))), range(1, 1)
        for element in line:
            columns = range(columns.stop, columns.stop + int(element.get(f"{_TABLE}number-columns-repeated", 1)))
            yield OdsCell(rows, columns, element)
