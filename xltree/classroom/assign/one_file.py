"""Turns a worksheet into one that serves a whole class: the student types an id, and Data fills with their variant.

A hidden sheet holds every variant, and a number worked out from each id. The same sum, as formulas, is applied to
what the student types. That keeps the ids from being read, though not from being guessed.
"""

import string
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xltree.classroom.assign.answer_key import AnswerKey
from xltree.classroom.assignment import CODE_PREFIX, Assignment, Student
from xltree.emitter.labels import stored_cells
from xltree.errors import InputError
from xltree.words import listing
from xltree.xlsx.cells import REST, Cell, Strip
from xltree.xlsx.formulas import WARNING, Formula, Value, first_that_holds, literal, sentence
from xltree.xlsx.sheet import Line, Sheet
from xltree.xlsx.theme import formatted

ID_NAME = "StudentId"


class _Scramble(NamedTuple):
    """A running sum over an id's characters. No step has over 12 digits, so every program works it out exactly."""

    factor: int
    modulus: int

    def of(self, positions: Sequence[int]) -> int:
        total = 1
        for position in positions:
            total = (total + position) * self.factor % self.modulus
        return total


_HIGH, _LOW = _Scramble(618_029, 999_983), _Scramble(414_217, 999_979)
_USUAL_CHARACTERS = string.ascii_lowercase + string.digits + "@._- "


def make_shared(key: AnswerKey, assignment: Assignment) -> Sheet:
    """Changes the emptied worksheet, and gives the hidden sheet that it then needs."""
    students = sorted([*assignment.students, *assignment.spares], key=lambda student: student.code)
    sheet = Sheet("Variants", hidden=True)
    sheet.open("Variants", "This sheet finds the records that go with an id. There is nothing here to fill in.")
    sheet.labelled("Assignment").add(assignment.code, "spill")
    variant, size, code = (sheet.labelled(label).add(0, "left") for label in ("Variant", "Records", "Code"))
    texts = [sheet.labelled(f"Column {number}").add("", "spill") for number in range(len(assignment.table.columns))]
    numbers = _variant_numbers(assignment, students)
    alphabet = "".join(sorted({*_USUAL_CHARACTERS, *"".join(numbers)}))
    typed, scrambled = _write_scrambling(sheet, key.front.student, alphabet, longest=max(map(len, numbers)))

    heads = sheet.line()
    by_scrambled = dict(sorted((_scrambled(sign_in, alphabet), number) for sign_in, number in numbers.items()))
    known, variants = (
        _list(heads, "Scrambled id", list(by_scrambled)),
        _list(heads, "Variant", [*by_scrambled.values()]),
    )
    variant.set_formula(f"IFERROR({variants.area.item(known.area.find(scrambled))},0)")
    _choose(size, variant, _list(heads, "Records", [len(student.table) for student in students]), 0)
    # Without their prefix, so that grading finds no code but the student's own.
    codes = _list(heads, "Code", [student.code.removeprefix(CODE_PREFIX) for student in students])
    _choose(code, variant, codes, assignment.code.removeprefix(CODE_PREFIX))

    _fill_data(key, assignment, students, heads, _Chosen(variant, size, texts))
    _ask_for_id(key, assignment, typed, size, code)
    return sheet


def _variant_numbers(assignment: Assignment, students: Sequence[Student]) -> dict[str, int]:
    """By all that may be typed, in small letters: the id, and whatever else stands for that student alone."""
    members = {member.id: member for member in assignment.roster.members}
    numbers, others = {}, []
    for number, student in enumerate(students, 1):
        if student.id.lower() in numbers:
            raise InputError(f"With --one-file, ids must differ in more than capitals, and two are {student.id}.")
        numbers[student.id.lower()] = number
        ids = [student.id, student.late_code, *(members[student.id].ids.values() if student.id in members else ())]
        # A paste from another sheet loses an id's leading zeros.
        others += [(other, number) for other in {form.lower() for id in ids for form in (id, id.lstrip("0"))} if other]
    claimants = Counter(other for other, _ in others)
    return {other: number for other, number in others if claimants[other] == 1} | numbers


def _scrambled(sign_in: str, alphabet: str) -> int:
    positions = [alphabet.index(character) + 1 for character in sign_in]
    return _HIGH.of(positions) * _LOW.modulus + _LOW.of(positions)


def _write_scrambling(sheet: Sheet, entry: Cell, alphabet: str, longest: int) -> tuple[Cell, Cell]:
    """Gives what was typed, tidied, and its number."""
    typed = sheet.labelled("Typed").add(Formula(f'LOWER(TRIM(SUBSTITUTE({entry:$}&"","\xa0"," ")))', ""), "spill")
    characters = sheet.labelled("Characters").add(alphabet, "spill")
    totals = sheet.labelled("Start").add_all([1, 1], "left")
    for place in range(1, longest + 1):
        line, position = sheet.labelled(f"Character {place}"), f"FIND(MID({typed:$},{place},1),{characters:$})"
        totals = [
            line.add(
                Formula(f"IF(LEN({typed:$})<{place},{total},MOD(({total}+{position})*{factor},{modulus}))", 1), "left"
            )
            for total, (factor, modulus) in zip(totals, (_HIGH, _LOW))
        ]
    high, low = totals
    formula = f"IF(LEN({typed})>{longest},-1,{high}*{_LOW.modulus}+{low})"
    return typed, sheet.labelled("Scrambled id").add(Formula(formula, _scrambled("", alphabet)), "left")


def _list(heads: Line, heading: str, values: Sequence[Value]) -> Strip:
    strip = Strip(heads.add(heading, "heading left"), values, np.arange(len(values)), formatted("left", "General"))
    heads.sheet.strips.append(strip)
    return strip


def _choose(cell: Cell, variant: Cell, choices: Strip, otherwise: Value) -> None:
    cell.set(Formula(f"IF({variant:$}=0,{literal(otherwise)},{choices.area.item(f'{variant:$}')})", otherwise))


class _Chosen(NamedTuple):
    variant: Cell
    size: Cell
    texts: list[Cell]  # one for each column


def _fill_data(
    key: AnswerKey, assignment: Assignment, students: Sequence[Student], heads: Line, chosen: _Chosen
) -> None:
    """A variant's column is one text: each record's place among the column's values, in a fixed number of digits."""
    ids, *strips = key.data.strips
    no_records = np.zeros(assignment.sizes[-1], np.intp)

    def refill(strip: Strip, formula: str, value: Value) -> None:
        strip.formula, strip.values, strip.codes = formula, [value], no_records

    refill(ids, f'IF(ROW()-1>{chosen.size:$},"",ROW()-1)', "")
    for position, (strip, text) in enumerate(zip(strips, chosen.texts)):
        columns = [stored_cells(student.table.columns[position], assignment.legends) for student in students]
        places = {value: place for place, value in enumerate(sorted(set().union(*columns), key=str), 1)}
        digits = len(str(len(places)))
        values = _list(heads, f"Values {position}", list(places))
        packed = ["".join(f"{places[value]:0{digits}}" for value in column) for column in columns]
        _choose(text, chosen.variant, _list(heads, f"Column {position}", packed), "")
        place = f"VALUE(MID({text:$},({ids.here}-1)*{digits}+1,{digits}))"
        refill(strip, f'IF({ids.here}="","",{values.area.item(place)})', "")
    for member in key.members:
        refill(member, f'IF({ids.here}="",0,{member.formula})', 0)


def _ask_for_id(key: AnswerKey, assignment: Assignment, typed: Cell, size: Cell, code: Cell) -> None:
    front, roster = key.front, assignment.roster
    front.student.set(None).style = formatted("input left", "@")
    front.sheet.names[ID_NAME] = front.student.area
    front.code.set(Formula(f"{literal(CODE_PREFIX)}&{code:$}", assignment.code))

    words = roster.system.ids if roster.system else {}
    held = [word for heading, word in words.items() if any(heading in member.ids for member in roster.members)]
    plain = "e-mail address" if all("@" in student.id for student in assignment.students) else "student id"
    request = f"Type your {listing(held[:2], 'or') or plain} in the framed cell. Data then shows your records."
    cases = [
        (f'{typed:$}=""', literal(request)),
        (
            f"{size:$}=0",
            literal(f"{WARNING} That id is not on the class list. Check it. If you joined late, ask for a code."),
        ),
    ]
    found = sentence("✓ Data shows {size} records. Check that the id is yours: another's earns no marks.", size=size)
    front.sheet.cell(front.name.row, 1).set(None)
    front.name.set(Formula(first_that_holds(cases, found), request))
    front.name.style, front.name.span = "bold sentence", REST
    front.sheet.checks.append(front.name)
