"""Table: where the records come from, and how they were read."""

from xltree.app.controls import field, file_box, select
from xltree.app.markup import Html, Piece, button, card, scrolling, tag
from xltree.app.messages import notice_list, problem_place
from xltree.app.reading import PART_WORDS, Part, find, part_of
from xltree.app.state import Slot, View
from xltree.app.views.screen import Screen, waiting
from xltree.lesson_files import lessons
from xltree.options import OPTIONS, Group, Options
from xltree.table.columns import Typist
from xltree.table.date_columns import holds_dates
from xltree.table.locate import Located
from xltree.table.spelling import tidy
from xltree.words import plural, shorten

_ROWS_SHOWN = 100
_OF_NUMBERS = (Part.NUMBERS, Part.WEIGHT)
_FIRST = ("range", "header", "sheet")


def lesson_picker(screen: Screen) -> Html:
    own = {} if screen.state.lesson else {"": "Your own table"}
    return field("lesson", select("lesson", own | lessons(), screen.state.lesson, "lesson"), label="Lesson")


def table_view(screen: Screen) -> Piece:
    found = screen.attempt(lambda: find(screen.desk))
    study, controls = screen.study, screen.controls
    others = [name for name, option in OPTIONS.items() if option.group is Group.READING and name not in _FIRST]
    corrections = [
        [controls.of(name) for name in _FIRST],
        tag("details", tag("summary", "More ways to correct it"), map(controls.of, others), id="more-reading"),
    ]
    assumed = card("What was assumed", notice_list(study.notices)) if study and study.notices else None
    return [
        tag("div.heading", tag("h1", "Choose a table"), tag("p", "One row for each record, and a column to predict.")),
        _sources(screen),
        tag(
            "div.columns",
            tag("div.wide", _as_read(screen, found) if found else waiting("The table will show here"), assumed),
            tag("div.side", card("If it was read wrongly", corrections)),
        ),
    ]


def _sources(screen: Screen) -> Html:
    box = tag("textarea", rows=2, id="control-paste", placeholder="Paste from Excel, with the headings")
    use = button("Use these cells", "paste", name="paste", data_from="control-paste")
    kinds = "Excel, CSV, ods or ARFF; or a lesson that you downloaded here."
    return tag(
        "div.sources.card",
        lesson_picker(screen),
        file_box(screen.state, Slot.TABLE, "Or your own file", kinds, several=True),
        field("paste", [box, use], label="Or paste cells"),
    )


def _as_read(screen: Screen, found: Located) -> Html:
    table = screen.study.model.training if screen.study else None
    typist = Typist(found, screen.study.options if screen.study else Options())
    raw, heads = typist.raw, []
    for position, name in enumerate(found.columns):
        part = part_of(table, name) if table else ""
        choices: dict[str, str] = {} if part else {"": "As recognised"}
        could_be_numbers = raw[name].marks and raw[name].declared.labels is None
        choices |= {one: words for one, words in PART_WORDS.items() if could_be_numbers or one not in _OF_NUMBERS}
        if holds_dates(typist, name):
            choices[Part.NUMBERS] = "Dates or times"
        chooser = select(f"column-{position}", choices, part, "part", aria_label=f"{name} is")
        heads.append(tag(f"th.{part}" if part else "th", tag("span", name), chooser, scope="col"))
    columns = [found.cells(name) for name in found.columns]
    rows = [
        tag("tr", [tag("td", shorten(tidy(column.at(record)), 80), dir="auto") for column in columns])
        for record in range(min(_ROWS_SHOWN, len(found.rows)))
    ]
    size = plural(len(found.rows), "row")
    if len(found.rows) > _ROWS_SHOWN:
        size += f", of which the first {_ROWS_SHOWN} are shown"
    onward = button("See the tree", "go", View.TREE, look="main") if table else None
    return card(
        "The table as it was read",
        tag("div.row", tag("p", f"{size}. Under each heading, say what the column is."), onward),
        [problem_place(f"column-{position}") for position in range(len(heads))],
        scrolling(
            "The records", tag("table.records", tag("thead", tag("tr", heads)), tag("tbody", rows)), "scroll.tall"
        ),
    )
