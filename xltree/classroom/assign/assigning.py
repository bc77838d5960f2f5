"""`xltree assign`: from a table and a class list to a folder of worksheets and keys."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from xltree.classroom.assign.answer_key import blocks_by_level
from xltree.classroom.assign.handouts import blank_worksheet, filled_key
from xltree.classroom.assign.variants import difficulty, signature, variant
from xltree.classroom.assignment import (
    BLANK,
    MANIFEST,
    NOBODY,
    Assignment,
    Student,
    file_names,
    read_assignment,
    worksheet_code,
)
from xltree.classroom.exercise import list_questions
from xltree.classroom.form import STEPS
from xltree.errors import FileError, InputError
from xltree.files.reading import as_path
from xltree.files.writing import write_files
from xltree.lesson_files import TEMPLATES
from xltree.options import Options
from xltree.progress import steps
from xltree.study import Study, make_study
from xltree.table.model import Table
from xltree.table.others import load_as_typed
from xltree.table.spelling import find_name, find_names, match_name, tidy
from xltree.words import plural

_AUTO_LEVELS, _AUTO_BLOCKS = 3, 10
_MOST_ROWS, _MOST_TEST_RECORDS, _MOST_RECORDS = 3_000, 200, 10_000


@dataclass(frozen=True)
class Assigned:
    folder: Path
    written: tuple[str, ...]  # the students' ids
    kept: tuple[str, ...]
    notices: tuple[str, ...]


def assign(source: Any, output: str | Path, roster: Any = None, *, force: bool = False, **options: Any) -> Assigned:
    """Write a worksheet and an answer key for each row of `roster`, or one pair without a roster."""
    study, folder = make_study(source, options), as_path(output)
    notices = list(study.notices)
    assignment = _plan(study, notices)
    names = _read_roster(roster) if roster is not None else {NOBODY: ""}
    earlier, codes = _earlier(folder, assignment, NOBODY in names, force)
    students = {own.id: own for own in earlier.students} if earlier else {}
    new = [own for own in names if own not in students]
    original = assignment.exercise(assignment.table)
    taken = {signature(assignment.table), *(signature(own.table) for own in students.values())}
    # A built-in lesson's solution is public.
    varied = roster is not None or (study.lesson.path is not None and study.lesson.path.parent == TEMPLATES)
    files, digest = file_names([*students, *new]), assignment.digest
    contents: dict[Path, bytes] = {}
    blank, form = blank_worksheet(assignment, Student("-", "", assignment.table), "-")
    if earlier and new and earlier.form != form:
        raise FileError(f"{folder} was laid out by another version of xltree. Put the new students in a new folder.")
    for own in steps(new, "Worksheet"):
        table = variant(original, assignment.options.seed, own, taken).problem.table if varied else assignment.table
        students[own], codes[own] = Student(own, names[own], table), worksheet_code(digest, own)
        contents[folder / "keys" / files[own]] = filled_key(assignment, students[own], codes[own])
        contents[folder / "students" / files[own]], _ = blank_worksheet(assignment, students[own], codes[own])
    if new:
        stale = [path for path in _replaced(folder) if path not in contents] if force else []
        manifest = replace(assignment, form=form, students=list(students.values())).to_json(codes)
        own_files = {folder / BLANK: blank, folder / MANIFEST: manifest}
        inputs = [*study.inputs, *([Path(roster)] if isinstance(roster, str | Path) else [])]
        write_files(contents | own_files, force, inputs, replaceable=own_files.keys() if earlier else ())
        for path in stale:
            path.unlink(missing_ok=True)
    return Assigned(folder, tuple(new), tuple(own for own in students if own not in new), tuple(notices))


def _replaced(folder: Path) -> list[Path]:
    """The files of an assignment that --force is replacing, which could no longer be graded."""
    if not (folder / MANIFEST).is_file():
        return []
    try:
        old, _ = read_assignment(folder)
    except FileError:
        return []
    names = file_names([own.id for own in old.students]).values()
    return [folder / part / name for part in ("students", "keys") for name in names]


def _earlier(
    folder: Path, assignment: Assignment, anonymous: bool, force: bool
) -> tuple[Assignment | None, dict[str, str]]:
    """The same assignment, if the folder has it already: its students keep their worksheets."""
    if force or not (folder / MANIFEST).exists():
        return None, {}
    earlier, codes = read_assignment(folder)
    if earlier.digest != assignment.digest or (NOBODY in codes) != anonymous:
        raise FileError(
            f"{folder} holds a different assignment, whose worksheets may have been handed out. "
            "Choose another folder, or replace it and its keys with --force."
        )
    return earlier, codes


def _plan(study: Study, notices: list[str]) -> Assignment:
    problem, options = study.model.problem, study.options
    if options.split or (options.two_way and problem.criterion.by_ratio):
        raise InputError("A worksheet asks for the best split, so it takes neither --split nor cart by gain ratio.")
    if len(problem.table) > _MOST_RECORDS:
        raise InputError(f"A worksheet takes at most {_MOST_RECORDS:,} records. Use a sample of the table.")
    if options.weka_rules or options.prune != "none":
        notices.append(
            "The worksheet asks for the tree as it is grown by hand, with no pruning and none of j48's own rules."
        )
        options = replace(options, algorithm="c45", min_leaf=1) if options.weka_rules else options
    table = _only_used(problem.table)
    test = _only_used(study.on_test.table.coded_like(problem.table)) if study.on_test else None
    questions = list_questions(table, options)
    wanted = options.levels if isinstance(options.levels, int) else _AUTO_LEVELS if options.levels == "auto" else 9
    options = replace(
        options,
        criterion=problem.criterion.name,
        max_depth=min(wanted, options.max_depth if options.max_depth is not None else wanted),
    )
    assignment = Assignment(
        study.lesson.title or f"A decision tree for {table.target_name}", table, test, options, questions, {}
    )
    levels, _ = difficulty(assignment.exercise(table))
    if not levels:
        raise InputError("This tree has no split to ask about. Use a table with mixed classes, and at least one level.")
    blocks = blocks_by_level(assignment)[:levels]
    while options.levels == "auto" and len(blocks) > 2 and sum(blocks) > _AUTO_BLOCKS:
        blocks.pop()
    if (rows := sum(blocks) * sum(own.split.branches for own in questions)) > _MOST_ROWS:
        raise InputError(
            f"The worksheet would have {rows:,} rows, and {_MOST_ROWS:,} is the most. Ask for fewer --levels."
        )
    if len(blocks) < study.model.grown.depth:
        notices.append(f"The worksheet's tree stops after {plural(len(blocks), 'level')}. See --levels.")
    points = _points(options, any(own.numeric for own in questions), test)
    test = test if "predictions" in points else None
    if test and len(test) > _MOST_TEST_RECORDS:
        raise InputError(f"A worksheet takes at most {_MOST_TEST_RECORDS} test records. Give --test fewer.")
    return replace(assignment, test=test, options=replace(options, max_depth=len(blocks)), points=points)


def _only_used(table: Table) -> Table:
    return Table((*table.attributes, table.target), table.target_name, table.attribute_names)


def _points(options: Options, has_numbers: bool, test: Table | None) -> dict[str, float]:
    absent = (
        ["thresholds"] * (not has_numbers)
        + ["predictions"] * (not test)
        + ["confusion"] * (not test or test.target.numeric)
    )
    possible = [step for step in STEPS if step not in absent]
    asked = set(find_names(options.ask, list(STEPS), "step") or possible)
    if not test and asked & {"predictions", "confusion"}:
        raise InputError("Predictions and their confusion matrix need test records. Add --test.")
    # Every later number depends on the thresholds, and a matrix on its predictions, so neither can be given.
    asked |= {"thresholds"} | ({"predictions"} if "confusion" in asked else set())
    points: dict[str, float] = {step: STEPS[step] for step in possible if step in asked}
    if list(points) == ["thresholds"]:
        raise InputError("--ask needs a step besides thresholds. Add counts or splits.")
    for typed, value in _pairs(options.points).items():
        step = find_name(typed, list(points), "step asked", numbered=False)
        points[step] = float(value) if value.replace(".", "", 1).isdecimal() else math.nan
        if not math.isfinite(points[step]):
            raise InputError(f"--points needs a number, 0 or more, for {step}, not '{value}'.")
    return points


def _pairs(points: Mapping[str, str]) -> dict[str, str]:
    """Several may come in one option, as in counts=5,scores=3."""
    items = (item.partition("=") for key, value in points.items() for item in f"{key}={value}".split(","))
    return {step.strip(): value.strip() for step, _, value in items}


def _read_roster(roster: Any) -> dict[str, str]:
    found = load_as_typed(roster, Options(), ["id", "name"])
    columns = list(found.columns)
    id_column, name_column = find_name("id", columns), match_name("name", columns)
    ids = found.cells(id_column)
    names: dict[str, str] = {}
    for record in range(len(found.rows)):
        student = tidy(ids.at(record))
        if not student or student in names:
            fault = f"the id {student} is there twice" if student else "the id is empty"
            raise InputError(f"{found.address(id_column, record)}: {fault}. Give each student an id of their own.")
        names[student] = tidy(found.cells(name_column).at(record)) if name_column else ""
    return names
