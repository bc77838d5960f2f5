"""Whose worksheet a workbook is, and whether its answers still stand where they were asked for."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from xltree.classroom.assignment import Assignment, Student
from xltree.classroom.grade.entries import same_label, value_in
from xltree.classroom.grade.pages import Page
from xltree.classroom.grade.statuses import Status, Ungradable
from xltree.emitter.labels import stored_cells
from xltree.quantities import SECONDS_A_DAY, Quantity
from xltree.table.spelling import tidy
from xltree.xlsx.addresses import address
from xltree.xlsx.formulas import Value

# The sheets of a submission, under the names that they were handed out with.
Paper = dict[str, Page]

_IF_LATE = "If they were added late, use the assignment as you kept it after that"
_SAVE_AGAIN = "open it in Excel or LibreOffice and save it"


@dataclass(frozen=True, eq=False)
class Registry:
    assignment: Assignment

    @cached_property
    def _by_code(self) -> dict[object, Student]:
        return {student.code: student for student in self.assignment.students}

    def identify(self, pages: Mapping[str, Page]) -> tuple[Student, Page]:
        """By the code on any sheet. Gives that sheet too."""
        front = self.assignment.form.front_sheet
        for name in sorted(pages, key=lambda name: name != front):
            for value in pages[name].values.values():
                if value in self._by_code:
                    return self._by_code[value], pages[name]
        if not any(self.assignment.code in page.values.values() for page in pages.values()):
            raise Ungradable(Status.FOREIGN, "not a worksheet of this assignment; it may be of another")
        # The class's one worksheet works its code out from the id.
        if front in pages and pages[front].uncalculated:
            raise Ungradable(Status.NO_STORED_VALUES, f"its formulas have no results; {_SAVE_AGAIN}")
        spare_by_code = {spare.code: spare for spare in self.assignment.spares}
        for value in pages[front].values.values() if front in pages else ():
            if value in spare_by_code:
                typed = spare_by_code[value].id
                raise Ungradable(Status.NO_ID, f"its id is {typed}, which is for a late student. {_IF_LATE}")
        raise Ungradable(Status.NO_ID, f"the student id is empty, or is not on this class list. {_IF_LATE}")

    def paper(self, student: Student, pages: Mapping[str, Page]) -> Paper:
        """Scratch work anywhere, and sheets that were added or renamed, do no harm."""
        form = self.assignment.form
        names = [form.data_sheet, *form.landmarks]
        others = [page for name, page in pages.items() if name not in names]
        paper = {}
        for name, landmarks in form.landmarks.items():
            paper[name] = pages.get(name) or _renamed(name, landmarks, others)
            _check_in_place(name, paper[name], landmarks, form.asked.get(name, {}))
        candidates = [pages[form.data_sheet]] if form.data_sheet in pages else others
        data = next((page for page in candidates if self._has_records(page, student)), None)
        if not data:
            raise Ungradable(Status.CHANGED_DATA, "the records on Data are not those handed out")
        for name, asked in form.asked.items():
            if unsaved := paper[name].uncalculated & asked.keys():
                reason = f"{name}!{min(unsaved)} has no result; {_SAVE_AGAIN}"
                raise Ungradable(Status.NO_STORED_VALUES, reason)
        return paper | {form.data_sheet: data}

    def _has_records(self, page: Page, student: Student) -> bool:
        """In any order, since sorting changes nothing. What stands under or beside them is scratch work."""
        table = student.table
        handed_out = Counter(zip(*(stored_cells(column, self.assignment.legends) for column in table.columns)))
        rows, columns = range(2, len(table) + 2), range(2, len(table.columns) + 2)
        found = Counter(tuple(page.values.get(address(row, column), "") for column in columns) for row in rows)
        quantities = [column.quantity for column in table.columns]
        return found == handed_out or _as_text(found, quantities) == _as_text(handed_out, quantities)


def _as_text(records: Counter[tuple[Value, ...]], quantities: list[Quantity]) -> Counter[tuple[str, ...]]:
    return Counter(tuple(map(_cell_text, record, quantities)) for record in records.elements())


def _cell_text(cell: Value, quantity: Quantity) -> str:
    days = None if quantity is Quantity.NUMBERS else value_in(cell, quantity)
    # An ods file keeps a time only to a hundredth of a second. The offset keeps a half from rounding either way.
    return tidy(cell) if days is None else f"{days * SECONDS_A_DAY + 0.0001:.2f}"


def _lost(page: Page, landmarks: Mapping[str, str]) -> dict[str, str]:
    return {place: text for place, text in landmarks.items() if not same_label(page.values.get(place), text)}


def _renamed(name: str, landmarks: Mapping[str, str], others: Iterable[Page]) -> Page:
    """The sheet that has most of this one's text in its place."""
    page = min(others, key=lambda page: len(_lost(page, landmarks)), default=None)
    if not page or len(_lost(page, landmarks)) > len(landmarks) / 4:
        raise Ungradable(Status.MOVED_CELLS, f"no sheet called {name}")
    return page


def _check_in_place(name: str, page: Page, landmarks: Mapping[str, str], asked: Mapping[str, object]) -> None:
    """Labels that were typed over move nothing. Labels that turn up elsewhere have taken the answers with them."""
    lost = _lost(page, landmarks)
    if not lost:
        return
    strays = {value for place, value in page.values.items() if place not in asked and landmarks.get(place) != value}
    moved = [place for place, text in lost.items() if text in strays]
    if 2 * len(moved) >= len(lost):
        raise Ungradable(Status.MOVED_CELLS, f"{name}!{moved[0]} should read '{lost[moved[0]]}'")
