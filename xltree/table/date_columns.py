"""Decides whether a column holds dates or times, and in what order its day and month stand."""

import numpy as np

from xltree.arrays import Array
from xltree.choices import DateReading
from xltree.errors import InputError
from xltree.quantities import DAY_ZERO, Precision, Quantity
from xltree.table.columns import Typist
from xltree.table.dates import ORDERS, Form, could_be_minutes, example_of
from xltree.table.magnitudes import SLIPS_OF_TIMES, Sizes
from xltree.table.model import Column, Notation
from xltree.table.raw_column import RawColumn
from xltree.table.spelling import match_name

_ORDER_WORDS = {
    DateReading.DAY_FIRST: " with the day first",
    DateReading.MONTH_FIRST: " with the month first",
    DateReading.YEAR_FIRST: " with the year first",
}


def holds_dates(typist: Typist, name: str) -> bool:
    """Also where a few of its cells are no dates, which `read_dates` then reports."""
    raw = typist.raw[name]
    is_declared_otherwise = raw.declared.is_number or (raw.declared.labels is not None and not raw.declared.is_date)
    if typist.options.dates is DateReading.LABELS or is_declared_otherwise:
        return False
    if raw.is_all_dates:
        return True
    if raw.marks or not raw.dated.any():
        return False
    neither = raw.strays & ~raw.dated
    return not raw.is_mostly_numbers and (not neither.any() or raw.look_like_slips(neither))


def read_dates(typist: Typist, name: str) -> Column:
    """In the first order that is possible. An identifier needs no more; any other column needs `settle_dates`."""
    raw = typist.raw[name]
    _check_all_alike(typist, raw, f" If these are labels, use --categorical '{name}'.")
    return _in_order(raw, _likely_orders(typist, raw)[0])


def settle_dates(typist: Typist, column: Column) -> None:
    """Refuses dates that could be read in two ways, and says how the others were read."""
    name, raw, quantity = column.name, typist.raw[column.name], column.quantity
    _check_one_order(typist, raw, _likely_orders(typist, raw))
    first, last = (quantity.spell(float(end(column.data))) for end in (np.nanmin, np.nanmax))
    order = _ORDER_WORDS[column.notation.date_order] if column.notation.date_order else ""
    units = " in hours and minutes" if _form(raw) is Form.SHORT_TIME else ""
    typist.notices.append(
        f"{name} was read as {quantity}{order}{units}, from {first} to {last}. For labels, use --categorical '{name}'."
    )
    if not column.cell_format:
        shown_as = f"days after {DAY_ZERO}" if quantity is Quantity.DATES else "parts of a day"
        typist.notices.append(f"Excel cannot show {first}, so a workbook's cells hold {name} as {shown_as}.")


def read_dates_like(typist: Typist, name: str, trained: Column) -> Column:
    """For other records, whose column has to hold what the training table's does."""
    raw, quantity = typist.raw[name], trained.quantity
    is_other = raw.known & np.array([not written or written.form.quantity is not quantity for written in raw.dates])
    if is_other.any():
        place, value = typist.first_cell(raw, is_other)
        raise InputError(
            f"{place}: {name} has '{value}', but the training records have {quantity}. "
            f"Write it as in {example_of(trained)}, or empty the cell."
        )
    if not raw.known.any():
        return Column(name, np.full(len(raw.codes), np.nan), quantity=quantity)
    _check_all_alike(typist, raw)
    orders = _orders_of_others(typist, raw, trained.notation.date_order)
    _check_one_order(typist, raw, orders)
    column = _in_order(raw, orders[0])
    if quantity is Quantity.TIMES:
        _check_lengths(typist, raw, trained)
    return column


def _orders_of_others(typist: Typist, raw: RawColumn, trained_order: DateReading | None) -> list[DateReading]:
    """Only the user's word departs from the training's order. Else one slip would turn the other dates round."""
    possible = _possible_orders(raw)
    if not trained_order or typist.options.dates in possible:
        return _likely_orders(typist, raw)
    if trained_order not in possible:
        place, value = typist.first_cell(raw, raw.known & np.isnan(raw.days[trained_order]))
        raise InputError(
            f"{place}: {raw.name} has '{value}', but the training records were read{_ORDER_WORDS[trained_order]}. "
            "Correct it, or write this file's dates as in 2024-03-15."
        )
    is_unusual = _form(raw) is Form.DOTTED_DATE and trained_order is DateReading.MONTH_FIRST
    return possible if is_unusual else [trained_order]


def _check_lengths(typist: Typist, raw: RawColumn, trained: Column) -> None:
    """A spreadsheet that shows 22:15 for minutes and seconds saves just that in a CSV, where it is hours."""
    values, sizes = raw.days[ORDERS[0]], Sizes.of(trained.data)
    longest = int(np.nanargmax(values))
    if could_be_minutes(raw.dates[longest], trained):
        place, value = typist.first_cell(raw, values == values[longest])
        raise InputError(
            f"{place}: {raw.name} has '{value}', which could be hours or minutes. Write it as in {example_of(trained)}."
        )
    if not sizes:
        return
    is_past_midnight = (values >= 1) & (sizes.largest < 1)
    if not (is_outside := sizes.outside(values) | is_past_midnight).any():
        return
    place, value = typist.first_cell(raw, is_outside)
    first, last = (Quantity.TIMES.spell(size, Precision.SECOND) for size in (sizes.smallest, sizes.largest))
    fault = f"{raw.name} has '{value}', far outside the training records' {first} to {last}"
    is_settled = any(match_name(name, [raw.name]) for name in typist.options.valid)
    if not is_settled and (slip := sizes.slip(values, SLIPS_OF_TIMES)):
        raise InputError(
            f"{place}: {fault}. The column would fit at {slip} its size. Write both with hours, minutes and seconds. "
            f"If it is right as it is, add --valid '{raw.name}=0:00..'."
        )
    typist.notices.append(f"{fault}.")


def _in_order(raw: RawColumn, order: DateReading) -> Column:
    form = _form(raw)
    is_numbered = form in (Form.NUMBERED_DATE, Form.DOTTED_DATE)
    notation = Notation(date_order=order if is_numbered else None)
    return Column(raw.name, raw.days[order][raw.codes], notation=notation, quantity=form.quantity)


def _form(raw: RawColumn) -> Form:
    return next(written.form for written in raw.dates if written)


def _check_all_alike(typist: Typist, raw: RawColumn, advice: str = "") -> None:
    name, form = raw.name, _form(raw)
    if not raw.is_all_dates and (neither := raw.strays & ~raw.dated).any():
        place, value = typist.first_cell(raw, neither)
        raise InputError(
            f"{place}: the column {name} has '{value}' among {form.quantity}. Correct or empty the cell. "
            f"If it means missing, use --missing-marks '{value}'.{advice}"
        )
    is_alike = np.array([written is not None and written.form is form for written in raw.dates])
    if (raw.known & ~is_alike).any():
        raise _mixture(typist, raw, is_alike, raw.known & ~is_alike, advice)
    if not _possible_orders(raw):
        not_day_first, not_month_first = (raw.known & np.isnan(raw.days[order]) for order in ORDERS[:2])
        raise _mixture(typist, raw, not_day_first, not_month_first, advice)


def _mixture(typist: Typist, raw: RawColumn, some: Array, others: Array, advice: str) -> InputError:
    (_, one), (place, other) = typist.first_cell(raw, some), typist.first_cell(raw, others)
    return InputError(f"{place}: the column {raw.name} mixes '{other}' with '{one}'. Write them all alike.{advice}")


def _possible_orders(raw: RawColumn) -> list[DateReading]:
    """Those under which every value is a day of the calendar."""
    return [order for order in ORDERS if not np.isnan(raw.days[order][raw.known]).any()]


def _likely_orders(typist: Typist, raw: RawColumn) -> list[DateReading]:
    """What the column itself shows, or else the user's word, the format or the other columns."""
    orders = _possible_orders(raw)
    if _read_alike(raw, orders):
        return orders[:1]
    if given := next((order for order in (typist.options.dates, raw.declared.date_order) if order in orders), None):
        return [given]
    others = [other for other in typist.raw.values() if other.is_all_dates]
    shown_by_others = {usual[0] for other in others if len(usual := _usual_orders(other)) == 1}
    if len(shown_by_others) == 1 and shown_by_others <= set(orders):
        return list(shown_by_others)
    return _usual_orders(raw)


def _usual_orders(raw: RawColumn) -> list[DateReading]:
    """Of the possible ones. With points the day comes first; and 15/03/24, 16/03/24 are a day apart, not a year."""
    orders = _possible_orders(raw)
    if _form(raw) is Form.DOTTED_DATE and DateReading.DAY_FIRST in orders:
        orders = [order for order in orders if order is not DateReading.MONTH_FIRST]
    if DateReading.YEAR_FIRST in orders and len(orders) > 1:
        *spans, year_first_span = (np.ptp(raw.days[order][raw.known]) for order in orders)
        if min(spans) < year_first_span:
            orders.remove(DateReading.YEAR_FIRST)
    return orders


def _read_alike(raw: RawColumn, orders: list[DateReading]) -> bool:
    return all(np.array_equal(raw.days[order], raw.days[orders[0]], equal_nan=True) for order in orders)


def _check_one_order(typist: Typist, raw: RawColumn, orders: list[DateReading]) -> None:
    if _read_alike(raw, orders):
        return
    first = orders[0]
    second = next(order for order in orders if not _read_alike(raw, [first, order]))
    differs = raw.known & (raw.days[first] != raw.days[second])
    place, value = typist.first_cell(raw, differs)
    one, other = (Quantity.DATES.spell(raw.days[order][np.argmax(differs)]) for order in (first, second))
    raise InputError(
        f"{place}: the column {raw.name} has '{value}', which could mean {one} or {other}. "
        f"Say which with --dates {first} or --dates {second}."
    )
