"""The rule that a learner's batched methods give what plain loops give."""

from copy import deepcopy
from dataclasses import replace

import numpy as np

from ordframe.arrays import Batch, Floats, Ints
from ordframe.learner import BaseLearner, overrides
from ordframe.testing.fitting import fit, predict, require_same
from ordframe.testing.strategies import LearningTask


def batched_equals_looped(learner: BaseLearner, task: LearningTask) -> None:
    _queries_together(learner, task)
    forms = {
        "_predict_batch": _fits_together,
        "_predict_batch_splits": _fits_and_splits_together,
        "_fit_splits": _splits_together,
    }
    for method, compare in forms.items():
        # The inherited methods are the loops themselves.
        if overrides(type(learner), method):
            compare(deepcopy(learner), task)


def _queries_together(learner: BaseLearner, task: LearningTask) -> None:
    def one_by_one() -> Floats:
        model = fit(learner, task)
        return np.vstack([deepcopy(model)._predict_proba(np.array([row])) for row in task.queries])

    require_same("Predicting one row at a time", lambda: predict(learner, task), one_by_one)


def _fits_together(learner: BaseLearner, task: LearningTask) -> None:
    require_same(
        "_predict_batch",
        lambda: _looped(learner, task),
        lambda: learner._predict_batch(_batch(task)),
    )


def _fits_and_splits_together(learner: BaseLearner, task: LearningTask) -> None:
    splits, sides = _splits(task)
    require_same(
        "_predict_batch_splits",
        lambda: np.column_stack([_looped(learner, side)[:, 1] for side in sides]),
        lambda: learner._predict_batch_splits(_batch(task), splits),
    )


def _splits_together(learner: BaseLearner, task: LearningTask) -> None:
    splits, sides = _splits(task)

    def together() -> Floats:
        models = learner._fit_splits(*task.for_fit(), splits)
        return np.hstack([model._predict_proba(task.queries.copy()) for model in models])

    require_same(
        "_fit_splits", lambda: np.hstack([predict(learner, side) for side in sides]), together
    )


def _subsets(task: LearningTask) -> list[Ints]:
    rows = np.arange(len(task.y))
    return [rows, rows[::-2], rows[:1]]


def _batch(task: LearningTask) -> Batch:
    subsets = _subsets(task)
    return Batch.of(*task.for_fit(), subsets, [task.queries] * len(subsets))


def _looped(learner: BaseLearner, task: LearningTask) -> Floats:
    return np.vstack([predict(learner, task.take(rows)) for rows in _subsets(task)])


def _splits(task: LearningTask) -> tuple[Ints, list[LearningTask]]:
    """Return Frank-Hall's splits and one of one-vs-all's, and the two-class task of each."""
    classes = np.arange(task.n_classes)
    splits = np.vstack([classes > classes[:-1, None], classes == 1]).astype(np.int64)
    return splits, [replace(task, y=split[task.y], n_classes=2) for split in splits]
