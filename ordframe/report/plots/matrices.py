"""Heat maps: the separability of each pair of classes, and the confusion matrix."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize, PowerNorm

from ordframe.arrays import Bools, Floats
from ordframe.detection.result import Detection
from ordframe.detection.triples import comparable
from ordframe.report.plots import style
from ordframe.report.plots.style import Picture

_MOST_NUMBERED = 12
_SHADES = colormaps["Blues"].with_extremes(bad="#f1f2f4")
_CELL_CORNERS = 0.5 * np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)])


def separability(found: Detection) -> Picture:
    """Picture the matrix in the detected order, with the cells that break that order outlined."""
    labels, scores = style.shortened(found.order), found.ordered_matrix
    top = scores[np.isfinite(scores)].max() * (1.3 if np.isinf(scores).any() else 1) or 1.0
    shades = np.minimum(scores, top)
    np.fill_diagonal(shades, np.nan)
    broken = violating_cells(comparable(scores))
    if broken.any():
        remark = "Orange breaks this order."
    elif found.is_finding:
        remark = "No pair breaks the order."
    else:
        remark = "The order is only a guess."

    def draw(ax: Axes) -> None:
        style.set_frame(ax, "How far apart the classes are", f"Darker is further apart. {remark}")
        # Most measures are squared distances, whose roots shade evenly.
        _heat_map(ax, labels, shades, PowerNorm(0.5, 0, top), scores, found.measure)
        _outline(ax, broken, style.ORANGE, min(2, 36 / len(labels)))

    return Picture(
        draw,
        _size(labels),
        "Each cell scores how well two classes separate. If the classes are ordered, every row "
        "darkens on the way out from the diagonal. An orange outline marks a cell that is too "
        "light for its place.",
    )


def violating_cells(scores: Floats) -> Bools:
    """Mark each score that is less than one nearer to the diagonal, in its row or its column."""
    upper = np.triu(scores)
    along_row = np.maximum.accumulate(upper, axis=1)
    up_column = np.maximum.accumulate(upper[::-1], axis=0)[::-1]
    broken = np.triu(upper < np.maximum(along_row, up_column))
    return np.asarray(broken | broken.T)


def confusion(counts: Floats, classes: Sequence[Any], model: str) -> Picture:
    """Picture a confusion matrix, shading each cell by its share of the actual class."""
    labels = style.shortened(classes)
    totals = counts.sum(axis=1, keepdims=True)
    shares = np.divide(counts, totals, out=np.full_like(counts, np.nan), where=totals > 0)

    def draw(ax: Axes) -> None:
        subtitle = f"Model: {style.shortened([model], 44)[0]}"
        style.set_frame(ax, "Where the predictions land", subtitle, "predicted", "actual")
        numbers = np.where(counts > 0, counts, np.nan)
        _heat_map(ax, labels, shares, Normalize(0, 1), numbers, "share of the actual class")
        _outline(ax, np.eye(len(labels), dtype=bool), style.INK, min(1.3, 15 / len(labels)))

    return Picture(
        draw,
        _size(labels),
        "Each row shows what the model predicted for one class. The outlined diagonal holds the "
        "right answers. Darker cells hold more of their class.",
    )


def _heat_map(
    ax: Axes, labels: Sequence[str], shades: Floats, norm: Normalize, numbers: Floats, unit: str
) -> None:
    """Shade the cells. Write the numbers in them if they fit, or else add a colour bar."""
    edges = np.arange(len(labels) + 1) - 0.5
    if len(labels) <= _MOST_NUMBERED:
        ax.pcolormesh(edges, edges, shades, cmap=_SHADES, norm=norm, ec="white", lw=1)
        font = np.clip(64 / len(labels), 8, 12)
        for row, column in np.argwhere(~np.isnan(shades) & ~np.isnan(numbers)):
            colour = "white" if norm(shades[row, column]) > 0.6 else style.INK
            text = _number(numbers[row, column])
            ax.text(column, row, text, ha="center", va="center", size=font, color=colour)
    else:
        image = ax.imshow(shades, _SHADES, norm, aspect="auto", interpolation="none")
        bar = ax.figure.colorbar(image, cax=ax.inset_axes((1.02, 0.25, 0.02, 0.5)))
        bar.set_label(unit, size=style.FONT_SIZE, color=style.MUTED, parse_math=False)
        bar.ax.tick_params(labelsize=8, colors=style.MUTED)
        bar.ax.spines[:].set_visible(False)
    ax.set(xlim=(edges[0], edges[-1]), ylim=(edges[-1], edges[0]))
    pitch = _side(labels) / len(labels)
    style.set_labels(ax, "y", labels, pitch)
    style.set_labels(ax, "x", labels, pitch, **_slant(labels))


def _outline(ax: Axes, cells: Bools, colour: str, width: float) -> None:
    squares = np.argwhere(cells)[:, np.newaxis] + _CELL_CORNERS
    outlines = PolyCollection(list(squares), fc="none", ec=colour, lw=width, clip_on=False)
    ax.add_collection(outlines, autolim=False)


def _number(value: float) -> str:
    if np.isinf(value):
        return "∞"
    if 100 <= value < 1e6:
        return f"{value:.0f}"
    return f"{value:.3g}" if 1 <= value < 100 else f"{value:.2g}"


def _side(labels: Sequence[str]) -> float:
    """Return the side of the grid of cells, in inches."""
    if len(labels) <= _MOST_NUMBERED:
        return max(3.9, 0.44 * len(labels))
    return float(np.clip(0.2 * len(labels), 4.4, 13))


def _slant(labels: Sequence[str]) -> dict[str, Any]:
    if style.width_of(labels) < 0.9 * _side(labels) / len(labels):
        return {}
    return {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}


def _size(labels: Sequence[str]) -> tuple[float, float]:
    side, label_width = _side(labels), style.width_of(labels)
    colour_bar = 0 if len(labels) <= _MOST_NUMBERED else 0.8
    foot = 0.7 * label_width if _slant(labels) else 0
    return side + label_width + colour_bar + 0.5, side + foot + 1.0
