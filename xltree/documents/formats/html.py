"""A document as one web page, with MathML and inline SVG. It runs no script and fetches nothing."""

import re
from collections.abc import Iterable

from xltree.documents import maths
from xltree.documents.model import PAGE_PIXELS, Block, Bullets, Document, Equation, Heading, Paragraph, Picture, Table
from xltree.files.seal import sealed_page
from xltree.render.markup import by_direction, escaped
from xltree.xlsx.theme import PALETTE

# Every rule is under .xltree, so that another page can take it in.
STYLE = """\
.xltree {{ font: 11pt/1.35 Calibri, Carlito, system-ui, sans-serif; color: #{ink}; overflow-wrap: anywhere;
  print-color-adjust: exact; -webkit-print-color-adjust: exact; }}
.xltree :is(h1, h2, h3, h4) {{ color: #{navy}; line-height: 1.2; margin: 1.1em 0 .4em; break-after: avoid; }}
.xltree h1 {{ font-size: 22pt; margin-top: 0; }}
.xltree h2 {{ font-size: 16pt; border-bottom: 1px solid #{line}; }}
.xltree h3 {{ font-size: 13.5pt; }}
.xltree h4 {{ font-size: 11.5pt; color: #{slate}; }}
.xltree :is(p, ul) {{ margin: .5em 0; }}
.xltree .note {{ color: #{slate}; font-style: italic; }}
.xltree .introduces {{ break-after: avoid; }}
.xltree .new-page {{ break-before: page; }}
.xltree table {{ border-collapse: collapse; margin: .5em 0 .7em; font-size: 10pt; }}
.xltree :is(tr, table.short, figure, .equation div) {{ break-inside: avoid; }}
.xltree :is(th, td) {{ padding: 1pt 6pt; text-align: left; vertical-align: top; border-bottom: 1px solid #{line}; }}
.xltree th {{ background: #{mist}; color: #{navy}; vertical-align: bottom; }}
.xltree .number {{ text-align: right; }}
.xltree td.number {{ white-space: nowrap; }}
.xltree .marked {{ background: #{gold}; font-weight: bold; }}
.xltree .equation div {{ padding: 3pt 0 3pt 12pt; }}
.xltree .equation div + div {{ padding-left: 36pt; }}
.xltree math {{ font-family: "Cambria Math", "STIX Two Math", "Latin Modern Math", "DejaVu Math TeX Gyre", math;
  font-size: 10.5pt; }}
.xltree :is(mfrac, msub) {{ padding: 0 .15em; }}
.xltree mfrac > * {{ padding: .1em 0; }}
.xltree figure {{ margin: .8em 0; text-align: center; }}
.xltree figure svg {{ max-width: 100%; height: auto; }}
.xltree figcaption {{ color: #{slate}; font-size: 10pt; font-style: italic; }}
@media screen {{ .xltree .equation {{ overflow: auto hidden; }} }}
""".format(**PALETTE)

_PAGE_STYLE = f"""\
@page {{ margin: 20mm; @bottom-center {{ content: counter(page); font: 9pt Calibri, Carlito, sans-serif; }} }}
body {{ max-width: {PAGE_PIXELS + 20}px; margin: 0 auto; background: white; }}
@media screen {{ body {{ padding: 2em 1em; }} }}
"""


def html_bytes(document: Document) -> bytes:
    page = (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8"/>\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1"/>\n'
        f"<title>{escaped(document.title)}</title>\n<style>\n{_PAGE_STYLE}{STYLE}</style>\n</head>\n"
        f"<body>\n{html_fragment(document.blocks)}\n</body>\n</html>\n"
    )
    return sealed_page(page.encode())


def html_fragment(blocks: Iterable[Block]) -> str:
    return "\n".join(['<div class="xltree">', *map(_block, blocks), "</div>"])


def _block(block: Block) -> str:
    match block:
        case Heading(text, level, new_page):
            return _element(f"h{level + 1}", _text(text), {"new-page": new_page})
        case Paragraph(text, lead, is_note, introduces):
            content = f"<b>{_text(lead)}</b> {_text(text)}" if lead else _text(text)
            return _element("p", content, {"note": is_note, "introduces": introduces})
        case Bullets(items):
            return _element("ul", "".join(_element("li", _text(item)) for item in items))
        case Equation(lines):
            rows = (f'<div><math displaystyle="true">{_mathml(line)}</math></div>' for line in lines)
            return _element("div", "".join(rows), {"equation": True})
        case Table():
            return _table(block)
        case Picture(drawing):
            return _element("figure", drawing.svg + _element("figcaption", _text(drawing.title)))


def _element(tag: str, content: str, classes: dict[str, bool] | None = None) -> str:
    names = " ".join(name for name, applies in (classes or {}).items() if applies)
    return f'<{tag} class="{names}">{content}</{tag}>' if names else f"<{tag}>{content}</{tag}>"


def _text(text: str) -> str:
    return "".join(f"<bdi>{escaped(piece)}</bdi>" if turned else escaped(piece) for piece, turned in by_direction(text))


def _table(table: Table) -> str:
    def line(tag: str, cells: Iterable[str], is_marked: bool = False) -> str:
        each = (_element(tag, _text(cell), {"number": column in table.numbers}) for column, cell in enumerate(cells))
        return _element("tr", "".join(each), {"marked": is_marked})

    widths = "".join(f'<col style="width:{0.52 * width:.1f}em"/>' for width in table.widths)
    head = _element("colgroup", widths) + _element("thead", line("th", table.headings))
    body = "\n".join(line("td", cells, position in table.marked) for position, cells in enumerate(table.rows))
    return _element("table", head + _element("tbody", body), {"short": table.fits_on_a_page})


def _mathml(part: maths.Maths) -> str:
    match part:
        case maths.Text(text):
            # Each mtext is set on its own, so a label cannot turn its brackets around. Plain spaces at its ends go.
            pieces = (re.sub("^ | $", "\u00a0", piece) for piece, _ in by_direction(text))
            return f"<mrow>{''.join(f'<mtext>{escaped(piece)}</mtext>' for piece in pieces)}</mrow>"
        case maths.Variable(text):
            return f"<mi>{text}</mi>"
        case maths.Number(text):
            return f"<mn>{text}</mn>"
        case maths.Sign(text):
            return f"<mo>{text}</mo>"
        case maths.Row():
            return f"<mrow>{''.join(map(_mathml, _flattened(part)))}</mrow>"
        case maths.Fraction(above, below):
            return f"<mfrac>{_mathml(above)}{_mathml(below)}</mfrac>"
        case maths.Subscript(base, script):
            return f"<msub>{_mathml(base)}{_mathml(script)}</msub>"
        case maths.Superscript(base, script):
            return f"<msup>{_mathml(base)}{_mathml(script)}</msup>"
        case maths.Root(inner):
            return f"<msqrt>{_mathml(inner)}</msqrt>"
        case maths.Brackets(inner, marks):
            return f"<mrow><mo>{marks[0]}</mo>{_mathml(inner)}<mo>{marks[1]}</mo></mrow>"
        case maths.Sum(over, inner):
            return f"<mrow><munder><mo>∑</mo>{_mathml(over)}</munder>{_mathml(inner)}</mrow>"


def _flattened(part: maths.Maths) -> list[maths.Maths]:
    """A sign at the start of a row of its own would be spaced as that of a negative number."""
    return [item for inner in part.items for item in _flattened(inner)] if isinstance(part, maths.Row) else [part]
