"""Tells a workbook, a document or a zip that is just as xltree wrote it from one that somebody has saved since."""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Mapping

PROPERTIES = "docProps/core.xml"
_CREATOR = re.compile(rb">xltree[^<]*<")
_PAGE_SEAL = b"<!-- xltree "


def seal(archive: zipfile.ZipFile, properties: bytes) -> None:
    """Add the properties, as the last part."""
    archive.writestr(PROPERTIES, _signed(archive, properties))


def sealed_zip(files: Mapping[str, bytes]) -> bytes:
    """Of workbooks, which are packed already."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        archive.comment = _signature(archive, b"")
    return stream.getvalue()


def sealed_page(page: bytes) -> bytes:
    """A web page, with a digest of it as its last line."""
    return page + _PAGE_SEAL + hashlib.sha256(page).hexdigest()[:12].encode() + b" -->\n"


def is_sealed(content: bytes) -> bool:
    if content == sealed_page(content.rpartition(_PAGE_SEAL)[0]):
        return True
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if archive.comment:
                return archive.comment == _signature(archive, b"")
            properties = archive.read(PROPERTIES)
            return bool(_CREATOR.search(properties)) and properties == _signed(archive, properties)
    except (OSError, KeyError, zipfile.BadZipFile, zlib.error, RuntimeError):
        return False


def _signed(archive: zipfile.ZipFile, properties: bytes) -> bytes:
    """The properties, with a digest of every part in the creator's name. Saving rewrites parts, and so breaks it."""
    return _CREATOR.sub(b">" + _signature(archive, _CREATOR.sub(b"", properties)) + b"<", properties)


def _signature(archive: zipfile.ZipFile, properties: bytes) -> bytes:
    parts = sorted((part.filename, part.CRC) for part in archive.infolist() if part.filename != PROPERTIES)
    return f"xltree {hashlib.sha256(repr(parts).encode() + properties).hexdigest()[:12]}".encode()
