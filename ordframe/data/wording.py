"""How values are spelled in labels and messages."""

import unicodedata
from collections.abc import Sequence

from ordframe.errors import DataError

_LONGEST_EXCERPT = 80


def number_text(value: float) -> str:
    """Return the shortest text that reads back as `value`, with no '.0' on a whole number."""
    return repr(float(value)).removesuffix(".0")


def label_text(value: object) -> str:
    """Return any value as a label, so that 3 and 3.0 are the same one."""
    return number_text(value) if isinstance(value, float) else str(value)


def folded(label: str) -> str:
    """Return a label without its case, spacing, Unicode form and any final period."""
    return "".join(unicodedata.normalize("NFKC", label).split()).casefold().removesuffix(".")


def excerpt(text: str) -> str:
    """Quote a user's text for a message: on one line, short, and with no control characters."""
    return repr(text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "...")


def listing(texts: Sequence[str], most: int = 12) -> str:
    """Quote the first few of `texts`, and count the rest."""
    shown = ", ".join(map(excerpt, texts[:most]))
    others = len(texts) - most
    return f"{shown} and {others:,} more" if others > 0 else shown


def counted(count: int, noun: str) -> str:
    """Return '1 row' or '2 rows'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def at_line(number: int, problem: object) -> DataError:
    """Return the error for a fault on a line. `read` puts the file's name in front."""
    return DataError(f"line {number}: {problem}")
