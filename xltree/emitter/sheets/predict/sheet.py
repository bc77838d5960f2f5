"""One new case, chosen by the student: its inputs, its prediction, and its path."""

from dataclasses import replace

import numpy as np

from xltree.emitter.book import Book
from xltree.emitter.labels import MISSING_TEXT
from xltree.emitter.sheets.predict.routes import Routes, write_routes
from xltree.emitter.sheets.predict.shared_case import write_shared_case
from xltree.emitter.sheets.rules.node_table import NOT_LISTED, NodeTable
from xltree.emitter.sheets.summary.preparation import Prepared
from xltree.emitter.sheets.summary.profile import Profile
from xltree.planner.evaluation.judging import SCORE_DECIMALS
from xltree.planner.model import Model
from xltree.planner.tree import Place
from xltree.table.model import Column
from xltree.table.statistics import sheet_round
from xltree.xlsx.cells import REST, Area, Cell, across, first_largest
from xltree.xlsx.formulas import Formula, Value, first_that_holds, listed, literal
from xltree.xlsx.sheet import Line, Other, Sheet
from xltree.xlsx.theme import formatted

_UNSEEN = "[never seen]"
_TYPED_AS_MISSING = ("?", "NA", "N/A", MISSING_TEXT)
_NO_BRANCH = "No branch has this value, so the case stops at this node and takes its prediction."
_SHARED_OR_STOPPED = (
    "No one rule applies. A missing value shares the case among this node's branches, and a value with no branch "
    "stops it here."
)
_FIRST_RECORD = np.array([0])
_NAME_COLUMN, _NUMBER_COLUMN = 3, 4


def write_predict(
    book: Book, sheet: Sheet, model: Model, nodes: NodeTable, steps: list[Prepared], profile: Profile
) -> Routes:
    """It starts with the first record for its case."""
    sheet.open(f"Predict {book.target.name} for a new case")
    sheet.frozen = (1, 0)
    values = _write_case(book, sheet, model, steps, profile)
    tree = nodes.tree
    case = replace(tree.table.take(_FIRST_RECORD), weight_name=None)
    trail = [tree.places[node] for (node,) in tree.trace(case)]
    sheet.block("The prediction")
    result_lines = [sheet.line() for _ in range(3 + (len(book.target.classes) or 1))]
    sheet.block("The path")
    sheet.headings(["Question", "Answer", "At node"], ["Node no."])
    path_lines = [sheet.line() for _ in trail]
    routes = write_routes(book, sheet, nodes)
    last_node = _write_path(routes, path_lines, trail, values)
    results = _write_result(book, nodes, result_lines, last_node, trail[-1])
    if tree.shares_missing:
        _mix_results(nodes, results, *write_shared_case(book, sheet, nodes, case, values))
    return routes


def _write_case(book: Book, sheet: Sheet, model: Model, steps: list[Prepared], profile: Profile) -> dict[str, Cell]:
    """Gives the cell that the tree reads for each attribute."""
    sheet.block("The case", "Pick or type a value in each framed cell. Leave it empty if it is not known.")
    sheet.headings(["Attribute", "Your value", "Read as", *(["Then prepared"] if steps else [])])
    lines, values = {}, {}
    for column in model.training.attributes:
        line = lines[column.name] = sheet.line()
        line.add(column.name)
        first, choices = _first_value(book, column), profile.choices.get(column.name)
        typed = line.add(None if column.missing[0] else first, formatted("input left", column.cell_format))
        reading = _as_label(book, column, typed, choices) if choices else _as_number(typed)
        values[column.name] = line.add(Formula(reading, first), formatted("left quiet", column.cell_format))
        if choices:
            sheet.offer(typed.area, choices, Other.QUERIED)
    for prepared, after in zip(steps, model.recipe.stages(model.training)[1:]):
        name = prepared.step.column
        if name in lines:
            formula = prepared.formula({attribute: f"{cell}" for attribute, cell in values.items()})
            style = formatted("left quiet", after[name].cell_format)
            values[name] = lines[name].add(Formula(formula, _first_value(book, after[name])), style)
    return values


def _first_value(book: Book, column: Column) -> Value:
    return book.data.values(column.take(_FIRST_RECORD))[0]


def _as_number(typed: Cell) -> str:
    return f"IF(ISNUMBER({typed}),{typed},{literal(MISSING_TEXT)})"


def _as_label(book: Book, column: Column, typed: Cell, choices: Area) -> str:
    """Whatever is typed becomes a known value, the missing value or an unseen one, and so never a wildcard."""
    gap, legend = literal(MISSING_TEXT), book.data.legends[column.name]
    spellings = [f"TRIM({typed})" if isinstance(legend[column.labels[0]], str) else f"{typed}"]
    if any(isinstance(stored, str) and stored not in (label, MISSING_TEXT) for label, stored in legend.items()):
        spellings.append(f'"["&TRIM({typed})&"]"')
    is_missing_mark = f"OR({listed(f'TRIM({typed})={literal(mark)}' for mark in _TYPED_AS_MISSING)})"
    cases = [
        (f'TRIM({typed})=""', gap),
        *((f"SUMPRODUCT(({choices:$}={spelling})*1)>0", spelling) for spelling in spellings),
        *(
            (f"AND(ISLOGICAL({typed}),{typed}={label.upper()})", literal(stored))  # what typing it turns it into
            for label, stored in legend.items()
            if label.upper() in ("TRUE", "FALSE")
        ),
        (is_missing_mark, gap),
    ]
    return first_that_holds(cases, otherwise=literal(_UNSEEN))


def _write_path(routes: Routes, lines: list[Line], trail: list[Place], values: dict[str, Cell]) -> Cell:
    """A row for each depth, which stays empty once the case has stopped. Gives the last node's number."""
    nodes, sheet = routes.nodes, lines[0].sheet
    addresses = {name: f"{cell:$}" for name, cell in values.items()}
    numbers = [
        sheet.put(line.row, _NUMBER_COLUMN, nodes.rows[place].number.value, "count quiet")
        for line, place in zip(lines, trail)
    ]

    def if_moved(depth: int, formula: str, value: Value) -> Formula:
        has_moved = f"{numbers[depth]}<>{numbers[depth - 1]}" if depth else "TRUE"
        return Formula(f'IF({has_moved},{formula},"")', value if trail[depth].depth == depth else "")

    for depth, (line, place, number) in enumerate(zip(lines, trail, numbers)):
        row = nodes.rows[place]
        asked = line.add(if_moved(depth, nodes.look_up(nodes.root.asks, number), row.asks.stored))
        if depth < nodes.tree.depth:
            value = values[place.column.name].stored if place.children else ""
            answer = line.add(if_moved(depth, routes.answer(number, addresses), value), "left")
            numbers[depth + 1].set_formula(routes.next_node(number, answer))
            _show_dates(nodes, asked, answer)
        line.at(_NAME_COLUMN).add(if_moved(depth, nodes.look_up(nodes.root.name, number), row.name.stored))
        if depth:
            sheet.highlight(number.area, f"{number}={numbers[depth - 1]}", "faint")
    return numbers[-1]


def _show_dates(nodes: NodeTable, asked: Cell, answer: Cell) -> None:
    """The cell may answer any question, so the question decides how it is shown."""
    splits = (place for place in nodes.tree.places if place.children and place.column.cell_format)
    for question, column in {nodes.rows[place].asks.stored: place.column for place in splits}.items():
        answer.sheet.highlight(answer.area, f"{asked}={literal(question)}", formatted("", column.cell_format))


def _write_result(book: Book, nodes: NodeTable, lines: list[Line], number: Cell, place: Place) -> list[Cell]:
    """Gives the prediction and the classes' shares."""
    root, row, target = nodes.root, nodes.rows[place], book.target
    prediction_line, node_line, rule_line, *figure_lines = lines

    def add(line: Line, label: str, of_root: Cell, of_row: Cell, style: str) -> Cell:
        line.add(label, "label")
        return line.add(Formula(nodes.look_up(of_root, f"{number:$}"), of_row.stored), style)

    style = target.style("winner bold decimal left") if target.numeric else "winner bold left"
    results = [add(prediction_line, target.name, root.prediction, row.prediction, style)]
    add(node_line, "Node", root.name, row.name, "left")
    _write_rule(nodes, rule_line, number, place)
    if target.numeric:
        add(figure_lines[0], "Records there", root.group.records, row.group.records, "left")
    for line, name, of_root, of_row in zip(figure_lines, target.classes.values(), root.shares, row.shares):
        results.append(add(line, f"P({name})", of_root, of_row, "percent left"))
    return results


def _mix_results(nodes: NodeTable, results: list[Cell], ends_here: Area, amounts: list[float]) -> None:
    """The class shares of the nodes where the case ends, mixed by how much of it ends there."""
    prediction, *shares = results
    ending = {row: amount for row, amount in zip(nodes.rows.values(), amounts) if amount}
    for position, (cell, of_root) in enumerate(zip(shares, nodes.root.shares)):
        parts = [(row.shares[position].stored, amount) for row, amount in ending.items()]
        mixed = sum(share * amount for share, amount in parts if not isinstance(share, str))
        formula = f"ROUND(SUMPRODUCT({ends_here:$},{nodes.column(of_root):$}),{SCORE_DECIMALS})"
        cell.set(Formula(formula, sheet_round(mixed, SCORE_DECIMALS)))
    values = [float(cell.stored) for cell in shares]
    likeliest = Formula(
        first_largest(across(nodes.classes), across(shares)), nodes.classes[values.index(max(values))].stored
    )
    if not nodes.is_whole:
        formula = f"IF(SUM({across(shares)})<0.999,{literal(NOT_LISTED)},{likeliest.text})"
        likeliest = Formula(formula, NOT_LISTED if sum(values) < 0.999 else likeliest.value)
    prediction.set(likeliest)


def _write_rule(nodes: NodeTable, line: Line, number: Cell, place: Place) -> None:
    leaves, rule = nodes.tree.leaves, nodes.look_up(nodes.root.rule, f"{number:$}")
    sentences = nodes.sentences[leaves[0]].to(nodes.sentences[leaves[-1]])
    at_a_split = _SHARED_OR_STOPPED if nodes.tree.shares_missing else _NO_BRANCH
    formula = f"IF({rule}=0,{literal(at_a_split)},{sentences.item(rule)})"
    line.add("Rule", "label")
    line.add(Formula(formula, at_a_split if place.children else nodes.sentences[place].stored), "sentence", REST)
    # Room for whichever rule it may show.
    longest = max(len(at_a_split), *(len(str(cell.value)) for cell in nodes.sentences.values()))
    line.sheet.heights[line.row] = 15.0 * min(8, 1 + longest // 85)
