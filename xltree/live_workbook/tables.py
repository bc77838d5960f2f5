"""Tables whose cells exist before their formulas do, since a live workbook's parts all refer to one another."""

from collections.abc import Callable, Iterable, Sequence

from xltree.xlsx.cells import Area, Cell, Sheet, Value, across


def work(cell: Cell, formula: str, value: Value | None = None) -> Cell:
    """Give a cell its formula. Machinery stores no value, and is worked out when the file is opened."""
    cell.formula, cell.value = cell.sheet.resolve(formula), value
    return cell


class Columns:
    """Named columns of equal length. A name with a count stands for that many columns, numbered from 1."""

    def __init__(self, sheet: Sheet, rows: int, names: Iterable[str | tuple[str, int]], style: str = "") -> None:
        self.sheet, self.rows, self.style = sheet, rows, style
        line = sheet.line("heading")
        self.top = sheet.row
        self.heads: dict[str, list[Cell]] = {}
        for entry in names:
            name, count = (entry, 0) if isinstance(entry, str) else entry
            self.heads[name] = [line.add(f"{name} {n}" if count else name) for n in range(1, max(count, 1) + 1)]
        sheet.skip(rows)

    def cell(self, name: str, row: int, number: int = 0) -> Cell:
        """`row` and `number` count from 0."""
        key = self.top + row, self.heads[name][number].column
        return self.sheet.cells.get(key) or self.sheet.put(*key, None, self.style)

    def down(self, name: str, number: int = 0, rows: range | None = None) -> Area:
        column, rows = self.heads[name][number].column, rows or range(self.rows)
        return Area(self.sheet, self.top + rows[0], column, self.top + rows[-1], column)

    def along(self, name: str, row: int) -> Area:
        heads = across(self.heads[name])
        return heads._replace(top=self.top + row, bottom=self.top + row)

    def cells(self, name: str, row: int) -> list[Cell]:
        return [self.cell(name, row, number) for number in range(len(self.heads[name]))]

    def pick(self, name: str, row: object, number: object = None) -> str:
        """A formula for the cell at a position, counted from 1, that another formula gives."""
        if number is None:
            return self.down(name).item(row)
        return (
            f"INDEX({across(self.heads[name])._replace(top=self.top, bottom=self.top + self.rows - 1):$},"
            f"{row},{number})"
        )

    def fill(
        self,
        name: str,
        formula: Callable[[int], str],
        number: int = 0,
        rows: range | None = None,
        values: Sequence[Value] | None = None,
        style: str = "",
    ) -> None:
        """`values` are those to store; the rows past them store empty text."""
        for row in rows or range(self.rows):
            stored = None if values is None else values[row] if row < len(values) else ""
            work(self.cell(name, row, number), formula(row), stored).style = style or self.style
