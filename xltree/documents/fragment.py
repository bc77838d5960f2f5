"""One node's working as a piece of a web page, for a page that shows it when the node is clicked."""

from xltree.documents.formats.html import html_fragment
from xltree.documents.growing import one_node
from xltree.study import Study


def node_html(study: Study, node: str) -> str:
    """`node` is an id in the final tree, as a picture's data-node gives it. formats/html.py has its STYLE."""
    return html_fragment(one_node(study.model, node))
