"""Small pieces of English shared by messages, reports and sheets."""

import math
from collections.abc import Iterable


def listing(items: Iterable[object], joiner: str = "and", most: int = 12) -> str:
    """`a, b and c`, cut short after `most` items."""
    names = [str(item) for item in items]
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}"


def plural(count: float, noun: str, nouns: str = "") -> str:
    return f"{round(count, 2):,} {noun if count == 1 else nouns or noun + 's'}"


def number(value: float) -> str:
    """A number with the 15 digits that spreadsheets keep, and no needless `.0`."""
    return f"{value + 0.0:.15g}"


def amount(count: float) -> str:
    """A count, which weights or sharing may have made a fraction."""
    return str(count) if isinstance(count, int) else f"{math.floor(count * 100 + 0.5 + 1e-7) / 100:.2f}"


def money(total: float) -> str:
    return f"{total + 0.0:,.2f}".removesuffix(".00").replace("-", "−")


def name_and_id(name: str, student: str) -> str:
    return f"{name} ({student})" if name else student


def capitalised(text: str) -> str:
    """Unlike str.capitalize, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def rounded(value: float) -> str:
    """For a sentence: three decimals, or three digits of a small number."""
    return number(round(value, 3)) if abs(value) >= 0.1 else f"{value + 0.0:.3g}"
