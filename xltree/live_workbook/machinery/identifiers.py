"""table/identifiers.py as formulas, made from its constants."""

from collections.abc import Iterable

from xltree.live_workbook.machinery.cell_text import is_one_of, substituted
from xltree.live_workbook.machinery.layout import Machinery
from xltree.table import identifiers as rule
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import listed, literal


def words_in(name: Cell) -> str:
    """In lower case, with a space before and after each."""
    spaced = substituted(f"LOWER({name})", ((mark, " ") for mark in rule.WORD_BREAKS))
    return f'" "&TRIM({spaced})&" "'


def has_one_of(words: Cell, wanted: Iterable[str]) -> str:
    """`words` is a cell from `words_in`."""
    return "OR(" + listed(f'ISNUMBER(FIND(" {word} ",{words}))' for word in wanted) + ")"


def looks_like_identifier(machinery: Machinery, column: int, distinct: str) -> str:
    """`distinct` counts the column's different known values."""
    columns, serials = machinery.columns, machinery.cells.serials[column]
    known, numbers = columns.known[column], columns.numbers[column]
    as_labels = f"AND({known}>={rule.FEWEST_LABELS},{distinct}>={literal(rule.DISTINCT_SHARE)}*{known})"
    are_whole_and_distinct = f"AND({numbers}>={rule.FEWEST_NUMBERS},COUNT({serials})={numbers},{distinct}={numbers})"
    is_measure = has_one_of(columns.words[column], rule.MEASURES)
    counts_records = f"AND({_numbers_the_records(machinery, column)},NOT({is_measure}))"
    as_numbers = f"IF({are_whole_and_distinct},OR({_names_an_id(machinery, column)},{counts_records}),FALSE)"
    is_stamp = f"AND({as_labels},{_stamps_the_records(machinery, column)})"
    return f"IF({columns.is_number[column]}=1,OR({as_numbers},{is_stamp}),{as_labels})"


def _ends_with_one_of(words: Cell, endings: Iterable[str]) -> str:
    return listed(f'RIGHT({words},{len(word) + 2})=" {word} "' for word in endings)


def _stamps_the_records(machinery: Machinery, column: int) -> str:
    least, most = machinery.columns.least[column], machinery.columns.most[column]
    words, days = machinery.columns.words[column], rule.RECENT_DAYS
    has_times = f"COUNT({machinery.cells.serials[column]})<{machinery.columns.numbers[column]}"
    is_one_word = f'ISERROR(FIND(" ",TRIM({words})))'
    are_days = f"{least}>={days.start},{most}<{days.stop},OR({is_one_word},{has_times})"
    return f"AND(OR({_ends_with_one_of(words, rule.STAMP_WORDS)}),{are_days})"


def _names_an_id(machinery: Machinery, column: int) -> str:
    name, words = machinery.columns.name[column], machinery.columns.words[column]
    last_words = _ends_with_one_of(words, rule.ID_WORDS)
    endings = listed(f'EXACT(RIGHT({name},2),"{ending}")' for ending in rule.ID_ENDINGS)
    has_ending = f"AND(OR({endings}),{is_one_of(f'LEFT(RIGHT({name},3),1)', rule.BEFORE_ID_ENDING)})"
    unnamed = listed(f'EXACT({name},"{word}")' for word in rule.UNNAMED)
    return f"OR({last_words},{has_ending},AND({machinery.choices.header_rows:$}=1,OR({unnamed})))"


def _numbers_the_records(machinery: Machinery, column: int) -> str:
    columns, serials = machinery.columns, machinery.cells.serials[column]
    numbers, least, most = columns.numbers[column], columns.least[column], columns.most[column]
    starts = listed(f"{least}={first}" for first in rule.FIRST_NUMBERS)
    is_shuffled_count = f"AND({numbers}>={rule.FEWEST_SHUFFLED},OR({starts}),{most}-{least}={numbers}-1)"
    return f"OR(MIN({serials})=MAX({serials}),{is_shuffled_count})"
