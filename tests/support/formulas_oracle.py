"""Recalculates a workbook with `formulas`, which needs to be taught the database functions."""

import io
import operator
import re
import statistics
import warnings
from contextlib import redirect_stderr

from python_calamine import CalamineWorkbook

with warnings.catch_warnings(action="ignore"):
    import formulas
    from formulas.functions import wrap_func
    from schedula import EMPTY

_SUMMARIES = {"DCOUNT": len, "DSUM": sum, "DAVERAGE": statistics.fmean, "DVARP": statistics.pvariance}
_OPERATORS = {
    "<=": operator.le,
    ">=": operator.ge,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_CELL = re.compile(r"'\[.*\](?P<sheet>.*)'!(?P<address>[A-Z]+\d+)")
_NUMBER = re.compile(r"-?[\d.]+(e[-+]?\d+)?")


def recalculate(path):
    # It draws progress bars, whether or not anyone is watching.
    with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
        for name, summarise in _SUMMARIES.items():
            formulas.get_functions()[name] = wrap_func(_database_function(summarise))
        solution = formulas.ExcelModel().loads(str(path)).finish().calculate()
    sheets = {name.upper(): name for name in CalamineWorkbook.from_path(str(path)).sheet_names}
    results = {}
    for key, cells in solution.items():
        cell = _CELL.fullmatch(str(key))
        if cell and cell["sheet"].upper() in sheets:
            results[sheets[cell["sheet"].upper()], cell["address"]] = _plain(cells.value[0, 0])
    return results


def _plain(value):
    if value is EMPTY:
        return None
    return value.item() if hasattr(value, "item") else value


def _database_function(summarise):
    """It takes what xltree writes, one row of criteria, and matches as Excel does."""

    def function(database, field, criteria):
        headings, *records = database.tolist()
        columns = {str(name).casefold(): position for position, name in enumerate(headings)}
        for name, criterion in zip(*criteria.tolist()):
            if criterion is not EMPTY:
                column, meets = columns[str(name).casefold()], _test_for(criterion)
                records = [record for record in records if meets(record[column])]
        values = [record[columns[field.casefold()]] for record in records]
        numbers = [value for value in values if isinstance(value, int | float)]
        return summarise(numbers) if numbers or summarise in (len, sum) else formulas.XlError("#DIV/0!")

    return function


def _test_for(criterion):
    if not isinstance(criterion, str):
        return lambda value: value == criterion
    sign = next((sign for sign in _OPERATORS if criterion.startswith(sign)), "")
    text = criterion.removeprefix(sign).casefold()
    if not sign:
        return lambda value: isinstance(value, str) and value.casefold().startswith(text)
    if _NUMBER.fullmatch(text):
        return lambda value: _OPERATORS[sign](value, float(text)) if isinstance(value, int | float) else sign == "<>"
    return lambda value: _OPERATORS[sign](value.casefold(), text) if isinstance(value, str) else sign == "<>"
