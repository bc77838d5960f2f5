"""Predict: a new case, followed down whichever tree has grown."""

from string import digits

from xltree.live_workbook.choices import Role
from xltree.live_workbook.machinery.cell_text import GAP_KEY, as_text, is_one_of
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.walking import STRAY, Walk, follow, key_in, label_code
from xltree.live_workbook.node_names import node_name
from xltree.live_workbook.settings import NAME_WIDTH
from xltree.live_workbook.sheets.view import View
from xltree.live_workbook.tables import NUMBER, PHRASE, WORD, Column, Listing, working
from xltree.quantities import FIRST_DAY_SHOWN, Precision, Quantity
from xltree.table import model
from xltree.table.dates import AN_HOUR
from xltree.table.model import MISSING, Table
from xltree.xlsx.cells import REST, Cell
from xltree.xlsx.formulas import WARNING, Formula, Value, first_that_holds, is_warning, literal, sentence
from xltree.xlsx.sheet import Other, Sheet
from xltree.xlsx.theme import formatted

_NO_BRANCH = "The case stops here, since its next value has no branch."
_NO_NUMBER = f"{WARNING} The case stops here, since its next value should be a plain number, or a date or time."
_NO_RULE = "None. The case reaches no leaf, so it gets the commonest class of the node where it stops."
_NOT_A_VALUE = f"{WARNING} {{value}} is not a value of {{column}}."
_NOT_A_NUMBER = f"{WARNING} {{value}} is not a plain number, which {{column}} needs."
_NOT_A_DATE = f"{WARNING} {{value}} does not fit {{column}}. Write a date as 2024-03-15, and a time as 09:30:00."
_MISFITS = f"{WARNING} The case does not fit the table on Data. Change the values that are marked."


def write_predict(view: View) -> Sheet:
    """It starts with the first record for its case."""
    lead = "Pick or type a value beside each attribute. Leave it empty if it is not known."
    sheet = view.open("Predict", "Predict a new case", lead)
    values = _write_case(view, sheet)
    typed = _read_case(view, values)
    _mark_misfits(view, sheet, values, _find_misfits(view, typed))
    _write_result(view, sheet, _follow(view, typed))
    sheet.widths |= {1: NAME_WIDTH, 2: 22}
    return sheet


def _write_case(view: View, sheet: Sheet) -> Column:
    table, columns = view.start.table, view.machinery.columns
    sheet.block("The case")
    case = Listing(sheet, columns.rows)
    attributes, values = case.column("Attribute"), case.column("Your value")
    used = [name if name in table.attribute_names else "" for name in table.by_name]
    attributes.show(lambda row: f'IF({columns.used[row]}=1,{columns.name[row]},"")', used, "bold shrink")
    for row in range(case.rows):
        # As text, so that a label such as 10-14 does not turn into a date when it is picked.
        values[row].set(_first_value(table, row)).style = formatted("left", "@")
        sheet.highlight(values[row].area, f'{attributes[row]}<>""', "input")
        sheet.offer(values[row].area, columns.labels.along(row), Other.TAKEN)
    view.inputs.append(values.area)
    return values


def _first_value(table: Table, position: int) -> Value | None:
    if position >= len(table.columns) or table.columns[position].name not in table.attribute_names:
        return None
    column = table.columns[position]
    if column.missing[0]:
        return MISSING
    return _as_typed(column) if column.numeric else column.labels[column.data[0]]


def _as_typed(column: model.Column) -> Value:
    """Its first value. A date is text, if every program can read it: with no fraction of a second, or day of hours."""
    value = float(column.data[0])
    text = column.quantity.spell(value)
    can_be_read = column.cell_format and "." not in text and (column.quantity is Quantity.DATES or value < 1)
    if not can_be_read:
        return value
    return column.quantity.spell(value, Precision.SECOND) if column.quantity is Quantity.TIMES else text


def _read_case(view: View, values: Column) -> Column:
    machinery = view.machinery
    # The case's cells hold text, so a number has the decimal mark that was typed.
    typed = working(machinery.views, "The case on Predict", values.rows).column("Value", WORD)
    with_point = f'SUBSTITUTE({values[0]}&"",{machinery.text.decimal_mark:$},".")'
    as_number = f"IF({machinery.columns.is_dated[0]}=1,{_as_date(machinery, values[0])},{with_point})"
    typed.fill_down(f"IF({machinery.columns.is_number[0]}=1,{as_number},{as_text(values[0])})")
    return typed


def _as_date(machinery: Machinery, cell: Cell) -> str:
    """Its number of days. A bare 8 or 2023 would pass for one, so that is put in quotes, and then fits no column."""
    text, role, most = f'TRIM({cell}&"")', machinery.columns.role[0], machinery.columns.most[0]
    colons = f'LEN({text})-LEN(SUBSTITUTE({text},":",""))'
    is_to_the_minute = f'ISERROR(FIND(".",SUBSTITUTE({text},",",".")))'
    could_be_minutes = f"AND({colons}=1,{is_to_the_minute},{most}<{literal(AN_HOUR)})"
    is_time = f"AND({colons}>0,NOT({could_be_minutes}))"
    is_date = f'AND(VALUE({text})>={FIRST_DAY_SHOWN},ISERROR(VALUE({text}&"e0")))'
    fits = f'IFERROR(IF({role}="{Role.TIMES}",{is_time},{is_date})*ISNUMBER(VALUE({text})),0)=1'
    is_bare = is_one_of(f'LEFT({text}&" ",1)', f"+-.,{digits}")
    cases = [(f"ISNUMBER({cell})", f"{cell}"), (fits, f"VALUE({text})"), (is_bare, f'"“"&{text}&"”"')]
    return first_that_holds(cases, text)


def _find_misfits(view: View, typed: Column) -> Column:
    """A warning for each value that its column lacks, as when the case is left over from another table."""
    machinery, columns = view.machinery, view.machinery.columns
    table, column = working(machinery.views, "Its values that do not fit", typed.rows), columns.number[0]
    tidied = table.column("Cell", WORD).fill_down(machinery.text.tidied(f"{typed[0]}"))
    is_idle = f"IF({view.trusted}=0,0,{columns.used[0]})=0"
    as_key = key_in(machinery, column, tidied, table.column("Number", NUMBER))
    key = table.column("Key", WORD).fill_down(f"IF({is_idle},{GAP_KEY},{as_key})")
    cases = [
        (f"OR({key}={GAP_KEY},ISNUMBER({key}))", '""'),
        (f"AND({key}={STRAY},{columns.is_dated[0]}=1)", sentence(_NOT_A_DATE, value=typed[0], column=columns.name[0])),
        (f"{key}={STRAY}", sentence(_NOT_A_NUMBER, value=typed[0], column=columns.name[0])),
        (f"{label_code(machinery, column, key)}=0", sentence(_NOT_A_VALUE, value=typed[0], column=columns.name[0])),
    ]
    misfits = table.column("Warning", PHRASE)
    misfits.fill_down(first_that_holds(cases, '""'))
    return misfits


def _mark_misfits(view: View, sheet: Sheet, values: Column, misfits: Column) -> None:
    (status,), general = sheet.checks, view.machinery.settings.status
    fits = f'SUMPRODUCT(({misfits}<>"")*1)=0'
    status.set(Formula(f'IF({is_warning(general)},{general},IF({fits},{general},"{_MISFITS}"))', status.value or ""))
    for row in range(values.rows):
        beside = values[row].row, values[row].column + 1
        sheet.checks.append(sheet.put(*beside, Formula(f"{misfits[row]}", ""), "indent shrink", REST))


def _follow(view: View, typed: Column) -> Walk:
    table = working(view.machinery.views, "Its way down", 1)
    return follow(view.machinery, table, table.column("Node 0").fill_down(view.trusted), typed.pick)


def _write_result(view: View, sheet: Sheet, walk: Walk) -> None:
    def add(label: str | None, formula: str, value: Value, style: str, span: int = 1) -> Cell:
        line = sheet.line()
        line.add(label, "label")
        return line.add(Formula(f'IF({view.trusted}=0,"",{formula})', value), style, span)

    node = walk.node[0]
    nodes, place = view.machinery.nodes, view.start.tree.places[view.judged.nodes[0]]
    sheet.block("The prediction")
    add("Prediction", view.prediction(node), place.prediction, "winner bold")
    add("Confidence", view.confidence(node), view.confidence_at(place), "percent left")
    add("Node", nodes.name.pick(node), node_name(place.id), "left")
    followed = f'IF({walk.stops_early[0]}=1,"{_NO_RULE}",{view.marked(node, view.rule(node))})'
    rule = add("Rule", followed, view.rule_at(place), "sentence", REST)
    sheet.heights[rule.row] = 45
    stopped = f'IF({walk.stops_early[0]}=0,"",IF({walk.is_stray[0]}=1,"{_NO_NUMBER}","{_NO_BRANCH}"))'
    add(None, stopped, "", "lead", REST)
