"""What the Evaluation sheet says of its figures."""

from support.shapes import rows, text
from support.tables import random_frame

import xltree


def test_an_undefined_measure_says_so(tmp_path):
    table = random_frame(0)
    built = xltree.build(table, tmp_path / "t.xlsx", test=table[table["y"] == "c0"], positive="c1", max_depth=1)
    assert built.to_dict()["test"]["auc"] is None
    assert [row[2] for row in rows(built.path, "Evaluation") if row[:1] == ["Sensitivity (recall)"]] == ["undefined"]


def test_without_a_test_set_the_figures_are_called_training_figures(tmp_path):
    assert "come from the training records" in text(xltree.build("loan", tmp_path / "t.xlsx").path, "Evaluation")
