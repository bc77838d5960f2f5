"""`xltree grade`: from the files handed in to a gradebook and feedback."""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from xltree.classroom.assignment import Assignment, file_names
from xltree.classroom.course_systems.downloads import recognise
from xltree.classroom.course_systems.exports import read_roster
from xltree.classroom.course_systems.returns import UPLOAD, choose_item, name_back, name_to, upload_csv
from xltree.classroom.course_systems.roster import Item, Roster
from xltree.classroom.grade.gradebook import commonest_mistakes, grade_row, write_gradebook
from xltree.classroom.grade.owners import by_student
from xltree.classroom.grade.results import Grader, Result
from xltree.classroom.grade.statuses import Status
from xltree.classroom.grade.submissions import Handed, find_files
from xltree.classroom.storage import MANIFEST, read_assignment
from xltree.errors import InputError
from xltree.files.reading import as_path, is_path, paths_of
from xltree.files.seal import sealed_zip
from xltree.files.writing import Output, digest
from xltree.options import Options, parse_settings
from xltree.progress import OnProgress, counted, unwatched
from xltree.render.csv_text import as_csv
from xltree.words import listing

_CSV, WORKBOOK, _FEEDBACK, FEEDBACK_ZIP = "grades.csv", "grades.xlsx", "feedback", "feedback.zip"
# The digest of each file that the last run wrote.
_RECEIPT = ".xltree-written.json"


class Grades(list[dict[str, Any]]):
    """The rows of grades.csv."""

    notices: tuple[str, ...] = ()
    written: tuple[str, ...] = ()  # the files and folders in the output
    feedback: Mapping[str, str] = {}  # each graded student's file there, by id
    doubtful: tuple[str, ...] = ()  # the ids of those whose notes name a mark to check
    mistakes: tuple[tuple[str, int], ...] = ()  # with how many students made each, the commonest first


def grade(
    assignment: Any,
    submissions: Any,
    output: Any,
    *,
    item: str | None = None,
    out_of: float | None = None,
    roster: Any = None,
    id_column: str | None = None,
    name_column: str | Sequence[str] | None = None,
    encoding: str | None = None,
    typed_credit: float = 1,
    force: bool = False,
    progress: OnProgress = unwatched,
) -> Grades:
    """Mark a folder or zip of worksheets against an assignment. `roster` is a newer export of the class list."""
    if not 0 <= typed_credit <= 1:
        raise InputError(f"--typed-credit needs a share from 0 to 1, not {typed_credit}.")
    if out_of is not None and not 0 < out_of < math.inf:
        raise InputError(f"--out-of needs a number above 0, not {out_of}.")
    rosters = paths_of(roster)
    stored, destination = read_assignment(assignment), Output.to(output, force, rosters)
    task, notices = stored.assignment, list[str]()
    if task.options.paper:
        raise InputError("This assignment is on paper, so it is marked by hand. Its solutions are in keys/.")
    if task.options.practice:
        raise InputError("These are practice worksheets, which show their answers. Assign without --practice.")
    listed = task.roster
    if roster is not None:
        settings = parse_settings({"id_column": id_column, "name_column": name_column, "encoding": encoding})
        listed = read_roster(roster, Options(**settings), task.roster, notices)
    column = choose_item(listed, item, task.title, notices)
    if column and out_of:
        column = replace(column, maximum=out_of)

    files = find_files(submissions, skip=[*_our_own_files(assignment, destination.path), *rosters])
    results = _mark(Grader(stored, listed.after(task.roster), typed_credit), files, notices, progress)
    rows = Grades(grade_row(task, result) for result in results)
    graded = [result for result in results if result.status is Status.GRADED]
    names = file_names(dict.fromkeys([*(student.id for student in task.students), *(result.id for result in graded)]))
    rows.feedback = {result.id: f"{_FEEDBACK}/{names[result.id]}" for result in graded}
    rows.doubtful = tuple(result.id for result in graded if result.is_doubtful)
    if rows.doubtful:
        doubtful = listing(rows.doubtful)
        notices.append(f"A slip and a shortcut look the same in the work of {doubtful}. See their notes in the grades.")
    contents = {rows.feedback[result.id]: result.feedback for result in graded}
    contents[WORKBOOK] = write_gradebook(task, results)
    contents[_CSV] = as_csv(list(rows[0]), (list(row.values()) for row in rows))
    contents |= _for_the_course_system(task, listed, column, graded, notices)
    _write(destination, contents)
    rows.notices, rows.written = tuple(notices), tuple(dict.fromkeys(name.partition("/")[0] for name in contents))
    rows.mistakes = tuple((mistake.advice, students) for mistake, students in commonest_mistakes(results))
    return rows


def _mark(grader: Grader, files: list[Handed], notices: list[str], progress: OnProgress) -> list[Result]:
    naming = recognise([file.name for file in files], grader.roster)
    handed_in = [file for file in files if not naming or not naming.is_extra(file.name)]
    each_file = [
        grader.grade_file(file, naming.uploads.get(file.name) if naming else None)
        for file in counted(handed_in, "Marking", progress)
    ]
    results = by_student(grader.roster, naming, each_file, notices)
    if not results:
        raise InputError("The download holds no files that students handed in. Download the submissions again.")
    grader.review(results)
    scores = [result.score.total for result in results if result.score]
    if len(scores) > 1 and not any(scores):
        notices.append("Every worksheet scores 0. Check that these are the submissions, and not what was handed out.")
    return results


def _for_the_course_system(
    task: Assignment, roster: Roster, item: Item | None, graded: Sequence[Result], notices: list[str]
) -> dict[str, bytes]:
    members, feedback, contents = {member.id: member for member in roster.members}, {}, {}
    for result in graded:
        if result.upload:
            feedback[name_back(result.upload)] = result.feedback
        elif result.id in members and (name := name_to(roster, members[result.id], "feedback.xlsx")):
            feedback[name] = result.feedback
    scores = {result.id: result.score.total for result in graded if result.score}
    if item and (upload := upload_csv(roster, item, scores, task.max_score, notices)):
        contents[UPLOAD] = upload
    if feedback:
        contents[FEEDBACK_ZIP] = sealed_zip(feedback)
    if system := roster.system:
        steps = {UPLOAD: system.marks_step, FEEDBACK_ZIP: system.feedback_step}
        notices += [steps[name] for name in contents]
    elif feedback and not item:
        notices.append(f"For {UPLOAD}, give the course system's export with --roster, or name a column with --item.")
    return contents


def _our_own_files(assignment: Any, output: Path | None) -> list[Path]:
    """They may lie inside the folder of submissions."""
    ours = [output / name for name in (_CSV, WORKBOOK, _FEEDBACK, FEEDBACK_ZIP, UPLOAD)] if output else []
    if is_path(assignment):
        ours.append((as_path(assignment) / MANIFEST).parent)
    return ours


def _write(destination: Output, contents: Mapping[str, bytes]) -> None:
    folder = destination.path
    if not folder:
        destination.write_folder(contents)
        return
    earlier = _read_receipt(folder)
    receipt = json.dumps({name: digest(content) for name, content in contents.items()}).encode()
    destination.write_folder({**contents, _RECEIPT: receipt}, earlier)
    # What an earlier run wrote for a submission that no longer counts would contradict the gradebook.
    optional = [UPLOAD, FEEDBACK_ZIP, *(f"{_FEEDBACK}/{path.name}" for path in folder.glob(f"{_FEEDBACK}/*"))]
    destination.remove([name for name in optional if name in earlier and name not in contents], earlier)


def _read_receipt(folder: Path) -> dict[str, str]:
    """With no receipt, a file counts as the instructor's own unless it is sealed."""
    try:
        content = (folder / _RECEIPT).read_bytes()
    except OSError:
        return {}
    digests = {}
    with suppress(ValueError, TypeError):
        digests = dict(json.loads(content))
    return digests | {_RECEIPT: digest(content)}
