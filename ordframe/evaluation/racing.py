"""Whether a slow model trails so far after a few folds that the others are not worth running."""

from collections.abc import Iterable, Sequence

import numpy as np

from ordframe.evaluation.fold_scores import FoldScores
from ordframe.evaluation.plugin import find_metric
from ordframe.evaluation.study import Study
from ordframe.metric import ConfusionMetric, RowMetric

_FEWEST_ROWS = 100


def is_hopeless(study: Study, own: Sequence[FoldScores], rivals: Iterable[FoldScores]) -> bool:
    """Return whether a model's first folds trail the best rival's by over a standard error.

    The rivals have finished the same run, and show how much the score varies between folds.
    """
    name = study.aim.metric
    metric = find_metric(name, costs=study.costs)
    is_scored_by_fold = metric.is_row_mean or isinstance(metric, ConfusionMetric | RowMetric)
    if not is_scored_by_fold or sum(part.confusions.sum() for part in own) < _FEWEST_ROWS:
        return False
    sign = 1 if metric.higher_is_better else -1
    scores = sign * np.concatenate([part.of(name, metric) for part in own])
    leader = max((sign * each.of(name, metric) for each in rivals), key=np.mean, default=None)
    if leader is None:
        return False
    deficit = (leader[: len(scores)] - scores).mean()
    return bool(deficit > leader.std(ddof=1) / np.sqrt(len(scores)))
