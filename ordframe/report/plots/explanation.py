"""The pictures of an explanation: importances, probabilities along a column, and calibration."""

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ordframe.analysis.explain import Explanation
from ordframe.analysis.explain.effects import Effect
from ordframe.report.plots import style
from ordframe.report.plots.style import Picture, Row, draw_rows, size_of

_MOST_COLUMNS = 20
_MOST_EFFECTS = 6
_MOST_CLASSES_NAMED = 12
_SIZE = (5.4, 3.5)


def pictures(found: Explanation) -> dict[str, Picture]:
    """Return the importances, the calibration, and the effects of the columns that matter most."""
    shown = [item for item in found.effects.items() if len(item[1].values) > 1][:_MOST_EFFECTS]
    effects = {f"effect of {name}": _effect(found, effect) for name, effect in shown}
    return {"importance": _importance(found), **effects, "calibration": _calibration(found)}


def _importance(found: Explanation) -> Picture:
    table = found.importances.head(_MOST_COLUMNS)
    rows = [
        Row(
            label,
            each.importance,
            (each.low, each.high),
            style.BLUE if each.low > 0 else style.GREY,
            f"{each.importance:z.1%}",
        )
        for label, each in zip(style.shortened(table.index), table.itertuples(), strict=True)
    ]

    def draw(ax: Axes) -> None:
        axis = "growth in error when the column is shuffled"
        style.set_frame(ax, "Which columns matter", "Blue ones clearly do.", axis)
        draw_rows(ax, rows)
        ax.axvline(0, color=style.MUTED, lw=0.8)
        ax.xaxis.set_major_formatter(PercentFormatter(1))

    caption = "Each dot is a column's importance, and its bar is the 95% confidence interval."
    return Picture(draw, size_of(rows), caption)


def _effect(found: Explanation, effect: Effect) -> Picture:
    [name], n_classes = style.shortened([effect.column.name], 40), len(found.classes)
    colours = mpl.colormaps["viridis_r"](np.linspace(0.05, 0.95, n_classes))

    def draw(ax: Axes) -> None:
        style.set_frame(ax, "Class probabilities", f"As {name} changes.", name)
        if effect.column.labels:
            _draw_bars(ax, effect, colours)
        else:
            places = (
                effect.values.astype("M8[ms]") if effect.column.type == "date" else effect.values
            )
            ax.stackplot(places, effect.probabilities.T, colors=colours, ec="white", lw=0.5)
            ax.margins(x=0)
        ax.set_ylim(0, 1)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        named = np.unique(np.linspace(0, n_classes - 1, _MOST_CLASSES_NAMED).round().astype(int))
        labels = style.shortened(found.classes, 20)
        style.set_legend(ax, [(labels[at], colours[at]) for at in named[::-1]])

    caption = (
        f"The mean probability of each class if every row had the same {name}, and its other "
        "columns stayed as they are."
    )
    return Picture(draw, _SIZE, caption)


def _draw_bars(ax: Axes, effect: Effect, colours: np.ndarray) -> None:
    places, bottoms = np.arange(len(effect.values)), effect.probabilities.cumsum(axis=1)
    for heights, tops, colour in zip(effect.probabilities.T, bottoms.T, colours, strict=True):
        ax.bar(places, heights, bottom=tops - heights, color=colour, ec="white", lw=0.5)
    labels, pitch = style.shortened(effect.labels, 18), 3.5 / len(places)
    slant = {"rotation": 35, "ha": "right"} if style.width_of(labels) > pitch else {}
    style.set_labels(ax, "x", labels, pitch, **slant)


def _calibration(found: Explanation) -> Picture:
    stated, observed, shares = found.calibration

    def draw(ax: Axes) -> None:
        subtitle, axes = "On the line, they mean what they say.", ("stated", "came true")
        style.set_frame(ax, "How true the probabilities are", subtitle, *axes)
        ax.plot([0, 1], [0, 1], color=style.GREY, lw=1)
        ax.scatter(stated, observed, s=12 + 400 * shares, color=style.BLUE, lw=0, clip_on=False)
        ax.set(xlim=(0, 1), ylim=(0, 1), aspect="equal", axisbelow=True)
        ax.grid(color=style.RULE, lw=0.7)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(PercentFormatter(1))

    caption = (
        "Each dot gathers probabilities of about the same size, and shows how often the class was "
        "then the true one. Larger dots stand for more of the predictions."
    )
    return Picture(draw, (4.2, 4.2), caption)
