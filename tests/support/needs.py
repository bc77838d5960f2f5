"""What some tests need from outside the project."""

import os
import shutil

import pytest


def lacking(reason):
    """What is missing skips the test for users, and fails it in CI."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def need(program, how_to_get=""):
    found = shutil.which(program)
    if not found:
        lacking(f"{program} is not installed. {how_to_get}".strip())
    return found
