"""One part of a report, as plain text that a terminal or a page can lay out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Section:
    """A question, its answer, and the evidence."""

    title: str
    answer: str
    sentences: Sequence[str] = ()
    table: Sequence[Sequence[str]] = ()
    """The header, then the rows."""
    text_columns: int = 1
    """How many columns hold text, ahead of those with numbers."""
    marked: Collection[int] = ()
    """The rows that stand out."""
    notes: Sequence[str] = ()
