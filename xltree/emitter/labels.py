"""How labels are written on Data, so that every spreadsheet program counts each one exactly."""

import math
import re
from collections.abc import Iterable, Sequence

from xltree.table.model import MISSING, Column, Table
from xltree.table.spelling import fold
from xltree.words import shorten
from xltree.xlsx.formulas import ESCAPE_LIKE, Value

MISSING_TEXT = "[missing]"

_LONGEST = 100
_WILDCARDS = str.maketrans("*?~", "∗¿∼")
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,9}")
# Words that some program, in some language, reads as a boolean, a number or a date.
_NOT_TEXT = re.compile(
    "true|false|wahr|falsch|vrai|faux|verdadero|verdadeiro|vero|falso|waar|onwaar|sant|sann|sand|usann|falskt?|tosi"
    "|epätosi|prawda|fałsz|ne?pravda|pravda|igaz|hamis|doğru|yanl[ıi]ş|истина|ложь|inf|infinity|nan"
    r"|(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)\W*"
)

Legend = dict[str, Value]


def _is_plain(label: str) -> bool:
    if not label[:1].isalpha() or len(label) > _LONGEST or any(map(str.isdigit, label)):
        return False
    has_wildcard = label != label.translate(_WILDCARDS)
    return not has_wildcard and not _NOT_TEXT.fullmatch(label.casefold())


def pickable(name: str) -> str:
    """A pick from a dropdown is typed in, so a name such as 2019, 1-2 or May 5 needs brackets to stay as it is."""
    letters = "".join(character for character in name if not character.isdigit())
    is_safe = name[:1].isalpha() and not _NOT_TEXT.fullmatch(letters.casefold())
    return name if is_safe else f"[{name}]"


def legend(labels: Sequence[str]) -> Legend:
    """Each label's stand-in. A column's labels are treated alike: as typed, as numbers, or in brackets."""
    if all(map(_WHOLE_NUMBER.fullmatch, labels)):
        return {label: int(label) for label in labels}
    words = [label for label in labels if label != MISSING]
    alike = len({fold(word) for word in words}) < len(words)
    if not alike and all(map(_is_plain, words)):
        return {label: MISSING_TEXT if label == MISSING else label for label in labels}
    taken, stored = {fold(MISSING_TEXT)}, {MISSING: MISSING_TEXT}
    for word in words:
        core = ESCAPE_LIKE.sub("ˍ", shorten(word, _LONGEST).translate(_WILDCARDS))
        text, repeat = f"[{core}]", 1
        while fold(text) in taken:
            repeat += 1
            text = f"[{core} #{repeat}]"
        taken.add(fold(text))
        stored[word] = text
    return {label: stored[label] for label in labels}


def legends(tables: Iterable[Table]) -> dict[str, Legend]:
    """One legend for each column, covering its labels in every table and at every stage of preparation."""
    labels: dict[str, dict[str, None]] = {}
    for table in tables:
        for column in (*table.attributes, table.target):
            if not column.numeric:
                labels.setdefault(column.name, {}).update(dict.fromkeys(column.labels))
    return {name: legend(list(seen)) for name, seen in labels.items()}


def stored_cells(column: Column, legends: dict[str, Legend]) -> list[Value]:
    """An attribute's or the target's cells, as they stand on a sheet."""
    if column.numeric:
        return [MISSING_TEXT if math.isnan(value) else value for value in column.data.tolist()]
    return [legends[column.name][column.labels[code]] for code in column.data.tolist()]
