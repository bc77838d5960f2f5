"""Every job in a real browser, served both ways. Building the static site needs a connection, so it is wide."""

import gzip
import io
import zipfile

import pytest
from support.browser import NARROW, WIDE, Visit, app_server, chromium, static_host
from support.courses import COURSES, people
from support.engines import stored_results
from support.needs import need
from support.tables import random_rows, write_csv

import xltree
from xltree.cli import main
from xltree.xlsx.verification import compare

PASTED = "Hours\tRoom\tPassed\n1\t1\tno\n2\t2\tno\n2\t1\tno\n7\t2\tyes\n8\t1\tyes\n9\t2\tyes\n"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    need("npm"), need("uv")
    folder = tmp_path_factory.mktemp("host") / "xltree"
    assert main(["site", "-o", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module", params=["server", pytest.param("site", marks=pytest.mark.wide)])
def url(request):
    with app_server() if request.param == "server" else static_host(request.getfixturevalue("site")) as url:
        yield url


@pytest.fixture
def visit(browser, url):
    visit = Visit(browser, url)
    yield visit
    assert not visit.errors and all(request.startswith((url, "blob:")) for request in visit.requests)
    visit.page.context.close()


def test_from_pasted_cells_to_the_tree_its_working_and_the_workbook(visit, url, tmp_path):
    assert visit.figures == {"Records": "14", "Leaves": "5", "Training accuracy": "100.0%"}
    visit.press("Table")
    visit.control("Or paste cells").fill(PASTED)
    visit.press("Use these cells")
    assert "Read A1:C7." in visit.text()
    visit.choose("Room is", "Labels")
    visit.press("See the tree")
    visit.page.focus('[data-node="1"]')
    visit.page.keyboard.press("Enter")
    visit.settle()
    assert "Hours has the lowest weighted entropy" in visit.text("#working")
    assert visit.page.evaluate("document.activeElement.dataset.node") == "1"
    visit.choose("Try another split here", "Room")
    assert visit.figures["Leaves"] == "4"
    visit.type("Most questions on a path", "deep")
    assert "Most questions on a path needs a whole number" in visit.text("#problem-max_depth")
    # The click comes while the answer to the typing is on its way.
    visit.control("Most questions on a path").fill("1")
    visit.press("Workbook")
    visit.press("Level 1")
    visit.page.click('[data-cell="C6"]')
    visit.page.keyboard.press("ArrowRight")
    assert visit.text("#cell-address") == "D6" and visit.text("#cell-formula").startswith("=COUNTIFS(Data!")

    (tmp_path / "page.xlsx").write_bytes(visit.download("The workbook")[1])
    native = xltree.build(PASTED.encode(), tmp_path / "t.xlsx", categorical="Room", split="1=Room", max_depth=1)
    assert stored_results(tmp_path / "page.xlsx") == stored_results(native.path)
    assert visit.download("The picture, as SVG") == ("pasted-tree.svg", native.to_picture())
    assert b"<math" in visit.download("The solution, as a page")[1]
    assert zipfile.is_zipfile(io.BytesIO(visit.download("The live workbook")[1]))
    is_static = url.endswith("xltree/")
    assert ("for Word" in visit.text()) != is_static


def test_homework_is_set_and_marked(visit, tmp_path):
    canvas, asked = COURSES["canvas"], []
    visit.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    visit.press("Homework")
    visit.give("roster", ("class.csv", canvas.export(people(4))))
    visit.tick("Leaves")
    visit.press("Make the homework")
    assert "4 students, out of 36 points" in visit.text()
    visit.press("Level 1")
    assert "Before the split" in visit.text(".sheet")
    with visit.page.expect_event("dialog"):
        visit.page.evaluate("setTimeout(() => location.reload())")
    assert asked == ["beforeunload"]
    worksheets, kept = visit.download("Download what to hand out"), visit.download("Download the file to keep")
    assert len(zipfile.ZipFile(io.BytesIO(worksheets[1])).namelist()) == 4

    visit.page.reload()
    assert asked == ["beforeunload"]
    first, _, second, _ = people(4)
    work = {first: f"keys/{first.number}.xlsx", second: f"students/{second.number}.xlsx"}
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as submissions:
        for person, path in work.items():
            submissions.writestr(
                f"name_{person.internal}_900_work.xlsx", zipfile.ZipFile(io.BytesIO(kept[1])).read(path)
            )
    visit.press("Marking")
    visit.give("kept", kept)
    visit.give("submissions", ("submissions.zip", (tmp_path / "submissions.zip").read_bytes()))
    assert visit.figures == {"Graded": "2", "Missing": "2", "Mean": "18.0 of 36"}
    visit.choose("Gradebook column", "Week 3")
    xltree.grade(kept[1], tmp_path / "submissions.zip", tmp_path / "out", item="Week 3")
    assert visit.download("The marks, to upload")[1] == (tmp_path / "out" / "upload.csv").read_bytes()
    visit.press("Feedback for", exact=False)
    assert "Score: 36 of 36" in visit.text("#feedback")
    visit.page.go_back()
    visit.page.wait_for_selector("h2:text-is('The marks')")
    visit.page.go_forward()
    visit.page.wait_for_selector("#feedback")


def test_ones_own_table_and_ones_place_are_not_lost(visit):
    rows = random_rows(5, 150, labelled=4, numeric=0, missing=0, awkward=False)
    visit.press("Table")
    visit.control("Or paste cells").fill("\n".join("\t".join(map(str, row)) for row in rows))
    visit.press("Use these cells")
    visit.press("Tree")
    root, picture = visit.page.locator('[data-node="1"]'), visit.page.locator(".picture")
    assert picture.evaluate("box => box.scrollWidth > 2 * box.clientWidth")
    assert 0 < root.bounding_box()["x"] < picture.bounding_box()["width"]
    visit.tick("Shrink the tree to show it whole")
    assert picture.evaluate("box => box.scrollWidth == box.clientWidth")
    root.press("Enter")
    visit.press("Close")
    assert visit.page.evaluate("document.activeElement.tagName") != "BODY"

    visit.page.once("dialog", lambda dialog: dialog.dismiss())
    visit.control("Lesson").select_option("loan")
    visit.settle()
    assert visit.figures["Records"] == "150" and visit.control("Lesson").input_value() == ""
    visit.page.go_back()
    visit.page.wait_for_selector("#view-table")
    assert "150 rows" in visit.text()


def test_long_work_shows_its_progress_and_can_be_cancelled(visit):
    visit.press("Homework")
    visit.give("roster", ("class.csv", b"id,name\n" + b"".join(b"s%d,Name\n" % number for number in range(400))))
    visit.page.click("#make")
    visit.page.wait_for_selector("#doing:has-text('of 400')")
    visit.press("Cancel")
    assert "The homework will show here" in visit.text()
    visit.tick("Scores")
    assert "class.csv" in visit.text() and not visit.control("Scores").is_checked()


@pytest.mark.wide
@pytest.mark.parametrize("method", ["ID3: a branch for each value", "CART: two branches", "J48, Weka's C4.5"])
def test_a_large_tree_is_the_native_one(visit, method, tmp_path):
    """A browser's Python counts in 32 bits, which small tables hide."""
    source = write_csv(tmp_path / "t.csv", random_rows(5, 10_000, labelled=4, numeric=3, missing=0.02, awkward=False))
    visit.press("Table")
    visit.give("table", ("t.csv", source.read_bytes()))
    visit.press("Tree")
    visit.choose("Method", method)
    visit.choose("Pruning", "None")
    native = xltree.build(source, tmp_path / "native.xlsx", algorithm=method.split(":")[0].split(",")[0], prune="none")
    assert visit.figures["Leaves"] == f"{len(native.rules):,}" and len(native.rules) > 500
    visit.press("Workbook")
    (tmp_path / "page.xlsx").write_bytes(visit.download("The workbook")[1])
    assert compare(stored_results(native.path), stored_results(tmp_path / "page.xlsx")).mismatches == ()


@pytest.mark.wide
def test_large_weights_give_the_native_working(visit):
    table = b"a,b,y,n\n" + b"".join(
        b"%c,%c,%c,%d00000000\n" % (*row, n) for n, row in enumerate([b"pxu", b"pzv", b"qxv", b"qzv", b"qzu"], 4)
    )
    visit.press("Table")
    visit.give("table", ("t.csv", table))
    visit.press("Column of counts: n")
    visit.press("Tree")
    visit.choose("Score a split by", "Goodness")
    visit.press("Workbook")
    assert (
        visit.download("The solution, as a page")[1] == xltree.tree(table, weight="n", criterion="goodness").to_html()
    )


@pytest.mark.parametrize("size", [WIDE, pytest.param(NARROW, marks=pytest.mark.wide)])
def test_no_screen_has_a_barrier(browser, size):
    with app_server() as url:
        visit, found = Visit(browser, url, size), {}
        visit.page.click('[data-node="1.1"] rect')
        visit.unfold("Judging")
        visit.type("Payoffs", "TP=1")
        found["tree"] = visit.barriers()
        for screen, pressed in {"Table": [], "Workbook": ["Decisions"], "Homework": ["Make the homework"]}.items():
            for name in [screen, *pressed]:
                visit.press(name)
            found[screen] = visit.barriers()
        visit.give("roster", ("class.csv", b"id,name\n1,Ann\n"))
        visit.press("Make the homework")
        worksheet = visit.download("Download what to hand out")
        visit.press("Marking")
        for name, file in {"error": ("work.zip", b"PK broken"), "marks": worksheet}.items():
            visit.give("submissions", file)
            found[name] = visit.barriers()
    assert found == {name: [] for name in found}


@pytest.mark.wide
def test_the_static_site_is_at_most_15_mb_compressed(site):
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in site.rglob("*") if path.is_file()) < 15e6
