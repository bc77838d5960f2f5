"""The front end's files, which the server and the static site share."""

from importlib.resources import files

from xltree.documents.formats.html import STYLE

FIRST_SCREEN = "first.json"


def static_files() -> dict[str, bytes]:
    contents = {file.name: file.read_bytes() for file in (files("xltree.app") / "static").iterdir() if file.is_file()}
    # A node's working looks as it does in the solution.
    return contents | {"app.css": STYLE.encode() + contents["app.css"]}
