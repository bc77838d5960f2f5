"""Tells a workbook that is just as xltree wrote it from one that somebody has saved since."""

import hashlib
import re
import zipfile
import zlib
from pathlib import Path
from typing import Any, BinaryIO

_PROPERTIES = "docProps/core.xml"
_CREATOR = re.compile(rb">xltree[^<]*<")


def _signed(archive: zipfile.ZipFile, properties: bytes) -> bytes:
    """The properties, with a digest of every part in the creator's name. Saving rewrites parts, and so breaks it."""
    parts = sorted((part.filename, part.CRC) for part in archive.infolist() if part.filename != _PROPERTIES)
    digest = hashlib.sha256(repr(parts).encode() + _CREATOR.sub(b"", properties)).hexdigest()[:12]
    return _CREATOR.sub(f">xltree {digest}<".encode(), properties)


class SealedArchive(zipfile.ZipFile):
    """Holds the properties back until every other part is written."""

    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1)

    def writestr(
        self, name: Any, data: Any, compress_type: int | None = None, compresslevel: int | None = None
    ) -> None:
        if name == _PROPERTIES:
            self._properties = data
        else:
            super().writestr(name, data)

    def seal(self) -> None:
        super().writestr(_PROPERTIES, _signed(self, self._properties))


def is_untouched(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            properties = archive.read(_PROPERTIES)
            return bool(_CREATOR.search(properties)) and properties == _signed(archive, properties)
    except (OSError, KeyError, zipfile.BadZipFile, zlib.error, RuntimeError):
        return False
