"""What the tests of reading share."""

import pytest

import xltree


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return xltree.tree(path, **options)

    return read
