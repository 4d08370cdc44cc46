"""The container of a model file: a ZIP archive of a JSON header and the members that it names."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from ordframe import __version__
from ordframe.errors import DataError, one_line
from ordframe.runtime.threads import thread_map

FORMAT = "ordframe model"
FORMAT_VERSION = 2

_HEADER = "model.json"
_CHECKSUM = "sha256.txt"
# The quickest level of compression, which is the one used, shrinks even zeros only 230 times.
_MOST_EXPANSION = 300
# Compressing a member up to this size would take longer than the rest of saving.
_BYTES_LEFT_AS_THEY_ARE = 2**20
_PICKLE_START = b"\x80"
_JAVA_START = b"\xac\xed"
_ZIP_START = b"PK"
# What zipfile and json raise, between them, on bytes that have been cut or changed.
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)


class Archive(NamedTuple):
    header: Mapping[str, Any]
    members: Mapping[str, bytes]
    version: int = FORMAT_VERSION


def write_archive(file: BinaryIO, archive: Archive) -> None:
    versions = {"format": FORMAT, "format_version": FORMAT_VERSION, "ordframe_version": __version__}
    members = {_HEADER: json.dumps({**versions, **archive.header}).encode(), **archive.members}
    members[_CHECKSUM] = digest(members.values()).encode()
    with ZipFile(file, "w") as packed:
        for name, content in members.items():
            method = ZIP_DEFLATED if len(content) > _BYTES_LEFT_AS_THEY_ARE else ZIP_STORED
            packed.writestr(name, content, method, compresslevel=1)


def read_archive(path: Path) -> Archive:
    """Return a model file's content, exactly as it was saved."""
    with path.open("rb") as file:
        _check_start(file.read(2))
        try:
            return _verified(ZipFile(file), path.stat().st_size)
        except DataError:
            raise
        except _DAMAGE:
            raise damaged() from None


def digest(contents: Iterable[bytes]) -> str:
    running = hashlib.sha256()
    for content in contents:
        running.update(content)
    return running.hexdigest()


def damaged(fault: Exception | None = None) -> DataError:
    cause = f" ({one_line(fault)})" if fault else ""
    return DataError(f"this model file is damaged or incomplete{cause}. Copy or train it again.")


def _check_start(start: bytes) -> None:
    if start.startswith(_PICKLE_START):
        raise DataError(
            "this is a pickle, which could run any code, so it is never loaded. "
            "Save the model with ordframe.save or `ordframe train`."
        )
    if start == _JAVA_START:
        raise DataError("this is a model of Weka's own. Make it again with `ordframe weka ... -d`.")
    if start != _ZIP_START:
        raise _foreign()


def _verified(packed: ZipFile, size: int) -> Archive:
    if not {_HEADER, _CHECKSUM} & set(packed.namelist()):
        raise _foreign()
    if sum(member.file_size for member in packed.infolist()) > _MOST_EXPANSION * size:
        raise damaged()
    names = packed.namelist()
    contents = thread_map(packed.read, names, worthwhile=size > _BYTES_LEFT_AS_THEY_ARE)
    members = dict(zip(names, contents, strict=True))
    header = json.loads(members[_HEADER])
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise _foreign()
    version = header["format_version"]
    if version not in range(1, FORMAT_VERSION + 1):
        raise DataError(
            f"it has format version {version!r}, and ordframe {__version__} reads up to version "
            f"{FORMAT_VERSION}. Upgrade ordframe."
        )
    if version > 1 and members.pop(_CHECKSUM).decode() != digest(members.values()):
        raise damaged()
    return Archive(header, members, version)


def _foreign() -> DataError:
    return DataError("this is not an ordframe model file. Make one with `ordframe train`.")
