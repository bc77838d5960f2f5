"""What cannot be read gets one message that names the cause."""

import random
import zipfile

import openpyxl
import pandas
import pytest
from support.engines import save_with_libreoffice
from support.shapes import root
from support.texts import GAPS, column, joined

from xltree import InputError
from xltree.lesson_files import TEMPLATES
from xltree.table import limits


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        (bytes(range(256)) * 9, {}, "neither text nor a spreadsheet"),
        (b"PK\x03\x04" + b"x" * 200, {}, "damaged, cut short"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), {}, "password"),
        ("a,b,y\n", {}, "no records"),
        ("word\nother\nthird\n", {}, "two or more columns"),
        ("a,b,y\np,q,r\np,q,s\np,q", {}, "row 4: 2 cells.*cut short"),
        ("a,b,y\np,q,r\np,1,5,s\np,q,r\n", {}, "row 3: 4 cells"),
        ('a,b,y\np,q,r\np,q,"s\np,q,r\n', {}, "row 3: a quote mark"),
        ("a,y\n\xe9,r\n".encode("latin-1"), {"encoding": "utf-8"}, "not utf-8 text"),
        (GAPS, {"target": "Teem"}, "Did you mean 'Team'"),
        (GAPS, {"target": 9}, "numbered from 1 to 3"),
        (GAPS, {"max_dept": 1}, "Did you mean 'max_depth'"),
        (GAPS, {"fill_by": "y"}, "cannot be the target"),
        (GAPS, {"bins": "Age=5,3"}, "rising"),
        (GAPS, {"split": "1.9=Age"}, "node 1.9"),
        ("x,y\na,1.5\nb,2.5\n", {}, "--algorithm cart.*--bins"),
    ],
)
def test_bad_input_names_its_cause(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


@pytest.mark.parametrize("kind", ["csv", "arff", "xlsx"])
def test_damage_never_gives_a_traceback(read, kind, tmp_path):
    pandas.read_csv(TEMPLATES / "loan.csv").to_excel(tmp_path / "loan.xlsx", index=False)
    whole = {
        "csv": (TEMPLATES / "loan-numeric.csv").read_bytes(),
        "arff": b"@relation r\n@attribute x numeric\n@attribute y {p,q}\n@data\n1.5,p\n2.5,q\n",
        "xlsx": (tmp_path / "loan.xlsx").read_bytes(),
    }[kind]
    rng, refused = random.Random(0), 0
    for _ in range(150):
        position = rng.randrange(len(whole))
        try:
            read(
                whole[:position]
                + rng.choice([b"", b'"', b",", b"\n", b"\xff"])
                + whole[position + rng.choice([1, 9, 9999]) :]
            )
        except InputError:
            refused += 1
    assert refused > 20


def test_limits(read, tmp_path):
    with pytest.raises(InputError, match="more than 250,000 records"):
        read("a,y\n" + "p,q\nr,s\n" * limits.MAX_RECORDS)
    with pytest.raises(InputError, match="more than 250 columns"):
        read(joined([[f"c{n}" for n in range(251)], ["p"] * 251]))
    with pytest.raises(InputError, match="1,001 different labels"):
        read(column(*[f"v{n}" for n in range(1001)] * 2))
    with zipfile.ZipFile(bomb := tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 60 * 2**20)
    with pytest.raises(InputError, match="unpacks to 60 MB"):
        root(bomb)
    for cell, value, message in (("XFD1048576", "x", "reaches cell XFD1048576"), ("A2", "=1+1", "no stored results")):
        book = openpyxl.Workbook()
        book.active["A1"], book.active[cell] = "a", value
        book.save(path := tmp_path / "odd.xlsx")
        with pytest.raises(InputError, match=message):
            root(path)


def test_an_ods_cell_far_out_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["AMA900000"] = "a", "stray"
    book.save(path := tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="too far out"):
        root(save_with_libreoffice([path], tmp_path, "ods")[0])
