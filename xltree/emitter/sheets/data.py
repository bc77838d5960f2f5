"""Data, Validation and Test, as far as they are lists of records."""

from xltree.emitter.book import Book
from xltree.emitter.records import Records
from xltree.emitter.sheets.summary.preparation import Prepared, add_step
from xltree.planner.model import Model
from xltree.table.model import Table
from xltree.table.prepare import Recipe
from xltree.xlsx.sheet import Sheet


def write_held_out(book: Book, sheet: Sheet, table: Table, recipe: Recipe, steps: list[Prepared]) -> Records:
    """Records that the tree was not grown from, prepared as the training records are."""
    sheet.open(f"{sheet.name} records")
    sheet.skip()
    records, stages = Records.write(sheet, table, book.data.legends), recipe.stages(table)
    for step, before, after in zip(steps, stages, stages[1:]):
        add_step(records, step, before, after)
    return records


def add_columns_for_counting(records: Records, model: Model) -> None:
    """The last that a count of these records may test."""
    if model.problem.algorithm.two_way:
        prepared = model.recipe.apply(records.table)
        for column in model.problem.table.attributes:
            if column.numeric and column.missing.any():
                records.add_missing_sides(prepared[column.name])
    records.close_database()
