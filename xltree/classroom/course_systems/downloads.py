"""What the names in a course system's zip say of each file."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from xltree.classroom.course_systems.known import SYSTEMS
from xltree.classroom.course_systems.roster import Roster
from xltree.classroom.course_systems.system import KEYS, Download
from xltree.words import name_and_id


class Uploader(NamedTuple):
    key: str
    name: str

    def __str__(self) -> str:
        return name_and_id(self.name, self.key)


@dataclass(frozen=True)
class Upload:
    uploader: Uploader | None  # None under anonymous marking
    attempt: datetime | None
    is_late: bool
    path: list[str]  # from the part that the system named on


@dataclass(frozen=True, eq=False)
class Naming:
    """One system's names, for one class."""

    download: Download
    roster: Roster

    @property
    def is_of_roster(self) -> bool:
        return self.roster.system is not None and self.roster.system.download is self.download

    @cached_property
    def _keys(self) -> set[str]:
        return {(self.roster.key_of(member) or member.id).lower() for member in self.roster.members}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """A key that holds an underscore can only be told from the words before it by knowing it."""
        keys = "|".join(re.escape(key) for key in self._keys if "_" in key) or "(?!)"
        return re.compile(self.download.name.replace(KEYS, keys), re.IGNORECASE)

    def is_extra(self, path: str) -> bool:
        return bool(re.fullmatch(self.download.extras, path, re.IGNORECASE))

    def upload(self, path: str) -> Upload | None:
        parts = path.split("/")
        matches = {start: found for start, part in enumerate(parts) if (found := self._pattern.fullmatch(part))}
        if not matches:
            return None
        # The outermost is the system's, unless it is a folder of the instructor's that only looks so.
        start = max(matches, key=lambda start: (matches[start]["key"] or "").lower() in self._keys)
        groups = matches[start].groupdict("")
        uploader = Uploader(groups["key"], groups.get("name", "")) if groups["key"] else None
        return Upload(uploader, self._attempt(groups.get("attempt", "")), bool(groups.get("late")), parts[start:])

    def _attempt(self, text: str) -> datetime | None:
        with suppress(ValueError, OverflowError):
            return self.download.read_attempt(text) if self.download.read_attempt else None
        return None


def recognise(paths: Sequence[str], roster: Roster) -> Naming | None:
    """The roster's own system if it named any of the files; else the one that named most."""
    namings = [Naming(download, roster) for download in dict.fromkeys(system.download for system in SYSTEMS)]
    named = {naming: sum(naming.upload(path) is not None for path in paths) for naming in namings}
    fitting = [naming for naming in namings if named[naming]]
    return max(fitting, key=lambda naming: (naming.is_of_roster, named[naming]), default=None)
