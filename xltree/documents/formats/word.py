"""A document as a Word file, with Word's own headings, tables and equations."""

import io
import zipfile
from typing import Any, NamedTuple

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Emu, Mm, Pt, RGBColor, Twips

from xltree.documents.formats.word_xml import (
    KEEP_WITH_NEXT,
    NEW_PAGE,
    TEXT_WIDTH,
    equation_xml,
    paragraph,
    runs,
    table_xml,
)
from xltree.documents.model import PAGE_PIXELS, Block, Bullets, Document, Equation, Heading, Paragraph, Picture, Table
from xltree.files.seal import PROPERTIES, seal
from xltree.render.markup import escaped
from xltree.render.png import png_bytes
from xltree.render.svg import Drawing
from xltree.xlsx.theme import PALETTE

_EMU_A_PIXEL = 9525
_NO_FONT = "Install a font that has it, so that the Word file's pictures can be drawn."
_PROPERTIES = (
    '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<cp:coreProperties {namespaces}>'
    "<dc:title>{title}</dc:title><dc:creator>xltree</dc:creator></cp:coreProperties>"
)


class _Style(NamedTuple):
    """In points."""

    size: float = 11
    before: float = 0
    after: float = 6
    colour: str = "ink"
    bold: bool = False
    italic: bool = False
    indent: float = 0
    alignment: WD_ALIGN_PARAGRAPH | None = None


_STYLES = {
    "Normal": _Style(),
    "Title": _Style(22, 0, 10, "navy", bold=True),
    "Heading 1": _Style(16, 16, 6, "navy", bold=True),
    "Heading 2": _Style(13.5, 14, 5, "navy", bold=True),
    "Heading 3": _Style(11.5, 10, 4, "slate", bold=True),
    "List Bullet": _Style(),
    "Caption": _Style(10, 2, 10, "slate", italic=True, alignment=WD_ALIGN_PARAGRAPH.CENTER),
    "Footer": _Style(9, 0, 0, "slate", alignment=WD_ALIGN_PARAGRAPH.CENTER),
    "Note": _Style(colour="slate", italic=True),
    "Picture": _Style(before=6, after=0, alignment=WD_ALIGN_PARAGRAPH.CENTER),
    "Equation": _Style(after=5, indent=12),
    "Equation Continued": _Style(after=5, indent=36),
    "Table Text": _Style(10, 1, 1),
    "Table Number": _Style(10, 1, 1, alignment=WD_ALIGN_PARAGRAPH.RIGHT),
    "After Table": _Style(6, 0, 0),
}


def word_bytes(document: Document) -> bytes:
    file: Any = docx.Document()
    _set_styles(file)
    _set_page(file, document.has_page_numbers)
    for block in document.blocks:
        if isinstance(block, Picture):
            _add_picture(file, block.drawing)
        for element in list(parse_xml(f"<w:body {nsdecls('w', 'm')}>{_xml(block)}</w:body>")):
            file.element.body[-1].addprevious(element)  # the body ends with the page's settings
    return _sealed(file, document.title)


def _xml(block: Block) -> str:
    match block:
        case Heading(text, level, new_page):
            return paragraph(f"Heading{level}" if level else "Title", runs(text), NEW_PAGE * new_page)
        case Paragraph(text, lead, is_note, introduces):
            content = runs(f"{lead} ", bold=True) + runs(text) if lead else runs(text)
            return paragraph("Note" if is_note else "Normal", content, KEEP_WITH_NEXT * introduces)
        case Bullets(items):
            return "".join(paragraph("ListBullet", runs(item)) for item in items)
        case Equation(lines):
            return equation_xml(lines)
        case Table():
            return table_xml(block)
        case Picture(drawing):
            return paragraph("Caption", runs(drawing.title))


def _add_picture(file: Any, drawing: Drawing) -> None:
    line = file.add_paragraph(style="Picture")
    line.paragraph_format.keep_with_next = True
    width = Emu(min(drawing.width, PAGE_PIXELS) * _EMU_A_PIXEL)
    shape = line.add_run().add_picture(io.BytesIO(png_bytes(drawing, _NO_FONT)), width)
    shape._inline.docPr.set("descr", drawing.title)


def _set_styles(file: Any) -> None:
    for name, look in _STYLES.items():
        style = file.styles[name] if name in file.styles else file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The template's own fonts and colours name its theme, which would win over ours.
        style.element._remove_rPr()
        font, layout = style.font, style.paragraph_format
        font.name, font.size, font.bold, font.italic = "Calibri", Pt(look.size), look.bold, look.italic
        font.color.rgb = RGBColor.from_string(PALETTE[look.colour])
        layout.space_before, layout.space_after, layout.line_spacing = Pt(look.before), Pt(look.after), 1
        layout.alignment = look.alignment
        if look.indent:
            layout.left_indent = Pt(look.indent)


def _set_page(file: Any, has_page_numbers: bool) -> None:
    """A4, with text that also fits on Letter."""
    section, settings = file.sections[0], file.settings.element
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = Emu((Mm(210) - Twips(TEXT_WIDTH)) // 2)
    section.top_margin = section.bottom_margin = Mm(20)
    if has_page_numbers:
        field = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE">{runs("1")}</w:fldSimple>'
        section.footer.paragraphs[0]._p.append(parse_xml(field))
    # The template is an old Word's: it would open in Compatibility Mode, and its zoom is not valid.
    settings.remove(settings.find(qn("w:zoom")))
    for setting in settings.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")


def _sealed(file: Any, title: str) -> bytes:
    """With our own properties, and without the template's thumbnail."""
    relations = file.part.package.rels
    for key in [key for key, relation in relations.items() if relation.reltype.endswith("/thumbnail")]:
        del relations[key]
    saved, sealed = io.BytesIO(), io.BytesIO()
    file.save(saved)
    with (
        zipfile.ZipFile(saved) as parts,
        zipfile.ZipFile(sealed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name in parts.namelist():
            if name != PROPERTIES:
                archive.writestr(name, parts.read(name))
        # The seal would take a title that starts with our name for the creator.
        properties = _PROPERTIES.format(
            namespaces=nsdecls("cp", "dc"), title=escaped(title).replace("xltree", "&#120;ltree")
        )
        seal(archive, properties.encode())
    return sealed.getvalue()
