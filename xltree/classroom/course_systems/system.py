"""What must be said of a course system. Every pattern is a regular expression that matches whole, in any case."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

# One row of an export, by its headings.
Cells = Mapping[str, str]

# In `System.upload`: where the scores go.
SCORES = "<scores>"
# In `Download.name`: the assignment's title and the key, where only an underscore parts them.
TITLE, KEY = "%TITLE%", "%KEY%"


@dataclass(frozen=True, eq=False)
class Download:
    """How the files in a zip of submissions are named."""

    name: str  # of a file or a folder. Its groups, each optional, are key, name, attempt and late
    extras: str  # the paths of what the system adds, which nobody handed in
    read_attempt: Callable[[str], datetime] | None = None
    is_distinctive: bool = True  # False if a file that somebody named by hand might fit too


@dataclass(frozen=True, eq=False)
class System:
    code: str  # as an assignment stores it
    export: str  # what the class list is called
    signs: Sequence[str]  # each matches one of the export's headings

    ids: Mapping[str, str]  # the headings that may serve as the id, the best first, and what a student calls each
    names: Sequence[Sequence[str]]  # the first of these sets of headings that is there makes up the name
    item: str  # the heading of a column of marks. Its groups are title and, if it is there, maximum

    download: Download
    upload: Sequence[str]  # the import's columns. Those that the export lacks are left out
    marks_step: str  # what to do with upload.csv
    feedback_step: str  # and with feedback.zip

    key: str = ""  # the one of `ids` that a download names a student by
    prefixes: Mapping[str, str] = field(default_factory=dict)  # what the export puts before an id, by its heading
    # For an export in another language: from its headings and rows, each English heading's own. Else nothing.
    translate: Callable[[Sequence[str], Sequence[Sequence[str]]], dict[str, str]] = lambda headings, rows: {}
    has_rows_above: bool = False  # whether rows with no key, such as the maxima, come before the students
    is_pretend: Callable[[Cells], bool] = lambda cells: False  # a student who only lets the instructor preview
    is_exempt: Callable[[Cells, str], bool] = lambda cells, item: False  # whether their mark must be left as it is
    maximum: Callable[[Sequence[Cells], str], str] | None = None  # an item's, from the rows, if not in its heading
    stand_ins: Mapping[str, str] = field(
        default_factory=dict
    )  # for upload columns that must be there; {name} is filled
    is_mapped_by_hand: bool = False  # whether the import asks which column is which, so that any heading will do
    is_one_item: bool = False  # whether the export belongs to a single assignment
    encoding: str = "utf-8"  # of upload.csv
    folder: str = ""  # for a file that is sent to a student who uploaded none; {name} and {key} are filled
