"""The checks on Settings that leave the tree in sight: a doubtful header, totals, counts, gaps, unfinished nodes."""

from xltree.live_workbook.choices import FirstRow, Role
from xltree.live_workbook.machinery.cell_text import GAP
from xltree.live_workbook.machinery.dates import write_date_signs
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.strangers import find_stranger
from xltree.live_workbook.machinery.summaries import find_counts, find_totals
from xltree.live_workbook.machinery.text_dates import write_text_date_signs
from xltree.live_workbook.settings import Caution
from xltree.live_workbook.sheets.checks import Check, column_failure, more_room, show_checks
from xltree.live_workbook.tables import NUMBER, WORD, Column, highest, working
from xltree.table.header import FEWEST_TO_JUDGE, MOSTLY
from xltree.words import plural
from xltree.xlsx.formulas import Expression, Failure, first_that_holds

# A word above numbers is stronger evidence of a header than anything else is against.
_WORD_ABOVE_NUMBERS = -3
_SHOWN_SO_FAR = "Its unfinished nodes are marked."


def write_cautions(machinery: Machinery) -> None:
    checks = {
        Caution.HEADER: _header(machinery),
        Caution.TOTALS: _totals(machinery),
        Caution.STRANGERS: _strangers(machinery),
        Caution.COUNTS: _counts(machinery),
        Caution.DATES: _dates(machinery),
        Caution.TEXT_DATES: _text_dates(machinery),
        Caution.GAPS: _gaps(machinery),
        Caution.SPLITS: _splits(machinery),
        Caution.LEVELS: _levels(machinery),
    }
    show_checks(machinery, checks)


def _header(machinery: Machinery) -> Check:
    votes, said = _write_votes(machinery), machinery.settings.first_row
    like_record = f'AND({said}="{FirstRow.HEADER}",MAX({votes})>0,SUM({votes})>=0)'
    is_large = f"{machinery.totals.records}>={FEWEST_TO_JUDGE}"
    like_header = f'AND({said}="{FirstRow.RECORD}",{is_large},MAX({votes})<=0,MIN({votes})<0)'
    failures = [
        Failure(
            like_record,
            "Row 1 of Data looks like a record. On Settings, say that it is one, or surely a header.",
        ),
        Failure(like_header, "Row 1 of Data looks like a header, but Settings says that it is a record."),
    ]
    return Check("✓ Row 1 of Data looks like what it is said to be.", failures)


def _write_votes(machinery: Machinery) -> Column:
    """For each column: above 0 if its first cell would pass for a value, and below if for a name."""
    columns, table = machinery.columns, working(machinery.choices.sheet, "Row 1 of Data", machinery.capacity.columns)
    firsts, numbers, votes = table.column("Cell", WORD), table.column("Number", NUMBER), table.column("Like a value")
    firsts.fill_down(machinery.text.tidied(machinery.data.cell(1, columns.number[0])))
    numbers.fill_down(machinery.text.number(firsts[0]))
    itself = f"(1-{machinery.choices.header_rows:$})"

    def vote(column: int) -> str:
        first, others = firsts[column], f"({columns.known[column]}-{itself})"
        cases = [
            (f'OR({first}="",{others}<1)', "0"),
            (f"{first}={GAP}", "1"),
            (f"{columns.numbers[column]}>{MOSTLY}*{others}", f'IF({numbers[column]}="",{_WORD_ABOVE_NUMBERS},1)'),
            (f"SUMPRODUCT(({machinery.cells.tidied[column]}={first})*1)>{itself}", "1"),
            (f"2*{columns.different[column]}>{others}", "0"),  # where most labels are new, a new one says nothing
        ]
        return first_that_holds(cases, "-1")

    votes.fill(vote)
    return votes


def _totals(machinery: Machinery) -> Check:
    record = find_totals(machinery)
    row = Expression(f"({record}+{machinery.choices.header_rows})")
    message = "Row {row} of Data looks like a total or a statistic, not a record. Delete it."
    return Check("✓ The table has no row of totals.", [Failure(f"{record}>0", message, {"row": row})])


def _strangers(machinery: Machinery) -> Check:
    record = find_stranger(machinery)
    row = Expression(f"({record}+{machinery.choices.header_rows})")
    message = "Row {row} of Data has a class of its own and is unlike the others. If it is no record, delete it."
    return Check("✓ The first and last rows are like records.", [Failure(f"{record}>0", message, {"row": row})])


def _dates(machinery: Machinery) -> Check:
    signs = write_date_signs(machinery)
    table = working(machinery.choices.sheet, "Columns that could be dates", machinery.capacity.columns)
    as_classes = (
        "{column} seems to hold dates or times, which as classes show as numbers. Type them after an apostrophe, "
        f"or to keep the numbers, choose “{Role.LABELS}” under Exceptions on Settings."
    )
    as_numbers = (
        f"{{column}} seems to hold dates or times. Under Exceptions on Settings, choose “{Role.DATES}” or "
        f"“{Role.TIMES}” to show them so, or “{Role.USE}” for numbers. Type labels such as 3-5 after an apostrophe."
    )
    mixed = (
        "{column} has values that do not fit its exception on Settings, such as a plain number among dates or times. "
        "Correct them, or the exception."
    )
    failures = [
        column_failure(machinery, table.column("Classes"), signs.are_the_classes, as_classes),
        column_failure(machinery, table.column("No exception"), signs.are_unannounced, as_numbers),
        column_failure(machinery, table.column("Mixed"), signs.are_not_as_announced, mixed),
    ]
    return Check("✓ No dates seem to be shown as numbers, or mixed with them.", failures)


def _text_dates(machinery: Machinery) -> Check:
    are_dates = write_text_date_signs(machinery)
    table = working(machinery.choices.sheet, "Columns that have dates as text", machinery.capacity.columns)
    message = (
        "{column} has dates or times as text, so it is not cut at thresholds. Convert them with Text to Columns, "
        f"or choose “{Role.LABELS}” or “{Role.IGNORE}” under Exceptions on Settings."
    )
    failure = column_failure(machinery, table.column("Column"), are_dates, message)
    return Check("✓ No column has dates as text.", [failure])


def _counts(machinery: Machinery) -> Check:
    column = find_counts(machinery)
    message = (
        "{column} seems to say how many records each row stands for, but here a row is one record. "
        f"If so, run `xltree build --weight`. If not, set it to {Role.USE} under Exceptions."
    )
    failure = Failure(f"{column}>0", message, {"column": Expression(machinery.columns.name.pick(column))})
    return Check("✓ The table has no column of counts.", [failure])


def _gaps(machinery: Machinery) -> Check:
    """What lies past an empty row or column may be no part of the table."""
    columns, records = machinery.columns, machinery.records
    column, record = columns.filled.area.find(0), records.filled.area.find(0)
    row = Expression(f"({record}+{machinery.choices.header_rows})")
    failures = [
        Failure(
            f'COUNTIF({columns.filled},">0")<{machinery.totals.width}',
            "Column {column} of Data is empty, and what follows it is counted. Fill it in, or clear what follows.",
            {"column": Expression(column)},
        ),
        Failure(
            f"SUM({records.filled})<{highest(f'{records.filled}*{records.number}')}",
            "Row {row} of Data is empty, and what follows it is counted. Delete it, or clear what follows.",
            {"row": row},
        ),
    ]
    return Check("✓ The table has no empty row or column.", failures)


def _splits(machinery: Machinery) -> Check:
    splits, above_last = machinery.capacity.splits, range(machinery.node_rows[-1].start)
    room = f"{plural(splits, 'split')} and {max(machinery.capacity.branches)} branches on a level"
    crowded = f"SUM({machinery.nodes.unfinished.part(above_last)})>0"
    remedy = f"Lower Maximum depth or raise Minimum size on Settings, or {more_room('splits')}."
    return Check(f"✓ At most {room}.", [Failure(crowded, f"The tree goes beyond {room}. {_SHOWN_SO_FAR} {remedy}")])


def _levels(machinery: Machinery) -> Check:
    room = plural(machinery.capacity.levels, "level")
    too_deep = f"SUM({machinery.nodes.unfinished.part(machinery.node_rows[-1])})>0"
    remedy = f"Set Maximum depth to {machinery.capacity.levels} on Settings, or {more_room('levels')}."
    return Check(f"✓ At most {room}.", [Failure(too_deep, f"The tree goes beyond {room}. {_SHOWN_SO_FAR} {remedy}")])
