"""How many levels of working a workbook can hold and still be pleasant to open and edit."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from xltree.emitter.records import SPARE_ROWS
from xltree.errors import InputError
from xltree.planner.explanation import most_shown
from xltree.planner.search.frontier import Problem
from xltree.planner.tree import Place, Tree
from xltree.table.model import Column

# A formula has room for 127 conditions, and for fewer with long labels.
_MOST_CONDITIONS = 100
# Roughly what it costs to load and work out a cell that counts nothing, in the unit of `Cost.comparisons`.
_CELL = 2_200


@dataclass(frozen=True)
class Cost:
    comparisons: float = 0  # records × conditions, over all counts
    cells: float = 0
    helpers: int = 0  # columns on Data

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.comparisons + other.comparisons, self.cells + other.cells, self.helpers + other.helpers)

    def within(self, limit: "Cost") -> bool:
        work = self.comparisons + _CELL * self.cells
        return work <= limit.comparisons and self.cells <= limit.cells and self.helpers <= limit.helpers


# Measured: about three seconds for a full recalculation in LibreOffice.
PLEASANT = Cost(1.5e8, 70_000, 200)
HARD_LIMIT = Cost(1.2e10, 1_000_000, 5_000)


def levels_needed(tree: Tree) -> int:
    return max([1, *(place.depth + 1 for place in tree.places if place.node.scores is not None)])


def levels_to_write(problem: Problem, tree: Tree) -> int:
    wanted, needed = problem.options.levels, levels_needed(tree)
    asked = min(wanted, needed) if isinstance(wanted, int) else needed
    total = Cost()
    for level, cost in zip(range(asked), _level_costs(problem, tree)):
        total += cost
        # The first level is the lesson itself, so only the hard limit keeps it out.
        if total.within(PLEASANT if wanted == "auto" and level else HARD_LIMIT):
            continue
        if wanted == "auto":
            return level
        raise InputError(
            f"The working of {asked} levels is more than a workbook can hold; {level} would fit. "
            f"Use --levels {level} or --levels auto, or grow a smaller tree with --max-depth."
        )
    return asked


def _level_costs(problem: Problem, tree: Tree) -> Iterator[Cost]:
    searched = (place for place in tree.places if place.node.scores is not None)
    for _, places in groupby(searched, key=lambda place: place.depth):
        yield sum((_node_cost(problem, place) for place in places), Cost())


def _conditions(column: Column, kept: int) -> int:
    return 2 if column.numeric else 1 if kept == 1 else len(column.labels) - kept


def _node_cost(problem: Problem, place: Place) -> Cost:
    assert place.node.scores is not None
    table, options = problem.table, problem.options
    records, classes = len(table) + SPARE_ROWS, len(table.target.labels)
    on_path = 1 + sum(_conditions(table[own.attribute], len(own.labels or ())) for own in place.path)
    # A variance is a SUMPRODUCT, which is some times slower than a count.
    counts = classes or 8
    row_cells = 2 * max(classes, 2) + 8
    if options.counts == "dcount":
        # Criteria cells are mostly plain text, which weighs about a quarter of a formula.
        row_cells += (min(len(table.attributes), 8) + on_path) * (classes if classes > 2 else 1) // 2
    cost = Cost()
    for column, score in zip(table.attributes, place.node.scores[:, 0].tolist()):
        if score != score:
            continue
        trials = min(most_shown(problem), place.node.tally.records - 1)
        rows, conditions = len(column.labels), on_path + 1
        if column.numeric and options.thresholds != "best":
            rows, helpers = 3, {"mean": 0, "median": 1, "mode": 2}[options.thresholds]
            repeats = records * place.node.tally.records * conditions if helpers == 2 else 0
            cost += Cost(repeats, helpers * records / 2, helpers)
        elif column.numeric:
            rows = 2 * trials
        elif options.two_way:
            rows, conditions = 2 * min(trials, 2 ** min(rows - 1, 9) - 1), on_path + max(1, rows - 2)
        if conditions > _MOST_CONDITIONS:
            return Cost(float("inf"))
        cost += Cost(rows * counts * conditions * records, (rows + 2) * row_cells)
    return cost
