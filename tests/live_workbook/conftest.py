import pytest
from support.pasting import MEDIUM, SMALL

import xltree


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    return xltree.live("loan", tmp_path_factory.mktemp("live") / "small.xlsx", **SMALL).path


@pytest.fixture(scope="session")
def medium(tmp_path_factory):
    return xltree.live("loan", tmp_path_factory.mktemp("live") / "medium.xlsx", **MEDIUM).path
