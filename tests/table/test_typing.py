"""Numbers, labels and identifiers."""

import pytest
from support.shapes import branches
from support.texts import column, joined

from xltree import InputError


@pytest.mark.parametrize(
    ("separator", "low", "high", "cut"),
    [(";", "1,5", "2,5", 2), (";", "1.000,5", "2.000,5", 1500.5), (",", '"1,000.5"', '"2,000.5"', 1500.5),
     (",", '"$1,000"', '"$3,000"', 2000), (";", "1 000", "3 000", 2000), (",", "10%", "20%", 0.15),
     (",", "−3", "1e1", 3.5)],
)  # fmt: skip
def test_numbers_as_people_write_them(read, separator, low, high, cut):
    tree = read(joined([["x", "y"], [low, "a"], [high, "b"], [low, "a"]], separator)).to_dict()["tree"]
    assert tree["children"][0]["branch"] == {"op": "<=", "value": cut}


def test_a_unit_on_every_number_is_no_label(read):
    tree = read(column(*(f"{income}K" for income in (60, 125, 70, 220, 75, 95))))
    assert tree.to_dict()["tree"]["children"][0]["branch"] == {"op": "<=", "value": 85}


def test_an_ambiguous_number_is_not_guessed(read):
    content = "x;y\n1.500;a\n2.500;b\n"
    with pytest.raises(InputError, match=r"row 2: .*'1\.500', which could mean 1\.5 or 1500.*--decimal"):
        read(content)
    assert read(content, decimal="comma").to_dict()["tree"]["children"][0]["branch"]["value"] == 2000


def test_spellings(read):
    tree = read(column("Café", "Cafe\u0301", "café", "New York", "new  york", "Ｎew York"))
    assert branches(tree) == {"Café": 3, "New York": 3}
    assert any("'café' as 'Café'" in notice for notice in tree.notices)
    assert branches(read(column("AA", "Aa", "aa", "Aa"))) == {"AA": 1, "Aa": 2, "aa": 1}
    assert branches(read(column("x", "X", "y", "y"), keep_case=True)) == {"x": 1, "X": 1, "y": 2}


def test_what_is_missing_and_what_is_a_number(read):
    assert branches(read(column("None", "", "?", "NA", "N/A", "None"))) == {"None": 2, "?": 4}
    assert branches(read(column(*["2", "3", "4", "5more"] * 2))) == {"2": 2, "3": 2, "4": 2, "5more": 2}
    with pytest.raises(InputError, match="row 4: the column Kind has '3O' among numbers"):
        read(column("10", "25", "3O", "41", "55", "62"))


def test_identifiers(read):
    table = [["No", "Name", "Weight", "y"], *([str(n + 1), f"name{n}", str(60 + n * n), "ab"[n % 2]] for n in range(6))]
    assert read(joined(table)).to_dict()["attributes"] == ["Weight"]
    assert read(joined(table), use="No,Name").to_dict()["attributes"] == ["No", "Name", "Weight"]
    assert read(joined([row[1::2] for row in table])).to_dict()["attributes"] == ["Name"]


def test_a_saved_index_is_an_identifier_and_an_age_is_not(read):
    table = [["", "Age", "y"], *([str(n * n % 17), str(20 + n), "ab"[n > 3]] for n in range(8))]
    assert read(joined(table)).to_dict()["attributes"] == ["Age"]


def counted(name):
    return f"Deck,Sex,{name},Lived\n1st,M,118,no\n1st,M,62,yes\n1st,F,4,no\n1st,F,141,yes\n3rd,M,422,no\n3rd,F,90,yes\n"


@pytest.mark.parametrize("name", ["Passengers", "No. of people", "n_students", "Number of patients"])
def test_a_natural_name_for_a_count_stops_the_reading(read, name):
    with pytest.raises(InputError, match=f"--weight '{name}'"):
        read(counted(name))
    assert read(counted(name), weight=name).to_dict()["records"] == 837


def test_the_shape_of_a_count_gets_a_notice(read):
    assert any("--weight 'Aboard'" in notice for notice in read(counted("Aboard")).notices)
    assert not any("--weight" in notice for notice in read(counted("Aboard"), use="Aboard").notices)
