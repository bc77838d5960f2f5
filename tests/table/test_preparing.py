"""Ranges, filling and bins."""

import re

import openpyxl
import pytest
from support.texts import GAPS

import xltree


@pytest.mark.parametrize(
    ("options", "ages"),
    [
        ({"missing": "fill"}, [10, 20, 60, 60, 90, 60, 900]),
        ({"fill": "mean"}, [10, 20, 216, 60, 90, 216, 900]),
        ({"fill": "mode"}, [10, 20, 10, 60, 90, 10, 900]),
        ({"fill_by": "Team"}, [10, 20, 15, 60, 90, 75, 900]),
        ({"missing": "fill", "valid": "Age=0..120"}, [10, 20, 40, 60, 90, 40, 40]),
        ({"missing": "drop"}, [10, 20, 60, 90]),
        ({"bins": "Age=20,89:young,middle,old"}, ["young", "young", "[missing]", "middle", "old", "[missing]", "old"]),
        (
            {"bins": "Age=2 widths", "valid": "Age=..100"},
            ["Low", "Low", "[missing]", "High", "High", "[missing]", "[missing]"],
        ),
    ],
)
def test_preparing(tmp_path, options, ages):
    (source := tmp_path / "t.csv").write_text(GAPS)
    header, *records = openpyxl.load_workbook(
        xltree.build(source, tmp_path / "t.xlsx", **options).path, data_only=True
    )["Data"].values
    last = max(position for position, name in enumerate(header) if re.fullmatch(r"Age( \(\w+\))?", name))
    assert [record[last] for record in records[: len(ages)]] == ages
