"""What each command does with its arguments. What is slow to import is imported where it is needed."""

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xltree
from xltree.errors import InputError
from xltree.options import OPTIONS
from xltree.progress import OnProgress, Progress
from xltree.words import listing, plural

_MOST_MISMATCHES = 50


@dataclass(frozen=True)
class Outcome:
    result: str = ""
    notices: Sequence[str] = ()
    closing: str = ""
    status: int = 0


Action = Callable[[Namespace, OnProgress], Outcome]


def _settings(given: Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(given).items() if name in OPTIONS}


def _shown(grown: "xltree.DecisionTree", given: Namespace, written: object) -> Outcome:
    result = json.dumps(grown.to_dict()) if given.json else str(grown)
    return Outcome(result, grown.notices, f"Wrote {written}" if written else "")


def build(given: Namespace, progress: OnProgress) -> Outcome:
    grown = xltree.build(given.source, given.output, force=given.force, progress=progress, **_settings(given))
    return _shown(grown, given, grown.path)


def tree(given: Namespace, progress: OnProgress) -> Outcome:
    grown = xltree.tree(given.source, progress=progress, **_settings(given))
    if given.picture:
        progress(Progress("Drawing"))
        grown.save_picture(given.picture, force=given.force)
    return _shown(grown, given, given.picture)


def explain(given: Namespace, progress: OnProgress) -> Outcome:
    grown = xltree.explain(given.source, given.output, force=given.force, progress=progress, **_settings(given))
    return Outcome(str(grown), grown.notices, f"Wrote {grown.path}")


def predict(given: Namespace, progress: OnProgress) -> Outcome:
    from xltree.files.writing import Output
    from xltree.render.csv_text import as_csv
    from xltree.render.predictions import predict_records

    path = Path(given.output)
    if path.suffix.lower() != ".csv":
        raise InputError(f"Cannot write {path}. Predictions go in a file whose name ends in .csv.")
    study = xltree.tree(given.source, progress=progress, **_settings(given)).study
    progress(Progress("Predicting"))
    predictions = predict_records(study, given.new)
    columns = predictions.columns
    Output(path, given.force, [*study.inputs, Path(given.new)]).write(as_csv(list(columns), zip(*columns.values())))
    count = plural(len(predictions.predicted), "prediction")
    return Outcome("", [*study.notices, *predictions.notices], f"Wrote {count} to {path}")


def assign(given: Namespace, progress: OnProgress) -> Outcome:
    done = xltree.assign(
        given.source, given.output, given.roster, force=given.force, progress=progress, **_settings(given)
    )
    kept, handouts = len(done.kept), Path(given.output, done.hand_out)
    if kept:
        closing = "Wrote the files of {students}, and kept those of {kept} that were there. Hand out only {handouts}."
    else:
        closing = "Wrote the files of {students}. Hand out only {handouts}."
    students = plural(len(done.written), "student")
    return Outcome(notices=done.notices, closing=closing.format(students=students, kept=kept, handouts=handouts))


def grade(given: Namespace, progress: OnProgress) -> Outcome:
    rows = xltree.grade(**vars(given), progress=progress)
    counts = Counter(row["status"] for row in rows).most_common()
    if to_review := sum(bool(row["review"]) for row in rows):
        counts.append(("with something under review", to_review))
    result = "\n".join(f"{count:5}  {status}" for status, count in counts)
    return Outcome(result, rows.notices, f"Wrote {listing(rows.written)} in {given.output}")


def live(given: Namespace, progress: OnProgress) -> Outcome:
    done = xltree.live(given.source, given.output, force=given.force, progress=progress, **_settings(given))
    room = done.capacity
    closing = (
        f"Wrote {done.path}, with room for {room.records:,} records, {room.columns:,} columns, {room.values:,} values, "
        f"{room.classes:,} classes, {room.levels:,} levels, {room.splits:,} splits on a level "
        f"and {room.test_records:,} test records."
    )
    return Outcome(notices=done.notices, closing=closing)


def verify(given: Namespace, progress: OnProgress) -> Outcome:
    progress(Progress("Recalculating"))
    verification = xltree.verify(given.workbook)
    formulas, wrong = plural(verification.formulas, "formula"), len(verification.mismatches)
    if verification.ok:
        return Outcome(f"All {formulas} give their stored values.")
    lines = [str(mismatch) for mismatch in verification.mismatches[:_MOST_MISMATCHES]]
    return Outcome("\n".join([*lines, f"{wrong:,} of {formulas} differ from what is stored."]), status=1)


def lessons(given: Namespace, progress: OnProgress) -> Outcome:
    from xltree.lesson_files import copy_lesson

    if given.name:
        copies = listing(copy_lesson(given.name, Path(given.output or "."), given.force))
        return Outcome(closing=f"Wrote {copies}")
    return Outcome("\n".join(f"{name:17}{title}" for name, title in xltree.lessons().items()))


def app(given: Namespace, progress: OnProgress) -> Outcome:
    import webbrowser

    from xltree.app.server import Server

    progress(Progress(doing=""))  # it only waits, so no clock is shown
    with Server(given.port) as server, suppress(KeyboardInterrupt):
        print(f"xltree is at {server.url} until you press Ctrl+C here.", flush=True)
        if not given.no_browser:
            webbrowser.open(server.url)
        server.serve_forever()
    return Outcome()


def site(given: Namespace, progress: OnProgress) -> Outcome:
    from xltree.app.site import build_site

    size = build_site(Path(given.output), given.force, progress)
    return Outcome(
        closing=f"Wrote {size / 1e6:.0f} MB to {given.output}. Put it on any web host; it cannot be opened as a file."
    )
