"""How many levels of working a workbook can hold and still be pleasant to open and edit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, groupby

from xltree.choices import Counting, Statistic
from xltree.emitter.book import Book
from xltree.emitter.records import SPARE_ROWS
from xltree.errors import InputError
from xltree.option_values import AUTO
from xltree.planner.conditions import Path
from xltree.planner.explain import most_shown
from xltree.planner.problem import Problem
from xltree.planner.pruning.outcome import Fate
from xltree.planner.tree import Place, Tree
from xltree.table.model import Column, Table

# A formula has room for 127 conditions, and for fewer with long labels.
_MOST_CONDITIONS = 100
# Roughly what it costs to load and work out a cell that counts nothing, in the unit of `Cost.comparisons`.
_CELL = 2_200
# A variance is a SUMPRODUCT, which takes as long as this many counts.
_VARIANCE = 8
_HELPER_COLUMNS = {Statistic.MEAN: 0, Statistic.MEDIAN: 1, Statistic.MODE: 2}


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
# For the nodes that a table on Pruning counts from Data. Sixty rows are a page or two.
_FOR_PRUNING, _MOST_COUNTED = Cost(7.5e7, 20_000, 60), 60


# Rules, Predict and Evaluation have rows for every node. This many cells of them take about 600 MB to write.
_MOST_NODE_CELLS = 1_500_000


def most_nodes_listed(problem: Problem, tree: Tree, levels: int) -> int:
    """Never fewer than the Level sheets have."""
    cells_a_node = 14 + 3.5 * max(2, len(problem.table.target.labels)) + (4 if problem.shares_missing else 0)
    return max(int(_MOST_NODE_CELLS / cells_a_node), sum(place.depth <= levels for place in tree.places))


def worth_working(problem: Problem, grown: Tree, fates: dict[int, Fate]) -> list[Place]:
    """The nodes at which a split was sought. Unless levels are asked for, only the root and those that stay."""
    searched = [place for place in grown.places if place.node.searched]
    if problem.options.levels != AUTO or not fates:
        return searched
    # A node that is replaced by its branch stays for that branch's sake, which was grown from its records.
    return [place for place in searched if fates[place.node.serial] in (Fate.KEPT, Fate.REPLACED) or not place.parent]


def splits_to_open(book: Book, splits: Sequence[Place]) -> set[int]:
    """The serials of those whose branches Pruning can count: from a Level sheet, or from Data while there is room.

    The splits that matter most come first, and none before its parent.
    """
    problem, total, counted = book.problem, Cost(), 0
    opened = {place.node.serial for place in splits} & book.worked
    records, counts = len(problem.table) + SPARE_ROWS, len(problem.table.target.labels) or _VARIANCE
    for place in (place for place in splits if place.node.serial not in book.worked):
        for child in place.children:
            conditions = _path_conditions(problem.table, child.path)
            total += Cost(counts * conditions * records if conditions <= _MOST_CONDITIONS else math.inf, counts + 8)
            if book.weights.has_pieces(child):
                total += _weights_cost(problem)
        counted += len(place.children)
        if counted > _MOST_COUNTED or not total.within(_FOR_PRUNING):
            break
        opened.add(place.node.serial)
    return opened


def levels_needed(places: Sequence[Place]) -> int:
    return max((place.depth + 1 for place in places), default=1)


def levels_to_write(problem: Problem, places: Sequence[Place]) -> int:
    """`places` are those worth working, level by level."""
    wanted, needed = problem.options.levels, levels_needed(places)
    asked = min(wanted, needed) if isinstance(wanted, int) else needed
    total = Cost()
    for level, cost in zip(range(asked), _level_costs(problem, places)):
        total += cost
        # The first level is the lesson itself, so only the hard limit keeps it out.
        if total.within(PLEASANT if wanted == AUTO and level else HARD_LIMIT):
            continue
        if wanted == AUTO:
            return level
        raise InputError(
            f"The working of {asked} levels is more than a workbook can hold; {level} would fit. "
            f"Use --levels {level} or --levels auto, or grow a smaller tree with --max-depth."
        )
    return asked


def _level_costs(problem: Problem, searched: Sequence[Place]) -> Iterator[Cost]:
    for _, places in groupby(searched, key=lambda place: place.depth):
        total = Cost()
        for place in places:
            for column in compress(problem.table.attributes, place.node.candidates):
                total += _attribute_cost(problem, place, column)
            if place.parent and any(problem.has_unknown):
                total += _weights_cost(problem)
        yield total


def _weights_cost(problem: Problem) -> Cost:
    """Of a node's column of weights on Data."""
    return Cost(cells=len(problem.table) / 2, helpers=1)


def _attribute_cost(problem: Problem, place: Place, column: Column) -> Cost:
    records, statistic = len(problem.table) + SPARE_ROWS, problem.options.thresholds.statistic
    path_conditions = _path_conditions(problem.table, place.path)
    trials = min(most_shown(problem), math.ceil(place.node.tally.records) - 1)
    rows, conditions, helpers = len(column.labels), path_conditions + 1, Cost()
    if column.numeric and statistic:
        rows, columns = 3, _HELPER_COLUMNS[statistic]
        is_weighted_median = statistic is Statistic.MEDIAN and (problem.table.weight_name or problem.is_fractional)
        counts_each_row = statistic is Statistic.MODE or is_weighted_median
        repeats = records * min(records, place.node.tally.records) * conditions if counts_each_row else 0
        helpers = Cost(repeats, columns * records / 2, columns)
    elif column.numeric:
        rows = (4 if problem.shares_missing and column.missing.any() else 2) * trials
    elif problem.algorithm.two_way:
        labels = len(column.labels)
        subsets = max(labels - 1, 2 ** (min(labels, problem.most_labels_for_all_subsets) - 1) - 1)
        rows, conditions = 2 * min(trials, subsets), path_conditions + max(1, len(column.labels) - 2)
    if conditions > _MOST_CONDITIONS:
        return Cost(math.inf)
    counts = len(problem.table.target.labels) or _VARIANCE
    return helpers + Cost(rows * counts * conditions * records, (rows + 2) * _cells_in_a_row(problem, path_conditions))


def _path_conditions(table: Table, path: Path) -> int:
    """With one for the class. A subset takes one for each label left out."""
    total = 1
    for condition in path:
        if condition.labels is None:
            total += 2
        elif len(condition.labels) == 1:
            total += 1
        else:
            total += len(table[condition.attribute].labels) - len(condition.labels)
    return total


def _cells_in_a_row(problem: Problem, path_conditions: int) -> int:
    classes = len(problem.table.target.labels)
    cells = 2 * max(classes, 2) + 8
    if problem.options.counts is Counting.DCOUNT:
        # Criteria cells are mostly plain text, which weighs about a quarter of a formula.
        criteria_rows = classes if classes > 2 else 1
        cells += (min(len(problem.table.attributes), 8) + path_conditions) * criteria_rows // 2
    return cells
