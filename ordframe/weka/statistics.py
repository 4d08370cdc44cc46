"""Weka's summary and its table of accuracy by class."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ordframe.arrays import Bools, Floats
from ordframe.evaluation.metrics import Kappa, ProbabilityMAE, ProbabilityRMSE
from ordframe.metric import Predictions
from ordframe.weka.numbers import aligned, fixed

_COLUMN_WIDTHS = {
    "TP Rate": 9,
    "FP Rate": 9,
    "Precision": 11,
    "Recall": 9,
    "F-Measure": 11,
    "MCC": 9,
    "ROC Area": 10,
    "PRC Area": 10,
}


def summary_text(
    scored: Predictions, baseline: Floats | None, unlabelled: float, costs: Floats | None
) -> str:
    """Summarise the labelled rows. The relative errors need ZeroR's probabilities for each."""
    total = scored.weights.sum()
    lines = [*_count_lines(scored, costs), *_error_lines(scored, baseline)] if len(scored) else []
    lines.append(_line("Total Number of Instances", total))
    if unlabelled:
        lines.append("Ignored Class Unknown Instances".ljust(43) + _figure(unlabelled))
    return "\n".join(lines) + "\n"


def per_class_text(scored: Predictions, classes: Sequence[str]) -> str:
    figures = _per_class(scored)
    counts = scored.confusion.sum(axis=1)
    with np.errstate(invalid="ignore"):
        averages = (counts[:, np.newaxis] * figures)[counts > 0].sum(axis=0) / counts.sum()
    lines = [_table_row("", _COLUMN_WIDTHS, "Class")]
    for row, label in zip(figures, classes, strict=True):
        lines.append(_table_row("", (fixed(value, 3) for value in row), label))
    lines.append(_table_row("Weighted Avg.", (fixed(value, 3) for value in averages), ""))
    return "=== Detailed Accuracy By Class ===\n\n" + "\n".join(lines) + "\n"


def _count_lines(scored: Predictions, costs: Floats | None) -> list[str]:
    total, is_right = scored.weights.sum(), scored.actual == scored.predicted
    right, wrong = scored.weights[is_right].sum(), scored.weights[~is_right].sum()
    lines = [
        f"{_line('Correctly Classified Instances', right)}     {_figure(100 * right / total)} %",
        f"{_line('Incorrectly Classified Instances', wrong)}     {_figure(100 * wrong / total)} %",
        _line("Kappa statistic", Kappa().score(scored)),
    ]
    if costs is not None:
        cost = (costs * scored.confusion).sum()
        lines += [_line("Total Cost", cost), _line("Average Cost", cost / total)]
    return lines


def _error_lines(scored: Predictions, baseline: Floats | None) -> list[str]:
    absolute, squared = ProbabilityMAE().score, ProbabilityRMSE().score
    lines = [
        _line("Mean absolute error", absolute(scored)),
        _line("Root mean squared error", squared(scored)),
    ]
    if baseline is not None:
        prior = replace(scored, probabilities=baseline)
        lines += [
            _line("Relative absolute error", 100 * absolute(scored) / absolute(prior)) + " %",
            _line("Root relative squared error", 100 * squared(scored) / squared(prior)) + " %",
        ]
    return lines


def _line(name: str, value: float) -> str:
    return name.ljust(35) + _figure(value)


def _figure(value: float) -> str:
    return aligned(value, 12, 4)


def _table_row(heading: str, cells: Iterable[str], label: str) -> str:
    padded = map(str.ljust, cells, _COLUMN_WIDTHS.values())
    return heading.ljust(17) + "".join(padded) + label


@np.errstate(invalid="ignore")  # Weka shows 0/0 as "?".
def _per_class(scored: Predictions) -> Floats:
    """Return the table's figures, with a row for each class."""
    confusion = scored.confusion
    is_mistake = ~np.eye(len(confusion), dtype=bool)
    tp = confusion.diagonal()
    fp = confusion.sum(axis=0, where=is_mistake)
    fn = confusion.sum(axis=1, where=is_mistake)
    # Summed row by row: the total less the other three would leave a residue where 0 is due.
    tn = (confusion.sum(axis=1, keepdims=True) - confusion).sum(axis=0, where=is_mistake)
    recall, precision = tp / (tp + fn), tp / (tp + fp)
    f_measure = np.where(precision + recall == 0, 0, 2 * precision * recall / (precision + recall))
    mcc = (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    areas = [
        _areas(scores, scored.actual == code, scored.weights)
        for code, scores in enumerate(scored.probabilities.T)
    ]
    return np.column_stack([recall, fp / (fp + tn), precision, recall, f_measure, mcc, areas])


def _areas(scores: Floats, is_positive: Bools, weights: Floats) -> tuple[float, float]:
    """Return the areas under the ROC and precision-recall curves.

    scikit-learn's sum rates instead of counts, and so put an area such as 0.5625 on the wrong
    side of the rounding.
    """
    if not is_positive.any():
        return np.nan, np.nan
    threshold = np.unique(-scores, return_inverse=True)[1]
    positives = np.bincount(threshold, weights * is_positive)
    negatives = np.bincount(threshold, weights * ~is_positive)
    found, false_alarms = positives.cumsum(), negatives.cumsum()
    roc = (negatives * (found - positives / 2)).sum() / (found[-1] * false_alarms[-1])
    precision_by_recall = found / (found + false_alarms) * np.diff(found / found[-1], prepend=0)
    return float(roc), float(precision_by_recall.cumsum()[-1])
