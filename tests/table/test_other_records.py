"""New records and test records are read on the training records' scale."""

import pytest

from xltree import InputError

INCOMES = ["28000", "30000", "39000", "45000", "51000", "61000"]
SCORES = ["20", "35", "45", "66", "80", "90"]
SHARES = [f"0.{score}" for score in SCORES]


@pytest.fixture
def judged_on(read, tmp_path):
    """The three lowest training values are of the class no."""

    def judged_on(trained, new, **options):
        lines = (f"{value},{'no' if place < 3 else 'yes'}\n" for place, value in enumerate(trained))
        (tmp_path / "new.csv").write_text("Size,Buys\n" + "".join(f"{value},yes\n" for value in new))
        return read("Size,Buys\n" + "".join(lines), test=tmp_path / "new.csv", **options)

    return judged_on


@pytest.mark.parametrize(
    ("trained", "new", "why"),
    [
        (INCOMES, ["52.000", "31.000"], "52 or 52,?000.*--decimal"),
        (INCOMES, ["52", "31"], "1,000 times"),
        (SHARES, ["30", "85"], "a hundredth of"),
        (SCORES, ["0.85", "0.3", "0"], "100 times"),
        (["0", *SCORES[1:]], ["0.85", "1", "0.3"], r"100 times.*--valid 'Size=0\.\."),
        ([f"{score}K" for score in SCORES], ["1.2M"], "are in K"),
        ([f"{score} kg" for score in SCORES], ["150 lb"], "are in kg"),
    ],
)
def test_another_scale_is_refused(judged_on, trained, new, why):
    with pytest.raises(InputError, match=why):
        judged_on(trained, new)


@pytest.mark.parametrize(
    ("trained", "new", "options", "is_far"),
    [
        (INCOMES, ["52.000"], {"decimal": "comma"}, False),
        (INCOMES, ["52.000"], {"decimal": "point"}, True),
        (INCOMES, ["52000", "4500000"], {}, True),
        (SCORES, ["0", "150"], {}, False),
        (SCORES, ["5000"], {"valid": "Size=0..100"}, True),
        ([f"{score}K" for score in SCORES], ["100k"], {}, False),
        ([f"{score}K" for score in SCORES], ["5000K"], {}, True),
    ],
)
def test_outliers_get_a_notice_at_most(judged_on, trained, new, options, is_far):
    assert any("far outside" in notice for notice in judged_on(trained, new, **options).notices) == is_far


def test_unquoted_thousands_do_not_make_a_title_of_the_header(read, tmp_path):
    (tmp_path / "new.csv").write_text("Income\n52,000\n31,000\n")
    with pytest.raises(InputError, match=r"row 2: 2 cells.*quotes"):
        read("Income,Buys\n30000,no\n42000,yes\n51000,yes\n").predict(tmp_path / "new.csv")


def test_a_total_among_test_records_gets_a_notice(read, tmp_path):
    (tmp_path / "new.csv").write_text("Name,Hours,Mark\nAnn,2,43\nBo,8,85\nCy,3,50\nTotal,13,178\n")
    tree = read("Hours,Mark\n2,41\n8,88\n3,47\n6,75\n4,58\n7,80\n", algorithm="cart", test=tmp_path / "new.csv")
    assert any("looks like a total: row 5" in notice for notice in tree.notices)
