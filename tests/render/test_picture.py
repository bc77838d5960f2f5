"""The tree as SVG and PNG."""

import xml.dom.minidom
from itertools import pairwise

import pytest
import resvg_py
from support.tables import random_frame, write_csv

import xltree
from xltree.render import png
from xltree.render.picture import draw_tree
from xltree.render.svg import so_far


def test_pictures_keep_labels_as_text(run):
    source = write_csv("t.csv", [["a<b", "y"], ["$x$", "<&>"], ["$x$", "<&>"], ["<=30", "no"], ["<=30", "no"]])
    assert run("tree", source, "--picture", "t.svg")[0] == run("tree", source, "--picture", "t.png")[0] == 0
    texts = [node.firstChild.data for node in xml.dom.minidom.parse("t.svg").getElementsByTagName("text")]
    assert {"a<b?", "$x$", "<=30", "<&>"} <= set(texts)
    with open("t.png", "rb") as stream:  # noqa: PTH123
        assert stream.read(4) == b"\x89PNG"
    assert xltree.tree(source)._repr_svg_().startswith("<svg")


def nodes(svg):
    groups = xml.dom.minidom.parseString(svg).getElementsByTagName("g")
    return {group.getAttribute("data-node"): group for group in groups}


def texts(group):
    return [node.firstChild.data for node in group.getElementsByTagName("text")]


def test_the_tree_so_far_with_a_node_highlighted():
    drawn = nodes(draw_tree(so_far(xltree.tree("weather").study.model.tree, {"1", "1.1"}), highlight="1.1").svg)
    assert list(drawn) == ["1", "1.1", "1.2", "1.3", "1.1.1", "1.1.2"]
    assert texts(drawn["1.3"]) == ["rainy", "to be split", "no: 2", "yes: 3"]
    assert [node for node, group in drawn.items() if "stroke-width" in group.toxml()] == ["1.1"]


def test_no_box_overlaps_another_or_the_edge():
    drawing = draw_tree(xltree.tree(random_frame(0, records=80, classes=3)).study.model.tree)
    frames = (group.getElementsByTagName("rect")[0] for group in nodes(drawing.svg).values())
    boxes = sorted([float(frame.getAttribute(name)) for name in ("y", "x", "width")] for frame in frames)
    assert len(boxes) > 20 and all(0 < left < left + width < drawing.width for _, left, width in boxes)
    assert all(top < below or left + width < beside for (top, left, width), (below, beside, _) in pairwise(boxes))


def test_a_right_to_left_class_keeps_its_count_after_it():
    grown = xltree.tree("a,y\np,نعم\np,نعم\nq,לא\nq,לא\nq,לא\n".encode())
    assert texts(nodes(grown.to_picture())["1"]) == ["a?", "\u2068نعم\u2069: 2", "\u2068לא\u2069: 3"]


def test_a_png_is_refused_if_no_font_has_a_letter(monkeypatch):
    svg_to_bytes = resvg_py.svg_to_bytes
    monkeypatch.setattr(resvg_py, "svg_to_bytes", lambda **given: svg_to_bytes(**given, skip_system_fonts=True))
    monkeypatch.setattr(png, "_sample", png._sample.__wrapped__)
    with pytest.raises(xltree.InputError, match=r"No installed font has the letter .*\.svg"):
        xltree.tree("loan").to_picture("png")
