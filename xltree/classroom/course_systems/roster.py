"""A class list, with as much of its export as the way back needs. It holds nobody's marks."""

from dataclasses import dataclass, field, replace

from xltree.classroom.course_systems.system import System


@dataclass(frozen=True)
class Member:
    id: str
    name: str
    ids: dict[str, str] = field(default_factory=dict)  # all that they go by, under the export's headings
    cells: dict[str, str] = field(default_factory=dict)  # those that upload.csv repeats


@dataclass(frozen=True)
class Item:
    """A column of marks."""

    heading: str
    title: str
    maximum: float | None = None
    has_marks: bool = False
    exempt: list[str] = field(default_factory=list)  # the ids of those who are excused from it, or whose mark is locked


@dataclass(frozen=True)
class Roster:
    members: list[Member] = field(default_factory=list)
    id_heading: str = "id"
    system: System | None = None
    items: list[Item] = field(default_factory=list)
    name_headings: list[str] = field(default_factory=list)
    # A system reads headings and numbers as it wrote them.
    translations: dict[str, str] = field(default_factory=dict)  # of its English headings
    decimal_mark: str = "."
    separator: str = ","

    def key_of(self, member: Member) -> str:
        """What the system's downloads call them; empty if the export does not say."""
        return member.ids.get(self.system.key, "") if self.system else ""

    def as_exported(self, heading: str) -> str:
        return self.translations.get(heading, heading)

    def after(self, earlier: "Roster") -> "Roster":
        """With those of an earlier list who are no longer on this one, since they may still hand work in."""
        listed = {member.id for member in self.members}
        absent = [member for member in earlier.members if member.id not in listed]
        if earlier.system is not self.system:
            absent = [replace(member, cells={}) for member in absent]
        return replace(self, members=[*self.members, *absent])
