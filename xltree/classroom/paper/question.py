"""One student's question: the records, what to do, and the rules."""

from collections.abc import Iterator

from xltree.classroom.assignment import NOBODY, Assignment, Student
from xltree.classroom.paper.solved import Solved
from xltree.classroom.questions import cuts_by_attribute
from xltree.classroom.steps import MEASURES_ASKED, STEP_TITLES, TEST_STEPS, Step
from xltree.documents.attribute import Working, divides
from xltree.documents.equations import EQUATIONS
from xltree.documents.method import columns_used, formulas_in_letters, records_table
from xltree.documents.model import Block, Bullets, Heading, Paragraph, Table, introduction, note
from xltree.documents.pictures import whole_tree
from xltree.emitter.criteria import FORMULAS
from xltree.emitter.stopping import STOPS, limits
from xltree.planner.problem import Problem
from xltree.planner.tree import Stop
from xltree.table.model import MISSING
from xltree.words import listing, name_and_id, number, plural, shorten

_GAP = "_" * 28


def question(assignment: Assignment, student: Student, new_page: bool = False) -> Iterator[Block]:
    exercise = assignment.exercise(student.table)
    problem, table = exercise.problem, student.table
    yield Heading(shorten(assignment.title, 200), 0, new_page)
    yield Paragraph(f"Name: {_GAP}    Student id: {_GAP}" if student.id == NOBODY else whose(student))
    grows_the_tree = not assignment.points.keys() <= set(TEST_STEPS)
    if grows_the_tree:
        yield introduction(f"Grow a decision tree that predicts {table.target_name} from these records.")
        yield from records_table(columns_used(table))
    else:
        yield from whole_tree(Solved(exercise).tree, f"A decision tree that predicts {table.target_name}")
    yield Heading("What to do", 2)
    tasks = _tasks(assignment, problem)
    rows = [[STEP_TITLES[step], tasks[step], number(points)] for step, points in assignment.points.items()]
    yield Table(["Step", "Task", "Points"], [*rows, ["In all", "", number(assignment.max_score)]], numbers=[2])
    if grows_the_tree:
        yield Heading("Rules", 2)
        yield Bullets(
            [*([] if Step.SPLITS in assignment.points else [tasks[Step.SPLITS]]), *_rules(assignment, problem)]
        )
        yield Heading("Formulas", 2)
        yield from formulas_in_letters(problem.criterion)
    if assignment.test:
        yield Heading("Test records", 2)
        yield from records_table(columns_used(assignment.test), predicted=[""] * len(assignment.test))
    if assignment.options.example:
        yield from _example(Solved(exercise))
    if student.id != NOBODY:
        yield note(f"This ends the question for {whose(student)}.")  # so that a second page has a name too


def whose(student: Student) -> str:
    return name_and_id(student.name, student.id)


def _example(solved: Solved) -> Iterator[Block]:
    root = solved.explanations[0]
    working = Working(solved.exercise.problem, root)
    yield Heading("An example, at the root", 2)
    yield from working.before_the_split()
    yield from working.of_attribute(next(candidate for candidate in root.candidates if divides(root, candidate)))


def _tasks(assignment: Assignment, problem: Problem) -> dict[Step, str]:
    criterion = problem.criterion
    formulas, equations = FORMULAS[criterion], EQUATIONS[criterion]
    if criterion.numeric:
        counts, outcome = "At each node, count the records in each branch of each attribute.", "mean"
    else:
        counts, outcome = "At each node, count each class in each branch of each attribute.", "majority class"
    if equations.impurity:
        impurities = f"Work out {formulas.impurity.heading} for the node, and for each branch."
    else:
        impurities = "Work out each class's share of each branch."
    return {
        Step.THRESHOLDS: _threshold_task(assignment, problem),
        Step.COUNTS: counts,
        Step.IMPURITIES: impurities,
        Step.SCORES: f"Work out {listing(formulas.columns[score].heading for score in equations.scores)} for each.",
        Step.SPLITS: f"Split each node on the attribute with {formulas.best}.",
        Step.LEAVES: f"Draw the tree, with each leaf's {outcome}. An empty branch takes its parent's.",
        Step.PREDICTIONS: "Predict each test record. If its value has no branch, use the node where it stops.",
        Step.CONFUSION: "Count your predictions against the actual classes, in a confusion matrix.",
        Step.MEASURES: (
            f"From it, work out the {listing(MEASURES_ASKED)}. The positive class is {assignment.options.positive}."
        ),
    }


def _threshold_task(assignment: Assignment, problem: Problem) -> str:
    if statistic := assignment.options.thresholds.statistic:
        return f"Cut each number at the {statistic} of the node's values."
    score = FORMULAS[problem.criterion].columns[problem.criterion.picks_trial].heading
    return f"Of each number's cuts, find the one with the highest {score}."


def _rules(assignment: Assignment, problem: Problem) -> Iterator[str]:
    options, table, questions = assignment.options, problem.table, assignment.questions
    if any(question.is_yes_or_no for question in questions):
        names = "; ".join(question.name for question in questions)
        yield f"Try only these splits: {names}. A condition divides the records that meet it from the rest."
    if any(question.has_box for question in questions):
        yield "A value on a threshold goes with those below it. A number may be cut again further down."
    if cuts_by_attribute(questions) and problem.criterion.picks_trial is not problem.criterion.picks_attribute:
        yield "A number competes with its best cut only."
    if problem.average_gain:
        yield "Only attributes with at least the average gain compete, averaged over all that divide the node."
    if options.min_leaf > 1:
        yield f"A split needs {options.min_leaf} or more records in each branch that has any."
    if table.weight_name:
        yield f"Each row stands for as many records as {table.weight_name} says."
    if any(column.missing.any() for column in assignment.table.attributes):
        yield f"A missing value, shown as “{MISSING}”, is a value of its own, with its own branch."
    # A worksheet names the deepest level by its sheet.
    reasons = {reason: stop.as_rule for reason, stop in STOPS.items() if stop.as_rule and stop.in_force(problem)}
    reasons[Stop.MAX_DEPTH] = f"It lies {plural(options.max_depth or 0, 'split')} below the root."
    cases = [rule.format(**limits(problem)) for rule in reasons.values()]
    yield " ".join(["A branch is a leaf in any of these cases.", *cases])
    yield "If attributes or classes tie, you may take either. Keep three decimals, and show your working."
