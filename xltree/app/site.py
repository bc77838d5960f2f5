"""`xltree site`: the page as static files, with a Python of its own that runs in the visitor's browser."""

import io
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from importlib.metadata import requires
from pathlib import Path

import xltree
from xltree.app.handler import first_screen
from xltree.app.static_files import FIRST_SCREEN, static_files
from xltree.errors import FileError, InputError
from xltree.files.writing import Output
from xltree.lesson_files import TEMPLATES
from xltree.progress import OnProgress, Progress

# These three go together.
_PYODIDE, _PYTHON, _PLATFORM = "pyodide@314.0.8", "3.14", "wasm32-pyemscripten_2026_0"
_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_UNUSED_FOLDERS = {"tests", "__pycache__", "bin", "static", "f2py", "include", "tzdata"}
_UNUSED_SUFFIXES = {".pyi", ".pxd", ".a", ".h", ".c", ".lock"}
_PACKAGES = "packages.zip"

# Run by Pyodide, since only its own Python can compile for it. Compiled modules start in a third of the time.
_COMPILING = """
import { loadPyodide } from "./package/pyodide.mjs";
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/packages", "packages");
pyodide.runPython("import compileall; assert compileall.compile_dir('/packages', quiet=1, legacy=True, optimize=0)");
"""


def build_site(folder: Path, force: bool, progress: OnProgress) -> int:
    """Gives the size of its files."""
    if folder.is_dir() and any(folder.iterdir()) and not (force or (folder / _PACKAGES).exists()):
        raise FileError(f"{folder} holds other files. Choose an empty folder, or write among them with --force.")
    with tempfile.TemporaryDirectory() as scratch:
        progress(Progress("Fetching Pyodide"))
        runtime = _fetch_pyodide(Path(scratch))
        progress(Progress("Fetching the libraries"))
        packages = _pack_packages(Path(scratch))
    files = static_files() | runtime | {_PACKAGES: packages, FIRST_SCREEN: first_screen("worker").encode()}
    Output(folder, force=True).write_folder(files)
    return sum(map(len, files.values()))


def _fetch_pyodide(scratch: Path) -> dict[str, bytes]:
    _run(scratch, "npm", "pack", "--silent", _PYODIDE)
    with tarfile.open(next(scratch.glob("pyodide-*.tgz"))) as archive:
        archive.extractall(scratch, filter="data")
    return {f"pyodide/{name}": (scratch / "package" / name).read_bytes() for name in _RUNTIME}


def _pack_packages(scratch: Path) -> bytes:
    """Each requirement's marker says whether it is for a browser."""
    packages, wanted = scratch / "packages", [line for line in requires("xltree") or [] if "extra ==" not in line]
    platform = ["--python-version", _PYTHON, "--python-platform", _PLATFORM, "--only-binary", ":all:"]
    _run(scratch, "uv", "pip", "install", "--quiet", "--target", "packages", "--link-mode", "copy", *platform, *wanted)
    shutil.copytree(Path(xltree.__file__).parent, packages / "xltree")
    shutil.copytree(TEMPLATES, packages / "xltree" / "templates", dirs_exist_ok=True)
    for unused in [path for path in packages.rglob("*") if path.name in _UNUSED_FOLDERS and path.is_dir()]:
        shutil.rmtree(unused, ignore_errors=True)
    _run(scratch, "node", "--input-type=module", "--eval", _COMPILING)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(packages.rglob("*")):
            if path.is_file() and path.suffix not in {*_UNUSED_SUFFIXES, ".py"}:
                archive.write(path, path.relative_to(packages))
    return stream.getvalue()


def _run(folder: Path, program: str, *arguments: str) -> None:
    found = shutil.which(program)
    if not found:
        raise InputError(f"Building the site needs uv, and Node.js with its npm. Install {program}, and try again.")
    done = subprocess.run([found, *arguments], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise FileError(f"{program} failed, perhaps for want of a connection. It said: {done.stderr.strip()[-500:]}")
