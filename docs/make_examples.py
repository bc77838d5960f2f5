"""Rewrites output/examples/ and, with --pictures, those in docs/ (which needs LibreOffice, poppler and Chromium)."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageChops

import xltree

DOCS = Path(__file__).parent
EXAMPLES = DOCS.parent / "output" / "examples"
DOTS = 110


def write_examples(folder):
    lessons = [xltree.build(name, folder / f"{name}.xlsx", force=True).path for name in xltree.lessons()]
    return [*lessons, xltree.live(output=folder / "live.xlsx", force=True).path]


def photograph(workbook, sheet, name, folder):
    """The first printed page of a sheet, without its margins and footer."""
    subprocess.run(["soffice", "--headless", "--convert-to", "pdf", "--outdir", folder, workbook], check=True)
    pdf = folder / f"{workbook.stem}.pdf"
    pages = subprocess.run(["pdftotext", pdf, "-"], check=True, capture_output=True, text=True).stdout.split("\f")
    page = str(next(number for number, text in enumerate(pages, 1) if f"{sheet}, page " in text))
    subprocess.run(["pdftoppm", "-png", "-r", str(DOTS), "-f", page, "-singlefile", pdf, folder / name], check=True)
    image = Image.open(folder / f"{name}.png").convert("RGB")
    image = image.crop((0, 0, image.width, image.height - int(0.6 * DOTS)))
    left, top, right, bottom = ImageChops.difference(image, Image.new("RGB", image.size, "white")).getbbox()
    image.crop((left - 8, top - 8, right + 8, bottom + 8)).quantize(128).save(DOCS / "pictures" / f"{name}.png")


def write_pictures(folder):
    compact = xltree.build("loan", folder / "compact.xlsx", counts="countifs").path
    photograph(compact, "Level 1", "level", folder)
    photograph(EXAMPLES / "loan.xlsx", "Level 1", "dcount", folder)
    photograph(EXAMPLES / "loan.xlsx", "Tree", "tree", folder)
    photograph(EXAMPLES / "admissions.xlsx", "Evaluation", "evaluation", folder)
    xltree.assign("loan", folder / "task", counts="countifs", example=True)
    photograph(folder / "task" / "students" / "worksheet.xlsx", "Level 1", "worksheet", folder)
    small = xltree.live("weather-numeric", folder / "small.xlsx", algorithm="id3", records=14, columns=5, levels=2).path
    photograph(small, "Drawing", "live", folder)
    photograph_the_page()


def photograph_the_page():
    sys.path.insert(0, str(DOCS.parent / "tests"))
    from support.browser import Visit, app_server, chromium

    with app_server() as url, chromium() as browser:
        Visit(browser, url, {"width": 1280, "height": 730}).page.screenshot(path=DOCS / "pictures" / "page.png")


if __name__ == "__main__":
    write_examples(EXAMPLES)
    if "--pictures" in sys.argv:
        with tempfile.TemporaryDirectory() as scratch:
            write_pictures(Path(scratch))
