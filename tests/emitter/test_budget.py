"""Trees too large for all their working to be shown."""

from pathlib import Path

import pytest
from support.shapes import rows, text
from support.tables import random_rows, write_csv

import xltree
from xltree.emitter import budget


@pytest.mark.wide
def test_only_the_working_depends_on_the_size_of_the_workbook(run):
    source = write_csv("big.csv", random_rows(1, 2500, 3, 3, awkward=False))
    status, printed, notices = run("build", source, "--algorithm", "cart")
    assert status == 0 and printed == run("tree", source, "--algorithm", "cart")[1]
    assert "--max-depth" in notices and "--max-depth" in text("output/big.xlsx", "Summary")
    rules = [row for row in rows("output/big.xlsx", "Rules") if len(row) > 3 and str(row[1]).startswith("IF ")]
    assert sum(row[3] for row in rules) == 2500 and any(row[-1] == "computed by xltree" for row in rules)


def test_levels_past_the_hard_limit_are_refused_before_writing(run):
    source = write_csv("big.csv", random_rows(1, 40_000, 3, 3, awkward=False))
    status, _, error = run("build", source, "--levels", "all", "--algorithm", "cart")
    assert status == 2 and "would fit" in error and not Path("output").exists()


def test_a_tree_too_large_to_list_says_so_and_is_still_judged_whole(monkeypatch, tmp_path):
    monkeypatch.setattr(budget, "_MOST_NODE_CELLS", 600)
    source = write_csv(tmp_path / "t.csv", random_rows(2, 300, 2, 2, awkward=False))
    built = xltree.build(source, tmp_path / "t.xlsx", algorithm="cart", test=0.3, levels=1)
    assert "the workbook lists the first" in text(built.path, "Summary")
    accuracies = [row[1:3] for row in rows(built.path, "Evaluation") if row[:1] == ["Accuracy"]]
    assert built.to_dict()["test"]["accuracy"] in [value for row in accuracies for value in row]
    assert xltree.verify(built.path).ok


def test_a_table_too_large_for_a_workbook_still_gives_a_tree(monkeypatch, run):
    monkeypatch.setattr("xltree.table.load.MAX_WORKBOOK_VALUES", 49)
    status, _, error = run("build", "loan")
    assert status == 2 and "that a workbook holds" in error and run("tree", "loan")[0] == 0
    # The reading stops before it gets to the broken last line.
    Path("long.csv").write_text("a,y\n" + "p,q\n" * 2000 + '"open')
    assert "that a workbook holds" in run("build", "long.csv")[2]


def test_running_out_of_memory_gives_a_message(monkeypatch, run):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr("xltree.planner.model.grow", exhaust)
    status, _, error = run("build", "loan")
    assert status == 2 and "memory" in error and not Path("output").exists()
