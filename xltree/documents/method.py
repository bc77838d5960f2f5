"""What a solution and a question both start from: the records, and the formulas in letters."""

from collections.abc import Sequence

from xltree.documents.equations import EQUATIONS
from xltree.documents.maths import Text, named
from xltree.documents.model import Block, Paragraph, Table, equation, fitted
from xltree.emitter.criteria import FORMULAS
from xltree.planner.criteria import IMPURITY, Criterion
from xltree.table import model as data
from xltree.words import shorten

_LONGEST_LABEL = 200


def values_of(column: data.Column) -> list[str]:
    values = column.data.tolist()
    if column.numeric:
        return [data.MISSING if lacks else column.quantity.spell(value) for value, lacks in zip(values, column.missing)]
    return [shorten(column.labels[code], _LONGEST_LABEL) for code in values]


def columns_used(table: data.Table) -> list[data.Column]:
    return [*table.attributes, *([table[table.weight_name]] if table.weight_name else []), table.target]


def records_table(columns: Sequence[data.Column], predicted: Sequence[str] = ()) -> list[Table]:
    headings = ["No.", *(shorten(column.name, _LONGEST_LABEL) for column in columns)]
    cells = [[str(row + 1) for row in range(len(columns[0].data))], *map(values_of, columns)]
    if predicted:
        headings, cells = [*headings, "Predicted"], [*cells, list(predicted)]
    numbers = [0, *(position for position, column in enumerate(columns, 1) if column.numeric)]
    return fitted(Table(headings, list(zip(*cells)), numbers))


def formulas_in_letters(criterion: Criterion) -> list[Block]:
    equations, formulas = EQUATIONS[criterion], FORMULAS[criterion]
    blocks: list[Block] = []
    if equations.impurity:
        blocks.append(equation(Text(formulas.impurity.heading), equations.impurity.in_letters))
    for score, written in equations.scores.items():
        heading = formulas.columns[score].heading
        is_ambiguous = score is IMPURITY and heading == formulas.impurity.heading
        blocks.append(equation(named(heading, "split") if is_ambiguous else Text(heading), written.in_letters))
    return [*blocks, Paragraph(equations.letters)]
