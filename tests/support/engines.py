"""Recalculates workbooks in the four programs that can be run here."""

import subprocess
import tempfile
import zipfile
from pathlib import Path

from openpyxl.utils.datetime import to_excel
from python_calamine import CalamineWorkbook

from support.dated import CLOCK
from support.needs import need
from xltree.xlsx import recalculation, stored
from xltree.xlsx.addresses import column_letters
from xltree.xlsx.verification import compare

_SETTING = '<item oor:path="{}"><prop oor:name="{}" oor:op="fuse"><value>{}</value></prop></item>'


def stored_results(path):
    return stored.stored_results(path.read_bytes())


def _as_held(value):
    """An error as its text, and a date or time as its number."""
    return to_excel(value) if isinstance(value, CLOCK) else getattr(value, "value", value)


def read_values(path):
    book = CalamineWorkbook.from_path(str(path))
    return {
        (name, f"{column_letters(column)}{row}"): _as_held(value)
        for name in book.sheet_names
        for row, cells in enumerate(
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(False, preserve_errors=True), 1
        )
        for column, value in enumerate(cells, 1)
        if value != ""
    }


def save_with_libreoffice(paths, folder, kind="xlsx", locale="en-US"):
    """LibreOffice keeps stored values unless its profile says to recalculate on load."""
    program = need("soffice")
    with tempfile.TemporaryDirectory() as profile:
        settings = Path(profile, "user", "registrymodifications.xcu")
        settings.parent.mkdir()
        items = _SETTING.format("/org.openoffice.Office.Calc/Formula/Load", "OOXMLRecalcMode", 0)
        items += _SETTING.format("/org.openoffice.Setup/L10N", "ooSetupSystemLocale", locale)
        settings.write_text(f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>')
        command = [program, f"-env:UserInstallation={Path(profile).as_uri()}", "--headless", "--convert-to", kind]
        for start in range(0, len(paths), 200):
            subprocess.run([*command, "--outdir", folder, *paths[start : start + 200]], check=True, capture_output=True)
    return [Path(folder, Path(path).stem + "." + kind) for path in paths]


def libreoffice(paths, locale="en-US"):
    with tempfile.TemporaryDirectory() as folder:
        return [read_values(path) for path in save_with_libreoffice(paths, folder, locale=locale)]


def libreoffice_german(paths):
    return libreoffice(paths, "de-DE")


def gnumeric(paths):
    program, results = need("ssconvert"), []
    with tempfile.TemporaryDirectory() as folder:
        for path in paths:
            saved = Path(folder, "saved.xlsx")
            subprocess.run([program, "--recalc", path, saved], check=True, capture_output=True)
            results.append(read_values(saved))
    return results


def formulas(paths):
    from support.formulas_oracle import recalculate  # slow to import

    return [recalculate(path) for path in paths]


def formualizer(paths):
    """As `xltree verify` runs it."""
    results = []
    for path in paths:
        values = read_values(path) | recalculation.recalculate(path.read_bytes(), stored_results(path))
        results.append({cell: value for cell, value in values.items() if value != ""})
    return results


ENGINES = [formulas, libreoffice, libreoffice_german, gnumeric, formualizer]


def mismatches(paths, engine, most=5):
    found = []
    for path, results in zip(paths, engine(paths), strict=True):
        verification = compare(stored_results(path), results)
        assert verification.formulas > 5
        found += [f"{path.name}: {mismatch}" for mismatch in verification.mismatches[:most]]
    return found


def warnings(values):
    return {key: value for key, value in values.items() if isinstance(value, str) and value.startswith("⚠")}


def rewrite_part(path, part, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[part] = change(parts[part].decode()).encode()
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
