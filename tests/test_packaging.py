"""pyproject.toml lists the packages by name, since templates/ lies outside the others."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_every_folder_of_the_source_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {".".join(path.parent.relative_to(ROOT).parts) for path in (ROOT / "xltree").rglob("*.py")}
    assert set(listed) == folders | {"xltree.templates"}
