"""Putting a workbook on disk."""

from collections.abc import Collection, Sequence
from pathlib import Path

from xltree.errors import InputError
from xltree.files.reading import as_path
from xltree.files.seal import is_untouched
from xltree.files.writing import check_replaceable, replacing
from xltree.progress import doing
from xltree.xlsx.cells import Sheet
from xltree.xlsx.writer import write_workbook


def check_output(output: str | Path | None, name: str, force: bool, inputs: Collection[Path]) -> Path:
    """Where the workbook may go. Asked before the sheets are laid out, so that a refusal comes quickly."""
    path = as_path(output) if output else Path("output", f"{name}.xlsx")
    check_replaceable(path, force, is_untouched, inputs)
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"Cannot write {path}. A workbook's name ends in .xlsx.")
    return path


def save_workbook(sheets: Sequence[Sheet], path: Path) -> None:
    doing("Writing the workbook")
    with replacing(path) as stream:
        write_workbook(sheets, stream)
