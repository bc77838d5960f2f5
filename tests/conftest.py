import pytest
from support.needs import lacking
from support.tables import REAL

from xltree.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run the command line in an empty folder; gives the exit status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def real_files():
    if not REAL.is_dir():
        lacking("The public data files are not in ../shared/data/real.")
