"""The figures on the Rules sheet."""

import numpy as np
import pandas
from pytest import approx
from sklearn.tree import DecisionTreeClassifier
from support.shapes import rows

import xltree


def test_importance_equals_scikit_learns(tmp_path):
    rng = np.random.RandomState(3)
    x = pandas.DataFrame(rng.rand(200, 2).round(3), columns=["a", "b"])
    y = np.where(x["a"] + x["b"] / 2 + rng.randn(200) / 9 > 0.7, "p", "q")
    sheet = rows(xltree.build(x.assign(y=y), tmp_path / "t.xlsx", algorithm="cart", max_depth=3).path, "Rules")
    theirs = DecisionTreeClassifier(max_depth=3).fit(x, y).feature_importances_
    assert [row[2] for name in "ab" for row in sheet if row[:1] == [name]] == approx(theirs)
