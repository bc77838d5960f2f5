"""What the sheets say of pruning and of held-out weights."""

import pandas
from pytest import approx
from support.engines import libreoffice
from support.shapes import beside, edited, rows, text
from support.tables import random_frame

import xltree


def test_a_level_sheet_says_which_splits_are_pruned_away(tmp_path):
    path = xltree.build("weather", tmp_path / "weather.xlsx", leaves=1).path
    assert "Pruning removes it" in text(path, "Level 1") and "The tree uses this split" not in text(path, "Level 1")


def test_the_scale_of_fractional_weights_does_not_change_the_limit(tmp_path):
    def limit(table, **options):
        path = xltree.build(table, tmp_path / "t.xlsx", target="y", algorithm="cart", prune="cv", **options).path
        return next(row[1] for row in rows(path, "Pruning") if row[:1] == ["Limit"])

    table = random_frame(3, records=80)
    assert limit(table.assign(share=1 / 80), weight="share") == approx(limit(table) / 80)


def test_holding_out_counted_records_is_said():
    assert any("both sides" in notice for notice in xltree.tree("employees", test=0.3).notices)
    assert not any("both sides" in notice for notice in xltree.tree("employees").notices)


def test_a_typed_true_is_the_label_true(tmp_path):
    table = pandas.DataFrame({"windy": ["false", "false", "false", "true"], "play": ["yes", "yes", "yes", "no"]})
    path = xltree.build(table, tmp_path / "t.xlsx").path
    (values,) = libreoffice([edited(path, tmp_path / "typed.xlsx", "Predict", {"B7": True})])
    assert beside(values, "Predict", "play") == "no"
