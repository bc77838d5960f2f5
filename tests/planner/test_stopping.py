"""The options that stop a tree from growing."""

import pytest
from support.shapes import leaves, root


@pytest.mark.parametrize(
    ("options", "leaf_sizes"),
    [
        ({"max_depth": 0}, [14]),
        ({"max_depth": 1}, [5, 4, 5]),
        ({"min_split": 5}, [3, 2, 4, 3, 2]),
        ({"min_split": 6}, [5, 4, 5]),
        ({"min_leaf": 5}, [7, 7]),
        ({"min_purity": 0.64}, [14]),
        ({"min_purity": 0.65}, [3, 2, 4, 3, 2]),
        ({"min_gain": 0.25}, [14]),
        ({"min_gain": 0.24}, [3, 2, 4, 3, 2]),
    ],
)
def test_stopping(options, leaf_sizes):
    assert [leaf["records"] for leaf in leaves(root("weather", **options))] == leaf_sizes
