"""From a result for each file to one for each student. Marks belong to whoever uploaded a file."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from xltree.classroom.course_systems.downloads import Naming, Uploader
from xltree.classroom.course_systems.roster import Roster
from xltree.classroom.course_systems.uploaders import Basis, Identity, identify
from xltree.classroom.grade.results import Result
from xltree.classroom.grade.statuses import Status
from xltree.words import listing, name_and_id, number, plural

_TO_COUNT_IT = "To count it for its owner, give it a plain name and grade again."


@dataclass(eq=False)
class _Files:
    """What came from one student."""

    theirs: list[Result] = field(default_factory=list)
    others: list[Result] = field(default_factory=list)  # classmates' worksheets


def by_student(roster: Roster, naming: Naming | None, results: Sequence[Result], notices: list[str]) -> list[Result]:
    """One result for each student, then one for each file that belongs to nobody."""
    handed: defaultdict[Uploader, set[str]] = defaultdict(set)
    for result in results:
        if result.uploader:
            handed[result.uploader].update([result.id] if result.id else [])
    identities = identify(naming, handed) if naming and roster.members else {}
    by_name = sum(identity.basis is Basis.NAME for identity in identities.values())
    if by_name and naming and naming.is_of_roster and any(map(roster.key_of, roster.members)):
        notices.append(
            f"The class list has other numbers than the download for {plural(by_name, 'student')}, so it may be "
            "another course's or assignment's. Before you upload, give this one's with --roster."
        )
    sorter = _Sorter(roster, identities)
    # Files whose uploader is certain go first, since a doubtful one must not come in their way.
    for result in sorted(results, key=lambda result: (not sorter.identity(result).student, not result.id)):
        sorter.place(result)
    return [sorter.result_of(student) for student in sorter.files] + sorter.unclaimed


@dataclass(eq=False)
class _Sorter:
    roster: Roster
    identities: Mapping[Uploader, Identity]
    unclaimed: list[Result] = field(default_factory=list)

    @cached_property
    def _names(self) -> dict[str, str]:
        return {member.id: member.name for member in self.roster.members}

    @cached_property
    def files(self) -> defaultdict[str, _Files]:
        return defaultdict(_Files, {student: _Files() for student in self._names})

    def identity(self, result: Result) -> Identity:
        unknown = Identity(Basis.UNKNOWN)
        return self.identities.get(result.uploader, unknown) if result.uploader else unknown

    def place(self, result: Result) -> None:
        identity = self.identity(result)
        if identity.student:
            self._give_to_uploader(result, identity)
        elif identity.basis is Basis.UNKNOWN:
            self._go_by_worksheet(result)
        elif result.id in identity.candidates:
            result.review.append(f"Several uploaders have the same name, so {result.file} may be another's upload.")
            self.files[result.id].theirs.append(result)
        elif identity.candidates:
            self._set_aside(
                result, f"Several uploaders have the same name. It may be from {listing(identity.candidates, 'or')}."
            )
        else:
            self._set_aside(result, f"It came from {result.uploader}, who is not on the class list.")

    def _give_to_uploader(self, result: Result, identity: Identity) -> None:
        if result.id and result.id != identity.student:
            self.files[identity.student].others.append(result)
            return
        if result.status is Status.NO_ID and result.score:
            # One table served everybody, so it needs no id.
            result.status, result.notes = Status.GRADED, []
        if identity.basis is Basis.WORKSHEET:
            result.notes.append("A classmate has the same name, so the uploader was told by the worksheets.")
        self.files[identity.student].theirs.append(result)

    def _go_by_worksheet(self, result: Result) -> None:
        if (
            result.id
            and result.uploader
            and any(self.identity(other).student for other in self.files[result.id].theirs)
        ):
            self._set_aside(result, f"It came from {result.uploader}, who was not found on the class list.")
        elif result.id:
            self.files[result.id].theirs.append(result)
        # In a system's name for a file, the numbers are its own, and may equal an id by chance.
        elif not result.upload and (student := self._named_in(result.file)) and not self.files[student].theirs:
            self.files[student].theirs.append(result)
        else:
            self.unclaimed.append(result)

    def _named_in(self, file: str) -> str | None:
        """The one student whose id stands in a file's name, other than as a piece of a longer id."""
        found = [student for student in self._names if re.search(rf"(?<![^\W_]){re.escape(student)}(?![^\W_])", file)]
        whole = [student for student in found if not any(student in longer for longer in found if longer != student)]
        return whole[0] if len(whole) == 1 else None

    def _set_aside(self, result: Result, reason: str) -> None:
        review = [self._whose(result), reason, _TO_COUNT_IT] if result.id else [reason]
        status = Status.NOT_THEIRS if result.id else result.status
        self.unclaimed.append(Result(result.file, status, [] if result.id else result.notes, review=review))

    def _whose(self, result: Result) -> str:
        owner = name_and_id(self._names.get(result.id, result.name), result.id)
        if result.score:
            return f"{result.file} is the worksheet of {owner}, and would score {number(result.score.total)}."
        return f"{result.file} is the worksheet of {owner}."

    def result_of(self, student: str) -> Result:
        files = self.files[student]
        if files.others and all(result.status is Status.FOREIGN for result in files.theirs):
            result = Result(listing(other.file for other in files.others), Status.NOT_THEIRS)
        elif files.theirs:
            result = _the_one_that_counts(files.theirs)
        else:
            result = Result("", Status.MISSING)
        review = [*result.review, *map(self._whose, files.others)]
        return replace(result, id=student, name=self._names.get(student) or result.name, review=review)


def _the_one_that_counts(files: list[Result]) -> Result:
    """A worksheet comes before other files, a later attempt before an earlier, and a readable file before a damaged."""
    rivals = [result for result in files if result.status is not Status.FOREIGN] or files
    attempts = [result.attempt for result in rivals if result.attempt]
    notes = []
    if len(attempts) == len(rivals) and len({result.uploader for result in rivals}) == 1 and len(set(attempts)) > 1:
        rivals = [result for result in rivals if result.attempt == max(attempts)]
        notes.append(f"The latest of {len(set(attempts))} attempts counts.")
    readable = [result for result in rivals if result.id or result.score]
    if len(readable) > 1:
        review = [finding for result in readable for finding in result.review]
        names = listing(result.file for result in readable)
        return Result(names, Status.DUPLICATE, [*map(_outcome, readable)], name=readable[0].name, review=review)
    counted = (readable or rivals)[0]
    notes += [_outcome(result) for result in files if result is not counted]
    if counted.upload and counted.upload.is_late:
        notes.append("The course system marks it as late.")
    return replace(counted, notes=[*counted.notes, *notes])


def _outcome(result: Result) -> str:
    if result.score:
        return f"{result.file}: would score {number(result.score.total)}."
    return f"{result.file}: {result.status}."
