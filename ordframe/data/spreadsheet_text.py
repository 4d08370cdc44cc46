"""Write CSV whose text a spreadsheet will not run as a formula."""

import csv
import io
import re
from collections.abc import Iterable

from ordframe.runtime.files import FilePath, atomic_write

_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_NUMBER = re.compile(r"[+-](\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)


def as_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """Return rows, the header first, as CSV. None and NaN become empty cells."""
    text = io.StringIO()
    # Only with its own CRLF does the csv module quote both kinds of line end.
    writer = csv.writer(text, delimiter=delimiter)
    lines = []
    for row in rows:
        writer.writerow(map(_cell, row))
        lines.append(text.getvalue().removesuffix("\r\n") + "\n")
        text.seek(0)
        text.truncate()
    return "".join(lines)


def write_csv(path: FilePath, rows: Iterable[Iterable[object]], delimiter: str = ",") -> None:
    """Write `csv_text(rows)` to a file, atomically."""
    with atomic_write(path) as file:
        file.write(csv_text(rows, delimiter).encode())


def _cell(value: object) -> object:
    if isinstance(value, str):
        return as_text(value)
    return value if value == value else None
