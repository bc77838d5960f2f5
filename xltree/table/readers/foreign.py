"""Formats that xltree does not read, which would otherwise pass for text or for a damaged spreadsheet."""

import re
from pathlib import PurePath

from xltree.errors import InputError
from xltree.files.reading import InputFile

_BOM = rb"(?:\xef\xbb\xbf)?\s*"
# By how each begins.
_FORMATS = {
    rb"\$FL[23]|.{0,500}ASCII SPSS PORT FILE": "an SPSS file",
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": "a SAS file",
    rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01\x00": "a Stata file",
    rb"RD[XAB][23]\n|X\n\x00\x00\x00": "an R data file",
    rb"MATLAB \d": "a MATLAB file",
    rb"PAR1": "a Parquet file",
    rb"ARROW1|FEA1": "a Feather file",
    rb"\x89HDF": "an HDF5 file",
    rb"\x93NUMPY": "a NumPy file",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"SQLite format 3": "an SQLite database",
    rb"\x00\x01\x00\x00Standard (Jet|ACE)": "an Access database",
    rb"%PDF": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": "a compressed file, or R data",
    rb"{\\rtf|PK.*word/(document|_rels)": "a Word document",
    rb"PK.*Index/Document\.iwa": "a Numbers spreadsheet",
    _BOM + rb"(?i:<!doctype html|<html|<table)": "a web page",
    _BOM + rb"<\?xml": "an XML file",
    _BOM + rb"""(?:\[\s*)?(?:{\s*"[^"\n]*"\s*:|\[\s*\[)""": "a JSON file",
    rb".*\\begin{(tabular|longtable)|(?:[^\n&]*&[^\n]*\\\\\s*(?:\\hline\s*)?\n){2}": "a LaTeX table",
}
_BY_SUFFIX = {".jmp": "a JMP file", ".mtw": "a Minitab file", ".mpx": "a Minitab file", ".doc": "a Word document"}
_OPENING_BYTES = 4_000


def refuse_foreign(file: InputFile) -> None:
    opening = file.content[:_OPENING_BYTES]
    named = (kind for start, kind in _FORMATS.items() if re.match(start, opening, re.DOTALL))
    if kind := next(named, _BY_SUFFIX.get(PurePath(file.name).suffix.lower())):
        raise InputError(f"{file.name} is {kind}, which xltree does not read. Save the table as CSV or xlsx.")
