"""A regression's effects, each with its confidence interval."""

import numpy as np
from matplotlib.axes import Axes

from ordframe.analysis.regress import Regression
from ordframe.report.plots import style
from ordframe.report.plots.style import Picture, Row, draw_rows, size_of
from ordframe.report.regression import figure, ratio_figures

_MOST_ROWS = 60
_LONGEST_TERM = 44


def effects(fit: Regression) -> Picture:
    """Picture the slopes in column order, or the clearest ones if there are too many."""
    table, has_odds = fit.coefficients, "odds_ratio" in fit.coefficients
    clearest = np.argsort(-table["z"].abs().to_numpy(), kind="stable")[:_MOST_ROWS]
    shown = table.iloc[np.sort(clearest)]
    labels = style.shortened(shown.index, _LONGEST_TERM)
    rows = [
        Row(
            label,
            effect.estimate,
            (effect.low, effect.high),
            style.BLUE if effect.low > 0 or effect.high < 0 else style.GREY,
            ratio_figures(effect)[0] if has_odds else figure(effect.estimate),
        )
        for label, effect in zip(labels, shown.itertuples(), strict=True)
    ]
    title = "Effects" if len(shown) == len(table) else f"The {len(shown)} clearest effects"
    _, highest = style.shortened([fit.classes[0], fit.classes[-1]])
    subtitle = f"Dots right of the line push towards {highest}. Bars are 95% intervals."
    axis = "log odds ratio, with the odds ratio at the right" if has_odds else f"{fit.link} slope"

    def draw(ax: Axes) -> None:
        style.set_frame(ax, title, subtitle, axis)
        draw_rows(ax, rows)
        ax.axvline(0, color=style.MUTED, lw=0.9)

    return Picture(
        draw,
        size_of(rows),
        "Each dot is the effect of one unit of a number, or of a label against its column's "
        "reference. Its bar is the 95% confidence interval, and is grey if that includes 0.",
    )
