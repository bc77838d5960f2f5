"""An xlsx file as the zip archive that it is."""

import zipfile
import zlib
from xml.etree import ElementTree

MAX_UNPACKED_BYTES = 2_000 * 2**20
WORKBOOK_PART = "xl/workbook.xml"
# What reading a damaged archive or its XML can raise.
ARCHIVE_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    LookupError,
    ValueError,
    EOFError,
    OSError,
    RuntimeError,
)


def unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def unpacks_too_far(archive: zipfile.ZipFile, packed_size: int) -> bool:
    """No real workbook of any size is packed to less than a two-hundredth."""
    believable = max(50 * 2**20, 200 * packed_size)
    return unpacked_size(archive) > min(believable, MAX_UNPACKED_BYTES)


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where in an xlsx file each sheet is."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    parts = {}
    for sheet in ElementTree.fromstring(archive.read(WORKBOOK_PART)).iterfind(".//{*}sheet"):
        for attribute, link in sheet.items():
            if attribute.endswith("}id"):
                parts[sheet.attrib["name"]] = _from_the_root(targets[link])
    return parts


def _from_the_root(target: str) -> str:
    return target[1:] if target.startswith("/") else f"xl/{target}"
