"""Write files so that a failure leaves the old one whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ordframe.errors import UsageError

FilePath = str | os.PathLike[str]


def check_writable(path: FilePath) -> None:
    """Refuse a folder, a path in a folder that does not exist, or a read-only place."""
    given = Path(path).expanduser()
    if given.is_dir():
        raise UsageError(f"Cannot write {path}: it is a folder. Name a file.")
    if _is_stream(given):
        return
    final = given.resolve()
    if not final.parent.is_dir():
        raise UsageError(f"Cannot write {path}: there is no folder {given.parent}. Create it.")
    if not all(os.access(place, os.W_OK) for place in (final.parent, final) if place.exists()):
        raise UsageError(f"Cannot write {path}: it is read-only. Choose another place.")


@contextmanager
def atomic_write(path: FilePath) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` if the block ends without an error."""
    check_writable(path)
    given = Path(path).expanduser()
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


def _is_stream(path: Path) -> bool:
    """Whether it is a device or a pipe, which must be written to and not replaced."""
    return path.exists() and not path.is_file()
