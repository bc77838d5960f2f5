"""What Settings reports back: how each column is taken, what came of each request, and whether all is well."""

from enum import StrEnum

from xltree.live_workbook.choices import Role
from xltree.live_workbook.machinery.columns import column_named
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.settings import Limit
from xltree.live_workbook.start import Start, Treatment, is_empty
from xltree.live_workbook.tables import PHRASE, Column, working
from xltree.table import model
from xltree.words import plural
from xltree.xlsx.formulas import Expression, Formula, first_that_holds, is_warning, listed, literal, sentence

_APPLIED = "✓ Applied"
_GROWN = "✓ The tree predicts {target} from {records} records."
_IS_IDENTIFIER, _IS_IGNORED = " {column} is an identifier.", " {column} is ignored."
_LEFT_OUT = " Left out for want of a class: {records}."
_FORCED = " What if? on Settings forces {nodes}."


class _Kind(StrEnum):
    CLASS = "the class"
    NUMBERS = "numbers"
    DATES = "dates"
    TIMES = "times"
    LABELS = "labels"
    IGNORED = "ignored"
    IDENTIFIER = "an identifier"
    EMPTY = "empty"


_REMARKS = {_Kind.IDENTIFIER: _IS_IDENTIFIER, _Kind.IGNORED: _IS_IGNORED}


def write_report(machinery: Machinery, start: Start) -> None:
    kinds = {column.name: _kind(start, column) for column in start.table.columns}
    _write_columns(machinery, kinds)
    _write_exceptions(machinery, start)
    _write_overrides(machinery, start)
    settings, all_is_well = machinery.settings, _all_is_well(machinery, start, kinds)
    warnings = [(is_warning(check), f"{check}") for check in settings.checks.values()]
    forced = forced_remark(machinery, start)
    status = f"{first_that_holds(warnings, all_is_well.text)}&{forced.text}"
    settings.status.set(Formula(status, f"{all_is_well.value}{forced.value}"))
    machinery.choices.trusted.set_formula(
        f"IF(OR({listed(is_warning(settings.checks[limit]) for limit in Limit)}),0,1)"
    )


def forced_remark(machinery: Machinery, start: Start) -> Formula:
    """For a status, since a row under What if? outlasts the table that it was meant for."""
    count, stored = f'SUMPRODUCT(({machinery.settings.overrides.outcome}="{_APPLIED}")*1)', start.problem.forced_splits
    remark = sentence(_FORCED, nodes=Expression(f'{count}&IF({count}=1," node"," nodes")'))
    return Formula(f'IF({count}=0,"",{remark})', _FORCED.format(nodes=plural(len(stored), "node")) if stored else "")


def _kind(start: Start, column: model.Column) -> _Kind:
    if column is start.table.target:
        return _Kind.CLASS
    if column.name in start.table.attribute_names:
        return _Kind(column.quantity) if column.numeric else _Kind.LABELS
    if start.exceptions.get(column.name, Treatment()).role is Role.IGNORE:
        return _Kind.IGNORED
    return _Kind.EMPTY if is_empty(column) else _Kind.IDENTIFIER


def _all_is_well(machinery: Machinery, start: Start, kinds: dict[str, _Kind]) -> Formula:
    """The status within limits, which names what was left out."""
    columns, totals = machinery.columns, machinery.totals
    remarks = working(machinery.choices.sheet, "Remarks on the columns", columns.rows).column("Remark", PHRASE)
    cases = [
        (f'{machinery.settings.columns.taken_as[0]}="{kind}"', sentence(remark, column=columns.name[0]))
        for kind, remark in _REMARKS.items()
    ]
    remarks.fill_down(first_that_holds(cases, '""'))
    parts = [sentence(_GROWN, target=Expression(columns.name.pick(totals.target)), records=totals.records)]
    parts += [f"{remarks[row]}" for row in range(remarks.rows)]
    parts.append(f'IF({totals.left_out}>0,{sentence(_LEFT_OUT, records=totals.left_out)},"")')
    said = [_REMARKS[kind].format(column=name) for name, kind in kinds.items() if kind in _REMARKS]
    grown = _GROWN.format(target=start.table.target_name, records=len(start.table))
    return Formula("&".join(parts), "".join([grown, *said]))


def _write_columns(machinery: Machinery, kinds: dict[str, _Kind]) -> None:
    shown, columns = machinery.settings.columns, machinery.columns

    def taken_as(row: int) -> str:
        why_unused = [(f'{columns.role[row]}="{Role.IGNORE}"', literal(_Kind.IGNORED))]
        why_unused.append((f"{columns.identifier[row]}=1", literal(_Kind.IDENTIFIER)))
        cases = [
            (f"{columns.filled[row]}=0", '""'),
            (f"{row + 1}={machinery.totals.target:$}", literal(_Kind.CLASS)),
            (f"{columns.used[row]}=0", first_that_holds(why_unused, literal(_Kind.EMPTY))),
            (f"{columns.is_number[row]}=0", literal(_Kind.LABELS)),
            (f'{columns.role[row]}="{Role.DATES}"', literal(_Kind.DATES)),
            (f'{columns.role[row]}="{Role.TIMES}"', literal(_Kind.TIMES)),
        ]
        return f'IFERROR({first_that_holds(cases, literal(_Kind.NUMBERS))},"")'

    shown.name.show(lambda row: f'IFERROR({columns.name[row]},"")', list(kinds), "bold shrink")
    shown.taken_as.show(taken_as, list(kinds.values()))


def _show_outcomes(outcomes: Column, formulas: list[str], applied: int) -> None:
    outcomes.show(formulas.__getitem__, [_APPLIED] * applied, "check nowrap spill indent")
    outcomes.head.style = "indent"
    outcomes.head.sheet.highlight(outcomes.area, f'LEFT({outcomes[0]},1)="✗"', "crossed")


def _write_exceptions(machinery: Machinery, start: Start) -> None:
    shown, columns = machinery.settings.exceptions, machinery.columns

    def outcome(row: int) -> str:
        column = machinery.excepted[row]
        cases = [
            (f'{shown.name[row]}=""', '""'),
            (f"{column}=0", '"✗ Not on Data"'),
            (f"{columns.exception.pick(column)}<>{row + 1}", '"✗ A row above decides"'),
            (f'AND({shown.cut_at[row]}<>"",{columns.is_number.pick(column)}=0)', '"✗ No numbers to cut"'),
        ]
        return f'IFERROR({first_that_holds(cases, literal(_APPLIED))},"")'

    _show_outcomes(shown.outcome, list(map(outcome, range(shown.rows))), len(start.exceptions))
    shown.sheet.offer(shown.name.area, columns.name.area)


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
        is_gone = f"IFERROR({column_named(machinery, shown.attribute[row])},0)=0"
        unusable = [(is_empty, '""'), (is_gone, '"✗ Not applied: Data has no such column"')]
        return first_that_holds(unusable, f'IFERROR({found},"✗ Not applied: there is no such node")')

    _show_outcomes(shown.outcome, list(map(outcome, range(shown.rows))), len(start.problem.forced_splits))
    shown.sheet.offer(shown.attribute.area, machinery.columns.name.area)
