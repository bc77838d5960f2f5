"""The Python API."""

import pandas
import pytest
from support.shapes import branches

import xltree


def test_a_dataframes_types_are_kept():
    frame = pandas.DataFrame({"code": pandas.Categorical([3, 1, 2, 3]), "y": [True, False, True, True]})
    tree = xltree.tree(frame, positive=True, max_depth=frame["y"].sum())
    assert list(branches(tree)) == ["3", "1", "2"]
    assert tree.predict(frame)["Predicted"].equals(frame["y"].rename("Predicted"))
    assert list(branches(xltree.tree(frame.assign(code=frame["code"].cat.as_ordered())))) == ["1", "2", "3"]
    with pytest.warns(UserWarning) as caught:
        tree.predict(pandas.DataFrame({"code": [4]}))
    assert "code has '4', which no training record has" in str(caught[0].message)
