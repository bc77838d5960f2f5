"""The page's files, and what is worked out from them. A file is only ever bytes that the page sent, or a lesson's."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from xltree.app.state import Slot, State
from xltree.errors import InputError
from xltree.files.reading import InputFile, check_size
from xltree.files.writing import digest
from xltree.lesson_files import Lesson, built_in, built_in_files
from xltree.options import OPTIONS, Group, Options, options_of, resolve
from xltree.progress import OnProgress
from xltree.study import Study, make_study
from xltree.xlsx.archive import ARCHIVE_DAMAGE, unpacks_too_far

BUILT_IN = "lesson:"
_MOST_BYTES_HELD = 400 * 2**20

# By id. The page has them all too, and sends one again if it is no longer here.
_HELD: dict[str, bytes] = {}


def hold(file_id: str, content: bytes) -> None:
    _HELD[file_id] = content
    while len(_HELD) > len(Slot) and sum(map(len, list(_HELD.values()))) > _MOST_BYTES_HELD:
        _HELD.pop(next(iter(_HELD)), None)


def is_held(file_id: str) -> bool:
    return file_id in _HELD or file_id.startswith(BUILT_IN)


def read(file: dict[str, str]) -> InputFile:
    file_id = file["id"]
    if file_id.startswith(BUILT_IN):
        return InputFile(file["name"], built_in_files()[file_id.removeprefix(BUILT_IN)].read_bytes())
    check_size(file["name"], len(_HELD[file_id]))
    return InputFile(file["name"], _HELD[file_id])


@lru_cache(4)
def unzipped(file: InputFile) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            if unpacks_too_far(archive, len(file.content)):
                raise InputError(f"{file.name} unpacks to more than can be read here. Choose another file.")
            return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}
    except ARCHIVE_DAMAGE:
        raise InputError(f"{file.name} is damaged, or is not a zip file. Choose another.") from None


@dataclass(frozen=True)
class Watcher:
    """Carries the progress callback into a cached function, without being part of what is looked up."""

    progress: OnProgress = field(compare=False)


@dataclass(eq=False)
class Desk:
    """What one request works with."""

    state: State
    progress: OnProgress
    made: dict[str, bytes] = field(default_factory=dict)  # by id, the files that the page does not have yet
    download: InputFile | None = None

    def file(self, slot: Slot) -> InputFile | None:
        return read(self.state.files[slot]) if slot in self.state.files else None

    def put(self, slot: Slot, file: InputFile) -> None:
        file_id = digest(file.content)
        hold(file_id, file.content)
        self.made[file_id] = file.content
        self.state.files[slot] = {"id": file_id, "name": file.name}

    @property
    def lesson(self) -> Lesson:
        """Without its settings, which the state holds."""
        state, table = self.state, self.file(Slot.TABLE)
        assert table
        return Lesson(Path(table.name).stem, table, state.title, state.about, path=built_in().get(state.lesson))

    def settings(self, *own_groups: Group) -> dict[str, Any]:
        """As a command with these groups of options takes them."""
        taken = {option.name for option in options_of(*own_groups)}
        settings = {name: value for name, value in self.state.settings.items() if name in taken}
        for slot in (Slot.TEST, Slot.VALIDATION):
            if slot in self.state.files:
                settings[slot] = self.file(slot)
            elif slot in settings and not isinstance(OPTIONS[slot].parse(settings[slot]), float):
                # Anything else would be taken for a path.
                raise InputError(f"{OPTIONS[slot].flag} needs a share of the records, such as 30%, or a file.")
        return settings

    @property
    def options(self) -> Options:
        return resolve(self.settings(Group.ASSIGNING, Group.ROSTER))

    def summary(self, *own_groups: Group) -> str:
        """The same whenever a command with these groups of options would give the same."""
        state, slots = self.state, (Slot.TABLE, Slot.TEST, Slot.VALIDATION, *([Slot.ROSTER] if own_groups else []))
        settings = {option.name: state.settings.get(option.name) for option in options_of(*own_groups)}
        return digest(
            json.dumps([state.title, state.about, [state.files.get(slot) for slot in slots], settings]).encode()
        )

    @property
    def study(self) -> Study:
        return _study(_Wanted(self.summary(), self))


@dataclass(frozen=True)
class _Wanted:
    summary: str
    desk: Desk = field(compare=False)


@lru_cache(3)
def _study(wanted: _Wanted) -> Study:
    desk = wanted.desk
    return make_study(desk.lesson, desk.settings(), desk.progress, for_workbook=True)
