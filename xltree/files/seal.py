"""Tells a workbook that is just as xltree wrote it from one that somebody has saved since."""

import hashlib
import io
import re
import zipfile
import zlib

PROPERTIES = "docProps/core.xml"
_CREATOR = re.compile(rb">xltree[^<]*<")


def seal(archive: zipfile.ZipFile, properties: bytes) -> None:
    """Add the properties, as the last part."""
    archive.writestr(PROPERTIES, _signed(archive, properties))


def is_sealed(content: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            properties = archive.read(PROPERTIES)
            return bool(_CREATOR.search(properties)) and properties == _signed(archive, properties)
    except (OSError, KeyError, zipfile.BadZipFile, zlib.error, RuntimeError):
        return False


def _signed(archive: zipfile.ZipFile, properties: bytes) -> bytes:
    """The properties, with a digest of every part in the creator's name. Saving rewrites parts, and so breaks it."""
    parts = sorted((part.filename, part.CRC) for part in archive.infolist() if part.filename != PROPERTIES)
    digest = hashlib.sha256(repr(parts).encode() + _CREATOR.sub(b"", properties)).hexdigest()[:12]
    return _CREATOR.sub(f">xltree {digest}<".encode(), properties)
