"""A file's bytes and text, unpacked if its name ends in .gz."""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from ordframe.data.limits import check_expansion, expansion_limit
from ordframe.errors import DataError

_LINE_END = re.compile(r"\r\n?|\n")


def read_text(path: Path) -> str:
    """Return a file's text, with its line ends as they are."""
    return decoded(_read_bytes(path))


def decoded(content: bytes) -> str:
    """Return the text that bytes spell."""
    # Data is not prose: with no sample to judge by its looks, only whether it decodes counts.
    match = from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise DataError("this is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(match)


def line_spans(text: str, start: int, stop: int, size: int) -> Iterator[slice]:
    """Cut a stretch of text at line ends, into parts of about this size."""
    while line_end := _LINE_END.search(text, start + size, stop):
        yield slice(start, line_end.end())
        start = line_end.end()
    yield slice(start, stop)


def _read_bytes(path: Path) -> bytes:
    size = path.stat().st_size
    if path.suffix.lower() != ".gz":
        check_expansion(size, size)
        return path.read_bytes()
    try:
        with gzip.open(path) as file:
            # Seeking unpacks without keeping anything.
            check_expansion(size, file.seek(expansion_limit(size) + 1))
            file.rewind()
            return file.read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DataError(f"it cannot be unpacked ({error}). Compress or fetch it again.") from None
