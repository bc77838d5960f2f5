"""The Python API."""

import io
import shutil

import pandas
import pytest
from support.shapes import branches

import xltree
from xltree.lesson_files import TEMPLATES


def test_a_dataframes_types_are_kept():
    frame = pandas.DataFrame({"code": pandas.Categorical([3, 1, 2, 3]), "y": [True, False, True, True]})
    tree = xltree.tree(frame, positive=True, max_depth=frame["y"].sum())
    assert list(branches(tree)) == ["3", "1", "2"]
    assert tree.predict(frame)["Predicted"].equals(frame["y"].rename("Predicted"))
    assert list(branches(xltree.tree(frame.assign(code=frame["code"].cat.as_ordered())))) == ["1", "2", "3"]
    with pytest.warns(UserWarning) as caught:
        tree.predict(pandas.DataFrame({"code": [4]}))
    assert "code has '4', which no training record has" in str(caught[0].message)


@pytest.mark.parametrize(
    ("command", "options", "owner"),
    [
        (xltree.tree, {"practice": True}, "assign"),
        (xltree.build, {"records": 9}, "live"),
        (xltree.live, {"ask": "counts"}, "assign"),
    ],
)
def test_another_commands_option_is_refused(command, options, owner):
    with pytest.raises(xltree.InputError, match=f"Only `{owner}` takes"):
        command("loan", **options)


def test_bytes_in_and_bytes_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table, workbook, live = (TEMPLATES / "weather.csv").read_bytes(), io.BytesIO(), io.BytesIO()
    tree = xltree.build(table, workbook, test=io.BytesIO(table))
    assert (tree.path, tree.to_dict()["test"]["accuracy"], tree.rules) == (None, 1, xltree.tree("weather").rules)
    assert xltree.verify(workbook.getvalue()).formulas == xltree.verify(tree.to_xlsx()).formulas > 500
    assert list(tree.predict(table)["Predicted"]) == list(pandas.read_csv(io.BytesIO(table)).iloc[:, -1])
    assert tree.to_picture("png").startswith(b"\x89PNG") and b"<svg" in tree.to_picture()
    xltree.live(table, live, records=14, columns=5, values=3, classes=2, levels=2)
    assert xltree.verify(live.getvalue()).ok
    assert list(tmp_path.iterdir()) == []


def test_progress_goes_to_a_callback_which_can_stop_the_work(tmp_path):
    told = []
    xltree.tree("weather", folds=3, progress=told.append)
    assert [str(progress) for progress in told[1:3]] == ["Growing the tree", "Cross-validating 1 of 3"]

    def cancel(progress):
        if progress.step:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        xltree.assign("loan", tmp_path / "task", progress=cancel)
    assert list(tmp_path.iterdir()) == []


def test_streams_that_cannot_serve_say_why(tmp_path):
    table, written = shutil.copy(TEMPLATES / "loan.csv", tmp_path / "table.xlsx"), io.BytesIO()
    xltree.build("loan", written)
    with pytest.raises(xltree.InputError, match="Rewind"):
        xltree.verify(written)
    with pytest.raises(xltree.InputError, match="is a lesson file"):
        xltree.tree((TEMPLATES / "loan.toml").read_bytes())
    with table.open("rb") as stream:
        with pytest.raises(xltree.FileError, match="is the input"):
            xltree.build(stream, table, force=True)
        with pytest.raises(xltree.FileError, match="only for reading"):
            xltree.build("loan", stream)
    with pytest.raises(xltree.FileError, match="cannot be read from its stream"):
        xltree.tree(stream)
