"""Models side by side, each with a confidence interval."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes

from ordframe.analysis.explain import Explanation
from ordframe.analysis.result import Analysis
from ordframe.errors import UsageError
from ordframe.evaluation.comparison import Comparison
from ordframe.evaluation.result import Evaluation
from ordframe.evaluation.significance import Estimate
from ordframe.report.plots import explanation, style
from ordframe.report.plots.matrices import confusion
from ordframe.report.plots.style import Picture, Row, draw_rows, size_of
from ordframe.report.prose import is_share, metric_text, score_text

_MOST_ROWS = 48
_LONGEST_SPEC = 44
_TITLE = "How the models compare"
_CAPTION = (
    "Each dot is a model's mean score on rows that it had not seen, and its bar is the 95% "
    "confidence interval."
)


def pictures(result: object, metric: str) -> dict[str, Picture]:
    """Return the pictures of a result that involves models, the main one first."""
    if isinstance(result, Evaluation):
        return {"confusion": confusion(result.confusion, result.classes, result.model)}
    if isinstance(result, Explanation):
        return explanation.pictures(result)
    if isinstance(result, Comparison):
        return {"comparison": _compared(result, metric)}
    if not isinstance(result, Analysis):
        raise UsageError(f"There is no picture of a {type(result).__name__}.")
    return {
        "comparison": _ranked(result),
        "confusion": confusion(result.confusion, result.classes, result.best.name),
    }


def _ranked(analysis: Analysis) -> Picture:
    """Picture an analysis's ranking, with the models that use the order in colour."""
    metric = analysis.settings.metric
    labels = style.shortened([entry.name for entry in analysis.ranking], _LONGEST_SPEC)
    rows = [
        _row(label, entry.score, entry.interval, metric, entry.uses_order)
        for label, entry in zip(labels, analysis.ranking, strict=True)
    ]
    subtitle = "Best first. Blue models use the order; grey ones do not."
    subtitle = subtitle if analysis.order_source else "Best first."
    axis = _axis_label(analysis.comparison, metric)
    return Picture(_drawing(rows, subtitle, axis, metric), size_of(rows), _CAPTION)


def _compared(table: Comparison, metric: str) -> Picture:
    """Picture each model on each data set, or a summary if that takes too many rows."""
    if len(table.datasets) > 1 and len(table.datasets) * (len(table.models) + 1) > _MOST_ROWS:
        return _summary(table, metric)
    means, intervals = table.mean(metric), table.interval(metric)
    labels = style.shortened(table.models, _LONGEST_SPEC)
    rows = []
    for place, dataset in enumerate(style.shortened(table.datasets)):
        rows.append(Row(dataset))
        rows += [
            _row(label, means[model][place], intervals[model][place], metric)
            for label, model in zip(labels, table.models, strict=True)
        ]
    subtitle = f"Means of {table.runs * table.folds} folds, with 95% intervals."
    draw = _drawing(rows, subtitle, _axis_label(table, metric), metric)
    return Picture(draw, size_of(rows), _CAPTION)


def _summary(table: Comparison, metric: str) -> Picture:
    """Picture each model's difference from the first, averaged over the data sets."""
    means = np.array(list(table.mean(metric).values()))
    labels = style.shortened(table.models, _LONGEST_SPEC)
    # Data sets share no rows, so their interval needs no correction for overlap.
    estimates = [Estimate.of(row, test_to_training=0) for row in means - means[0]]
    rows = [
        Row(label, each.mean, each.interval(0.95), figure=score_text(each.mean, metric, "+"))
        for label, each in zip(labels, estimates, strict=True)
    ]
    subtitle = f"Difference from the first model, over {len(table.datasets)} data sets."
    return Picture(
        _drawing(rows, subtitle, f"difference in {_axis_label(table, metric)}", metric),
        size_of(rows),
        "Each dot is a model's mean difference from the first model, and its bar is the 95% "
        "confidence interval over the data sets.",
    )


def _row(
    label: str, score: float, interval: Sequence[float], metric: str, stands_out: bool = True
) -> Row:
    colour = style.BLUE if stands_out else style.GREY
    return Row(label, score, interval, colour, score_text(score, metric))


def _axis_label(table: Comparison, metric: str) -> str:
    better = "higher" if table.higher_is_better(metric) else "lower"
    return f"{metric_text(metric)} ({better} is better)"


def _drawing(rows: Sequence[Row], subtitle: str, axis: str, metric: str) -> Callable[[Axes], None]:
    def draw(ax: Axes) -> None:
        style.set_frame(ax, _TITLE, subtitle, axis)
        draw_rows(ax, rows)
        if is_share(metric):
            ax.xaxis.set_major_formatter(lambda value, _: f"{100 * value:g}%")
        for row, tick in zip(rows, ax.yaxis.get_major_ticks(), strict=True):
            if row.figure is None:
                tick.label1.set_fontweight("bold")
                tick.gridline.set_visible(False)

    return draw
