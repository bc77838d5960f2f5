"""Tables pasted into a live workbook, against the planner's tree for each."""

import random
import re
import shutil
from string import ascii_uppercase
from xml.sax.saxutils import escape

import pandas
import pytest
from pytest import approx
from support.engines import formualizer, formulas, gnumeric, libreoffice, rewrite_part, stored_results, warnings
from support.shapes import beside, nodes
from support.tables import AWKWARD, random_rows

import xltree
from xltree.live_workbook.criteria import offered_criteria
from xltree.xlsx.verification import compare

SMALL = {"records": 15, "columns": 5, "values": 3, "classes": 2, "levels": 2, "splits": 2}
MEDIUM = {"records": 60, "columns": 6, "values": 5, "classes": 3, "levels": 4, "splits": 20}
SHEETS = {"Settings": 1, "Node": 4, "Predict": 6}
CRITERIA = {formulas.title: formulas.criterion.name for formulas in offered_criteria()}
TARGET, CRITERION, MAX_DEPTH, MIN_SIZE, FIRST_COLUMN = "B6", "B7", "B8", "B9", 14


def cell_xml(address, value):
    if isinstance(value, bool):
        return f'<c r="{address}" t="b"><v>{value:d}</v></c>'
    if isinstance(value, str):
        return (
            f'<c r="{address}" t="inlineStr"><is><t xml:space="preserve">{escape(value)}</t></is></c>' if value else ""
        )
    return f'<c r="{address}"><v>{value}</v></c>'


def row_xml(number, values):
    cells = "".join(cell_xml(f"{letter}{number}", value) for letter, value in zip(ascii_uppercase, values))
    return f'<row r="{number}">{cells}</row>'


def changed(original, path, table=None, **sheets):
    """A copy with `table` pasted over a cleared Data, and cells changed on other sheets. Quicker than openpyxl."""
    shutil.copy(original, path)
    if table is not None:
        body = "".join(row_xml(number, values) for number, values in enumerate(table, 1))
        rewrite_part(
            path,
            "xl/worksheets/sheet2.xml",
            lambda xml: re.sub("(?<=<sheetData>).*(?=</sheetData>)", lambda _: body, xml),
        )
    for name, cells in sheets.items():

        def change(xml, cells=cells):
            for address, value in cells.items():
                xml, found = re.subn(f'<c r="{address}"[^>]*?(/>|>.*?</c>)', cell_xml(address, value), xml, count=1)
                assert found
            return xml

        rewrite_part(path, f"xl/worksheets/sheet{SHEETS[name]}.xml", change)
    return path


def planned(table, **options):
    """The planner's tree, with each numeric attribute cut once at its mean, as the workbook does."""
    frame = pandas.DataFrame([[None if value == "" else value for value in row] for row in table[1:]], columns=table[0])
    numeric = [name for name in frame.columns[:-1] if frame[name].dtype.kind == "f" and name != "ID"]
    cuts = {name: repr(round(float(frame[name].mean()), 10)) for name in numeric} | options.pop("bins", {})
    tree = xltree.tree(frame, bins=cuts, **options)
    return tree.to_dict(), tree.predict(frame)


def column(values, sheet, letter, top):
    cells = {
        int(cell[1:]): value
        for (name, cell), value in values.items()
        if name == sheet and re.fullmatch(letter + r"\d+", cell)
    }
    return [cells.get(row, "") for row in range(top, max(cells) + 1)]


def assert_is_planned(values, table, **options):
    data, predicted = planned(table, **options)
    assert warnings(values) == {}
    assert not [value for value in values.values() if re.fullmatch("#(REF|VALUE|NUM|NAME).|Err:.*", str(value))]
    expected = list(nodes(data["tree"]))
    assert [name for name in column(values, "Tree", "A", 5) if name] == [f"Node {node['id']}" for node in expected]
    for row, node in enumerate(expected, 5):
        shown = [values.get(("Tree", f"{letter}{row}")) or None for letter in "CD"]
        assert (
            str(shown).casefold()
            == str([node.get("attribute"), None if node["children"] else node["prediction"]]).casefold()
        )
        assert [values["Tree", f"{letter}{row}"] for letter in "FGHI"[: len(node["counts"])]] == list(
            node["counts"].values()
        )
    assert column(values, "Paths", "A", 2)[: len(predicted)] == list(predicted["Leaf"])
    assert [label.casefold() for label in column(values, "Paths", "B", 2) if label] == [
        str(label).casefold() for label in predicted["Predicted"]
    ]
    assert len([rule for rule in column(values, "Rules", "B", 5) if rule]) == sum(
        not node["children"] for node in expected
    )
    assert beside(values, "Evaluation", "Accuracy") == approx(data["training"]["accuracy"])


def pasted_table(seed):
    """With labels as Excel holds them after a paste: TRUE is a boolean, and 7 a number."""
    rng = random.Random(seed)
    while True:
        seed += 1000
        table = random_rows(
            seed,
            rng.choice([7, 14, 30, 60]),
            rng.randint(1, 3),
            rng.randint(0, 1),
            rng.randint(2, 3),
            rng.choice([0, 0.1]),
        )
        flat = {value for row in table[1:] for value in row}
        if (
            not flat & {"AA", "Aa", "aa", "007", "7", "1e3", "50%", "0.5", "TRUE", "false", *AWKWARD[13][:2]}
            and "ID" not in table[0]
        ):
            return [
                table[0],
                *([{"True": True, "False": False}.get(value, value) for value in row] for row in table[1:]),
            ]


@pytest.fixture(scope="module")
def medium(tmp_path_factory):
    return xltree.live("loan", tmp_path_factory.mktemp("live") / "medium.xlsx", **MEDIUM).path


def test_pasted_tables_give_the_planners_tree(medium, tmp_path):
    tables, criteria = [pasted_table(seed) for seed in range(24)], list(CRITERIA) * 6
    tables[0] = [["Tea", "Cake", "Y"], *[["a", "p", "yes"], ["b", "q", "no"]] * 2]
    tables[4] = [["A", "B", "Y"], *[["a", "p", "no"], ["a", "q", "yes"], ["b", "p", "yes"], ["b", "q", "no"]] * 2]
    tables[8] = [
        ["ID", "Name", "Code", "Y"],
        *([n + 1, f"name{n}", ["007", 7, "5more"][n % 3], n % 3 // 2] for n in range(9)),
    ]
    tables[12] = [
        ["A", "Y"],
        ["a", "yes"],
        ["a ", "NO"],
        ["B", "no"],
        ["b", "no"],
        ["b", "no"],
        ["?", "yes"],
        ["", "yes"],
        ["a", "yes"],
    ]
    paths = [
        changed(medium, tmp_path / f"{n}.xlsx", table, Settings={CRITERION: criterion})
        for n, (table, criterion) in enumerate(zip(tables, criteria))
    ]
    for values, table, criterion in zip(libreoffice(paths), tables, criteria):
        assert_is_planned(values, table, criterion=CRITERIA[criterion])


def test_settings_overrides_and_the_other_views(medium, tmp_path):
    table = [
        ["a", "n", "b", "y"],
        *([f"p{n % 3}", n * 7 % 11 + 0.5, f"q{n % 4 // 2}", "uv"[n * n % 7 % 2]] for n in range(40)),
    ]
    override = FIRST_COLUMN + MEDIUM["columns"] + 4
    cases = [
        ({MAX_DEPTH: 1}, {"max_depth": 1}),
        ({MIN_SIZE: 10}, {"min_split": 10}),
        ({TARGET: "b"}, {"target": "b"}),
        ({f"B{FIRST_COLUMN}": "ignore"}, {"ignore": "a"}),
        ({f"C{FIRST_COLUMN + 1}": 3}, {"bins": {"n": "3"}}),
        ({f"C{FIRST_COLUMN + 1}": "median"}, {"bins": {"n": "50%"}}),
        (
            {f"A{override}": "Node 1", f"B{override}": "b", f"A{override + 1}": "1.2", f"B{override + 1}": "n"},
            {"split": {"1": "b", "1.2": "n"}},
        ),
    ]
    case = {"B7": "p1", "B8": "9", "B9": "never seen"}
    paths = [
        changed(medium, tmp_path / f"{n}.xlsx", table, Settings=settings, Node={"B4": "1.2"}, Predict=case)
        for n, (settings, _) in enumerate(cases)
    ]
    results = libreoffice(paths)
    for values, (_, options) in zip(results, cases):
        assert_is_planned(values, table, **options)
    data, _ = planned(table, **cases[-1][1])
    names, gains = column(results[-1], "Node", "A", 10), column(results[-1], "Node", "L", 10)
    viewed = {name: gain for name, gain in zip(names, gains) if name and name != "b"}
    assert viewed == approx({name: figures["gain"] for name, figures in data["tree"]["children"][1]["scores"].items()})
    assert beside(results[-1], "Predict", "Node") == "Node 1"
    shallow = planned(table, ignore="b", max_depth=1)[0]["tree"]
    assert beside(results[0], "Predict", "Node") == {"a": "Node 1.2", "n": "Node 1.2"}[shallow["attribute"]]


def test_each_limit_warns_and_shows_no_tree(tmp_path):
    small = xltree.live("loan", tmp_path / "small.xlsx", **SMALL).path
    parity = [["a", "b", "c", "y"], *([*(f"v{bit}" for bit in f"{n:03b}"), "xy"[n.bit_count() % 2]] for n in range(8))]
    cases = {
        "15 records": [["a", "y"], *[["p", "x"], ["q", "y"]] * 8],
        "5 columns": [list("abcdey"), list("pppppx"), list("qqqqqy")],
        "3 values": [["a", "y"], *([value, "x"] for value in "pqrs" * 2)],
        "2 classes": [["a", "y"], ["p", "x"], ["p", "y"], ["q", "z"]],
        "2 levels": parity,
        "2 splits": [
            ["a", "b", "y"],
            *([a, b, "xy"[b == "u"] if a != "q" else "yx"[b == "u"]] for a in "pqr" for b in "uv"),
        ],
        "text among its numbers": [["a", "y"], *([value, "x"] for value in (1.5, 2, 3, 4, 5, "6?", 7))],
        "only in capitals": [["a", "y"], ["AA", "x"], ["Aa", "y"], ["aa", "y"]],
        "Data is empty": [],
        "no heading in row 1": [["A title"], ["a", "y"], ["p", "x"]],
        "Most records have no class": [["a", "y", "note"], ["p", "x", "see me"], ["q", "y"], ["p", "x"]],
    }
    root = {f"A{FIRST_COLUMN + SMALL['columns'] + 4}": "Node 1", f"B{FIRST_COLUMN + SMALL['columns'] + 4}": "a"}
    paths = [changed(small, tmp_path / f"{n}.xlsx", table, Settings=root) for n, table in enumerate(cases.values())]
    for words, values in zip(cases, libreoffice(paths)):
        assert values["Settings", "A3"].startswith("⚠") and words in values["Settings", "A3"]
        assert values["Tree", "A3"] == values["Settings", "A3"] and ("Tree", "A5") not in values
        assert set(column(values, "Paths", "B", 2)) <= {"⚠", ""}
        assert not [
            key for key, value in values.items() if str(value).startswith(("#", "Err:")) and "Machinery" not in key[0]
        ]


@pytest.mark.parametrize("engine", [formulas, formualizer, libreoffice, gnumeric])
def test_a_small_one_stores_the_planners_values(engine, tmp_path):
    sources = [("loan", {})]
    if engine is not formulas:
        sources += [
            ("loan-numeric", {"max_depth": 2}),
            ("loan-approval", {}),
            ("weather", {"criterion": "gini", "split": "1=windy", "max_depth": 2}),
        ]
    paths = [xltree.live(name, tmp_path / f"{name}.xlsx", **SMALL | options).path for name, options in sources]
    for path, values in zip(paths, engine(paths)):
        shown = {key: value for key, value in stored_results(path).items() if not key[0].startswith("Machinery")}
        assert len(shown) > 300 and compare(shown, values).mismatches[:5] == ()


def test_the_default_holds_what_it_promises(tmp_path):
    rng = random.Random(0)
    records = [[rng.choice("abcdefgh" if position == 0 else "pq") for position in range(10)] for _ in range(500)]
    table = [
        [*(f"x{position}" for position in range(10)), "y"],
        *([*record, f"c{min(3, record[1:7].count('p') // 2 + (record[0] == 'a'))}"] for record in records),
    ]
    path = changed(
        xltree.live(output=tmp_path / "live.xlsx").path, tmp_path / "full.xlsx", table, Settings={MAX_DEPTH: 3}
    )
    assert_is_planned(libreoffice([path])[0], table, max_depth=3)


def test_labels_with_a_declared_order_are_stored_as_the_formulas_will_have_them(tmp_path):
    """The lesson's bins run from Low to High, and formulas take labels as they first appear."""
    assert xltree.verify(xltree.live("admissions", tmp_path / "live.xlsx", max_depth=2, levels=2, records=80).path).ok
