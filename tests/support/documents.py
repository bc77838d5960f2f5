"""Reads a web page or a Word file back, with none of the code that wrote it. An equation becomes Python."""

import io
import math
import re
import zipfile
from dataclasses import dataclass, field
from xml.etree import ElementTree

_SIGNS = {"−": "-", "×": "*", "+": "+", "=": "="}
_NUMBER = re.compile(r"−?\d+(\.\d+)?(e[−+]\d+)?")


@dataclass
class Equation:
    node: str  # the id in the heading above it
    section: str  # the nearest heading
    name: str
    sides: list  # in Python, or None for one that has words or letters

    @property
    def result(self):
        return evaluate(self.sides[-1])


@dataclass
class Read:
    texts: list = field(default_factory=list)  # headings, paragraphs and bullets
    tables: list = field(default_factory=list)  # each with its node, its section and its rows
    equations: list = field(default_factory=list)
    pictures: int = 0
    node: str = ""
    section: str = ""

    @property
    def text(self):
        cells = (cell for _, _, rows in self.tables for row in rows for cell in row)
        return "\n".join([*self.texts, *cells, *(equation.name for equation in self.equations)])

    @property
    def nodes(self):
        return [found[1] for text in self.texts if (found := re.match(r"Node ([\d.]+): ", text))]

    def result(self, name, node=None):
        (result,) = {one.result for one in self.equations if one.name == name and node in (None, one.node)}
        return result

    def add_heading(self, text, level):
        self.texts.append(text)
        self.section = text
        if level < 3:
            self.node = found[1] if (found := re.match(r"Node ([\d.]+): ", text)) else ""

    def add_equation(self, lines):
        name, *others = [part for line in lines for part in line if _text(part).strip()]
        sides = " ".join(map(_python, others)).split("=")[1:]
        sides = [None if "?" in side else side for side in sides]
        self.equations.append(Equation(self.node, self.section, _text(name), sides))


def evaluate(side):
    """A logarithm is written after its factor and before its argument, with no signs between."""
    side = re.sub(r"(?<=[)\d])\s+log2", " * log2", side)
    side = re.sub(r"log2\s+([\d.]+)", r"log2(\1)", side)
    return eval(side.strip(), {"log2": math.log2, "sqrt": math.sqrt})


def read(content):
    return _read_word(content) if content.startswith(b"PK") else _read_page(content)


def _tag(element):
    return element.tag.rpartition("}")[2]


def _text(element):
    return "".join(element.itertext()).replace("\u200e", "")


def _below(element, tag):
    return [inner for inner in element.iter() if _tag(inner) == tag]


def _python(element):
    tag = _tag(element)
    if tag in ("mn", "mo", "mi", "mtext", "r"):
        text = _text(element)
        return text.replace("−", "-") if _NUMBER.fullmatch(text) else _SIGNS.get(text, "?")
    children = [child for child in element if not _tag(child).endswith("Pr")]
    parts = list(map(_python, children))
    if tag in ("mfrac", "f"):
        return "(({}) / ({}))".format(*parts)
    if tag in ("msup", "sSup"):
        return "({}) ** {}".format(*parts)
    if tag in ("msub", "sSub"):
        return "log2" if _text(element) == "log2" else "?"
    if tag in ("msqrt", "rad"):
        return f"sqrt({parts[-1]})"
    if tag == "d":
        return f"abs({parts[0]})" if "|" in element[0][0].attrib.values() else f"({parts[0]})"
    if tag == "mrow" and _tag(children[0]) == "mo" and children[0].text in "(|":
        return f"abs({parts[1]})" if children[0].text == "|" else f"({parts[1]})"
    return " ".join(parts)


def _read_page(content):
    found = Read()
    (working,) = (div for div in ElementTree.fromstring(content).iter("div") if div.get("class") == "xltree")
    for block in working:
        if re.fullmatch(r"h\d", block.tag):
            found.add_heading(_text(block), int(block.tag[1]) - 1)
        elif block.tag == "table":
            found.tables.append((found.node, found.section, [list(map(_text, row)) for row in block.iter("tr")]))
        elif block.tag == "figure":
            found.pictures += 1
            found.texts.append(_text(block[1]))
        elif block.get("class") == "equation":
            found.add_equation(line[0] for line in block.iter("math"))
        else:
            found.texts += map(_text, block if block.tag == "ul" else [block])
    return found


def word_xml(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return archive.read("word/document.xml")


def _read_word(content):
    found, lines = Read(), []
    for block in ElementTree.fromstring(word_xml(content))[0]:
        style = next((value for element in _below(block, "pStyle") for value in element.attrib.values()), "")
        if lines and style != "EquationContinued":
            found.add_equation(lines)
            lines = []
        if _tag(block) == "tbl":
            rows = [list(map(_text, _below(row, "tc"))) for row in _below(block, "tr")]
            found.tables.append((found.node, found.section, rows))
        elif style.startswith("Equation"):
            lines += _below(block, "oMath")
        elif style.startswith(("Heading", "Title")):
            found.add_heading(_text(block), int(style[-1]) if style[-1].isdigit() else 0)
        elif style == "Picture":
            found.pictures += 1
        elif text := _text(block):
            found.texts.append(text)
    return found


def assert_the_arithmetic_holds(found):
    """Each side comes to the result, as nearly as moving its rounded numbers by their last half digit allows."""
    for equation in found.equations:
        if equation.sides[-1] is None:
            continue
        for side in filter(None, equation.sides[:-1]):
            value, slack = evaluate(side), 0.00051
            for rounded in re.finditer(r"\d+\.(\d+)(?![\de])", side):
                moved = float(rounded[0]) + 0.5 * 10 ** -len(rounded[1])
                slack += 1.5 * abs(evaluate(f"{side[: rounded.start()]}{moved}{side[rounded.end() :]}") - value)
            assert abs(value - equation.result) <= slack + 1e-9 * abs(value), equation
