"""Write files so that a failure leaves the old one whole."""

import io
import os
import re
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ordframe.errors import UsageError

FilePath = str | os.PathLike[str]

_OPEN_FILE = re.compile(r"(/dev|/proc/(?P<process>\d+)(/task/\d+)?)/fd/(?P<descriptor>\d+)")
_MOST_LINKS = 40


def check_writable(path: FilePath) -> None:
    """Refuse a folder, a path in a folder that does not exist, or a read-only place."""
    given = Path(path).expanduser()
    if given.is_dir():
        raise UsageError(f"Cannot write {path}: it is a folder. Name a file.")
    if _as_open_file(given) and not given.exists():
        raise UsageError(f"Cannot write {path}: it is not open. Name a file.")
    if _as_open_file(given) or _is_stream(given):
        return
    final = given.resolve()
    if not final.parent.is_dir():
        raise UsageError(f"Cannot write {path}: there is no folder {given.parent}. Create it.")
    if not all(os.access(place, os.W_OK) for place in (final.parent, final) if place.exists()):
        raise UsageError(f"Cannot write {path}: it is read-only. Choose another place.")


@contextmanager
def atomic_write(path: FilePath) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` if the block ends without an error.

    A name for a file that is already open, such as /dev/stdout, is written on from where it stands.
    """
    check_writable(path)
    given = Path(path).expanduser()
    if found := _as_open_file(given):
        content = io.BytesIO()  # A ZIP writer seeks back, which a file opened to append ignores.
        yield content
        _continue(found, content.getvalue())
        return
    if _is_stream(given):
        with given.open("wb") as stream:
            yield stream
        return
    final = given.resolve()
    draft = final.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if final.exists():
                shutil.copymode(final, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(final)
    finally:
        draft.unlink(missing_ok=True)


def _as_open_file(path: Path) -> re.Match[str] | None:
    """Follow links one at a time, since `resolve` would pass the descriptor and reach its file."""
    for _ in range(_MOST_LINKS):
        path = path.parent.resolve() / path.name
        if (found := _OPEN_FILE.fullmatch(str(path))) or not path.is_symlink():
            return found
        path = path.parent / path.readlink()
    return None


def _continue(open_file: re.Match[str], content: bytes) -> None:
    if sys.stdout:
        sys.stdout.flush()  # What was printed earlier comes first.
    # Only the descriptor itself shares its position with the shell and with what is printed later.
    is_own = open_file["process"] in (None, str(os.getpid()))
    number, path = int(open_file["descriptor"]), Path(open_file[0])
    with os.fdopen(number, "wb", closefd=False) if is_own else path.open("ab") as file:
        file.write(content)


def _is_stream(path: Path) -> bool:
    """Whether it is a device or a pipe, which must be written to and not replaced."""
    return path.exists() and not path.is_file()
