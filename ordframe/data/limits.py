"""The largest inputs that are read, and the checks that refuse larger ones early."""

import re

from ordframe.errors import DataError

MAX_CELLS = 500_000_000
MAX_COUNTED_CELLS = 100_000_000
"""Of a table of counts once it is expanded. A tiny file must not take all the memory."""
MAX_BYTES = 4 * 10**9
MAX_EXPANSION = 100
"""How many times its size a compressed file may become, once past `FREE_EXPANSION_BYTES`."""
FREE_EXPANSION_BYTES = 250 * 10**6
MAX_NESTING = 8

_ROW = re.compile(r"(?<![^\r\n])[ \t,;]*+[^%\r\n]")


def check_cells(n_rows: int, n_columns: int, limit: int = MAX_CELLS) -> None:
    """Refuse a table that is too large to hold as a dense array."""
    if n_rows * n_columns > limit:
        raise DataError(
            f"{n_rows:,} rows of {n_columns:,} columns are past the limit of {limit:,} cells. "
            "Use fewer rows or columns."
        )


def expansion_limit(packed_size: int) -> int:
    """Return the number of bytes that a compressed file of this size may expand to."""
    return min(MAX_BYTES, max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed_size))


def check_expansion(packed_size: int, size: int) -> None:
    """Refuse content that is too large, or out of all proportion to its compressed size."""
    if size > MAX_BYTES:
        raise DataError(
            f"its content is past the limit of {MAX_BYTES // 10**9} GB. Use fewer rows or columns."
        )
    if size > (limit := expansion_limit(packed_size)):
        raise DataError(
            f"it expands past {limit // 10**6:,} MB, the limit for a compressed file of its size. "
            "Save it uncompressed."
        )


def check_row_count(text: str, n_columns: int, start: int = 0) -> None:
    """Refuse text with too many rows of this width. Blank lines and comments are no rows."""
    if line_ends(text, start, len(text)) * n_columns > MAX_CELLS:
        check_cells(sum(1 for _ in _ROW.finditer(text, start)), n_columns)


def line_ends(text: str, start: int, stop: int) -> int:
    """Count the LF, CR and CRLF in a stretch of text."""
    count = text.count("\n", start, stop)
    if text.find("\r", start, stop) >= 0:
        count += text.count("\r", start, stop) - text.count("\r\n", start, stop)
    return count
