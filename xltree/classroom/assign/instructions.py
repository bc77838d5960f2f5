"""A worksheet's first sheet: whose it is, what to do, and the lists behind its dropdowns."""

from dataclasses import dataclass

from xltree.classroom.assignment import NOBODY, Assignment, Student
from xltree.classroom.form import SPLIT_AGAIN
from xltree.emitter.measures import Measure
from xltree.words import listing, number, plural, shorten
from xltree.xlsx.cells import REST, Area, Cell, Sheet, Value, across

NAME = "Instructions"

_IMPURITY = {
    "entropy": "Work out −p log₂p for each class's share p, with 0 for an empty class, and add them up to the entropy.",
    "gini": "Square each class's share p. The Gini impurity is 1 minus their sum, and 0 for an empty row.",
    "error": "Count each row's errors: the records outside its largest class.",
    "variance": "Work out each row's mean and population variance. An empty row has variance 0 and no mean.",
}


@dataclass(frozen=True)
class Front:
    sheet: Sheet
    title: Cell
    student: Cell
    name: Cell


@dataclass(frozen=True)
class Lists:
    questions: Area
    answers: Area
    leaves: Area


def write_instructions(
    assignment: Assignment, student: Student, code: str, measure: Measure, answers: list[list[Value]]
) -> tuple[Front, Lists]:
    sheet, options = Sheet(NAME), assignment.options
    lead = f"Grow a decision tree for {assignment.table.target_name} from the records on Data."
    sheet.open(shorten(assignment.title, 70), "For practice, not for grading. " * options.practice + lead)
    sheet.skip()
    cells = []
    for label, content in (("Student id", student.id), ("Name", student.name), ("Worksheet code", code)):
        line = sheet.line()
        line.add(label, "label")
        typed = student.id == NOBODY and not content
        # As text, an id keeps its leading zeros.
        cells.append(line.add(content or None, "input left|@" if typed else "left", 2))
    sheet.block("What to do")
    sheet.headings(["Step", "Points"])
    tasks = _tasks(assignment, measure)
    for step, points in assignment.points.items():
        line = sheet.line("rule")
        line.add(step.capitalize(), "label")
        line.add(points, "left")
        line.add(tasks[step], "sentence", REST)
    sheet.block("Rules")
    for rule in _rules(assignment):
        sheet.say(rule)
    sheet.block("The choices in the dropdowns")
    sheet.headings(["Attributes", "Branches", "Leaves"])
    top, areas = sheet.row, []
    columns = (
        [own.name for own in assignment.questions],
        dict.fromkeys(own for each in answers for own in each),
        [*measure.classes.values(), SPLIT_AGAIN],
    )
    for column, choices in enumerate(columns, 1):
        areas.append(across([sheet.put(row, column, choice, "quiet left") for row, choice in enumerate(choices, top)]))
        sheet.row = max(sheet.row, areas[-1].bottom + 1)
    return Front(sheet, sheet.cells[1, 1], cells[0], cells[1]), Lists(*areas)


def _tasks(assignment: Assignment, measure: Measure) -> dict[str, str]:
    options, name = assignment.options, measure.criterion.name
    cut = (
        "the midpoint between neighbouring values that has the highest gain"
        if options.thresholds == "best"
        else f"the node's {options.thresholds}"
    )
    weighted = (
        "Add up the errors and divide by the node's records."
        if name == "error"
        else "Weight the rows by their records."
    )
    ratio = " Split info is the sum of −p log₂p over the branches' shares; the gain ratio is the gain divided by it."
    outcome = "mean" if measure.numeric else "majority class"
    return {
        "thresholds": f"Cut each number at {cut}. A value on the threshold goes with those below it.",
        "counts": (
            f"Count each row's records on Data{'' if measure.numeric else ', class by class'},"
            f" with {options.counts.upper()}."
        ),
        "impurities": _IMPURITY.get(name, _IMPURITY["entropy"]),
        "scores": f"{weighted} The {measure.gain_heading.lower()} is how much lower that is than before the split."
        + ratio * measure.criterion.by_ratio,
        "splits": f"Pick the attribute with {measure.words.best}. Either side of a tie will do.",
        "leaves": f"In the Leaf column, for the attribute that you picked only, give each branch's {outcome}, "
        f"or '{SPLIT_AGAIN}'. An empty branch takes the node's {outcome}.",
        "predictions": (
            "On Test, follow each record down your tree. If its value has no branch, use the node where it stops."
        ),
        "confusion": "On Test, count your predictions against the actual classes.",
    }


def _rules(assignment: Assignment) -> list[str]:
    options = assignment.options
    stops = [
        "it is pure or empty",
        "no attribute can divide it",
        f"it is {plural(options.max_depth or 0, 'question')} deep",
    ]
    stops += [f"it has fewer than {options.min_split} records"] * (options.min_split > 2)
    stops += [f"one class has a share of {number(options.min_purity)} or more"] * (options.min_purity < 1)
    stops += [f"no split gains {number(options.min_gain)}"] * (options.min_gain > 0)
    rules = [f"A branch is a leaf if {listing(stops, 'or')}."]
    rules += [f"A split needs {options.min_leaf} or more records in each branch that has any."] * (options.min_leaf > 1)
    if (options.max_depth or 0) > 1:
        rules.append(
            "Every other branch gets a block on the next Level sheet. Name its node there, and the block's column "
            "on Data shows 1 for its records. Skip an attribute already asked on the way, unless it is a number."
        )
    if any(own.split.sides for own in assignment.questions):
        rules.append(
            "For an attribute listed with some of its values, the branch is 'yes' for those and 'no' for the rest."
        )
    rules.append("Fill in every row that has records, even where the attribute cannot divide the node.")
    rules.append("Use formulas for the numbers, and keep at least three digits.")
    rules.append("A number that follows from your own earlier ones earns its points.")
    rules.append("Do not change Data, and do not insert, delete or move rows, columns or sheets. Save as xlsx or ods.")
    return rules + ["Marks beside each row tell you at once what is right."] * options.practice
