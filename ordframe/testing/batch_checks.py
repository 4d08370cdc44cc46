"""The rule that a learner's batched methods give what plain loops give."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial

import numpy as np

from ordframe.arrays import Batch, Floats, Ints
from ordframe.learner import BaseLearner, overrides
from ordframe.testing.check import presuming
from ordframe.testing.fitting import fit, predict, require_same, require_unchanged, snapshot
from ordframe.testing.strategies import LearningTask

_BATCH_ARRAYS = ("X", "rows", "y", "weights", "queries")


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
    with presuming():
        model = fit(learner, task)

    def one_by_one() -> Floats:
        return np.vstack([deepcopy(model)._predict_proba(np.array([row])) for row in task.queries])

    def after_other_rows() -> Floats:
        return deepcopy(model)._predict_proba(np.vstack([task.X, task.queries]))[len(task.X) :]

    require_same("Predicting one row at a time", after_other_rows, one_by_one)


def _fits_together(learner: BaseLearner, task: LearningTask) -> None:
    batch, (splits, _) = _batch(task), _splits(task)
    # Wrappers hand on the same tasks with other classes, and `shared` results go with them.
    for each in batch, batch.recoded(splits[0], 2):
        _require_loop("_predict_batch", each, partial(_looped, learner), learner._predict_batch)


def _fits_and_splits_together(learner: BaseLearner, task: LearningTask) -> None:
    splits, _ = _splits(task)

    def looped(batch: Batch) -> Floats:
        return np.column_stack([_looped(learner, batch.recoded(each, 2))[:, 1] for each in splits])

    together = partial(learner._predict_batch_splits, splits=splits)
    _require_loop("_predict_batch_splits", _batch(task), looped, together)


def _require_loop(
    method: str,
    batch: Batch,
    looped: Callable[[Batch], Floats],
    together: Callable[[Batch], Floats],
) -> None:
    def arrays() -> dict[str, Floats]:
        return {f"batch.{name}": getattr(batch, name) for name in _BATCH_ARRAYS}

    untouched, before = deepcopy(replace(batch, _shared={})), snapshot(arrays())
    require_same(method, lambda: looped(deepcopy(untouched)), lambda: together(batch))
    require_unchanged(method, before, arrays())


def _splits_together(learner: BaseLearner, task: LearningTask) -> None:
    splits, sides = _splits(task)

    def together() -> Floats:
        models = learner._fit_splits(*task.for_fit(), splits)
        return np.hstack([model._predict_proba(task.queries.copy()) for model in models])

    require_same(
        "_fit_splits", lambda: np.hstack([predict(learner, side) for side in sides]), together
    )


def _batch(task: LearningTask) -> Batch:
    """Return tasks that differ in their rows, their queries and the weights of the same row."""
    rows, queries = np.arange(len(task.y)), task.queries
    subsets = [rows, rows[::-2], rows[:1]]
    batch = Batch.of(*task.for_fit(), subsets, [queries, queries[-1:], queries[::-2]])
    return replace(batch, weights=batch.weights * (1 + (np.arange(len(batch.y)) == len(rows))))


def _looped(learner: BaseLearner, batch: Batch) -> Floats:
    return np.vstack(
        [
            deepcopy(learner)
            ._fitted(X, y.copy(), weights.copy(), batch.schema)
            ._predict_proba(queries.copy())
            for X, y, weights, queries in batch
        ]
    )


def _splits(task: LearningTask) -> tuple[Ints, list[LearningTask]]:
    """Return Frank-Hall's splits and one of one-vs-all's, and the two-class task of each."""
    classes = np.arange(task.n_classes)
    splits = np.vstack([classes > classes[:-1, None], classes == 1]).astype(np.int64)
    return splits, [replace(task, y=split[task.y], n_classes=2) for split in splits]
