"""The workbook as it is written: its stored values, and the options that it refuses."""

import openpyxl
import pytest
from support.engines import formualizer, formulas, gnumeric, libreoffice, mismatches
from support.pasting import SMALL, as_csv, assert_is_planned, quickly
from support.tables import random_rows

import xltree
from xltree import InputError

TINY = {"records": 5, "columns": 3, "values": 3, "classes": 2, "levels": 1, "splits": 1}
GAPS = b"n,c,y\n1.5,p,a\n2,q,a\n,p,b\n4,p,b\n5,q,a\n"


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    numbers = as_csv(random_rows(1, records=15, labelled=1, numeric=2, missing=0.1, awkward=False))
    sources = [
        (GAPS, TINY | {"test": GAPS, "max_depth": 1}),
        ("loan-approval", SMALL),
        ("weather", SMALL | {"criterion": "gini", "split": "1=windy", "max_depth": 2, "test": 0.3}),
        (
            "weather-numeric",
            SMALL | {"algorithm": "id3", "criterion": "gain-ratio", "thresholds": "median", "max_depth": 2},
        ),
        (numbers, SMALL | {"values": 5, "splits": 4, "criterion": "error", "max_depth": 2}),
    ]
    folder = tmp_path_factory.mktemp("live")
    return [xltree.live(source, folder / f"{n}.xlsx", **options).path for n, (source, options) in enumerate(sources)]


@pytest.mark.parametrize("engine", [formulas, formualizer, libreoffice, gnumeric])
@pytest.mark.wide
def test_the_stored_values_are_what_the_formulas_give(engine, written):
    assert mismatches(written[:1] if engine is formulas else written, engine) == []


def test_node_counts_the_records_that_lack_the_number_and_drawing_wraps_names(written):
    book = openpyxl.load_workbook(written[0], data_only=True, read_only=True)
    assert "of 4 tried. Records that lack the number: 1." in book["Node"]["C9"].value
    caption = next(cell for row in book["Drawing"].iter_rows() for cell in row if cell.value == "n?")
    assert caption.alignment.wrap_text and not caption.alignment.shrink_to_fit


def test_labels_that_all_differ_are_split_on_if_the_options_say_so(tmp_path):
    source, options = b"pay,c,y\n1K,p,a\n2K,p,b\n3K,p,a\n4K,q,b\n5K,q,a\n6K,q,b\n", {"categorical": "pay", "use": "pay"}
    path = xltree.live(source, tmp_path / "live.xlsx", **options, **TINY | {"records": 6, "values": 6}).path
    assert_is_planned(quickly(path), source, **options)


def test_prepared_records_keep_the_order_of_their_labels(tmp_path):
    """The lesson's bins run from Low to High, though its first record has neither."""
    options = {"max_depth": 2, "prune": "none"}
    path = xltree.live("admissions", tmp_path / "live.xlsx", levels=2, records=80, columns=7, values=5, **options).path
    assert xltree.verify(path).ok
    assert_is_planned(quickly(path), "admissions", **options)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"algorithm": "j48"}, "j48's own rules"),
        ({"algorithm": "cart"}, "cart's own rules"),
        ({"thresholds": "mode"}, "at their mode"),
        ({"min_leaf": 2}, "no --min-leaf"),
        ({"min_gain": 0.1}, "no --min-gain"),
        ({"min_purity": 0.9}, "no --min-purity"),
        ({"prune": "pessimistic"}, "no --prune"),
        ({"algorithm": "c45"}, "c45's own rules"),
        ({"leaves": 3}, "does not prune"),
        ({"missing": "share"}, "a value of its own"),
        ({"levels": 1}, "need 2"),
        ({"classes": 21}, "at most 20 classes"),
    ],
)
def test_what_it_would_not_reproduce_is_refused(tmp_path, options, words):
    with pytest.raises(InputError, match=words):
        xltree.live("weather", tmp_path / "live.xlsx", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "words"), [({"weight": "n"}, "no weights"), ({"split": "1=n<=3"}, "its threshold")]
)
def test_weights_and_forced_thresholds_are_refused(tmp_path, options, words):
    with pytest.raises(InputError, match=words):
        xltree.live(b"n,c,y\n1,p,a\n2,q,a\n4,p,b\n4,p,b\n", tmp_path / "live.xlsx", **options)
