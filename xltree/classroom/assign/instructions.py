"""A worksheet's first sheet: whose it is, what to do, and the lists behind its dropdowns."""

from collections.abc import Sequence
from dataclasses import dataclass

from xltree.classroom.assign.counting import counting_function, write_how_to_count
from xltree.classroom.assignment import NOBODY, Assignment, Student
from xltree.classroom.form import SPLIT_AGAIN
from xltree.classroom.questions import cuts_by_attribute
from xltree.classroom.steps import STEP_TITLES, Step
from xltree.emitter.book import Book
from xltree.emitter.stopping import STOPS, limits
from xltree.words import shorten
from xltree.xlsx.cells import REST, Area, Cell, across
from xltree.xlsx.formulas import Value
from xltree.xlsx.sheet import Sheet
from xltree.xlsx.theme import formatted


@dataclass(frozen=True)
class Front:
    sheet: Sheet
    title: Cell
    student: Cell
    name: Cell
    code: Cell


@dataclass(frozen=True)
class Lists:
    questions: Area
    answers: Area
    leaves: Area

    @property
    def classes(self) -> Area:
        return self.leaves._replace(bottom=self.leaves.bottom - 1)


def write_front(assignment: Assignment, student: Student) -> Front:
    def add(label: str, content: str) -> Cell:
        is_typed = student.id == NOBODY and not content
        # As text, an id keeps its leading zeros.
        return sheet.labelled(label).add(content or None, formatted("input left", "@") if is_typed else "left", 2)

    sheet, target = Sheet("Instructions"), assignment.table.target_name
    lead = f"Grow a decision tree for {target} from the records on Data."
    if assignment.options.practice:
        lead = f"For practice, not for grading. {lead}"
    sheet.open(shorten(assignment.title, 70), lead)
    sheet.skip()
    labelled = {"Student id": student.id, "Name": student.name, "Worksheet code": student.code}
    return Front(sheet, sheet.cell(1, 1), *(add(label, content) for label, content in labelled.items()))


def write_instructions(sheet: Sheet, assignment: Assignment, book: Book) -> None:
    sheet.block("What to do")
    sheet.headings(["Step", "Points"])
    tasks = _tasks(assignment, book)
    for step, points in assignment.points.items():
        line = sheet.labelled(STEP_TITLES[step], "rule")
        line.add(points, "left")
        line.add(tasks[step], "sentence", REST)
    sheet.block("Rules")
    for rule in _rules(assignment, book):
        sheet.say(rule)
    write_how_to_count(sheet, assignment, book.data)


def write_lists(sheet: Sheet, assignment: Assignment, book: Book, answers: list[list[Value]]) -> Lists:
    def write_list(column: int, choices: Sequence[Value]) -> Area:
        cells = [sheet.put(row, column, choice, "quiet left") for row, choice in enumerate(choices, top)]
        sheet.row = max(sheet.row, top + len(choices))
        return across(cells)

    sheet.block("The choices in the dropdowns")
    sheet.headings(["Attributes", "Branches", "Leaves"])
    top = sheet.row
    return Lists(
        questions=write_list(1, [question.shown for question in assignment.questions]),
        answers=write_list(2, list(dict.fromkeys(answer for choices in answers for answer in choices))),
        leaves=write_list(3, [*book.target.classes.values(), SPLIT_AGAIN]),
    )


def _tasks(assignment: Assignment, book: Book) -> dict[Step, str]:
    formulas, function = book.formulas, counting_function(assignment)
    if book.target.numeric:
        counts, outcome = f"Count each row's records on Data, with {function}.", "mean"
    else:
        counts, outcome = f"Count each row's records on Data, class by class, with {function}.", "majority class"
    splits = f"Pick the attribute with {formulas.best}. Either side of a tie will do."
    if book.problem.average_gain:
        splits += " Only those with at least the average gain compete, averaged over all that divide the node."
    if cuts_by_attribute(assignment.questions):
        splits += " A number competes with its best cut only."
    return {
        Step.THRESHOLDS: _threshold_task(assignment, book),
        Step.COUNTS: counts,
        Step.IMPURITIES: formulas.impurity.task,
        Step.SCORES: " ".join(column.task for column in formulas.columns.values() if column.task),
        Step.SPLITS: splits,
        Step.LEAVES: (
            f"In the Leaf column, for the attribute that you picked only, give each branch's {outcome}, "
            f"or '{SPLIT_AGAIN}'. An empty branch takes the node's {outcome}."
        ),
        Step.PREDICTIONS: (
            "On Test, follow each record down your own tree. If its value has no branch, use the node where it stops."
        ),
        Step.CONFUSION: "On Test, count your predictions against the actual classes.",
        Step.MEASURES: "On Test, work out each measure from your confusion matrix, as a share from 0 to 1.",
    }


def _threshold_task(assignment: Assignment, book: Book) -> str:
    score = book.formulas.columns[book.problem.criterion.picks_trial].heading
    if statistic := assignment.options.thresholds.statistic:
        task = f"Cut each number at the node's {statistic}."
        if any(column.cell_format for column in assignment.table.attributes):
            task += " A date or time is a number too: type one as 2024-03-15 or 09:30:00, or use a formula."
    elif cuts_by_attribute(assignment.questions):
        task = f"A few cuts of each number are listed. Score each, then pick the one that is highest under {score}."
    else:
        task = f"Cut each number at the midpoint between neighbouring values that is highest under {score}."
    return f"{task} A value on the threshold goes with those below it."


def _rules(assignment: Assignment, book: Book) -> list[str]:
    options, problem = assignment.options, book.problem
    cases = [
        stop.as_rule.format(**limits(problem)) for stop in STOPS.values() if stop.as_rule and stop.in_force(problem)
    ]
    rules = [" ".join(["A branch is a leaf in any of these cases.", *cases])]
    if weight := assignment.table.weight_name:
        rules.append(f"Each row of Data stands for as many records as {weight} says.")
    if any(column.missing.any() for column in assignment.table.attributes):
        rules.append("Missing is a value of its own, with its own branch.")
    if options.min_leaf > 1:
        rules.append(f"A split needs {options.min_leaf} or more records in each branch that has any.")
    if len(assignment.blocks_by_level) > 1:
        rules.append(
            "Every other branch gets a block on the next Level sheet. Name its node there, and the block's column "
            "on Data shows 1 for its records."
        )
    if any(question.is_yes_or_no for question in assignment.questions):
        rules.append(
            "Where an attribute is listed with a condition, the branch is 'yes' for the records that meet it, "
            "and 'no' for the rest."
        )
    rules += [
        "Skip a row with no records, and an attribute that leaves all of a node's records in one row.",
        "Use formulas for the numbers, and keep at least three decimals.",
        "A slip costs once: what follows from it still earns its points, unless your counts are far from your Data's. "
        "But check the counts of a branch that looks pure: if it is really mixed, its block is still due.",
        "Only framed cells are marked. The others, such as those under Best, are free for scratch work.",
        "Do not change the records on Data, and do not insert, delete or move rows or columns. Save as xlsx or ods.",
    ]
    if options.practice:
        rules.append("Marks beside each row tell you at once what is right.")
    return rules
