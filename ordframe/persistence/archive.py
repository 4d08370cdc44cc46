"""The container of a model file: a ZIP archive of a JSON header and the model's state."""

import hashlib
import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from ordframe import __version__
from ordframe.errors import DataError

FORMAT = "ordframe model"
FORMAT_VERSION = 1

_HEADER = "model.json"
_STATE = "model.skops"
# The quickest level of compression, which is the one used, shrinks even zeros only 230 times.
_MOST_EXPANSION = 300
_PICKLE_START = b"\x80"
_JAVA_START = b"\xac\xed"
_ZIP_START = b"PK"
# What zipfile and json raise, between them, on bytes that have been cut or changed.
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)


def write_archive(file: BinaryIO, summary: Mapping[str, Any], state: bytes) -> None:
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "ordframe_version": __version__,
        "sha256": _digest(state),
        **summary,
    }
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_HEADER, json.dumps(header, indent=2))
        archive.writestr(_STATE, state)


def read_state(path: Path) -> bytes:
    """Return the model's state, exactly as it was saved.

    Compiled code indexes with the numbers in it unchecked, so no damage may get past here.
    """
    with path.open("rb") as file:
        _check_start(file.read(2))
        try:
            return _verified_state(ZipFile(file), path.stat().st_size)
        except DataError:
            raise
        except _DAMAGE:
            raise _damaged() from None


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


def _verified_state(archive: ZipFile, size: int) -> bytes:
    if not {_HEADER, _STATE} & set(archive.namelist()):
        raise _foreign()
    if sum(member.file_size for member in archive.infolist()) > _MOST_EXPANSION * size:
        raise _damaged()
    header = json.loads(archive.read(_HEADER))
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise _foreign()
    if header["format_version"] != FORMAT_VERSION:
        raise DataError(
            f"it has format version {header['format_version']!r}, and ordframe {__version__} reads "
            f"up to version {FORMAT_VERSION}. Upgrade ordframe."
        )
    state = archive.read(_STATE)
    if _digest(state) != header["sha256"]:
        raise _damaged()
    return state


def _digest(state: bytes) -> str:
    return hashlib.sha256(state).hexdigest()


def _foreign() -> DataError:
    return DataError("this is not an ordframe model file. Make one with `ordframe train`.")


def _damaged() -> DataError:
    return DataError("this model file is damaged or incomplete. Copy or train it again.")
