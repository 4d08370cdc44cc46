"""What all pictures share: colours, titles, literal labels, and rows of dots with error bars."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from math import nan
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import fontManager, get_font
from matplotlib.patches import Patch
from rich.cells import cell_len

from ordframe.report.console import literal
from ordframe.report.plots import style

# Blue, orange and grey stay apart for colour-blind readers.
BLUE = "#1f63a8"
ORANGE = "#d9590f"
GREY = "#7b8494"
INK = "#1c2330"
MUTED = "#566070"
RULE = "#e3e6eb"

FONT_SIZE = 9.0
_FONT = "DejaVu Sans"
_INCHES_PER_LETTER = 0.58 * FONT_SIZE / 72


@dataclass(frozen=True)
class Picture:
    """A drawing that has yet to be given its axes."""

    draw: Callable[[Axes], None]
    size: tuple[float, float]
    """The width and height that suit it, in inches."""
    caption: str
    """How to read it."""


def shortened(labels: Iterable[object], limit: int = 30) -> list[str]:
    """Return the labels as literal text, all distinct, and cut down if any is past the limit."""
    texts = [literal(label) for label in labels]
    if len(texts) > 1 and max(map(len, texts)) > limit:
        texts = _without_shared_words(texts)
    head, tail = limit - 1 - limit // 3, limit // 3
    texts = [text if len(text) <= limit else f"{text[:head]}…{text[-tail:]}" for text in texts]
    uses = Counter(texts)
    return [text if uses[text] == 1 else f"{text} #{n}" for n, text in enumerate(texts, 1)]


def _without_shared_words(texts: Sequence[str]) -> list[str]:
    """Put an ellipsis for the words with which all the texts begin, and all end."""
    split = [text.split(" ") for text in texts]
    start = _shared_length(words[:-1] for words in split)
    end = _shared_length(words[:start:-1] for words in split)
    opening, closing = "…" * bool(start), "…" * bool(end)
    return [opening + " ".join(words[start : len(words) - end]) + closing for words in split]


def _shared_length(lists: Iterable[list[str]]) -> int:
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*lists, strict=False))))


def width_of(labels: Iterable[str]) -> float:
    """Estimate the width of the longest label, in inches."""
    return max(map(cell_len, labels)) * _INCHES_PER_LETTER


def set_labels(
    ax: Axes, axis: Literal["x", "y"], labels: Sequence[str], pitch: float, **style: Any
) -> None:
    """Put a literal label at each whole number of an axis, which lie `pitch` inches apart."""
    style |= {"size": min(FONT_SIZE, 0.8 * 72 * pitch), "color": INK}
    set_ticks = ax.set_xticks if axis == "x" else ax.set_yticks
    set_ticks(range(len(labels)), labels, **_literal_font("".join(labels)), **style)


def set_frame(ax: Axes, title: str, subtitle: str, xlabel: str = "", ylabel: str = "") -> None:
    """Give the axes their titles, and take away the box around them."""
    ax.set_title(title, loc="left", pad=24, size=11.5, weight="bold", color=INK)
    ax.annotate(
        subtitle,
        (0, 1),
        (0, 8),
        xycoords="axes fraction",
        textcoords="offset points",
        size=FONT_SIZE,
        color=MUTED,
        **_literal_font(subtitle),
    )
    ax.set_xlabel(xlabel, size=FONT_SIZE, color=MUTED, **_literal_font(xlabel))
    ax.set_ylabel(ylabel, size=FONT_SIZE, color=MUTED)
    ax.tick_params(length=0, labelsize=FONT_SIZE, labelcolor=MUTED)
    ax.spines[:].set_visible(False)


def set_legend(ax: Axes, entries: Sequence[tuple[str, Any]]) -> None:
    """Name some colours to the right of the axes, with literal labels."""
    patches = [Patch(color=colour) for _, colour in entries]
    legend = ax.legend(
        patches, [" "] * len(entries), loc="center left", bbox_to_anchor=(1, 0.5), frameon=False
    )
    # Matplotlib would drop a label that starts with an underscore.
    for text, (label, _) in zip(legend.get_texts(), entries, strict=True):
        text.set(text=label, size=FONT_SIZE, color=INK, **_literal_font(label))


def _literal_font(text: str) -> dict[str, Any]:
    """Return text properties that read no markup, with installed fonts that cover the text."""
    families = [_FONT]
    missing = set(map(ord, text)) - _characters(fontManager.findfont(_FONT))
    for font in sorted(fontManager.ttflist, key=lambda font: ("Sans" not in font.name, font.name)):
        # Matplotlib's "Last Resort" font claims every character, and draws each as a box.
        is_plain = font.weight == 400 and font.style == "normal" and "Last Resort" not in font.name
        if missing and is_plain and missing & _characters(font.fname):
            families.append(font.name)
            missing -= _characters(font.fname)
    return {"parse_math": False, "usetex": False, "family": [*families, "sans-serif"]}


@cache
def _characters(font_file: str) -> frozenset[int]:
    return frozenset(get_font(font_file).get_charmap())


@dataclass(frozen=True)
class Row:
    """A labelled estimate. With a label alone it is a heading."""

    label: str
    value: float = nan
    interval: Sequence[float] = (nan, nan)
    colour: str = style.BLUE
    figure: str | None = None
    """The value as text, for the right margin."""


def draw_rows(ax: Axes, rows: Sequence[Row]) -> None:
    """Draw the rows from the top down."""
    places, colours = np.arange(len(rows)), [row.colour for row in rows]
    lows, highs = np.transpose([row.interval for row in rows])
    ax.hlines(places, lows, highs, colors=colours, lw=5, alpha=0.3, capstyle="round")
    ax.scatter(
        [row.value for row in rows],
        places,
        s=min(34, 200 * _row_height(rows)),
        c=colours,
        lw=0,
        zorder=3,
    )
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.grid(color=style.RULE, lw=0.7)
    ax.set_axisbelow(True)
    style.set_labels(ax, "y", [row.label for row in rows], _row_height(rows))
    for place, row in enumerate(rows):
        if row.figure is not None:
            ax.annotate(
                row.figure,
                (1, place),
                (6, 0),
                xycoords=ax.get_yaxis_transform(),
                textcoords="offset points",
                va="center",
                size=style.FONT_SIZE,
                color=style.INK,
            )


def size_of(rows: Sequence[Row]) -> tuple[float, float]:
    """Return the width and height, in inches, that the rows need."""
    return style.width_of(row.label for row in rows) + 4.9, len(rows) * _row_height(rows) + 1.15


def _row_height(rows: Sequence[Row]) -> float:
    """Share out 4 inches, or up to 14 for many rows."""
    return min(max(4 / len(rows), 0.19), 0.5, 14 / len(rows))
