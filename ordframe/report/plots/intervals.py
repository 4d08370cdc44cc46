"""Rows of dots with error bars: the form shared by the pictures of the order and the models."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan

import numpy as np
from matplotlib.axes import Axes

from ordframe.report.plots import style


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
