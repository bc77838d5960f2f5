"""Turns the laid-out key into the key as handed to the instructor, and then into the student's worksheet."""

import re
from collections import defaultdict
from collections.abc import Iterator

from xltree.classroom.assign.answer_key import NAMING, SCRATCH, AnswerKey, Slot
from xltree.classroom.assign.holdout import add_test
from xltree.classroom.assignment import Assignment, Student
from xltree.classroom.form import STEPS, Form
from xltree.xlsx.cells import Cell, Content, Formula, Sheet, literal
from xltree.xlsx.writer import workbook_bytes

KEY_MARK = "Answer key: "

_HINTS = {
    "counts": "count this row's records again",
    "impurities": "check the shares, and any logarithm's base",
    "scores": "weight each row by its records",
    "splits": "compare the scores again",
    "leaves": "is the branch pure, and which class leads?",
    "predictions": "follow the record from the root",
    "confusion": "actual classes are rows",
}


def _laid_out(assignment: Assignment, student: Student, code: str) -> tuple[AnswerKey, list[Slot]]:
    """The key's cells, and the slots among them that are the student's to fill."""
    key = AnswerKey(assignment, student, code)
    if assignment.test:
        add_test(key, assignment.test)
    open_steps = {*assignment.points, NAMING, *([SCRATCH] if "splits" in assignment.points else [])}
    theirs = [slot for slot in key.slots if slot.step in open_steps and not slot.example]
    for slot in theirs:
        if slot.step != SCRATCH:
            slot.cell.style = f"input {slot.cell.style}"
    return key, theirs


def filled_key(assignment: Assignment, student: Student, code: str) -> bytes:
    key, theirs = _laid_out(assignment, student, code)
    for slot in theirs:
        if slot.step == "splits":
            slot.cell.set(slot.cell.value)  # picked from its dropdown, as the student will
    key.front.title.value = KEY_MARK + str(key.front.title.value)
    spare = {slot.cell for slot in key.slots if not slot.needed}
    _empty_with_dependents(key.sheets, spare, keeping={slot.cell for slot in key.slots if slot.needed})
    return workbook_bytes(key.sheets)


def blank_worksheet(assignment: Assignment, student: Student, code: str) -> tuple[bytes, Form]:
    key, theirs = _laid_out(assignment, student, code)
    checks = _practice_marks(key, theirs) if assignment.options.practice else []
    first_asked = min(list(STEPS).index(step) for step in assignment.points if step != "thresholds")
    given = list(STEPS)[:first_asked]
    shown = {slot.cell for slot in key.slots if slot.example or (slot.public and slot.step in given)}
    # Unasked, a leaf's class or a prediction could only be given as it stands in the key.
    telling = {slot.cell for slot in key.slots if slot.step in ("leaves", "predictions")}
    for cell in {slot.cell for slot in theirs} | telling:
        cell.set(None)
    for cell, _ in _formulas(key.sheets, keeping=shown):
        cell.value = None  # a stored result could give an answer away; the program works it out on opening
    for member in key.members:
        member.codes = member.codes * 0
    for slot in theirs:
        if slot.step in STEPS:
            key.form.asked.setdefault(slot.cell.sheet.name, {})[slot.cell.address] = slot.step
    for sheet in key.sheets[2:]:
        texts = (cell for cell in sheet if isinstance(cell.value, str) and not cell.formula and cell not in shown)
        key.form.landmarks[sheet.name] = {cell.address: str(cell.value) for cell in texts}
    return workbook_bytes(key.sheets + checks), key.form


def _formulas(sheets: list[Sheet], keeping: set[Cell]) -> Iterator[tuple[Cell, list[str]]]:
    """Each formula that reads cells, with their addresses."""
    for sheet in sheets:
        for cell in sheet:
            if cell.formula and cell not in keeping and (read := _cells_read(cell.formula)):
                yield cell, read


def _empty_with_dependents(sheets: list[Sheet], emptied: set[Cell], keeping: set[Cell]) -> None:
    for cell in emptied:
        cell.set(None)
    gone = {(cell.sheet.name, cell.address) for cell in emptied}
    for cell, read in _formulas(sheets, keeping):
        if any((cell.sheet.name, address) in gone for address in read):
            gone.add((cell.sheet.name, cell.address))
            cell.set(None)


def _cells_read(formula: str) -> list[str]:
    return re.findall(r"\b[A-Z]{1,3}\d+\b", re.sub(r'"[^"]*"|\$', "", formula))


def _practice_marks(key: AnswerKey, theirs: list[Slot]) -> list[Sheet]:
    """A copy of each sheet that works out the named node by the key's formulas, and a mark beside each row."""
    copies: dict[Sheet, Sheet] = {}
    rows: defaultdict[tuple[Sheet, int], list[Slot]] = defaultdict(list)
    for slot in theirs:
        if slot.step in _HINTS:
            rows[slot.cell.sheet, slot.cell.row].append(slot)
    own_choice = {slot.cell for slot in key.slots if slot.step in (NAMING, "thresholds")}
    for sheet in key.sheets[2:]:
        copy = copies[sheet] = Sheet(f"Solution, {sheet.name}", row_styles=dict(sheet.row_styles), row=sheet.row)
        for cell in sheet:
            twin = copy.put(cell.row, cell.column, cell.value, cell.style.removeprefix("input "), cell.span)
            twin.formula = copy.resolve(f'IF({cell}="","",{cell})') if cell in own_choice else cell.formula
            if twin.formula and _cells_read(twin.formula):
                twin.value = None
    columns = {sheet: 1 + max(cell.column + max(cell.span, 1) - 1 for cell in sheet) for sheet in copies}
    for (sheet, row), slots in rows.items():
        formula = '"✓"'
        for slot in sorted(slots, key=lambda own: -own.cell.column):
            cell, right = slot.cell, copies[sheet].cells[row, slot.cell.column]
            differs = f"IF(ISNUMBER({cell})*ISNUMBER({right}),ABS({cell}-{right})>0.005,{cell}<>{right})"
            formula = (
                f'IF(IF({cell}="",FALSE,IFERROR({differs},TRUE)),'
                f"{literal(f'✗ {cell.address}: {_HINTS[slot.step]}')},{formula})"
            )
        filled = f"COUNTA({','.join(format(slot.cell) for slot in slots)})"
        content: Content = Formula(f'IF({filled}=0,"",{formula})', "")
        mark = sheet.put(row, columns[sheet], content, "check indent")
        sheet.widths[mark.column] = 46
    for sheet, column in columns.items():
        first = Cell(sheet, 1, column)
        sheet.highlight(first.to(Cell(sheet, sheet.row, column)), f'LEFT({first},1)="✗"', "crossed")
    return list(copies.values())
