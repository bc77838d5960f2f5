"""Mathematics as a small tree, which each format spells in its own way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from xltree.words import amount
from xltree.xlsx.autofit import text_width


@dataclass(frozen=True)
class Text:
    """Upright words, which are never read as mathematics."""

    text: str


@dataclass(frozen=True)
class Variable:
    text: str


@dataclass(frozen=True)
class Number:
    text: str


@dataclass(frozen=True)
class Sign:
    text: str


@dataclass(frozen=True)
class Row:
    items: tuple["Maths", ...]


@dataclass(frozen=True)
class Fraction:
    above: "Maths"
    below: "Maths"


@dataclass(frozen=True)
class Subscript:
    base: "Maths"
    script: "Maths"


@dataclass(frozen=True)
class Superscript:
    base: "Maths"
    script: "Maths"


@dataclass(frozen=True)
class Root:
    inner: "Maths"


@dataclass(frozen=True)
class Brackets:
    inner: "Maths"
    marks: str = "()"


@dataclass(frozen=True)
class Sum:
    """Σ, with what it runs over under it."""

    over: "Maths"
    inner: "Maths"


Maths = Text | Variable | Number | Sign | Row | Fraction | Subscript | Superscript | Root | Brackets | Sum
# One side of an equation, as the pieces between which a line may break.
Terms = Sequence[Maths]

EQUALS, PLUS, MINUS, TIMES = map(Sign, "=+−×")
ONE, TWO = Number("1"), Number("2")
# A longer name would leave no room for its equation. In the width of a digit.
_WIDEST_NAME = 32


def row(*items: Maths) -> Row:
    return Row(items)


def decimal_text(value: float) -> str:
    """Three decimals; or none for a whole number, or two digits of one too small for that."""
    if 0 < abs(value) < 0.01:
        text = f"{value:.2g}"
    else:
        text = f"{value + 0.0:.0f}" if abs(value - round(value)) < 1e-9 else f"{value:.3f}"
    return text.replace("-", "−")


def count_text(records: float) -> str:
    return decimal_text(records) if records < 0.1 else amount(records)


def decimal(value: float) -> Number:
    return Number(decimal_text(value))


def operand(value: float) -> Maths:
    """A number that follows a sign."""
    return Brackets(decimal(value)) if value < 0 else decimal(value)


def count(records: float) -> Number:
    return Number(count_text(records))


def share(part: float, whole: float) -> Fraction:
    return Fraction(count(part), count(whole))


def squared(base: Maths) -> Superscript:
    return Superscript(base if isinstance(base, Variable | Brackets) else Brackets(base), TWO)


def log2(of: Maths) -> Row:
    return row(Subscript(Text("log"), TWO), of)


def named(name: str, subject: str) -> Text:
    """Such as Entropy(Sunny)."""
    kept = subject[: 2 * _WIDEST_NAME]
    while text_width(kept) > _WIDEST_NAME:
        kept = kept[:-1]
    return Text(f"{name}({subject})" if kept == subject else f"{name}({kept}…)")


def added(terms: Iterable[Maths]) -> list[Maths]:
    return [row(PLUS, term) if position else term for position, term in enumerate(terms)]


def subtracted(terms: Iterable[Maths]) -> list[Maths]:
    return [row(MINUS, term) for term in terms]


def width(maths: Maths) -> float:
    """Roughly, in the width of a digit."""
    match maths:
        case Sign():
            return 2.2
        case Text(text) | Variable(text) | Number(text):
            return text_width(text)
        case Row(items):
            return sum(map(width, items))
        case Fraction(above, below):
            return max(width(above), width(below)) + 0.8
        case Subscript(base, script) | Superscript(base, script):
            return width(base) + 0.8 * width(script)
        case Root(inner) | Brackets(inner):
            return width(inner) + 1.8
        case Sum(over, inner):
            return max(3, 0.8 * width(over)) + width(inner)
