"""The manual's commands run, its links lead somewhere, and the example workbooks are current."""

import re
import runpy
import shlex
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import pytest
from support.engines import read_values

import xltree
from xltree.options import OPTIONS, flag
from xltree.xlsx.verification import compare

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_documented_commands(page, run):
    lines = [line.removeprefix("uv run ") for block in blocks(page, "sh") for line in block.splitlines()]
    for line in (line for line in lines if "pytest" not in line):
        if line.startswith("xltree "):
            status, _, notices = run(*shlex.split(line, comments=True)[1:])
            assert status == 0, notices
        else:
            subprocess.run(["sh", "-c", line], check=True)


def test_documented_python_and_lesson_file(run, capsys):
    exec(blocks(ROOT / "docs" / "python.md", "python")[0], {})
    assert "0    Yes" in capsys.readouterr().out
    run("lessons", "loan-numeric")
    Path("mine.toml").write_text(blocks(ROOT / "docs" / "commands.md", "toml")[0])
    assert "1.2  Income = Average  [No: 1, Yes: 3]" in run("tree", "mine.toml")[1]


def test_documented_formulas_are_the_workbooks(tmp_path):
    paths = [xltree.build("loan", tmp_path / f"{layout}.xlsx", counts=layout).path for layout in ("countifs", "dcount")]
    written = {value for path in paths for row in openpyxl.load_workbook(path)["Level 1"].values for value in row}
    documented = re.findall(r"`(=[^`]+)`", (ROOT / "docs" / "sheets.md").read_text("utf-8"))
    assert len(documented) > 4 and set(documented) <= written


def test_every_option_is_documented():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in OPTIONS if not re.search(rf"`{flag(name)}[` ]", manual)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]


def without_values(path):
    with zipfile.ZipFile(path) as archive:
        sheets = (archive.read(name).decode() for name in archive.namelist() if "worksheets/sheet" in name)
        return [
            re.sub("<v[ >].*?</v>", "", "".join(re.findall("(?s)<sheetData>.*</sheetData>", xml))) for xml in sheets
        ]


def test_the_examples_are_current(tmp_path):
    """If not, run docs/make_examples.py. Stored numbers may differ in their last digit between machines."""
    fresh = runpy.run_path(str(ROOT / "docs" / "make_examples.py"))["write_examples"](tmp_path)
    examples = ROOT / "output" / "examples"
    assert sorted(path.name for path in fresh) == sorted(path.name for path in examples.iterdir())
    for path in fresh:
        is_current = without_values(path) == without_values(examples / path.name)
        assert is_current, path.name
        if path.stem != "live":
            assert compare(read_values(path), read_values(examples / path.name)).mismatches == ()
