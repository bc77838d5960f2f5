"""The tree as SVG and PNG."""

import xml.dom.minidom

from support.tables import write_csv

import xltree


def test_pictures_keep_labels_as_text(run):
    source = write_csv("t.csv", [["a<b", "y"], ["$x$", "<&>"], ["$x$", "<&>"], ["<=30", "no"], ["<=30", "no"]])
    assert run("tree", source, "--picture", "t.svg")[0] == run("tree", source, "--picture", "t.png")[0] == 0
    texts = [node.firstChild.data for node in xml.dom.minidom.parse("t.svg").getElementsByTagName("text")]
    assert {"a<b?", "$x$", "<=30", "<&>"} <= set(texts)
    with open("t.png", "rb") as stream:  # noqa: PTH123
        assert stream.read(4) == b"\x89PNG"
    assert xltree.tree(source)._repr_svg_().startswith("<svg")
