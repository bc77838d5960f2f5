"""Setting an assignment, filling in its worksheets from the key, and grading them."""

import openpyxl

import xltree
from support.engines import save_with_libreoffice
from support.shapes import rows
from support.students import Task
from support.tables import write_csv

FRAMED = "FFFFFBEA"


def roster(folder, ids):
    return write_csv(folder / "roster.csv", [["id", "name"], *([student, f"Student {student}"] for student in ids)])


def assigned(folder, ids, source="loan", **options):
    folder.mkdir(exist_ok=True)
    xltree.assign(source, folder / "task", roster(folder, ids), **options)
    return Task(folder / "task")


def solved(folder, student, typed=False):
    """The student's worksheet with the key's answers in its framed cells."""
    book = openpyxl.load_workbook(folder / "students" / f"{student}.xlsx")
    key = openpyxl.load_workbook(folder / "keys" / f"{student}.xlsx", data_only=typed)
    for sheet in book.worksheets[2:]:
        for row in sheet:
            for cell in row:
                if cell.value is None and cell.fill.fgColor.rgb == FRAMED:
                    cell.value = key[sheet.title][cell.coordinate].value
    return book


def with_formulas(task, student, cells):
    """The worksheet with a simulated student's formulas, and none of their results."""
    book = openpyxl.load_workbook(task.worksheet(student))
    for (sheet, address), (formula, value) in cells.items():
        book[sheet][address] = f"={formula}" if formula else value
    return book


def graded(task, books, kind="xlsx", **options):
    """LibreOffice works the books out and saves them."""
    home = task.folder.parent
    (home / "drafts").mkdir(exist_ok=True)
    for number, book in enumerate(books):
        book.save(home / "drafts" / f"my work ({number}).xlsx")
    save_with_libreoffice(sorted((home / "drafts").iterdir()), home / kind, kind)
    return {row["id"]: row for row in xltree.grade(task.folder, home / kind, home / "out", **options)}


def graded_quickly(task, cells_by_student, name="work", **options):
    home = task.folder.parent
    for student, cells in cells_by_student.items():
        task.hand_in(student, cells, home / name / f"{student}.xlsx")
    graded_rows = xltree.grade(task.folder, home / name, home / "out", **options)
    return {row["id"]: row for row in graded_rows if row["id"] in cells_by_student}


def feedback(task, student):
    return rows(task.folder.parent / "out" / "feedback" / f"{student}.xlsx", "Feedback")


def mistakes(task, student):
    """What the feedback names, each with its cost."""
    return {row[2]: row[1] for row in feedback(task, student) if row and str(row[0]).startswith("No. ")}


def wrong_cells(task, student):
    return {row[0]: row[2:] for row in feedback(task, student) if len(row) > 3 and str(row[1]).startswith("No. ")}
