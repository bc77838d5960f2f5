"""What each command does with its arguments."""

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import xltree
from xltree.errors import InputError
from xltree.files.writing import write_files
from xltree.lesson_files import copy_lesson
from xltree.options import OPTIONS
from xltree.progress import doing
from xltree.words import listing, plural

_MOST_MISMATCHES = 50


@dataclass(frozen=True)
class Outcome:
    result: str = ""
    notices: Sequence[str] = ()
    closing: str = ""
    status: int = 0


def run(given: Namespace) -> Outcome:
    commands = (_build, _tree, _predict, _assign, _grade, _live, _verify, _lessons)
    return next(command for command in commands if command.__name__ == f"_{given.command}")(given)


def _settings(given: Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(given).items() if name in OPTIONS}


def _shown(tree: "xltree.DecisionTree", given: Namespace, written: object) -> Outcome:
    result = json.dumps(tree.to_dict()) if given.json else str(tree)
    return Outcome(result, tree.notices, f"Wrote {written}" if written else "")


def _build(given: Namespace) -> Outcome:
    tree = xltree.build(given.source, given.output, force=given.force, **_settings(given))
    return _shown(tree, given, tree.path)


def _tree(given: Namespace) -> Outcome:
    tree = xltree.tree(given.source, **_settings(given))
    if given.picture:
        doing("Drawing")
        tree.save_picture(given.picture, force=given.force)
    return _shown(tree, given, given.picture)


def _predict(given: Namespace) -> Outcome:
    from xltree.render.predictions import as_csv, predict_columns

    path = Path(given.output)
    if path.suffix.lower() != ".csv":
        raise InputError(f"Cannot write {path}. Predictions go in a file whose name ends in .csv.")
    study = xltree.tree(given.source, **_settings(given)).study
    doing("Predicting")
    columns, notices = predict_columns(study, given.new)
    write_files({path: as_csv(list(columns), zip(*columns.values()))}, given.force, [*study.inputs, Path(given.new)])
    return Outcome("", [*study.notices, *notices], f"Wrote {plural(len(columns['Predicted']), 'prediction')} to {path}")


def _assign(given: Namespace) -> Outcome:
    done = xltree.assign(given.source, given.output, given.roster, force=given.force, **_settings(given))
    kept = f", and kept {len(done.kept)} that were there" if done.kept else ""
    wrote = f"Wrote {plural(len(done.written), 'worksheet')} with keys{kept}."
    return Outcome(notices=done.notices, closing=f"{wrote} Hand out only {done.folder / 'students'}.")


def _grade(given: Namespace) -> Outcome:
    rows = xltree.grade(
        given.assignment, given.submissions, given.output, typed_credit=given.typed_credit, force=given.force
    )
    statuses = Counter(row["status"] for row in rows)
    result = "\n".join(f"{count:5}  {status}" for status, count in statuses.most_common())
    return Outcome(result, closing=f"Wrote grades.csv, grades.xlsx and feedback in {given.output}")


def _live(given: Namespace) -> Outcome:
    done = xltree.live(given.source, given.output, force=given.force, **_settings(given))
    room = listing(f"{size:,} {name}" for name, size in asdict(done.capacity).items())
    return Outcome(notices=done.notices, closing=f"Wrote {done.path}, with room for {room} on a level.")


def _verify(given: Namespace) -> Outcome:
    doing("Recalculating")
    verification = xltree.verify(given.workbook)
    if verification.ok:
        return Outcome(f"All {plural(verification.formulas, 'formula')} give their stored values.")
    lines = [str(mismatch) for mismatch in verification.mismatches[:_MOST_MISMATCHES]]
    wrong = len(verification.mismatches)
    total = f"{wrong:,} of {plural(verification.formulas, 'formula')} differ from what is stored."
    return Outcome("\n".join([*lines, total]), status=1)


def _lessons(given: Namespace) -> Outcome:
    if given.name:
        copies = copy_lesson(given.name, Path(given.output or "."), given.force)
        return Outcome(closing=f"Wrote {listing(copies)}")
    return Outcome("\n".join(f"{name:17}{title}" for name, title in xltree.lessons().items()))
