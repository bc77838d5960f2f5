"""Where results go: a file or a folder, written whole or not at all and never over someone's work; or a stream."""

import hashlib
import os
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from xltree.errors import FileError, InputError
from xltree.files.reading import as_path, is_path
from xltree.files.seal import is_sealed


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class Output:
    place: Path | BinaryIO
    force: bool = False
    inputs: Collection[Path] = ()  # never replaced, even by force

    @classmethod
    def to(cls, given: Any, force: bool, inputs: Collection[Path] = ()) -> "Output":
        if is_path(given):
            return cls(as_path(given), force, inputs)
        if getattr(given, "closed", False) or not getattr(given, "writable", lambda: True)():
            raise FileError("The output stream is closed, or is only for reading. Open it with mode 'wb'.")
        if not callable(getattr(given, "write", None)) or hasattr(given, "encoding"):
            raise InputError(f"Cannot write to a {type(given).__name__}. Give a path or a binary stream.")
        return cls(given)

    @classmethod
    def for_workbook(cls, given: Any, name: str, force: bool, inputs: Collection[Path]) -> "Output":
        """Checked at once, so that a refusal does not wait for the sheets to be laid out."""
        output = cls.to(given or Path("output", f"{name}.xlsx"), force, inputs)
        if output.path:
            output._check(output.path, ours=())
            if output.path.suffix.lower() != ".xlsx":
                raise InputError(f"Cannot write {output.path}. A workbook's name ends in .xlsx.")
        return output

    @property
    def path(self) -> Path | None:
        return self.place if isinstance(self.place, Path) else None

    def write(self, content: bytes) -> None:
        if isinstance(self.place, Path):
            self._replace({self.place: content}, {})
        else:
            self.place.write(content)

    def write_folder(self, files: Mapping[str, bytes], earlier: Mapping[str, str] = {}) -> None:
        """`files` go by their paths within the folder; a stream gets them as a zip.

        `earlier` holds the digests of files that xltree is known to have written there.
        """
        if isinstance(self.place, Path):
            folder = self.place
            contents = {folder / name: content for name, content in files.items()}
            self._replace(contents, {folder / name: known for name, known in earlier.items()})
            return
        with zipfile.ZipFile(self.place, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in files.items():
                archive.writestr(name, content)

    def remove(self, names: Iterable[str], earlier: Mapping[str, str] = {}) -> None:
        """Delete files in the folder that would now mislead; but only those that could have been replaced."""
        for name in names:
            assert isinstance(self.place, Path)
            path = self.place / name
            try:
                self._check(path, ours=[earlier.get(name, "")])
            except FileError:
                continue
            with _explaining_failure(path):
                path.unlink(missing_ok=True)

    def _replace(self, contents: Mapping[Path, bytes], earlier: Mapping[Path, str]) -> None:
        """No file takes its place until all are written, and then they do so in order."""
        for path, content in contents.items():
            if os.path.lexists(path):
                self._check(path, ours=(digest(content), earlier.get(path, "")))
        places = {path: path.resolve() for path in contents}
        drafts = {path: place.with_name(f".xltree-{os.urandom(6).hex()}.tmp") for path, place in places.items()}
        try:
            for path, content in contents.items():
                with _explaining_failure(path):
                    places[path].parent.mkdir(parents=True, exist_ok=True)
                    with drafts[path].open("xb") as stream:
                        stream.write(content)
            for path in contents:
                with _explaining_failure(path):
                    drafts[path].replace(places[path])
                del drafts[path]
        finally:
            for draft in drafts.values():
                with suppress(OSError):
                    draft.unlink()

    def _check(self, path: Path, ours: Collection[str]) -> None:
        """The one rule for replacing a file: its seal, or a digest in `ours`, must show that it holds no one's work."""
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
            return
        if not path.is_file():
            raise FileError(f"{path} is not a file. Give a file's name, such as {path / 'tree.xlsx'}.")
        if any(source.exists() and path.samefile(source) for source in self.inputs):
            raise FileError(f"{path} is the input, which xltree never replaces. Choose another name with -o.")
        for lock in (f"~${path.name}", f".~lock.{path.name}#"):
            if path.with_name(lock).exists():
                raise FileError(
                    f"{path} is open in Excel or LibreOffice. Close it and try again; if it is not open, delete {lock}."
                )
        if self.force:
            return
        with _explaining_failure(path):
            content = path.read_bytes()
        if digest(content) not in ours and not is_sealed(content):
            raise FileError(
                f"{path} already exists, and may hold someone's work. Choose another name, or replace it with --force."
            )


@contextmanager
def _explaining_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise FileError(
            f"Cannot write {path}. If it is open in Excel, close it; otherwise choose a folder that you may write to."
        ) from None
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
