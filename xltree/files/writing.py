"""Reading files, and writing them whole or not at all, never over someone's work."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from xltree.errors import FileError


def check_replaceable(path: Path, force: bool, untouched: Callable[[Path], bool], inputs: Iterable[Path] = ()) -> None:
    """Refuse unless `path` is new, or `untouched` vouches that nobody's work is in it, or `force` is set."""
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return
    if not path.is_file():
        raise FileError(f"{path} is not a file. Give a file's name, such as {path / 'tree.xlsx'}.")
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise FileError(f"{path} is the input, which xltree never replaces. Choose another name with -o.")
    for lock in (f"~${path.name}", f".~lock.{path.name}#"):
        if path.with_name(lock).exists():
            raise FileError(
                f"{path} is open in Excel or LibreOffice. Close it and try again; if it is not open, delete {lock}."
            )
    if not force and not untouched(path):
        raise FileError(
            f"{path} already exists, and may hold someone's work. Choose another name, or replace it with --force."
        )


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` only if the block ends well."""
    real = path.resolve()
    draft = real.with_name(f".xltree-{os.urandom(6).hex()}.tmp")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as stream:
            yield stream
        draft.replace(real)
    except PermissionError:
        raise FileError(
            f"Cannot write {path}. If it is open in Excel, close it; otherwise choose a folder that you may write to."
        ) from None
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_files(
    contents: Mapping[Path, bytes], force: bool, inputs: Collection[Path] = (), replaceable: Collection[Path] = ()
) -> None:
    """Write files that carry no mark of their own: only an identical or a `replaceable` one counts as untouched."""
    for path in contents:
        check_replaceable(path, force, lambda old: old in replaceable or old.read_bytes() == contents[old], inputs)
    with ExitStack() as stack:
        for path, content in contents.items():
            with stack.enter_context(replacing(path)) as stream:
                stream.write(content)
