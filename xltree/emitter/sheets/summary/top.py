"""The top of Summary: whether the tree can be trusted, how it was grown, and what is where."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xltree.emitter.criteria import FORMULAS
from xltree.files.reading import InputFile, is_frame
from xltree.option_values import records
from xltree.options import Option, Options, flag, options_of, resolve
from xltree.study import Study
from xltree.words import capitalised, listing, number, plural, shorten
from xltree.xlsx.cells import REST
from xltree.xlsx.formulas import WARNING, Failure, added
from xltree.xlsx.sheet import Line, Sheet


@dataclass(frozen=True)
class Top:
    """Laid out first, since other sheets refer to cells below it, and finished last, when their checks exist."""

    status: Line
    contents: dict[Sheet, Line]

    def finish(self) -> None:
        for sheet, line in self.contents.items():
            if sheet.checks:
                stale = Failure(_has_warning(sheet), "Something on this sheet no longer holds.")
                line.check([stale], sheet.about, "sentence")
            else:
                line.add(sheet.about, "sentence", REST)
        stale = Failure(
            _has_warning(self.status.sheet),
            "Do not trust this tree: Data has changed under it. See the red cells, or build the workbook again.",
        )
        self.status.check([stale], "✓ The tree holds for the records on Data.", "check bold")


def write_top(sheet: Sheet, study: Study, others: Sequence[Sheet], notices: Sequence[str]) -> Top:
    sheet.open(shorten(study.title, 70), study.lesson.about)
    status = sheet.line()
    sheet.block("The method")
    for name, fact in _method(study):
        sheet.labelled(name).add(shorten(fact, 5000), "sentence", REST)
    sheet.block("The sheets")
    contents = {other: sheet.line() for other in others}
    for other, line in contents.items():
        line.add(other.name, "link").link = other.home
    if notices:
        sheet.block("What xltree assumed and did")
        for notice in notices:
            sheet.say(notice)
    return Top(status, contents)


def _method(study: Study) -> list[tuple[str, str]]:
    problem, tree = study.model.problem, study.model.tree
    count, source = plural(problem.table.records, "training record"), _source_name(study.lesson.data)
    target, attributes = problem.table.target_name, listing(problem.table.attribute_names)
    leaves, questions = plural(len(tree.leaves), "leaf", "leaves"), plural(tree.depth, "question")
    return [
        ("Data", f"{count} from {source}"),
        ("Predicts", f"{target}, from {attributes}"),
        ("Algorithm", problem.algorithm.about),
        ("Best split", capitalised(FORMULAS[problem.criterion].best)),
        ("Options", _typed_options(study.options) or "The defaults"),
        ("Result", f"{leaves}, at most {questions} deep"),
    ]


def _source_name(source: Any) -> str:
    """Without its folder, which is the instructor's own business."""
    if is_frame(source):
        return "a DataFrame"
    if isinstance(source, InputFile):
        return source.given_name or "a file"
    return Path(source).name


def _has_warning(sheet: Sheet) -> str:
    return added(f'COUNTIF({area:$},"{WARNING}*")' for area in sheet.check_areas) + ">0"


def _typed_options(options: Options) -> str:
    """As they would be typed, leaving out the default algorithm and whatever the algorithm implies."""
    implied = vars(resolve({"algorithm": options.algorithm})) | {"algorithm": Options().algorithm}
    typed = []
    for option in options_of():
        value = getattr(options, option.name)
        if is_frame(value) or value != implied[option.name]:
            typed += _as_typed(option, value)
    return "  ".join(typed)


def _as_typed(option: Option, value: Any) -> list[str]:
    if isinstance(value, bool):
        return [option.flag if value else flag(f"no_{option.name}")]
    if isinstance(value, dict):
        return [f"{option.flag} '{key}={setting}'" for key, setting in value.items()]
    if isinstance(value, tuple):
        return [f"{option.flag} '{','.join(value)}'"]
    if isinstance(value, float):
        return [f"{option.flag} {number(value)}"]
    if is_frame(value):
        return [f"{option.flag} (a DataFrame)"]
    return [f"{option.flag} {_source_name(value) if option.parser is records else value}"]
