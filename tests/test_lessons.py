"""The built-in lessons against the published values."""

import openpyxl
import pandas
import pytest
from pytest import approx
from support.shapes import leaves, root, rows, scores, shape, text

import xltree
from xltree.lesson_files import TEMPLATES


def near(expected):
    return approx(expected, abs=1e-6)


def test_loan():
    tree = root("loan")
    assert scores(tree, "impurity") == near({"Homeowner": 0.689660, "Marital status": 0.6, "Income": 0.324511})
    assert scores(tree["children"][1], "impurity") == near({"Homeowner": 0.811278, "Marital status": 0})
    average = ("Marital status", {"Single": "Yes", "Married": "No", "Divorced": "Yes"})
    assert shape(tree) == ("Income", {"High": "No", "Average": average, "Low": "No"})


def test_loan_gain_ratios():
    ratios = scores(root("loan", criterion="gain-ratio"), "gain_ratio")
    assert list(ratios.values()) == near([0.217444, 0.184825, 0.354422])


def test_loan_has_the_papers_addresses(tmp_path):
    path = xltree.build("loan", tmp_path / "loan.xlsx").path
    formulas, values = (openpyxl.load_workbook(path, data_only=only)["Level 1"] for only in (False, True))
    headings = ["Default", "Homeowner", "Marital status", "Income", "Default"]
    assert [[cell.value for cell in row] for row in values["A3:E6"]] == [
        headings,
        ["=No", "=Yes", None, None, "=Yes"],
        headings,
        ["=No", "=No", None, None, "=Yes"],
    ]
    assert {address: formulas[address].value for address in ("F4", "G4", "H4", "I4", "J4", "K4", "B2")} == {
        "F4": '=DCOUNT(Data!$A$1:$E$41,"ID",A3:D4)',
        "G4": '=DCOUNT(Data!$A$1:$E$41,"ID",B3:E4)',
        "H4": "=SUM(F4:G4)",
        "I4": "=IF(F4=0,0,-(F4/$H4)*LOG(F4/$H4,2))",
        "J4": "=IF(G4=0,0,-(G4/$H4)*LOG(G4/$H4,2))",
        "K4": "=SUM(I4:J4)",
        "B2": "=SUMPRODUCT(H4:H6,K4:K6)/SUM(H4:H6)",
    }
    assert [values[address].value for address in ("K4", "K6", "B2")] == near([0, 0.985228, 0.689660])


def test_loan_short_rules_are_the_papers(tmp_path):
    sheet = text(xltree.build("loan", tmp_path / "loan.xlsx").path, "Rules")
    assert (
        "1 IF Income = High or Low THEN Default = No\n"
        "2 IF Income = Average and Marital status = Married THEN Default = No\n"
        "3 OTHERWISE Default = Yes\n"
    ) in sheet


def test_forcing_a_split(tmp_path):
    built = xltree.build("loan", tmp_path / "loan.xlsx", split={"1": "homeowner"})
    assert built.to_dict()["tree"]["attribute"] == "Homeowner"
    assert ["Best split", "Income", "✓ The tree splits on Homeowner, as --split asks"] in rows(built.path, "Level 1")


def test_loan_numeric():
    tree = root("loan-numeric")
    assert tree["attribute"] == "Homeowner"
    ratios = scores(tree, "gain_ratio")
    assert [ratios["Homeowner"], ratios["Income"]] == near([0.217444] * 2)
    for thresholds, cut in (("mean", 104), ("median", 92.5), ("mode", 60)):
        assert root("loan-numeric", thresholds=thresholds, split="1=Income")["children"][0]["branch"]["value"] == cut


def test_loan_numeric_under_cart():
    tree = root("loan-numeric", algorithm="cart")
    assert [child["branch"]["value"] for child in tree["children"]] == [["Married"], ["Single", "Divorced"]]
    assert scores(tree, "impurity")["Income"] == near(0.3)
    assert root("loan-numeric", algorithm="cart", split="1=Income")["children"][0]["branch"] == {
        "op": "<=",
        "value": 97.5,
    }


def test_quartiles_give_the_papers_bins(tmp_path):
    bins = {"Income": "25%,75%:Low,Average,High"}
    built = xltree.build(TEMPLATES / "loan-numeric.csv", tmp_path / "binned.xlsx", bins=bins)
    assert shape(built.to_dict()["tree"]) == shape(root("loan"))
    paper = [line.split(",")[3] for line in (TEMPLATES / "loan.csv").read_text().splitlines()[1:]]
    assert [row[5] for row in rows(built.path, "Data")[1:11]] == paper
    summary = rows(built.path, "Summary")
    assert ["Low", 77.5, 0.25] in summary and ["Average", 115, 0.75] in summary


def test_loan_approval(tmp_path):
    built = xltree.build("loan-approval", tmp_path / "approval.xlsx")
    tree = built.to_dict()["tree"]
    assert scores(tree, "impurity") == near({"Age": 5 / 15, "Job": 4 / 15, "House": 3 / 15, "Credit": 3 / 15})
    assert scores(tree["children"][0], "impurity") == near({"Age": 2 / 9, "Job": 0, "Credit": 2 / 9})
    assert shape(tree) == ("House", {"No": ("Job", {"False": "No", "True": "Yes"}), "Yes": "Yes"})
    assert "Young → No, 2/5" in text(built.path, "Level 1")
    frame = pandas.read_csv(TEMPLATES / "loan-approval.csv")
    assert root(frame[["Credit", "Age", "Job", "House", "Loan Approved"]], criterion="error")["attribute"] == "House"
    case = pandas.DataFrame([{"Age": "Young", "Job": False, "House": "No", "Credit": "Good"}])
    assert list(built.predict(case)["Predicted"]) == ["No"]


def test_sunburn():
    tree = root("sunburn")
    assert scores(tree, "impurity") == near({"Hair": 0.5, "Height": 0.688722, "Weight": 0.938722, "Lotion": 0.606844})
    blonde = ("Lotion", {"no": "sunburned", "yes": "none"})
    assert shape(tree) == ("Hair", {"blonde": blonde, "brown": "none", "red": "sunburned"})


@pytest.mark.parametrize(
    ("mode", "chi_squares", "rules"),
    [
        (
            "whole",
            [2.133333, 11.52, 2.133333, 11.52, 11.52, 7.619048],
            {"Lotion = no": "sunburned", "Lotion = yes": "none", "Hair = red": "sunburned", "Hair = brown": "none"},
        ),
        (
            "within",
            [8.888889, 16, 0, 16, 11.52, 7.619048],
            {
                "Hair = blonde, Lotion = no": "sunburned",
                "Lotion = yes": "none",
                "Hair = red": "sunburned",
                "Hair = brown": "none",
            },
        ),
    ],
)
def test_sunburn_simplified(tmp_path, mode, chi_squares, rules):
    built = xltree.build("sunburn", tmp_path / "sunburn.xlsx", simplify=mode)
    sheet, simplified = rows(built.path, "Simplify"), built.to_dict()["simplified"]
    assert [row[1] for row in sheet if row[:1] == ["χ² and verdict"]] == near(chi_squares)
    assert {", ".join(rule["conditions"]): rule["prediction"] for rule in simplified["rules"]} == rules
    assert simplified["accuracy"] == 1
    assert ["Critical χ², 1 degree of freedom", near(3.841459)] in sheet
    assert "Conflicts with no." in text(built.path, "Simplify") and "below 5" in text(built.path, "Simplify")
    if mode == "whole":
        assert ["Lotion = yes", 12, 0, 12, 7.5, 4.5] in [row[:6] for row in sheet]


def test_weather():
    gains = {"outlook": 0.246750, "temperature": 0.029223, "humidity": 0.151836, "windy": 0.048127}
    assert scores(root("weather"), "gain") == near(gains)


def test_weather_numeric():
    sunny = ("humidity", {("<=", 75): "yes", (">", 75): "no"})
    rainy = ("windy", {"FALSE": "yes", "TRUE": "no"})
    assert shape(root("weather-numeric")) == ("outlook", {"sunny": sunny, "overcast": "yes", "rainy": rainy})


def test_rent_leaves_predict_their_means():
    assert [leaf["prediction"] for leaf in leaves(root("rent"))] == [(780 + 960) / 2, (1240 + 1530) / 2, 555, 865]


def test_admissions_goes_through_the_case_study(tmp_path):
    built = xltree.build("admissions", tmp_path / "admissions.xlsx")
    data = built.to_dict()
    assert (data["records"], data["test"]["records"]) == (73, 20)
    assert "GPA: 1 value outside 1 to 4, treated as missing." in built.notices
    assert "invented" in text(built.path, "Summary")
    assert len(leaves(data["tree"])) < len(leaves(root("admissions", prune="none")))
    assert {"Predicted", "Score", "Rank"} <= set(rows(built.path, "Test")[3])
