"""Formulas that read one pasted cell as `build` would: as a label, a number, or a missing value."""

from collections.abc import Iterable
from string import digits

from xltree.live_workbook.choices import LONGEST_KEY
from xltree.live_workbook.tables import PHRASE, WORD, Working
from xltree.table.model import MISSING
from xltree.table.raw_column import NO_NUMBER
from xltree.table.spelling import MISSING_MARKS
from xltree.table.statistics import KEPT_DIGITS
from xltree.xlsx.formulas import first_that_holds, literal

GAP = literal(MISSING)
# Keys start with a mark, so that no program reads one as a number, a date or a comparison.
GAP_KEY = '":¿"'
# In a column of numbers these are missing too, but elsewhere they are labels.
LIKE_NAN = sorted(NO_NUMBER - MISSING_MARKS)

_LOOK_ALIKES = {" ": "", "*": "∗", "?": "¿", "~": "∼"}
_BETWEEN_MARKS = "¦"


def substituted(text: object, replacements: Iterable[tuple[str, str]]) -> str:
    formula = f"{text}"
    for old, new in replacements:
        formula = f"SUBSTITUTE({formula},{literal(old)},{literal(new)})"
    return formula


def is_one_of(character: str, characters: str) -> str:
    """Also true of no character at all."""
    return f"ISNUMBER(FIND({character},{literal(characters)}))"


def has_leading_zero(text: object) -> str:
    second = f'MID({text}&" ",2,1)'
    return f'AND(LEFT({text},1)="0",{is_one_of(second, digits)})'


def as_text(cell: object) -> str:
    return f"IF(ISLOGICAL({cell}),{_truth(cell)},{_trimmed(cell)})"


def _truth(boolean: object) -> str:
    """It would otherwise be spelt in the program's language, or as a number."""
    return f'IF({boolean},"True","False")'


def _trimmed(cell: object) -> str:
    return f'TRIM(SUBSTITUTE({cell}&"","\xa0"," "))'


def label_key(tidied: object) -> str:
    """What a label's spellings share. Programs ignore its case themselves."""

    def is_letter(from_end: int) -> str:
        letter = f"LEFT(RIGHT({tidied},{from_end}),1)"
        return f"NOT(EXACT(UPPER({letter}),LOWER({letter})))"

    ends_a_word = f'IF(RIGHT({tidied},1)=".",AND(LEN({tidied})>2,{is_letter(2)},{is_letter(3)}),FALSE)'
    stem = f'IF({ends_a_word},LEFT({tidied},LEN({tidied})-1),{tidied}&"")'
    return f'IF({tidied}="",{GAP_KEY},":"&LEFT({substituted(stem, _LOOK_ALIKES.items())},{LONGEST_KEY}))'


class CellText:
    """The formulas that need a cell of their own to refer to."""

    def __init__(self, table: Working) -> None:
        self.decimal_mark = table.column("Decimal mark", WORD)[0].set_formula('MID(1/2&"",2,1)')
        self._like_nan = table.column("Like NaN", WORD)[0].set(self._listed(LIKE_NAN))
        self._marks = table.column("Missing", PHRASE)[0].set(self._listed(sorted(MISSING_MARKS)))
        self._like_nan.style, self._marks.style = "shrink", "spill"

    @staticmethod
    def _listed(marks: list[str]) -> str:
        return _BETWEEN_MARKS.join(["", *marks, ""])

    @staticmethod
    def _is_listed(text: object, marks: str) -> str:
        return f'ISNUMBER(FIND("{_BETWEEN_MARKS}"&{text}&"{_BETWEEN_MARKS}",{marks}))'

    def is_like_nan(self, tidied: object) -> str:
        return self._is_listed(tidied, f"{self._like_nan:$}")

    def tidied(self, raw: str) -> str:
        """A number stays one, an empty cell gives empty text, and an error or a missing mark gives GAP."""
        cases = [
            (f"ISBLANK({raw})", '""'),
            (f"ISERROR({raw})", GAP),
            (f"ISLOGICAL({raw})", _truth(raw)),
            (f"ISNUMBER({raw})", raw),
            (self._is_listed(_trimmed(raw), f"{self._marks:$}"), GAP),
        ]
        return first_that_holds(cases, _trimmed(raw))

    def number(self, tidied: object) -> str:
        """To 15 digits, or else empty text. Text counts if it is a plain number with a point, but not 007 or 10-14."""
        local, unsigned = f'SUBSTITUTE({tidied},".",{self.decimal_mark:$})', f'SUBSTITUTE({tidied},"-","")'
        # VALUE also reads dates, times and percentages, but not with an exponent after them.
        is_plain = f'ISNUMBER(VALUE(LEFT({local},FIND("e",LOWER({tidied})&"e")-1)&"e0"))'
        is_code = f'OR({has_leading_zero(unsigned)},FIND(".",{unsigned}&".")>{KEPT_DIGITS + 1})'
        spelt = f'IF(OR({is_code},ISNUMBER(FIND(",",{tidied})),NOT({is_plain})),"",IFERROR(VALUE({local})*1,""))'
        may_be = is_one_of(f'LEFT({tidied}&" ",1)', f"+-.{digits}")
        return f'IF(ISNUMBER({tidied}),VALUE({tidied}&"")*1,IF({may_be},{spelt},""))'
