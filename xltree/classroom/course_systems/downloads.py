"""What the names in a course system's zip say of each file."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from xltree.classroom.course_systems.known import SYSTEMS
from xltree.classroom.course_systems.roster import Roster
from xltree.classroom.course_systems.system import KEY, TITLE, Download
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
    path: tuple[str, ...]  # from the part that the system named on


class _Match(NamedTuple):
    folder: tuple[str, ...]
    rest: tuple[str, ...]
    groups: dict[str, str]


@dataclass(frozen=True, eq=False)
class Naming:
    """One system's names, in one download for one class."""

    download: Download
    roster: Roster
    paths: Sequence[str]

    @property
    def is_of_roster(self) -> bool:
        return self.roster.system is not None and self.roster.system.download is self.download

    def is_extra(self, path: str) -> bool:
        return bool(re.fullmatch(self.download.extras, path, re.IGNORECASE))

    @cached_property
    def uploads(self) -> dict[str, Upload]:
        """By path, for the files that the system named."""
        found = self._matches(self._patterns)
        if self.is_of_roster and not self.download.is_distinctive:
            # Then an unknown key counts only beside known ones. Elsewhere it is somebody's week_3_2026_final.xlsx.
            homes = {match.folder for match in found.values() if self._is_known(match)}
            found = {path: match for path, match in found.items() if match.folder in homes or not match.groups["key"]}
        return {path: self._upload(match) for path, match in found.items()}

    @cached_property
    def _keys(self) -> set[str]:
        return {(self.roster.key_of(member) or member.id).lower() for member in self.roster.members}

    def _is_known(self, match: _Match) -> bool:
        return match.groups["key"].lower() in self._keys

    @cached_property
    def _patterns(self) -> list[str]:
        """A key may hold underscores, so it is what follows the title that most of the files share."""
        name, keys = self.download.name, [re.escape(key) for key in self._keys if "_" in key]
        by_keys = name.replace(TITLE, ".+?").replace(KEY, "|".join([*keys, "[^_]+"]))
        titles = Counter(match.groups.get("title") for match in self._matches([by_keys]).values())
        title = max(sorted(filter(None, titles)), key=titles.__getitem__, default="")
        return [name.replace(TITLE, re.escape(title)).replace(KEY, ".+?"), by_keys]

    def _matches(self, patterns: Sequence[str]) -> dict[str, _Match]:
        matches = {}
        for path in self.paths:
            parts = tuple(path.split("/"))
            fitting = [
                _Match(parts[:start], parts[start:], found.groupdict(""))
                for start, part in enumerate(parts)
                if (found := next(filter(None, (re.fullmatch(pattern, part, re.I) for pattern in patterns)), None))
            ]
            if fitting:
                # The outermost is the system's, unless it is a folder of the instructor's that only looks so.
                matches[path] = max(fitting, key=self._is_known)
        return matches

    def _upload(self, match: _Match) -> Upload:
        groups = match.groups
        uploader = Uploader(groups["key"], groups.get("name", "")) if groups["key"] else None
        return Upload(uploader, self._attempt(groups.get("attempt", "")), bool(groups.get("late")), match.rest)

    def _attempt(self, text: str) -> datetime | None:
        with suppress(ValueError, OverflowError):
            return self.download.read_attempt(text) if self.download.read_attempt else None
        return None


def recognise(paths: Sequence[str], roster: Roster) -> Naming | None:
    """The roster's own system if it named any of the files; else the one that named most."""
    downloads = dict.fromkeys(system.download for system in SYSTEMS)
    fitting = [naming for download in downloads if (naming := Naming(download, roster, paths)).uploads]
    return max(fitting, key=lambda naming: (naming.is_of_roster, len(naming.uploads)), default=None)
