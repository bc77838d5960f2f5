"""The vectorised search finds the tree of the short recursive learner."""

import pandas
import pytest
from support.shapes import root, shape
from support.tables import random_rows

from xltree.planner.textbook import Learner, Question, Record, class_counts, information_gain


def gini(records):
    return 1 - sum((count / len(records)) ** 2 for count in class_counts(records).values())


def gini_gain(records, branches):
    return gini(records) - sum(len(group) / len(records) * gini(group) for group in branches.values())


def as_shape(tree):
    if not isinstance(tree, Question):
        return tree
    return tree.attribute, {answer: as_shape(subtree) for answer, subtree in tree.subtrees.items()}


@pytest.mark.parametrize(("criterion", "scoring"), [("entropy", information_gain), ("gini", gini_gain)])
@pytest.mark.parametrize("seed", range(30))
def test_the_same_tree(seed, criterion, scoring):
    header, *rows = random_rows(
        seed, 12 + 4 * seed, seed % 4, 1 + seed % 3 - (seed % 4 > 1), 2 + seed % 3, awkward=False
    )
    frame = pandas.DataFrame(rows, columns=header)
    labels = {name: None if column.dtype.kind == "f" else list(column.unique()) for name, column in frame.items()}
    classes = labels.pop("y")
    records = [Record(dict(zip(header, row)), row[-1]) for row in rows]
    learnt = Learner(labels, classes, scoring).learn(records)
    assert shape(root(frame, criterion=criterion, use=header[:-1])) == as_shape(learnt)
