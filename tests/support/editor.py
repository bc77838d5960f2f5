"""Run by editing.py, under the Python that comes with LibreOffice. Rows and columns count from 1."""

import json
import subprocess
import sys
import time
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.sheet import TableFilterField
from com.sun.star.table import TableSortField


def insert_rows(sheet, row, count=1):
    sheet.Rows.insertByIndex(row - 1, count)


def delete_rows(sheet, row, count=1):
    sheet.Rows.removeByIndex(row - 1, count)


def insert_columns(sheet, column, count=1):
    sheet.Columns.insertByIndex(column - 1, count)


def delete_columns(sheet, column, count=1):
    sheet.Columns.removeByIndex(column - 1, count)


def insert_cells(sheet, area, shift="DOWN"):
    sheet.insertCells(_address(sheet, area), uno.Enum("com.sun.star.sheet.CellInsertMode", shift))


def delete_cells(sheet, area, shift="UP"):
    sheet.removeRange(_address(sheet, area), uno.Enum("com.sun.star.sheet.CellDeleteMode", shift))


def type_in(sheet, corner, rows):
    start = _address(sheet, corner)
    right, bottom = start.StartColumn + len(rows[0]) - 1, start.StartRow + len(rows) - 1
    sheet.getCellRangeByPosition(start.StartColumn, start.StartRow, right, bottom).setDataArray(rows)


def key_in(sheet, cell, text):
    """As from the keyboard, so that 10-14 becomes a date."""
    sheet.getCellRangeByName(cell).FormulaLocal = text


def clear(sheet, area):
    values_dates_text_and_formulas = 1 | 2 | 4 | 16
    sheet.getCellRangeByName(area).clearContents(values_dates_text_and_formulas)


def cut_and_paste(sheet, area, corner):
    sheet.moveRange(sheet.getCellRangeByName(corner).CellAddress, _address(sheet, area))


def copy_and_paste(sheet, area, corner):
    sheet.copyRange(sheet.getCellRangeByName(corner).CellAddress, _address(sheet, area))


def sort(sheet, area, column, ascending=True, has_header=True):
    """`column` counts within the area."""
    field = TableSortField(Field=column - 1, IsAscending=ascending)
    fields = uno.Any("[]com.sun.star.table.TableSortField", (field,))
    sheet.getCellRangeByName(area).sort(_properties(SortFields=fields, ContainsHeader=has_header))


def show_only(sheet, area, column, text):
    cells = sheet.getCellRangeByName(area)
    descriptor = cells.createFilterDescriptor(True)
    descriptor.ContainsHeader = True
    equal = uno.Enum("com.sun.star.sheet.FilterOperator", "EQUAL")
    descriptor.setFilterFields((TableFilterField(Field=column - 1, Operator=equal, StringValue=text),))
    cells.filter(descriptor)


def _address(sheet, area):
    return sheet.getCellRangeByName(area).RangeAddress


def _properties(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def _desktop(connection):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    while True:
        try:
            context = resolver.resolve(f"uno:{connection};StarOffice.ComponentContext")
            return context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
        except NoConnectException:
            time.sleep(0.1)


def main(program, folder):
    connection, profile = f"pipe,name=xltree-{Path(folder).name};urp", Path(folder, "profile").as_uri()
    command = [program, f"-env:UserInstallation={profile}", "--headless", "--norestore", f"--accept={connection}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL):
        desktop = _desktop(connection)
        try:
            for source, sheet, steps, saved_as in json.load(sys.stdin):
                book = desktop.loadComponentFromURL(source, "_blank", 0, _properties(Hidden=True))
                for name, *arguments in steps:
                    globals()[name](book.Sheets.getByName(sheet), *arguments)
                book.storeToURL(saved_as, _properties(FilterName="Calc MS Excel 2007 XML"))
                book.close(True)
        finally:
            desktop.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
