"""Paragraphs, tables and equations in Word's XML. python-docx has no equations, and builds tables slowly."""

from collections.abc import Sequence

from xltree.documents import maths
from xltree.documents.model import TABLE_ROOM, Table
from xltree.render.markup import by_direction, escaped
from xltree.xlsx.theme import PALETTE

# Between the margins, in twentieths of a point.
TEXT_WIDTH = 9360
_LEFT_TO_RIGHT = "\u200e"
_MATHS_FONT = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
_FLUSH_LEFT = '<m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr>'
KEEP_WITH_NEXT, NEW_PAGE = "<w:keepNext/>", "<w:pageBreakBefore/>"


def paragraph(style: str, content: str, settings: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{settings}</w:pPr>{content}</w:p>'


def runs(text: str, bold: bool = False) -> str:
    """After Arabic or Hebrew comes a mark that keeps the next number from joining it."""

    def run(piece: str, settings: str = "") -> str:
        weight = "<w:b/><w:bCs/>" if bold else ""
        return f'<w:r><w:rPr>{weight}{settings}</w:rPr><w:t xml:space="preserve">{escaped(piece)}</w:t></w:r>'

    pieces = by_direction(text)
    return "".join(run(piece, "<w:rtl/>") + run(_LEFT_TO_RIGHT) if turned else run(piece) for piece, turned in pieces)


def table_xml(table: Table) -> str:
    widths = [round(width * TEXT_WIDTH / max(TABLE_ROOM, sum(table.widths))) for width in table.widths]

    def line(cells: Sequence[str], fill: str, holds_on: bool, settings: str = "") -> str:
        shading = f'<w:shd w:val="clear" w:color="auto" w:fill="{PALETTE[fill]}"/>' if fill else ""
        each = []
        for column, cell in enumerate(cells):
            style = "TableNumber" if column in table.numbers else "TableText"
            content = paragraph(style, runs(cell, bold=bool(fill)), KEEP_WITH_NEXT if holds_on else "")
            each.append(f'<w:tc><w:tcPr><w:tcW w:w="{widths[column]}" w:type="dxa"/>{shading}</w:tcPr>{content}</w:tc>')
        return f"<w:tr><w:trPr><w:cantSplit/>{settings}</w:trPr>{''.join(each)}</w:tr>"

    lines = [line(table.headings, "mist", holds_on=True, settings="<w:tblHeader/>")]
    for position, cells in enumerate(table.rows):
        holds_on = table.fits_on_a_page and position + 1 < len(table.rows)
        lines.append(line(cells, "gold" if position in table.marked else "", holds_on))
    rules = "".join(
        f'<w:{edge} w:val="single" w:sz="4" w:color="{PALETTE["line"]}"/>' for edge in ("bottom", "insideH")
    )
    settings = (
        f'<w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:tblInd w:w="0" w:type="dxa"/>'
        f'<w:tblBorders>{rules}</w:tblBorders><w:tblLayout w:type="fixed"/>'
    )
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    # Word joins tables that touch, and has no space after one.
    gap = paragraph("AfterTable", "")
    return f"<w:tbl><w:tblPr>{settings}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(lines)}</w:tbl>{gap}"


def equation_xml(lines: Sequence[maths.Row]) -> str:
    paragraphs = []
    for position, line in enumerate(lines):
        # LibreOffice shows an error for a sign with nothing before it.
        content = _omml(maths.row(maths.Text(" "), line) if position else line)
        display = f"<m:oMathPara>{_FLUSH_LEFT}<m:oMath>{content}</m:oMath></m:oMathPara>"
        paragraphs.append(paragraph("EquationContinued" if position else "Equation", display))
    return "".join(paragraphs)


def _omml(part: maths.Maths) -> str:
    match part:
        case maths.Text(text):
            # LibreOffice takes a straight quotation mark for the end of the text.
            pieces = by_direction(text.replace('"', "”"))
            return "".join(_maths_run(piece, "<m:rPr><m:nor/></m:rPr>") for piece, _ in pieces)
        case maths.Variable(text) | maths.Number(text) | maths.Sign(text):
            return _maths_run(text)
        case maths.Row(items):
            return "".join(map(_omml, items))
        case maths.Fraction(above, below):
            return f"<m:f><m:num>{_omml(above)}</m:num><m:den>{_omml(below)}</m:den></m:f>"
        case maths.Subscript(base, script):
            return f"<m:sSub><m:e>{_omml(base)}</m:e><m:sub>{_omml(script)}</m:sub></m:sSub>"
        case maths.Superscript(base, script):
            return f"<m:sSup><m:e>{_omml(base)}</m:e><m:sup>{_omml(script)}</m:sup></m:sSup>"
        case maths.Root(inner):
            return f'<m:rad><m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/><m:e>{_omml(inner)}</m:e></m:rad>'
        case maths.Brackets(inner, marks):
            settings = f'<m:dPr><m:begChr m:val="{marks[0]}"/><m:endChr m:val="{marks[1]}"/></m:dPr>'
            return f"<m:d>{settings}<m:e>{_omml(inner)}</m:e></m:d>"
        case maths.Sum(over, inner):
            settings = '<m:naryPr><m:chr m:val="∑"/><m:limLoc m:val="undOvr"/><m:supHide m:val="1"/></m:naryPr>'
            return f"<m:nary>{settings}<m:sub>{_omml(over)}</m:sub><m:sup/><m:e>{_omml(inner)}</m:e></m:nary>"


def _maths_run(text: str, settings: str = "") -> str:
    return f'<m:r>{settings}{_MATHS_FONT}<m:t xml:space="preserve">{escaped(text)}</m:t></m:r>'
