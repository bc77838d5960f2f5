"""Edits a workbook in a running LibreOffice, so that references move as they do for users.

An edit is a list of steps on one sheet, each a function's name in editor.py and its arguments:
`[("insert_rows", 2), ("type_in", "A2", [[0, "No", "Single"]])]`.
"""

import json
import subprocess
import tempfile
from pathlib import Path

from support.engines import read_values
from support.needs import lacking, need


def _python_with_uno():
    beside_libreoffice = Path(need("soffice")).resolve().with_name("python")
    for python in (beside_libreoffice, Path("/usr/bin/python3")):
        if python.exists() and subprocess.run([python, "-I", "-c", "import uno"], capture_output=True).returncode == 0:
            return python
    return lacking("LibreOffice's Python bridge is not installed. On Debian it is python3-uno.")


def after_edits(jobs):
    """For each workbook, sheet and edit: every cell's value afterwards."""
    with tempfile.TemporaryDirectory() as folder:
        saved = [Path(folder, f"{number}.xlsx") for number in range(len(jobs))]
        orders = [[Path(path).resolve().as_uri(), *job, out.as_uri()] for (path, *job), out in zip(jobs, saved)]
        command = [_python_with_uno(), "-I", Path(__file__).with_name("editor.py"), need("soffice"), folder]
        subprocess.run(command, input=json.dumps(orders), text=True, check=True, timeout=240)
        return [read_values(path) for path in saved]
