"""The 2×2 table that tests one condition of a rule."""

from xltree.emitter.book import Book
from xltree.planner.conditions import Path, describe
from xltree.planner.simplify import LEAST_EXPECTED, ConditionTest
from xltree.words import shorten
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.formulas import Formula, added
from xltree.xlsx.sheet import Line, Sheet

KEEP, DROP = "keep", "drop"


def write_chi_square(book: Book, sheet: Sheet, test: ConditionTest, label: str, critical: Cell) -> Cell:
    """`label` is the rule's class. Gives the verdict."""
    name = shorten(label, 20)
    sheet.headings(
        [shorten(f"Among {describe(test.among)}", 200)],
        [name, "Other", "Total", f"Expected: {name}", "Expected: Other", f"χ²: {name}", "χ²: Other"],
    )
    meeting, others, total = sheet.line(), sheet.line(), sheet.line("rule")
    meeting.add(shorten(str(test.condition), 200), "bold")
    others.add("The others")
    total.add("Total")
    in_meeting, in_others = test.observed.tolist()
    rows = [_add_observed(meeting, in_meeting), _add_observed(others, in_others)]
    totals = _add_observed(total, test.observed.sum(axis=0).tolist())
    _count(book, rows[0], (*test.among, test.condition), label)
    _count(book, totals, test.among, label)
    for column in (0, 1):
        rows[1][column].set_formula(f"{totals[column]}-{rows[0][column]}")

    expected, parts = [], []
    for line, observed, expected_values, part_values in zip((meeting, others), rows, test.expected, test.parts):
        for column_total, value in zip(totals, expected_values.tolist()):
            formula = f"IF({totals[-1]:$}=0,0,{observed[-1]:$c}*{column_total:$r}/{totals[-1]:$})"
            expected.append(line.add(Formula(formula, value), "decimal"))
        for seen, due, value in zip(observed, expected[-2:], part_values.tolist()):
            parts.append(line.add(Formula(f"IF({due}=0,0,({seen}-{due})^2/{due})", value), "term"))
    sheet.highlight(across(expected), f"{expected[0]}<{LEAST_EXPECTED}", "winner")
    return _write_verdict(sheet.labelled("χ² and verdict"), test, across(parts), across(expected), critical)


def _add_observed(line: Line, counts: list[float]) -> list[Cell]:
    """The records of the rule's class, of the other classes, and of all."""
    cells = line.add_all(counts, "count")
    return [*cells, line.add(Formula(f"SUM({across(cells)})", sum(counts)), "count")]


def _count(book: Book, row: list[Cell], path: Path, label: str) -> None:
    data, tests, classes = book.data, book.data.tests(path), book.target.classes
    of_class, of_others, _ = row
    of_class.set_formula(data.count([*tests, data.is_class(label)]))
    # A count that names no class would take in empty rows too, unless one of its tests keeps them out.
    if len(classes) > 2 and tests and all(test.op != "<>" for test in tests):
        of_others.set_formula(f"{data.count(tests)}-{of_class}")
    else:
        counts = [data.count([*tests, data.is_class(other)]) for other in classes if other != label]
        of_others.set_formula(added(counts) or "0")


def _write_verdict(line: Line, test: ConditionTest, parts: Area, expected: Area, critical: Cell) -> Cell:
    chi_square = line.add(Formula(f"SUM({parts})", test.chi_square), "score")
    formula = f'IF({chi_square}>{critical:$},"{KEEP}","{DROP}")'
    verdict = line.add(Formula(formula, KEEP if test.kept else DROP), "label right")
    caution = f"An expected count is below {LEAST_EXPECTED}, too small for the test to be reliable."
    formula = f'IF(MIN({expected})<{LEAST_EXPECTED},"{caution}","")'
    line.add(Formula(formula, caution if test.expected.min() < LEAST_EXPECTED else ""), "lead indent", 5)
    return verdict
