"""What the reports share: a section of plain text, and the way in which scores are written."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import isnan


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


_SHARES = ("accuracy", "off_by_one_accuracy", "minimum_sensitivity")


def is_share(metric: str) -> bool:
    """Return whether a metric is a share of rows."""
    return metric in _SHARES


def score_text(score: float, metric: str, sign: str = "-") -> str:
    """Return '71.3%' or '0.312'. With the sign "+", a gain shows its plus."""
    if isnan(score):
        return "n/a"
    return format(score, f"{sign}z.1%" if is_share(metric) else f"{sign}z.3f")


def metric_text(metric: str) -> str:
    """Return a metric's name in words that need no glossary, where there are such."""
    return "rank error" if metric == "mae" else metric


def p_text(p_value: float) -> str:
    """Return '0.042' or '<0.001'."""
    return "n/a" if isnan(p_value) else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def classes_text(classes: Sequence[str], has_order: bool) -> str:
    """Return 'a < b < c', or 'a, b, c'."""
    return (" < " if has_order else ", ").join(classes)
