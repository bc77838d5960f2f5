"""The top of Summary: whether the tree can be trusted, how it was grown, and what is where."""

from collections.abc import Sequence
from pathlib import Path

from xltree.emitter.measures import Measure
from xltree.emitter.records import SPARE_ROWS
from xltree.options import Options, flag, options_of, resolve
from xltree.study import Study
from xltree.words import listing, number, plural, shorten
from xltree.xlsx.autofit import check_areas
from xltree.xlsx.cells import REST, WARNING, Line, Sheet

_ALGORITHMS = {
    "id3": "ID3: a branch for each value",
    "c45": "C4.5 as it is worked by hand: a branch for each value",
    "j48": "J48, Weka's C4.5: a branch for each value, among the attributes with at least average gain",
    "cart": "CART: two branches at every split",
}


class SummaryTop:
    """Laid out first, since other sheets refer to cells below it, and finished last, when their checks exist."""

    def __init__(
        self, sheet: Sheet, study: Study, measure: Measure, others: Sequence[Sheet], notices: Sequence[str]
    ) -> None:
        self.sheet, table = sheet, study.model.problem.table
        sheet.open(shorten(study.lesson.title or f"A decision tree for {table.target_name}", 70), study.lesson.about)
        self.status = sheet.line()
        sheet.block("The method")
        tree = study.model.tree
        source = study.lesson.data.name if isinstance(study.lesson.data, Path) else "a DataFrame"
        facts = {
            "Data": f"{plural(len(table), 'training record')} from {source}",
            "Predicts": f"{table.target_name}, from {listing(table.attribute_names)}",
            "Algorithm": _ALGORITHMS[study.options.algorithm],
            "Best split": measure.words.best[0].upper() + measure.words.best[1:],
            "Options": _options(study.options) or "The defaults",
            "Result": f"{plural(len(tree.leaves), 'leaf', 'leaves')}, at most {plural(tree.depth, 'question')} deep",
        }
        for name, fact in facts.items():
            line = sheet.line()
            line.add(name, "label")
            line.add(shorten(fact, 5000), "sentence", REST)
        sheet.block("The sheets")
        self.links: dict[Sheet, Line] = {}
        for other in others:
            line = self.links[other] = sheet.line()
            line.add(other.name, "link").link = other.home
        if notices:
            sheet.block("What xltree assumed and did")
            for notice in notices:
                sheet.say(notice)

    def finish(self) -> None:
        for other, line in self.links.items():
            if other.checks:
                line.check(
                    [(f"{_warnings(other)}>0", '"Something on this sheet no longer holds."')], other.about, "sentence"
                )
            else:
                line.add(other.about, "sentence", REST)
        stale = '"Do not trust this tree: Data has changed under it. See the red cells, or build the workbook again."'
        self.status.check(
            [(f"{_warnings(self.sheet)}>0", stale)], "✓ The tree holds for the records on Data.", "check bold"
        )


DATA_ABOUT = f"The records. Edit one, or add one in the {SPARE_ROWS} numbered spare rows, and the counts follow."


def _warnings(sheet: Sheet) -> str:
    return "+".join(f'COUNTIF({area:$},"{WARNING}*")' for area in check_areas(sheet))


def _options(options: Options) -> str:
    """As they would be typed, leaving out what the algorithm implies."""
    implied, typed = resolve({"algorithm": options.algorithm}), []
    for name in options_of():
        value, usual = getattr(options, name), getattr(Options() if name == "algorithm" else implied, name)
        if hasattr(value, "columns"):
            value = "(a DataFrame)"
        if value == usual:
            continue
        if isinstance(value, bool):
            typed.append(flag(name if value else f"no_{name}"))
        elif isinstance(value, dict):
            typed += (f"{flag(name)} '{key}={setting}'" for key, setting in value.items())
        elif isinstance(value, tuple):
            typed.append(f"{flag(name)} '{','.join(value)}'")
        elif isinstance(value, float):
            typed.append(f"{flag(name)} {number(value)}")
        else:
            # A folder's name is the instructor's own business.
            typed.append(f"{flag(name)} {Path(value).name if name in ('test', 'validation') else value}")
    return "  ".join(typed)
