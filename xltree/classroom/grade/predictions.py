"""Marks the Test sheet. A prediction earns its points by following from the student's own tree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xltree.arrays import Array
from xltree.classroom.assignment import Assignment
from xltree.classroom.exercise import Exercise, branches_taken
from xltree.classroom.grade.entries import is_among, number_in, position_of
from xltree.classroom.grade.marks import (
    COPIED_CLASSES,
    EMPTY,
    MISCOUNTED_MATRIX,
    NO_MATRIX,
    NO_TREE,
    NOT_OF_THE_MATRIX,
    OFF_THE_TREE,
    OTHER_MEASURE,
    SWAPPED_MATRIX,
    Mark,
    Marker,
    Verdict,
)
from xltree.classroom.grade.numbers import Expected, mark_number
from xltree.classroom.grade.papers import Paper
from xltree.classroom.steps import MEASURES_ASKED, Step
from xltree.classroom.tolerance import EXACT, SHARE
from xltree.emitter.labels import stored_cells
from xltree.planner.evaluation.confusion import Measure, confusion_matrix, measures_of
from xltree.planner.splits import NO_BRANCH, Split
from xltree.table.model import Table
from xltree.xlsx.addresses import column_letters, coordinates
from xltree.xlsx.formulas import Value

# The actual class in one place where the tree errs may be a slip. In every such place, and in this many, it is a copy.
_TELLING_RECORDS = 2


@dataclass(frozen=True)
class Branch:
    outcomes: Sequence[Value]  # what it may predict, if it ends here
    deeper: "Grown | None" = None


@dataclass(frozen=True)
class Grown:
    """A node of the tree as the student grew it."""

    split: Split
    branches: list[Branch]
    outcomes: Sequence[Value]  # for a record whose value has no branch
    is_chosen: bool  # whether the student got as far as choosing its split

    def predictions(self, test: Table) -> list[Sequence[Value]]:
        """What each record may be predicted as: nothing, where the tree is unfinished."""
        if not self.is_chosen:
            return [()] * len(test)
        below = [branch.deeper.predictions(test) if branch.deeper else None for branch in self.branches]
        predictions = []
        for record, taken in enumerate(branches_taken(self.split, test)):
            if taken == NO_BRANCH:
                predictions.append(self.outcomes)
            else:
                deeper = below[taken]
                predictions.append(deeper[record] if deeper else self.branches[taken].outcomes)
        return predictions


def mark_test(assignment: Assignment, exercise: Exercise, paper: Paper, grown: Grown, doubts: list[str]) -> list[Mark]:
    form, test, tolerance = assignment.form, assignment.test, assignment.tolerances.mean
    assert test
    marker = Marker(paper[form.test_sheet], form.asked.get(form.test_sheet, {}), form.test_sheet, 0, "the test records")
    truth, by_own_tree = exercise.root.predictions(test), grown.predictions(test)
    for address, true_prediction, allowed in zip(form.predictions, truth, by_own_tree):
        entry, expected = marker.entry(address), form.stored(true_prediction)
        is_true = is_among(entry, [expected], tolerance)
        if is_among(entry, allowed, tolerance):
            marker.mark(address, expected, Verdict.RIGHT if is_true else Verdict.FOLLOWED, OFF_THE_TREE)
        elif mark := marker.mark(address, expected, Verdict.RIGHT if is_true else Verdict.WRONG, OFF_THE_TREE):
            mark.withhold(EMPTY if entry is None else OFF_THE_TREE if allowed else NO_TREE)
    predictions = list(marker.marks)
    signs_of_copying = _signs_of_copying(assignment, test, predictions, by_own_tree)
    copied = [mark for mark in predictions if signs_of_copying >= _TELLING_RECORDS or _reads_the_class(marker, mark)]
    for mark in copied:
        mark.withhold(COPIED_CLASSES)
    if signs_of_copying and not copied:
        doubts.append(
            "Every prediction is the actual class, though the student's tree errs on one record. "
            "That was marked as a slip; a copy of the class column looks the same."
        )
    if form.confusion:
        right, own = _mark_matrix(assignment, test, marker, predictions, np.array(truth, np.intp))
        if assignment.options.positive:
            _mark_measures(marker, right, own, test.target.labels.index(assignment.options.positive))
    return marker.marks


def _reads_the_class(marker: Marker, mark: Mark) -> bool:
    """Whether its formula is only the cell to its left, which holds the actual class."""
    row, column = coordinates(mark.address)
    formula = marker.page.formula_as_seen(mark.address) or ""
    return formula.replace("$", "") == f"={column_letters(column - 1)}{row}"


def _signs_of_copying(
    assignment: Assignment, test: Table, marks: list[Mark], by_own_tree: list[Sequence[Value]]
) -> int:
    """If every prediction is the actual class, on how many records the student's tree gives another."""
    actual, tolerance = stored_cells(test.target, assignment.legends), assignment.tolerances.mean
    all_actual = all(is_among(mark.given, [value], tolerance) for mark, value in zip(marks, actual))
    tree_errors = sum(
        bool(allowed) and not is_among(value, allowed, tolerance) for value, allowed in zip(actual, by_own_tree)
    )
    return tree_errors if all_actual else 0


def _mark_matrix(
    assignment: Assignment, test: Table, marker: Marker, predictions: list[Mark], truth: Array
) -> tuple[Array, Array]:
    """Gives the right matrix, and the student's."""
    classes, actual = len(test.target.labels), test.target.data
    named = [position_of(mark.given, assignment.form.classes) for mark in predictions]
    is_named = np.array([position is not None for position in named])
    counted = confusion_matrix(
        actual[is_named], np.array([position or 0 for position in named])[is_named], classes, test.amounts[is_named]
    )
    right = confusion_matrix(actual, truth, classes, test.weights)
    cells = [
        (row, column, address)
        for row, line in enumerate(assignment.form.confusion)
        for column, address in enumerate(line)
    ]
    is_started = any(number_in(marker.entry(address)) for _, _, address in cells)
    # A matrix is worth no more than the predictions that it counts.
    earned = [mark for mark in predictions if mark.is_earned]
    unearned = next((mark.mistake for mark in predictions if not mark.is_earned), None)
    own = np.zeros((classes, classes))
    for row, column, address in cells:
        symptoms = {SWAPPED_MATRIX: [float(counted[column, row])]}
        expected = Expected(
            float(right[row, column]), [float(counted[row, column])], EXACT, MISCOUNTED_MATRIX, symptoms, is_started
        )
        own[row, column], mark, _ = mark_number(marker, address, expected)
        if mark and mark.is_earned and not is_started:
            mark.withhold(MISCOUNTED_MATRIX)
        elif mark and mark.is_earned and unearned and 2 * len(earned) < len(predictions):
            mark.withhold(unearned)
    return right, own


def _mark_measures(marker: Marker, right: Array, own: Array, positive: int) -> None:
    matrix = [mark for mark in marker.marks if mark.step is Step.CONFUSION]
    has_footing = 2 * sum(mark.is_earned or mark.mistake == SWAPPED_MATRIX for mark in matrix) >= len(matrix)
    truths, following = measures_of(right, positive), measures_of(own, positive)
    addresses = [address for address, step in marker.asked.items() if step is Step.MEASURES]
    for address, measure in zip(addresses, MEASURES_ASKED):
        truth, value = truths[measure], following[measure]
        if has_footing and value is None:
            continue  # nothing to divide by
        others = [other for key in MEASURES_ASKED if key is not measure and (other := following[key]) is not None]
        symptoms = {OTHER_MEASURE: others} if others and measure is not Measure.ACCURACY else {}
        expected = Expected((value or 0) if truth is None else truth, [value or 0], SHARE, NOT_OF_THE_MATRIX, symptoms)
        mark = mark_number(marker, address, expected).mark
        if mark and mark.is_earned and not has_footing:
            mark.withhold(NO_MATRIX)
