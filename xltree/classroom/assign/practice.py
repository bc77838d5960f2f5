"""Instant marks: a copy of each sheet works out the named node by the key's formulas, and each row is compared."""

from collections import defaultdict

from xltree.classroom.assign.answer_key import AnswerKey
from xltree.classroom.assign.slots import Aid, Slot
from xltree.classroom.form import SPLIT_AGAIN
from xltree.classroom.steps import Step
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.formulas import Formula, cells_read, first_that_holds, listed, literal
from xltree.xlsx.sheet import Sheet

_HINTS = {
    Step.THRESHOLDS: "compare the cuts again",
    Step.COUNTS: "count this row's records again",
    Step.IMPURITIES: "check the shares, any logarithm's base, and zeros",
    Step.SCORES: "weight each row by its records",
    Step.SPLITS: "compare the scores again",
    Step.LEAVES: "is the branch pure, and which class leads?",
    Step.PREDICTIONS: "follow the record from the root",
    Step.CONFUSION: "actual classes are rows",
    Step.MEASURES: "which row or column does it divide by?",
}
_MARK_WIDTH = 52


def add_practice_marks(key: AnswerKey, open_slots: list[Slot]) -> list[Sheet]:
    """Gives the copies. They take the student's naming, and any threshold in a box, as these stand."""
    followed = {slot.cell for slot in key.slots if slot.step is Aid.NAMING or _is_box(slot)}
    rows: defaultdict[tuple[Sheet, int], list[Slot]] = defaultdict(list)
    for slot in open_slots:
        if isinstance(slot.step, Step) and not _is_box(slot):
            rows[slot.cell.sheet, slot.cell.row].append(slot)
    solutions = {sheet: _solution(sheet, followed) for sheet in key.working}
    mark_columns = {sheet: sheet.last_column + 1 for sheet in key.working}
    for (sheet, row), slots in rows.items():
        sheet.put(row, mark_columns[sheet], Formula(_row_mark(slots, solutions[sheet]), ""), "check indent")
    for sheet, column in mark_columns.items():
        marks = Area(sheet, 1, column, sheet.row, column)
        sheet.widths[column] = _MARK_WIDTH
        sheet.highlight(marks, f'LEFT({marks.corner},1)="✗"', "crossed")
    return list(solutions.values())


def _is_box(slot: Slot) -> bool:
    return slot.step is Step.THRESHOLDS and not slot.pick


def _solution(sheet: Sheet, followed: set[Cell]) -> Sheet:
    solution = Sheet(f"Solution, {sheet.name}", row_styles=dict(sheet.row_styles), row=sheet.row)
    for cell in sheet:
        twin = solution.put(cell.row, cell.column, cell.value, cell.style, cell.span)
        twin.set_formula(f'IF({cell}="","",{cell})' if cell in followed else cell.formula)
        if cells_read(twin.formula):
            twin.value = None
    return solution


def _row_mark(slots: list[Slot], solution: Sheet) -> str:
    """A hint for the first cell that is filled in wrongly, or else a tick."""
    cases = []
    for slot in sorted(slots, key=lambda slot: slot.cell.column):
        assert isinstance(slot.step, Step)
        is_wrong = f'IFERROR(IF({slot.cell}="",FALSE,NOT({_is_right(slot, solution)})),TRUE)'
        cases.append((is_wrong, literal(f"✗ {slot.cell.address}: {_HINTS[slot.step]}")))
    return f'IF(COUNTA({listed(slot.cell for slot in slots)})=0,"",{first_that_holds(cases, literal("✓"))})'


def _is_right(slot: Slot, solution: Sheet) -> str:
    """As in grading, either side of a tie will do."""

    def in_solution(area: Area) -> Area:
        return area._replace(sheet=solution)

    given, right = slot.cell, in_solution(slot.cell.area)
    if slot.pick:
        names, scores = in_solution(across(slot.pick.names)), in_solution(across(slot.pick.scores))
        return f"SUMPRODUCT(({names}={given})*ISNUMBER({scores})*({scores}>=MAX({scores})-{slot.pick.slack}))>0"
    equals = f"IF(ISNUMBER({given})*ISNUMBER({right}),{slot.tolerance.formula(given, right)},{given}={right})"
    if not slot.counts or not slot.classes:
        return equals
    classes, counts = in_solution(slot.classes), in_solution(slot.counts)
    leads_too = f"SUMPRODUCT(({classes}={given})*({counts}=MAX({counts}))*({counts}>0))>0"
    return f'OR({equals},AND({right}<>"{SPLIT_AGAIN}",{leads_too}))'
