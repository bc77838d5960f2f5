"""`xltree grade`: from the files handed in to a gradebook and feedback."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from xltree.classroom.assignment import file_names
from xltree.classroom.grade.gradebook import grade_row, write_gradebook
from xltree.classroom.grade.results import Grader, by_student
from xltree.classroom.grade.statuses import Status
from xltree.classroom.grade.submissions import find_files
from xltree.classroom.storage import MANIFEST, read_assignment
from xltree.errors import InputError
from xltree.files.reading import as_path, is_path
from xltree.files.writing import Output, digest
from xltree.progress import OnProgress, counted, unwatched
from xltree.render.csv_text import as_csv

_CSV, _WORKBOOK, _FEEDBACK = "grades.csv", "grades.xlsx", "feedback"
# The digest of each file that the last run wrote.
_RECEIPT = ".xltree-written.json"


def grade(
    assignment: Any,
    submissions: Any,
    output: Any,
    *,
    typed_credit: float = 1,
    force: bool = False,
    progress: OnProgress = unwatched,
) -> list[dict[str, Any]]:
    """Mark a folder or zip of worksheets against an assignment, and give the rows of grades.csv."""
    if not 0 <= typed_credit <= 1:
        raise InputError(f"--typed-credit needs a share from 0 to 1, not {typed_credit}.")
    stored, destination = read_assignment(assignment), Output.to(output, force)
    task = stored.assignment
    if task.options.practice:
        raise InputError("These are practice worksheets, which show their answers. Assign without --practice.")
    files = find_files(submissions, skip=_our_own_files(assignment, destination.path))
    grader = Grader(stored, typed_credit)
    each_file = [grader.grade_file(file) for file in counted(files, "Marking", progress)]
    grader.review(each_file)
    results = by_student(task, each_file)

    rows = [grade_row(task, result) for result in results]
    graded = [result for result in results if result.status is Status.GRADED]
    names = file_names(dict.fromkeys([*(student.id for student in task.students), *(result.id for result in graded)]))
    contents = {f"{_FEEDBACK}/{names[result.id]}": result.feedback for result in graded}
    contents[_WORKBOOK] = write_gradebook(task, results)
    contents[_CSV] = as_csv(list(rows[0]), (list(row.values()) for row in rows))
    _write(destination, contents)
    return rows


def _our_own_files(assignment: Any, output: Path | None) -> list[Path]:
    """They may lie inside the folder of submissions."""
    ours = [output / name for name in (_CSV, _WORKBOOK, _FEEDBACK)] if output else []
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
    # Feedback for a submission that no longer counts would contradict the gradebook.
    stale = [path.relative_to(folder).as_posix() for path in folder.glob(f"{_FEEDBACK}/*")]
    destination.remove(
        name for name in stale if name not in contents and _is_as_written(folder / name, earlier.get(name))
    )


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


def _is_as_written(path: Path, written: str | None) -> bool:
    try:
        return digest(path.read_bytes()) == written
    except OSError:
        return False
