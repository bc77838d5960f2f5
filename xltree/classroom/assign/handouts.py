"""Turns the laid-out key into the key as handed to the instructor, and into the student's worksheet."""

from dataclasses import dataclass
from functools import cached_property

from xltree.classroom.assign.answer_key import AnswerKey, lay_out_key, spare_position
from xltree.classroom.assign.one_file import make_shared
from xltree.classroom.assign.practice import add_practice_marks
from xltree.classroom.assign.slots import Aid, Slot
from xltree.classroom.assignment import Assignment, Student
from xltree.classroom.exercise import Position
from xltree.classroom.form import Form
from xltree.classroom.steps import Step
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import cells_read
from xltree.xlsx.sheet import Sheet
from xltree.xlsx.writer import Template, workbook_bytes


@dataclass(eq=False)
class Handouts:
    """All of an assignment's workbooks have one shape, so only the first of each kind is written in full."""

    assignment: Assignment

    @property
    def form(self) -> Form:
        return self._blank[1]

    def blank(self) -> bytes:
        """Nobody's worksheet."""
        return self._blank[0].write()

    def shared_worksheet(self) -> bytes:
        """Everybody's."""
        key = self._lay_out(self._nobody)
        sheets = self._emptied(key, shown=set())
        key.data.widths = self._blank[0].pages[key.data.name].fit.widths
        return workbook_bytes([*sheets, make_shared(key, self.assignment)])

    def key_and_worksheet(self, student: Student) -> list[bytes]:
        """Just the key, where the class has one worksheet."""
        key = self._lay_out(student)
        title = key.front.title.stored
        key.front.title.set(f"{key.form.key_mark}{title}")
        self._tidy_key(key)
        key_bytes = self._key_template.write_with(key.sheets)

        if self.assignment.options.one_file:
            return [key_bytes]
        if self.assignment.options.practice or self._shown_cells(key):
            key = self._lay_out(student)
            return [key_bytes, self._blank[0].write_with(self._emptied(key, self._shown_cells(key)))]
        # Nothing on the Level sheets is the student's own.
        key.front.title.set(title)
        _clear_members(key)
        return [key_bytes, self._blank[0].write_with([key.front.sheet, key.data])]

    @cached_property
    def _spare(self) -> Position:
        return spare_position(self.assignment)

    @cached_property
    def _nobody(self) -> Student:
        table = self.assignment.table
        return Student("-", "", "-", table.take(self._spare.problem.all_rows[: self.assignment.sizes[-1]]))

    @cached_property
    def _blank(self) -> tuple[Template, Form]:
        key = self._lay_out(self._nobody)
        sheets = self._emptied(key, self._shown_cells(key))
        self._complete_form(key)
        return Template.of(sheets), key.form

    @cached_property
    def _key_template(self) -> Template:
        """With every block's cells still filled, so that its columns are wide enough for anyone's."""
        return Template.of(self._lay_out(self._nobody).sheets)

    def _lay_out(self, student: Student) -> AnswerKey:
        key = lay_out_key(self.assignment, student, self._spare)
        for slot in key.slots:
            if self._is_open(slot) and slot.step is not Aid.SCRATCH:
                slot.cell.style = f"input {slot.cell.style}"
        return key

    def _is_open(self, slot: Slot) -> bool:
        """Whether it is the student's to fill."""
        if slot.use.example:
            # A threshold is each student's own, so one worksheet for all cannot give it.
            return slot.step is Step.THRESHOLDS and self.assignment.options.one_file
        if slot.step is Aid.SCRATCH:
            return Step.SPLITS in self.assignment.points
        return slot.step is Aid.NAMING or slot.step in self.assignment.points

    @cached_property
    def _given_steps(self) -> list[Step]:
        """Those before the first that is asked."""
        steps = list(Step)
        first_asked = next(step for step in self.assignment.points if step is not Step.THRESHOLDS)
        return steps[: steps.index(first_asked)]

    def _is_shown(self, slot: Slot) -> bool:
        """Whether its result may be stored in the worksheet."""
        return slot.use.example or (slot.use.public and slot.step in self._given_steps)

    def _tidy_key(self, key: AnswerKey) -> None:
        """Empty what this student's solution does not need, and whatever reads that."""
        for slot in key.slots:
            if slot.step is Step.SPLITS and self._is_open(slot):
                slot.cell.set(slot.cell.value)  # picked from its dropdown, as the student will
        emptied = {(slot.cell.sheet, slot.cell.set(None).address) for slot in key.slots if not slot.use.needed}
        slotted = {slot.cell for slot in key.slots}
        for sheet in key.working:
            for cell in sheet:
                if (
                    cell.formula
                    and cell not in slotted
                    and any((sheet, read) in emptied for read in cells_read(cell.formula))
                ):
                    cell.set(None)

    def _emptied(self, key: AnswerKey, shown: set[Cell]) -> list[Sheet]:
        """The worksheet's sheets. Of its formulas, only those `shown` keep their results."""
        open_slots = [slot for slot in key.slots if self._is_open(slot)]
        solutions = add_practice_marks(key, open_slots) if self.assignment.options.practice else []
        # Unasked, a leaf's class or a prediction could only be given as it stands in the key.
        telling = [slot for slot in key.slots if slot.step in (Step.LEAVES, Step.PREDICTIONS)]
        for slot in open_slots + telling:
            slot.cell.set(None)
        for sheet in key.working:
            for cell in sheet:
                if cell.formula and cell not in shown and cells_read(cell.formula):
                    cell.value = None  # a stored result could give an answer away; the program works it out on opening
        _clear_members(key)
        return key.sheets + solutions

    def _shown_cells(self, key: AnswerKey) -> set[Cell]:
        return {slot.cell for slot in key.slots if self._is_shown(slot)}

    def _complete_form(self, key: AnswerKey) -> None:
        for slot in key.slots:
            if isinstance(slot.step, Step) and self._is_open(slot):
                key.form.asked.setdefault(slot.cell.sheet.name, {})[slot.cell.address] = slot.step
        shown = self._shown_cells(key)
        for sheet in key.working:
            texts = (cell for cell in sheet if isinstance(cell.value, str) and not cell.formula and cell not in shown)
            key.form.landmarks[sheet.name] = {cell.address: str(cell.value) for cell in texts}


def _clear_members(key: AnswerKey) -> None:
    """No block is named yet."""
    for member in key.members:
        member.values = [0 if value == 1 else value for value in member.values]
