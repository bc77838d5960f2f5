"""The writer keeps to Excel's limits."""

import io

import openpyxl
import pytest

from xltree.xlsx.formulas import Formula, literal
from xltree.xlsx.limits import ExcelLimitError
from xltree.xlsx.sheet import Sheet
from xltree.xlsx.writer import workbook_bytes


def formula(text):
    return lambda sheet: sheet.put(2, 1, Formula(text, 0))


def written(change, name="One"):
    sheet = Sheet(name)
    sheet.put(1, 1, "x")
    change(sheet)
    return openpyxl.load_workbook(io.BytesIO(workbook_bytes([sheet]))).active


@pytest.mark.parametrize(
    ("within", "beyond"),
    [
        (formula("1" + "+1" * 4095), formula("1" + "+1" * 4096)),
        (formula("ABS(" * 64 + "1" + ")" * 64), formula("ABS(" * 65 + "1" + ")" * 65)),
        (formula("SUM(" + "1," * 254 + "1)"), formula("SUM(" + "1," * 255 + "1)")),
        (formula('"' + "x" * 255 + '"'), formula('"' + "x" * 256 + '"')),
        (formula(literal("🙂" * 300)), formula('"' + "🙂" * 128 + '"')),
        (lambda s: s.put(2, 1, "x" * 32_767), lambda s: s.put(2, 1, "x" * 32_768)),
        (lambda s: s.put(2, 1, "a\tb"), lambda s: s.put(2, 1, "a\x07b")),
        (lambda s: s.put(2, 1, 1e300), lambda s: s.put(2, 1, float("nan"))),
        (lambda s: s.put(1_048_576, 1, 1), lambda s: s.put(1_048_577, 1, 1)),
        (lambda s: s.put(1, 300, 1), lambda s: s.put(1, 16_385, 1)),
        (
            lambda s: [s.put(2, column, 1, span=2) for column in (1, 3)],
            lambda s: [s.put(2, column, 1, span=2) for column in (1, 2)],
        ),
        (
            lambda s: s.highlight(s.home.area, 'A1="!"', "winner"),
            lambda s: s.highlight(s.home.area, "Data!A1", "winner"),
        ),
        (lambda s: s.offer(s.home.area, ["x" * 255]), lambda s: s.offer(s.home.area, ["x" * 256])),
    ],
)
def test_each_limit_is_enforced_at_its_edge(within, beyond):
    assert written(within)["A1"].value == "x"
    with pytest.raises(ExcelLimitError):
        written(beyond)


@pytest.mark.parametrize("name", ["x" * 32, "a/b", "a[b", ""])
def test_sheet_names(name):
    with pytest.raises(ExcelLimitError):
        written(lambda sheet: None, name)
