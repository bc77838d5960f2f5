"""Every formula stores the planner's value, so recalculating a workbook checks all of it against Python."""

import re

import pytest
from support.engines import (
    ENGINES,
    formualizer,
    formulas,
    libreoffice,
    mismatches,
    read_values,
    rewrite_part,
    warnings,
)
from support.shapes import rows
from support.tables import AWKWARD, CASES, REAL, needs_real_files, random_case, random_rows, textbook_case, write_csv

import xltree
from xltree.lesson_files import open_lesson
from xltree.planner import criteria

CRITERIA = [criterion.name for criterion in criteria.CRITERIA if not criterion.numeric]
LAYOUTS = ["countifs", "dcount"]
each_engine = pytest.mark.parametrize("engine", ENGINES)


def with_seeds(quick, wide):
    """Each engine's seeds for the quick run, and for the wide one."""
    cases = [*zip(ENGINES, quick), *(pytest.param(*case, marks=pytest.mark.wide) for case in zip(ENGINES, wide))]
    return pytest.mark.parametrize(("engine", "seeds"), cases)


def build(source, folder, name, **options):
    return xltree.build(source, folder / f"{name}.xlsx", **options).path


@each_engine
def test_lessons(engine, tmp_path):
    names = ["loan", "employees"] if engine is formulas else xltree.lessons()  # it is slow
    paths = [build(name, tmp_path, name) for name in names]
    assert not any(warnings(read_values(path)) for path in paths)
    if engine is formualizer:
        for name in xltree.lessons():
            other_layout = "countifs" if open_lesson(name).settings.get("counts") == "dcount" else "dcount"
            paths.append(build(name, tmp_path, f"{name}-{other_layout}", counts=other_layout))
    assert mismatches(paths, engine) == []


@each_engine
@pytest.mark.wide
def test_each_criterion_in_each_layout(engine, tmp_path):
    paths = []
    for seed, (criterion, counts) in enumerate((criterion, counts) for criterion in CRITERIA for counts in LAYOUTS):
        table = random_rows(seed, 12, labelled=2, numeric=seed // 2 % 2, classes=2 + seed % 3 // 2)
        source = write_csv(tmp_path / f"{seed}.csv", table)
        paths.append(build(source, tmp_path, seed, criterion=criterion, counts=counts, header=True, max_depth=2))
    assert mismatches(paths[::3] if engine is formulas else paths, engine) == []


@with_seeds(
    quick=[range(4, 5), range(4), range(40, 41), range(60, 63), range(90, 102)],
    wide=[range(5, 6), range(4, 16), range(41, 48), range(63, 72), range(102, 140)],
)
def test_random_tables_with_random_options(engine, seeds, tmp_path):
    cases = [random_case(seed, tmp_path) for seed in seeds]
    assert mismatches([build(source, tmp_path, source.stem, **options) for source, options in cases], engine) == []


@with_seeds(
    quick=[range(1, 2), range(2, 6), range(22, 23), range(28, 31), range(40, 50)],
    wide=[range(2, 3), range(6, 18), range(23, 28), range(31, 40), range(50, 85)],
)
@pytest.mark.wide
def test_weights_shared_records_and_every_way_to_prune(engine, seeds, tmp_path):
    cases = [textbook_case(seed, tmp_path) for seed in seeds]
    assert mismatches([build(source, tmp_path, source.stem, **options) for source, options in cases], engine) == []


@each_engine
def test_every_awkward_label_counts_exactly(engine, tmp_path):
    """Column k holds pool k, whose nth label is on n records."""
    pools = [[label for count, label in enumerate(pool, 1) for _ in range(count)] for pool in AWKWARD]
    height, names = max(map(len, pools)), [f"c{position}" for position in range(len(pools))]
    columns = [pool + pool[-1:] * (height - len(pool)) for pool in pools]
    source = write_csv(tmp_path / "labels.csv", [[*names, "y"], *zip(*columns, "ab" * height)])
    paths = [
        build(source, tmp_path, layout, counts=layout, max_depth=1, header=True, categorical=names)
        for layout in LAYOUTS
    ]
    assert mismatches(paths, engine) == []
    sheet = rows(paths[0], "Level 1")
    for name, column, pool in zip(names, columns, AWKWARD):
        assert [row[4] for row in sheet if row[:1] == [name]] == [column.count(label) for label in pool]


@pytest.mark.parametrize("engine", [pytest.param(libreoffice, marks=pytest.mark.wide), formualizer])
def test_edge_shapes(engine, tmp_path):
    one_class = write_csv(tmp_path / "one_class.csv", [["a", "y"], ["p", "k"], ["q", "k"], ["p", "k"]])
    one_record = write_csv(tmp_path / "one_record.csv", [["a", "y"], ["p", "k"]])
    many = [["a", "b", "y"], *([f"v{chr(97 + n % 14)}", n % 5, "xyz"[n % 14 % 3]] for n in range(60))]
    paths = [build(one_class, tmp_path, "one_class", target="y")]
    paths += [build(one_record, tmp_path, "one_record", counts="dcount", target="y")]
    paths += [build(write_csv(tmp_path / "many.csv", many), tmp_path, "many", algorithm="cart")]
    paths += [build("weather", tmp_path, f"levels{levels}", levels=levels, prune="pessimistic") for levels in (0, 1)]
    paths += [build("rent", tmp_path, "binned", algorithm="j48", bins="Rent=2 quantiles", test=0.25, ignore="District")]
    paths += [build("loan", tmp_path, "forced", split=["1=Homeowner", "1.2=Marital status"])]
    paths += [
        build(path, tmp_path, f"{path.stem}-{algorithm}", algorithm=algorithm)
        for path in CASES.glob("*.csv")
        for algorithm in ("id3", "j48")
    ]
    assert mismatches(paths, engine) == []


@each_engine
@pytest.mark.parametrize("planted", [("<v>3</v>", "<v>999</v>"), ("<f>SUM(F4:G4)", "<f>SUM(F4:G6)")])
def test_a_planted_error_is_caught(engine, planted, tmp_path):
    path = build("loan", tmp_path, "loan")
    rewrite_part(path, "xl/worksheets/sheet3.xml", lambda xml: xml.replace(*planted, 1))
    assert any(re.search(r"Level 1![FH]4: stores (999|3),", found) for found in mismatches([path], engine, most=100))


@needs_real_files
@pytest.mark.wide
def test_real_files(tmp_path):
    computers = xltree.build(REAL / "buys_computer_le30.csv", tmp_path / "computers.xlsx")
    mushrooms = xltree.build(REAL / "mushroom.data", tmp_path / "mushrooms.xlsx", target=1)
    tree = computers.to_dict()["tree"]
    assert (tree["attribute"], tree["scores"]["Age"]["gain"]) == ("Age", pytest.approx(0.246750, abs=1e-6))
    assert mushrooms.to_dict()["tree"]["attribute"] == "odor"
    cars = xltree.build(REAL / "car.data", tmp_path / "cars.xlsx")
    assert not [notice for notice in (*cars.notices, *mushrooms.notices) if "shows the working of" in notice]
    drugs = build(REAL / "drug200.csv", tmp_path, "drugs", algorithm="cart", test=0.3, prune="cost")
    traffic = build(REAL / "saopaulo_decimal_comma.csv", tmp_path, "traffic", algorithm="cart", max_depth=2)
    assert mismatches([computers.path, mushrooms.path, drugs, traffic], libreoffice) == []
