"""Which student each uploader is: by the system's key where the class list has it, and otherwise by name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from xltree.classroom.course_systems.downloads import Naming, Uploader
from xltree.classroom.course_systems.roster import Roster

# For each uploader, the students whose worksheets they handed in.
Handed = Mapping[Uploader, set[str]]


class Basis(Enum):
    KEY = auto()
    NAME = auto()
    WORKSHEET = auto()  # several have the name, and the worksheets decided
    NAMESAKES = auto()  # not even those could
    STRANGER = auto()  # the class list would have them, if they were in the class
    UNKNOWN = auto()


@dataclass(frozen=True)
class Identity:
    basis: Basis
    student: str = ""  # empty unless it is settled
    candidates: list[str] = field(default_factory=list)


def identify(naming: Naming, handed: Handed) -> dict[Uploader, Identity]:
    roster, names = naming.roster, _Names(naming.roster)
    bearers = {uploader: names.bearers(uploader.name) for uploader in handed}
    identities = _by_key(naming, handed, bearers)
    taken = {identity.student for identity in identities.values()}
    is_listed_by_key = naming.is_of_roster and any(map(roster.key_of, roster.members))
    candidates = {
        uploader: [student for student in bearers[uploader] if student not in taken]
        for uploader in handed
        if uploader not in identities
    }
    settled = _settle(candidates, handed)
    for uploader, students in candidates.items():
        if student := settled.get(uploader):
            identities[uploader] = Identity(Basis.NAME if bearers[uploader] == [student] else Basis.WORKSHEET, student)
        elif left := [student for student in students if student not in settled.values()]:
            identities[uploader] = Identity(Basis.NAMESAKES, candidates=left)
        elif is_listed_by_key or (naming.is_of_roster and uploader.name and names.are_known):
            identities[uploader] = Identity(Basis.STRANGER)
        else:
            identities[uploader] = Identity(Basis.UNKNOWN)
    return identities


def _by_key(naming: Naming, handed: Handed, bearers: Mapping[Uploader, list[str]]) -> dict[Uploader, Identity]:
    students, identities = _students_by_key(naming, handed), {}
    # Numbers that belong to one assignment stand for other students in the next.
    may_be_stale = naming.roster.system is not None and naming.roster.system.is_one_item
    for uploader in handed:
        student = students.get(uploader.key.lower())
        if student and not (may_be_stale and bearers[uploader] and student not in bearers[uploader]):
            identities[uploader] = Identity(Basis.KEY, student)
    return identities


def _students_by_key(naming: Naming, handed: Handed) -> dict[str, str]:
    roster = naming.roster
    if naming.is_of_roster and roster.system and roster.system.key:
        return {key.lower(): member.id for member in roster.members if (key := roster.key_of(member))}
    # A translated Moodle writes its key after a word, as in Teilnehmer/in771.
    by_number = {found[0]: member.id for member in roster.members if (found := re.search(r"\d+$", member.id))}
    by_id = {member.id.lower(): member.id for member in roster.members}
    # One of the system's numbers may equal somebody's id by chance. They are the ids only if most worksheets agree.
    agrees = [by_number.get(uploader.key) in owners for uploader, owners in handed.items() if owners]
    if 2 * sum(agrees) > len(agrees):
        return by_number | by_id
    return {key: student for key, student in by_id.items() if not key.isdecimal()}


def _settle(candidates: Mapping[Uploader, list[str]], handed: Handed) -> dict[Uploader, str]:
    """Of namesakes, each is the one whose worksheet they alone handed in; then the one who is left."""
    settled = _unrivalled(
        {
            uploader: [student for student in students if student in handed[uploader]]
            for uploader, students in candidates.items()
        }
    )
    left = {
        uploader: [student for student in students if student not in settled.values()]
        for uploader, students in candidates.items()
        if uploader not in settled
    }
    return settled | _unrivalled(left)


def _unrivalled(claims: Mapping[Uploader, list[str]]) -> dict[Uploader, str]:
    single = {uploader: students[0] for uploader, students in claims.items() if len(students) == 1}
    claimants = Counter(single.values())
    return {uploader: student for uploader, student in single.items() if claimants[student] == 1}


class _Names:
    def __init__(self, roster: Roster) -> None:
        self._exact: defaultdict[str, list[str]] = defaultdict(list)
        self._loose: defaultdict[str, list[str]] = defaultdict(list)
        self._words = {member.id: _words(member.name) for member in roster.members if _words(member.name)}
        for member in roster.members:
            self._exact[_exact(member.name)].append(member.id)
        for student, words in self._words.items():
            # The surname may come first, and Canvas leaves out the spaces.
            for turned in {"".join(words[first:] + words[:first]) for first in range(len(words))}:
                self._loose[turned].append(student)

    @property
    def are_known(self) -> bool:
        return bool(self._words)

    def bearers(self, name: str) -> list[str]:
        """Those who have just this name; or else much the same; or else one that stands within it."""
        words = _words(name)
        if not words:
            return []
        if near := self._exact.get(_exact(name)) or self._loose.get("".join(words)):
            return near
        return [student for student, theirs in self._words.items() if len(theirs) > 1 and set(theirs) <= set(words)]


def _exact(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _words(name: str) -> list[str]:
    """Without accents or punctuation, which file names lose."""
    letters = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", letters.casefold())
