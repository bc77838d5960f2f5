"""What Settings reports back: how each column is taken, what came of each override, and whether all is well."""

from enum import StrEnum

from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.start import Role, Start
from xltree.table.model import Column
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import Formula, first_that_holds, is_warning, literal, sentence

_APPLIED = "✓ Applied"
_GROWN = "✓ The tree is grown from {records} records."
_IS_IDENTIFIER = " {column} is an identifier."
_LEFT_OUT = " Left out for want of a class: {records}."


class _Kind(StrEnum):
    CLASS = "the class"
    NUMBERS = "numbers"
    LABELS = "labels"
    IGNORED = "ignored"
    IDENTIFIER = "an identifier"
    EMPTY = "empty"


def write_report(machinery: Machinery, start: Start) -> Cell:
    """Gives the cell that holds 1 while the tree can be trusted."""
    kinds = {column.name: _kind(start, column, role) for column, role in zip(start.table.columns, start.roles)}
    _write_columns(machinery, start, kinds)
    _write_overrides(machinery, start)
    settings, all_is_well = machinery.settings, _all_is_well(machinery, start, kinds)
    warnings = [(is_warning(check), f"{check}") for check in settings.limits.values()]
    settings.status.set(Formula(first_that_holds(warnings, all_is_well.text), all_is_well.value))
    trusted = machinery.slots.sheet.labelled("Within limits").add(None)
    return trusted.set_formula(f"IF({is_warning(settings.status)},0,1)")


def _kind(start: Start, column: Column, role: Role) -> _Kind:
    if column is start.table.target:
        return _Kind.CLASS
    if column.name in start.table.attribute_names:
        return _Kind.NUMBERS if column.numeric else _Kind.LABELS
    if role is Role.IGNORE:
        return _Kind.IGNORED
    is_empty = column.missing.all() or (not column.numeric and not any(column.labels))
    return _Kind.EMPTY if is_empty else _Kind.IDENTIFIER


def _all_is_well(machinery: Machinery, start: Start, kinds: dict[str, _Kind]) -> Formula:
    """The status within limits, which names what was left out."""
    columns, totals = machinery.columns, machinery.totals
    parts = [sentence(_GROWN, records=totals.records)]
    for row in range(columns.rows):
        named = sentence(_IS_IDENTIFIER, column=columns.name[row])
        parts.append(f'IF({columns.identifier[row]}>{columns.used[row]},{named},"")')
    parts.append(f'IF({totals.left_out}>0,{sentence(_LEFT_OUT, records=totals.left_out)},"")')
    identifiers = [_IS_IDENTIFIER.format(column=name) for name, kind in kinds.items() if kind is _Kind.IDENTIFIER]
    return Formula("&".join(parts), "".join([_GROWN.format(records=len(start.table)), *identifiers]))


def _write_columns(machinery: Machinery, start: Start, kinds: dict[str, _Kind]) -> None:
    shown, columns = machinery.settings.columns, machinery.columns

    def taken_as(row: int) -> str:
        why_unused = [(f'{shown.role[row]}="{Role.IGNORE}"', literal(_Kind.IGNORED))]
        why_unused.append((f"{columns.identifier[row]}=1", literal(_Kind.IDENTIFIER)))
        cases = [
            (f"{columns.filled[row]}=0", '""'),
            (f"{row + 1}={machinery.totals.target:$}", literal(_Kind.CLASS)),
            (f"{columns.used[row]}=0", first_that_holds(why_unused, literal(_Kind.EMPTY))),
            (f"{columns.is_number[row]}=1", literal(_Kind.NUMBERS)),
        ]
        return first_that_holds(cases, literal(_Kind.LABELS))

    shown.name.show(lambda row: f"{columns.name[row]}", list(kinds), "bold")
    shown.taken_as.show(taken_as, list(kinds.values()))
    cuts = [start.cuts.get(name, "") for name in kinds]
    shown.threshold.show(lambda row: f'IF({columns.used[row]}=1,{columns.cut[row]},"")', cuts, "left")


def _write_overrides(machinery: Machinery, start: Start) -> None:
    shown, keys, nodes = machinery.settings.overrides, machinery.overrides, machinery.nodes

    def outcome(row: int) -> str:
        asks = nodes.asks.pick(nodes.name.area.find(keys.node[row]))
        cases = [
            (f"{asks}=0", '"✗ Not applied: the node is a leaf"'),
            (f"{asks}={keys.attribute[row]}", f'"{_APPLIED}"'),
        ]
        found = first_that_holds(cases, '"✗ Not applied: it cannot divide the node, or a row above decides it"')
        is_empty = f'OR({shown.node[row]}="",{shown.attribute[row]}="")'
        return f'IF({is_empty},"",IFERROR({found},"✗ Not applied: there is no such node"))'

    shown.outcome.show(outcome, [_APPLIED for _ in start.problem.forced_splits], "check nowrap spill indent")
    shown.sheet.highlight(shown.outcome.area, f'LEFT({shown.outcome[0]},1)="✗"', "crossed")
    shown.sheet.offer(shown.attribute.area, machinery.columns.name.area)
