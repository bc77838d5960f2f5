"""From a study to the task that its worksheets set."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from xltree.choices import Missing
from xltree.classroom.assignment import Assignment
from xltree.classroom.questions import Question, cuts_by_attribute, list_questions
from xltree.classroom.steps import TEST_STEPS, USUAL_POINTS, USUAL_STEPS, Step
from xltree.errors import InputError
from xltree.option_values import AUTO
from xltree.options import Options
from xltree.planner.algorithms import C45, ID3
from xltree.planner.grow import grow
from xltree.planner.problem import Problem
from xltree.study import Study
from xltree.table.model import Table
from xltree.table.spelling import find_name, find_names
from xltree.words import plural

_AUTO_LEVELS, _ALL_LEVELS = 3, 9
# Past either, `auto` asks for two levels rather than three.
_AUTO_BLOCKS, _AUTO_ROWS_WITH_CUTS = 10, 120
_MOST_ROWS, _MOST_TEST_RECORDS, _MOST_RECORDS = 3_000, 200, 10_000
# A larger table's variants are samples of about this size.
_SAMPLE = 300


def plan(study: Study, is_varied: bool, earlier: Assignment | None, notices: list[str]) -> Assignment:
    """What an `earlier` assignment in the folder has in place of today's rules is kept, so that it can go on."""
    options, table = _options_by_hand(study, notices), _only_used(study.model.recipe.apply(study.model.training))
    lists_cuts = not earlier or not any(question.has_box for question in earlier.questions)
    if earlier and earlier.options.algorithm is ID3 and options.algorithm is C45:
        options = replace(options, algorithm=ID3)
    if not table.has_whole_weights:
        raise InputError(f"A worksheet needs whole weights, and {table.weight_name} has fractions. Round them.")
    problem = Problem(table, options)
    questions = list_questions(problem, grow(problem), lists_cuts and not options.thresholds.statistic)
    if options.algorithm.two_way and any(column.numeric and column.missing.any() for column in table.attributes):
        notices.append("On the worksheet, missing numbers get a third branch. For two, use --missing fill.")
    test = _only_used(study.on_test.table.coded_like(table)) if study.on_test else None
    points = _points(options, questions, test)
    test = test if Step.PREDICTIONS in points else None
    # Only the measures depend on it, so otherwise it is no part of the task.
    positive = study.model.problem.table.target.labels[study.positive] if Step.MEASURES in points else None
    options = replace(options, positive=positive)
    if test and len(test) > _MOST_TEST_RECORDS:
        raise InputError(f"A worksheet takes at most {_MOST_TEST_RECORDS} test records. Give --test fewer.")
    assignment = Assignment(
        study.title, table, test, options, questions, points, _sizes(table, options, is_varied, notices)
    )
    levels = _levels(assignment)
    if levels < study.model.grown.depth:
        notices.append(f"The worksheet's tree stops after {plural(levels, 'level')}. See --levels.")
    elif isinstance(options.levels, int) and levels < options.levels:
        notices.append(f"The tree has only {plural(levels, 'level')}, so no more are asked for.")
    return replace(assignment, options=replace(options, max_depth=levels))


def _options_by_hand(study: Study, notices: list[str]) -> Options:
    options = replace(study.options, criterion=study.model.problem.criterion)
    if options.split:
        raise InputError("A worksheet asks for the best split. Remove what --split forces.")
    if options.one_file and options.practice:
        raise InputError(
            "A practice worksheet holds its student's solution, so it cannot be --one-file. Leave that out."
        )
    if by_hand := options.algorithm.by_hand:
        notices.append(f"The worksheet asks for the tree as it is grown by hand: by {by_hand}, with no pruning.")
        theirs = [name for name, default in options.algorithm.defaults.items() if getattr(options, name) == default]
        plainer: dict[str, Any] = {name: by_hand.defaults[name] for name in [*theirs, "min_leaf"]}
        options = replace(options, algorithm=by_hand, **plainer)
    elif options.prunes:
        notices.append("The worksheet asks for the tree as it is grown by hand, with no pruning.")
    if any(study.model.problem.has_unknown):
        notices.append("On the worksheet, missing is a value of its own, and no record is shared.")
    options = replace(options, missing=Missing.CATEGORY, cp=None, leaves=None)
    if isinstance(options.levels, int):
        depth = options.levels
    else:
        depth = _AUTO_LEVELS if options.levels == AUTO else _ALL_LEVELS
    return replace(options, max_depth=depth if options.max_depth is None else min(depth, options.max_depth))


def _only_used(table: Table) -> Table:
    weight = [table[table.weight_name]] if table.weight_name else []
    return replace(table, columns=(*table.attributes, *weight, table.target))


def _sizes(table: Table, options: Options, is_varied: bool, notices: list[str]) -> range:
    records = len(table)
    if not is_varied:
        if records > _MOST_RECORDS:
            raise InputError(f"A worksheet takes at most {_MOST_RECORDS:,} records. Use a sample, or give a --roster.")
        return range(records, records + 1)
    smallest = min(records, _SAMPLE)
    largest = smallest + max(4, smallest // 5)
    if options.one_file and table.target.numeric:
        # Formulas cannot leave a cell truly empty, and the text past a smaller table's end would break a variance.
        smallest = largest
    if records > _SAMPLE:
        notices.append(f"Each student gets a sample of up to {largest} of the {records:,} records.")
    return range(smallest, largest + 1)


def _levels(assignment: Assignment) -> int:
    solution = assignment.exercise(assignment.table).solution
    if not solution:
        raise InputError("This tree has no split to ask about. Use a table with mixed classes, and at least one level.")
    blocks = assignment.blocks_by_level[: len(solution[-1].path) + 1]
    rows_a_block = sum(question.split.branches for question in assignment.questions)
    if assignment.options.levels == AUTO:
        most_rows = _AUTO_ROWS_WITH_CUTS if cuts_by_attribute(assignment.questions) else math.inf
        if sum(blocks) > _AUTO_BLOCKS or sum(blocks) * rows_a_block > most_rows:
            blocks = blocks[:2]
        if sum(blocks) * rows_a_block > _MOST_ROWS:
            blocks = blocks[:1]
    rows = sum(blocks) * rows_a_block
    if rows > _MOST_ROWS:
        raise InputError(
            f"The worksheet would have {rows:,} rows, and {_MOST_ROWS:,} is the most. "
            "Ask for fewer --levels, or leave columns out with --ignore."
        )
    return len(blocks)


def _points(options: Options, questions: list[Question], test: Table | None) -> dict[Step, float]:
    points: dict[Step, float] = {step: USUAL_POINTS[step] for step in _steps_asked(options, questions, test)}
    for typed, value in _each_pair(options.points).items():
        step = Step(find_name(typed, list(points), "step asked", numbered=False))
        if not value.replace(".", "", 1).isdecimal() or not math.isfinite(float(value)):
            raise InputError(f"--points needs a number, 0 or more, for {step}, not '{value}'.")
        points[step] = float(value)
    return points


def _steps_asked(options: Options, questions: list[Question], test: Table | None) -> list[Step]:
    can_be_asked = dict.fromkeys(Step, True) | {
        Step.THRESHOLDS: any(question.has_box for question in questions) or bool(cuts_by_attribute(questions)),
        Step.PREDICTIONS: test is not None,
        Step.CONFUSION: test is not None and not test.target.numeric,
        Step.MEASURES: test is not None and not test.target.numeric,
    }
    named = {Step(name) for name in find_names(options.ask, list(Step), "step")}
    if not test and named.intersection(TEST_STEPS):
        raise InputError("Predictions, their confusion matrix and its measures need test records. Add --test.")
    if Step.MEASURES in named and not can_be_asked[Step.MEASURES]:
        raise InputError("The measures need classes, and this target holds numbers. Leave measures out of --ask.")
    # Every later number may depend on the thresholds, and a matrix on its predictions, so neither can be given.
    wanted = (named or set(USUAL_STEPS)) | {Step.THRESHOLDS}
    if Step.MEASURES in wanted:
        wanted.add(Step.CONFUSION)
    if Step.CONFUSION in wanted:
        wanted.add(Step.PREDICTIONS)
    steps = [step for step in Step if step in wanted and can_be_asked[step]]
    if not set(steps) - {Step.THRESHOLDS}:
        raise InputError("--ask leaves nothing to work out. Add counts or splits.")
    return steps


def _each_pair(points: Mapping[str, str]) -> dict[str, str]:
    """Several may come in one option, as in counts=5,scores=3."""
    items = (item.partition("=") for key, value in points.items() for item in f"{key}={value}".split(","))
    return {step.strip(): value.strip() for step, _, value in items}
