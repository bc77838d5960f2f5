"""Ways of looking at a tree's JSON, and at a workbook's cells."""

import openpyxl

import xltree


def root(source, **options):
    return xltree.tree(source, **options).to_dict()["tree"]


def nodes(node):
    yield node
    for child in node["children"]:
        yield from nodes(child)


def leaves(node):
    return [descendant for descendant in nodes(node) if not descendant["children"]]


def shape(node):
    """A leaf's prediction, or the attribute and each branch's shape."""
    if not node["children"]:
        return node["prediction"]
    shapes = {}
    for child in node["children"]:
        op, value = child["branch"]["op"], child["branch"]["value"]
        shapes[value if op == "=" else frozenset(value) if op == "in" else (op, value)] = shape(child)
    return node["attribute"], shapes


def branches(tree):
    """The records in each branch of the root."""
    return {child["branch"]["value"]: child["records"] for child in tree.to_dict()["tree"]["children"]}


def scores(node, key):
    return {name: figures[key] for name, figures in node["scores"].items()}


def rows(path, sheet):
    """A sheet's stored values, row by row, without the empty cells."""
    book = openpyxl.load_workbook(path, data_only=True)
    return [[value for value in row if value is not None] for row in book[sheet].values]


def text(path, sheet):
    return "\n".join(" ".join(map(str, row)) for row in rows(path, sheet))


def beside(values, sheet, label, column="B"):
    """In recalculated values, the cell in the row whose first cell is `label`."""
    row = next(cell[1:] for (name, cell), value in values.items() if (name, value) == (sheet, label) and cell[0] == "A")
    return values.get((sheet, f"{column}{row}"))


def edited(path, saved_as, sheet, changes):
    """A copy with some cells changed, and no stored results."""
    book = openpyxl.load_workbook(path)
    for address, value in changes.items():
        book[sheet][address] = value
    book.save(saved_as)
    return saved_as
