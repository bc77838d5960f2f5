"""What a solution says and leaves out, and how its file is written."""

import io
import subprocess
import sys
from pathlib import Path

import docx
import pandas
import pytest
from support.documents import read, word_xml
from support.tables import random_frame

import xltree
from xltree import InputError
from xltree.documents.fragment import node_html


def page(source, **options):
    return read(xltree.tree(source, **options).to_html())


def test_each_split_has_its_working_its_reason_and_its_picture():
    found = page("weather")
    assert (found.nodes, found.pictures) == (["1", "1.1", "1.3"], 4)
    assert "outlook has the lowest weighted entropy (the highest gain)." in found.texts
    assert "IF outlook = overcast THEN play = yes" in found.texts


@pytest.mark.parametrize(
    ("lesson", "options", "said"),
    [
        ("weather-numeric", {"algorithm": "c45"}, "temperature has a higher gain ratio, but its gain is below average"),
        ("weather-numeric", {"algorithm": "j48"}, "nearest value in the table, 75."),
        ("golf-missing", {}, "5/13 to node 1.1, 3/13 to node 1.2 and 5/13 to node 1.3"),
        ("loan-numeric", {}, "the mean of the node's values, 104."),
        ("loan-approval", {}, "House wins the tie-break"),
        ("loan", {"split": {"1": "Homeowner"}}, "The split on Homeowner was chosen in advance"),
        ("loan", {"algorithm": "cart"}, "Marital status: the subsets tried"),
        ("loan", {"max_depth": 0}, "ALWAYS Default = No"),
        ("weather", {"leaves": 1}, "The grown tree has 5 leaves, and the pruned tree has 1."),
        ("sunburn", {}, "IF Lotion = no THEN Result = sunburned"),
    ],
)
def test_reasons(lesson, options, said):
    assert said in page(lesson, **options).text


def test_a_pruned_tree_works_only_the_nodes_that_it_keeps():
    grown = xltree.tree("admissions", levels="all")
    model = grown.study.model
    assert model.tree.leaf_count < model.grown.leaf_count
    assert read(grown.to_html()).nodes == [place.id for place in model.tree.places if place.children]


def test_a_large_tree_and_table_show_their_start_and_say_so():
    frame = random_frame(0, records=300)
    found = page(frame)
    assert "the first 15 of 300 rows" in found.text and "The working is shown for the upper" in found.text
    assert 1 < len(found.nodes) < 20
    assert page(frame, levels=1).nodes == ["1"]


def test_one_node_as_a_fragment():
    study = xltree.tree("weather").study
    found = read(node_html(study, "1.1").encode())
    assert (found.nodes, found.result("Gain(humidity)")) == (["1.1"], 0.971)
    assert "pure, so it is a leaf that predicts yes" in node_html(study, "1.2")
    with pytest.raises(InputError, match=r"no node 1\.9"):
        node_html(study, "1.9")


def test_users_text_stays_text():
    labels, classes = ["<script>x</script>", "a & b", "x\x07y\u202ez"], ["نعم", "לא", "]]>"]
    grown = xltree.tree(pandas.DataFrame({"</p>{x}": labels * 2, "<b>": classes * 2}))
    html, word = grown.to_html(), grown.to_docx()
    for found in (read(html), read(word)):
        assert {"Entropy(<script>x</script>)", "Entropy(a & b)", "Entropy(xyz)"} <= set(found.text.splitlines())
        assert "IF </p>{x} = xyz THEN <b> = ]]>" in found.texts
    assert b"<script" not in html and "<bdi>نعم</bdi>" in html.decode()
    assert '<w:rtl/></w:rPr><w:t xml:space="preserve">نعم<' in word_xml(word).decode()


@pytest.mark.parametrize("name", ["a.html", "a.docx"])
def test_a_document_is_replaced_only_until_someone_edits_it(run, name):
    assert run("explain", "loan", "-o", name)[0] == run("explain", "loan", "-o", name, "--max-depth", 1)[0] == 0
    if name.endswith("html"):
        Path(name).write_bytes(Path(name).read_bytes().replace(b"The method", b"My method"))
    else:
        edited = docx.Document(name)
        edited.add_paragraph("Mine")
        edited.save(name)
    status, _, error = run("explain", "loan", "-o", name, "--levels", 0)
    assert status == 2 and "--force" in error


def test_the_format_comes_from_the_name_or_is_given(run):
    status, _, error = run("explain", "loan", "-o", "a.pdf")
    assert status == 2 and ".docx or .html" in error and not Path("a.pdf").exists()
    stream = io.BytesIO()
    with pytest.raises(InputError, match="kind="):
        xltree.explain("loan", stream)
    xltree.explain("loan", stream, kind="html")
    assert stream.getvalue() == xltree.tree("loan").to_html()


def test_without_the_libraries_that_a_browser_lacks(tmp_path):
    script = """
import sys
sys.modules.update(docx=None, lxml=None, resvg_py=None, pandas=None)
import xltree
grown = xltree.tree("loan")
assert grown.to_html() and grown.to_picture()
for job in (grown.to_docx, lambda: grown.to_picture("png"), lambda: xltree.assign("loan", "task", paper=True)):
    try:
        job()
    except xltree.InputError as error:
        print(error)
"""
    said = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert [fix in line for fix, line in zip([".html", ".svg", "--paper"], said.stdout.splitlines())] == [True] * 3
    assert not list(tmp_path.iterdir())
