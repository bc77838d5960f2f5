"""Predict: one new case, chosen by the student and followed down the tree."""

import numpy as np

from xltree.emitter.book import Book
from xltree.emitter.labels import MISSING_TEXT
from xltree.emitter.sheets.predict.routes import Routes
from xltree.emitter.sheets.rules.node_table import NodeTable
from xltree.emitter.sheets.summary.preparation import Prepared
from xltree.emitter.sheets.summary.profile import Profile
from xltree.planner.model import Model
from xltree.planner.tree import Place
from xltree.table.model import Column
from xltree.xlsx.cells import REST, Cell, Formula, Sheet, Value, literal

_UNSEEN = "[never seen]"


def write_predict(
    book: Book, sheet: Sheet, model: Model, nodes: NodeTable, steps: list[Prepared], profile: Profile
) -> Routes:
    sheet.open(f"Predict {book.problem.table.target_name} for a new case")
    sheet.frozen = (1, 0)
    values = _case(book, sheet, model, steps, profile)
    tree = nodes.tree
    trail = [tree.places[at[0]] for at in tree.trace(book.problem.table.take(np.array([0])))]
    sheet.block("The prediction")
    result_rows = sheet.row
    sheet.skip(3 + (len(book.measure.classes) or 1))
    sheet.block("The path")
    sheet.headings(["Question", "Answer", "At node"], ["Node no."])
    lines = [sheet.line() for _ in trail]
    routes = Routes(book, sheet, nodes)
    number: Formula | int = 1
    previous = None
    for depth, (line, place) in enumerate(zip(lines, trail)):
        row = nodes.rows[place]
        cell = sheet.put(line.row, 4, number, "count quiet")
        # Once the case has stopped, the remaining rows stay empty.
        moved, shown = (f"{cell}<>{previous}" if previous else "TRUE"), depth == place.depth
        asks = f'IF({moved},{routes.look_up(nodes.root.asks, cell)},"")'
        line.add(Formula(asks, row.asks.copy().value if shown else ""))
        if depth < tree.depth:
            value = values[place.column.name].copy().value if shown and place.children else ""
            formula = routes.answer(cell, {name: f"{own:$}" for name, own in values.items()})
            answer = line.add(Formula(f'IF({moved},{formula},"")', value), "left")
            number = Formula(routes.next_node(cell, answer), nodes.rows[trail[depth + 1]].number.copy().value)
        line.at(3).add(
            Formula(f'IF({moved},{routes.look_up(nodes.root.name, cell)},"")', row.name.copy().value if shown else "")
        )
        if previous:
            sheet.highlight(cell.area, f"{cell}={previous}", "faint")
        previous = cell
    _result(book, routes, cell, trail[-1], result_rows)
    return routes


def _case(book: Book, sheet: Sheet, model: Model, steps: list[Prepared], profile: Profile) -> dict[str, Cell]:
    """The input cells, filled with the first record. Gives the cell that the tree reads for each attribute."""
    sheet.block("The case")
    sheet.say("Pick or type a value in each framed cell. Leave it empty if it is not known.", "lead")
    sheet.headings(["Attribute", "Your value", "Read as", *(["Then prepared"] if steps else [])])
    stages = model.recipe.stages(model.training)
    lines, values = {}, {}
    for column in model.training.attributes:
        line = lines[column.name] = sheet.line()
        line.add(column.name)
        first = _first(book, column)
        typed = line.add(None if column.missing[0] else first, "input left")
        values[column.name] = line.add(Formula(_reading(book, column, typed, profile), first), "left quiet")
        if not column.numeric:
            sheet.offer(typed.area, profile.choices[column.name], otherwise="warning")
    for prepared, after in zip(steps, stages[1:]):
        if (name := prepared.step.column) in lines:
            formula = prepared.formula({own: f"{cell}" for own, cell in values.items()})
            values[name] = lines[name].add(Formula(formula, _first(book, after[name])), "left quiet")
    return values


def _first(book: Book, column: Column) -> Value:
    return book.data.values(column.take(np.array([0])))[0]


def _reading(book: Book, column: Column, typed: Cell, profile: Profile) -> str:
    """Whatever is typed becomes a known value, the missing value or an unseen one, and so never a wildcard."""
    gap = literal(MISSING_TEXT)
    if column.numeric:
        return f"IF(ISNUMBER({typed}),{typed},{gap})"
    stored = book.data.legends[column.name]
    spellings = [f"{typed}" if not isinstance(stored[column.labels[0]], str) else f"TRIM({typed})"]
    if any(isinstance(value, str) and value not in (label, MISSING_TEXT) for label, value in stored.items()):
        spellings.append(f'"["&TRIM({typed})&"]"')
    marks = [f"TRIM({typed})={literal(mark)}" for mark in ("?", "NA", "N/A", MISSING_TEXT)]
    formula = f"IF(OR({','.join(marks)}),{gap},{literal(_UNSEEN)})"
    for spelling in reversed(spellings):
        formula = f"IF(SUMPRODUCT(({profile.choices[column.name]:$}={spelling})*1)>0,{spelling},{formula})"
    return f'IF(TRIM({typed})="",{gap},{formula})'


def _result(book: Book, routes: Routes, node: Cell, place: Place, top: int) -> None:
    sheet, nodes, measure = node.sheet, routes.nodes, book.measure
    root, row = nodes.root, nodes.rows[place]

    def found(of_root: Cell, own: Cell) -> Formula:
        return Formula(routes.look_up(of_root, f"{node:$}"), own.copy().value)

    rules = nodes.sentences[nodes.tree.leaves[0]].to(nodes.sentences[nodes.tree.leaves[-1]])
    stopped = "No branch has this value, so the case stops at this node and takes its prediction."
    rule = f"IF({found(root.rule, row.rule).text}=0,{literal(stopped)},{rules.item(found(root.rule, row.rule).text)})"
    entries = [
        (
            book.problem.table.target_name,
            found(root.prediction, row.prediction),
            "winner bold " + ("decimal left" + measure.format if measure.numeric else "left"),
        ),
        ("Node", found(root.name, row.name), "left"),
        ("Rule", Formula(rule, nodes.sentences[place].copy().value), "sentence"),
        *(
            (f"P({cell.value})", found(*pair), "percent left")
            for cell, *pair in zip(nodes.classes, root.shares, row.shares)
        ),
        *([("Records there", found(root.group.records, row.group.records), "left")] if measure.numeric else []),
    ]
    for offset, (name, formula, style) in enumerate(entries):
        sheet.put(top + offset, 1, name, "label")
        sheet.put(top + offset, 2, formula, style, REST if name == "Rule" and offset else 1)
    longest = max(len(str(cell.value)) for cell in nodes.sentences.values())
    sheet.heights[top + 2] = 15.0 * min(8, 1 + max(longest, len(stopped)) // 85)
