"""The rules for a learner or a wrapper, each as a function of the learner and a task."""

import io
import pickle
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from ordframe.arrays import Floats
from ordframe.batch import Batch
from ordframe.learner import BaseLearner
from ordframe.testing.check import Case, Check, Demand, Inconclusive, Suite, Violation, presuming
from ordframe.testing.strategies import LearningTask, learning_tasks

_ROUNDING = 1e-6


def gives_probabilities(learner: BaseLearner, task: LearningTask) -> None:
    rows = np.vstack([task.X, task.queries])
    found = _fit(learner, task)._predict_proba(rows)
    shape = len(rows), task.n_classes
    if not isinstance(found, np.ndarray) or found.shape != shape:
        given = f"shape {found.shape}" if isinstance(found, np.ndarray) else type(found).__name__
        raise Violation(f"_predict_proba gave {given}, not an array of shape {shape}.")
    is_valid = (found >= 0).all(axis=1) & (np.abs(found.sum(axis=1) - 1) < _ROUNDING)
    for row in np.flatnonzero(~is_valid):
        raise Violation(f"The row {rows[row].tolist()} got {found[row].tolist()}.")
    for absent in np.setdiff1d(np.arange(task.n_classes), task.y):
        # The usual cause is columns that follow the classes seen, not the classes declared.
        if (found[: len(task.X), absent] == 1).any():
            raise Violation(f"A training row was surely of class {absent}, which has no rows.")


def deterministic(learner: BaseLearner, task: LearningTask) -> None:
    with presuming():
        first, second = _predict(learner, task), _predict(learner, task)
    if difference := _difference(first, second):
        raise Violation(f"Two fits to the same rows gave {difference}.")


def drops_weightless_rows(learner: BaseLearner, task: LearningTask) -> None:
    if not has_fit_parameter(learner, "sample_weight"):
        raise Inconclusive("fit takes no weights")

    def predict(X: Floats, y: Any, weights: Floats) -> Any:
        return deepcopy(learner).fit(X, y, sample_weight=weights).predict_proba(task.queries)

    X = np.vstack([task.X.max(axis=0) + 10, task.queries[:1], task.X])
    found = lambda: predict(X, np.r_[task.y[:2], task.y], np.r_[0, 0, task.weights])  # noqa: E731
    _compare(lambda: predict(task.X, task.y, task.weights), found, "Adding two rows of weight 0")


def leaves_inputs_unchanged(learner: BaseLearner, task: LearningTask) -> None:
    given = deepcopy(task)
    with presuming():
        model = deepcopy(learner)._fitted(given.X, given.y, given.weights, given.schema)
        model._predict_proba(given.queries)
    for name in "X", "y", "weights", "queries":
        if not np.array_equal(after := getattr(given, name), getattr(task, name), equal_nan=True):
            raise Violation(f"It turned {name} into {after.tolist()}.")


def predicting_changes_nothing(learner: BaseLearner, task: LearningTask) -> None:
    with presuming():
        model = _fit(learner, task)
        state = _state(model)
        first = np.array(model._predict_proba(task.queries.copy()))
        model._predict_proba(task.X.copy())
    if difference := _difference(first, model._predict_proba(task.queries.copy())):
        raise Violation(f"Predicting the same rows twice gave {difference}.")
    for name, _ in sorted(_state(model).items() ^ state.items()):
        raise Violation(f"Predicting changed its attribute {name}.")


def fits_are_independent(learner: BaseLearner, task: LearningTask) -> None:
    other = -task.X * (task.n_labels == 0), task.y[::-1].copy(), task.weights.copy(), task.schema
    own = task.X.copy(), task.y.copy(), task.weights.copy(), task.schema

    def refitted() -> Floats:
        # As in a wrapper, the fits are shallow copies of one learner.
        template = deepcopy(learner)
        with presuming():
            model = template._fitted(*other)
        model = model._fitted(*own)
        template._fitted(*other)
        return model._predict_proba(task.queries.copy())

    _compare(lambda: _predict(learner, task), refitted, "Fitting other rows before and after")


def batched_equals_looped(learner: BaseLearner, task: LearningTask) -> None:
    rows = np.arange(len(task.y))
    subsets = [rows, rows[::-2], rows[:1]]
    splits = (np.arange(task.n_classes) > np.arange(task.n_classes - 1)[:, None]).astype(np.int64)
    sides = [replace(task, y=split[task.y], n_classes=2) for split in splits]

    def loop(whole: LearningTask) -> Floats:
        return np.vstack([_predict(learner, _take(whole, subset)) for subset in subsets])

    def batch() -> Batch:
        arrays = task.X.copy(), task.y.copy(), task.weights.copy()
        return Batch.of(*arrays, task.schema, subsets, [task.queries] * len(subsets))

    def row_by_row() -> Floats:
        model = _fit(learner, task)
        return np.vstack([deepcopy(model)._predict_proba(np.array([q])) for q in task.queries])

    def split_models() -> Floats:
        arrays = task.X.copy(), task.y.copy(), task.weights.copy()
        models = deepcopy(learner)._fit_splits(*arrays, task.schema, splits)
        return np.hstack([model._predict_proba(task.queries.copy()) for model in models])

    _compare(lambda: _predict(learner, task), row_by_row, "Predicting one row at a time")
    # The inherited methods are the loops themselves.
    if _overrides(learner, "_predict_batch"):
        batched = lambda: deepcopy(learner)._predict_batch(batch())  # noqa: E731
        _compare(lambda: loop(task), batched, "_predict_batch")
    if _overrides(learner, "_predict_batch_splits"):
        _compare(
            lambda: np.column_stack([loop(side)[:, 1] for side in sides]),
            lambda: deepcopy(learner)._predict_batch_splits(batch(), splits),
            "_predict_batch_splits",
        )
    if _overrides(learner, "_fit_splits"):
        looped = lambda: np.hstack([_predict(learner, side) for side in sides])  # noqa: E731
        _compare(looped, split_models, "_fit_splits")


def survives_cloning(learner: BaseLearner, task: LearningTask) -> None:
    _compare(lambda: _predict(learner, task), lambda: _predict(clone(learner), task), "Cloning")


def survives_pickling(learner: BaseLearner, task: LearningTask) -> None:
    def restored() -> Floats:
        model = _through_pickle(_fit(_through_pickle(learner), task))
        return model._predict_proba(task.queries.copy())

    _compare(lambda: _predict(learner, task), restored, "Pickling")


def _invariance(name: str, action: str, change: Callable[[LearningTask], LearningTask]) -> Check:
    def invariant(learner: BaseLearner, task: LearningTask) -> None:
        _compare(lambda: _predict(learner, task), lambda: _predict(learner, change(task)), action)

    return Check(name, f"{action} changes nothing.", invariant, _complete, Demand.TRAIT)


def _fit(learner: BaseLearner, task: LearningTask) -> BaseLearner:
    """Fit copies, so that a learner that writes where it should not spoils no other check."""
    return deepcopy(learner)._fitted(task.X.copy(), task.y.copy(), task.weights.copy(), task.schema)


def _predict(learner: BaseLearner, task: LearningTask) -> Floats:
    return _fit(learner, task)._predict_proba(task.queries.copy())


def _compare(expected: Callable[[], Floats], found: Callable[[], Floats], action: str) -> None:
    with presuming():
        reference = expected()
    if difference := _difference(reference, found()):
        if any(_difference(reference, expected()) for _ in range(5)):
            raise Inconclusive("the fits are not repeatable")
        raise Violation(f"{action} changed the probabilities: {difference}.")


def _difference(first: Floats, second: Floats) -> str | None:
    first, second = np.asarray(first), np.asarray(second)
    if first.shape != second.shape:
        return f"shape {first.shape}, then shape {second.shape}"
    is_close = np.isclose(first, second, rtol=0, atol=_ROUNDING, equal_nan=True)
    for row, *_ in np.argwhere(~is_close):
        return f"{first[row].tolist()}, then {second[row].tolist()}"
    return None


def _overrides(learner: BaseLearner, method: str) -> bool:
    return getattr(type(learner), method) is not getattr(BaseLearner, method)


def _dump(value: object, classes: list[type]) -> bytes:
    # Classes go by reference, since one defined in a test or a notebook cannot be imported.
    class Pickler(pickle.Pickler):
        def persistent_id(self, part: object) -> int | None:
            if not isinstance(part, type):
                return None
            classes.append(part)
            return len(classes) - 1

    Pickler(stream := io.BytesIO()).dump(value)
    return stream.getvalue()


def _through_pickle(learner: BaseLearner) -> BaseLearner:
    classes: list[type] = []

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, position: int) -> type:
            return classes[position]

    restored: BaseLearner = Unpickler(io.BytesIO(_dump(learner, classes))).load()
    return restored


def _state(model: BaseLearner) -> dict[str, bytes]:
    state = {}
    for name, value in vars(model).items():
        with suppress(Exception):  # The pickling check reports this.
            state[name] = _dump(value, [])
    return state


def _take(task: LearningTask, rows: Any) -> LearningTask:
    return replace(task, X=task.X[rows], y=task.y[rows], weights=task.weights[rows])


def _as_drawn(task: LearningTask) -> Case:
    return {"task": task}


def _complete(task: LearningTask) -> Case:
    # A known value of the column keeps the stand-in at the data's own scale.
    known = np.nan_to_num(np.fmin.reduce(np.vstack([task.X, task.queries])))
    X, queries = (np.where(np.isnan(rows), known, rows) for rows in (task.X, task.queries))
    return {"task": replace(task, X=X, queries=queries)}


def _one_class(task: LearningTask) -> Case:
    return _complete(_take(task, task.y == task.y[0]))


def _absent_class(task: LearningTask) -> Case:
    absent = (task.y[0] + len(task.y)) % (task.n_classes + 1)
    return _complete(replace(task, y=task.y + (task.y >= absent), n_classes=task.n_classes + 1))


def _weights_as_rows(task: LearningTask) -> LearningTask:
    repeated = _take(task, np.r_[0, np.arange(len(task.y))])
    return replace(repeated, weights=repeated.weights / np.r_[2, 2, np.ones(len(task.y) - 1)])


_CHECKS = [
    Check(
        "valid probabilities",
        "Each row gets a probability for each class, none negative, with a sum of 1.",
        gives_probabilities,
        _complete,
    ),
    Check(
        "one class",
        "Rows that are all of one class can be learned from, as in a small neighbourhood.",
        gives_probabilities,
        _one_class,
    ),
    Check(
        "absent class",
        "A declared class with no rows keeps its column.",
        gives_probabilities,
        _absent_class,
    ),
    Check("missing values", "NaN may stand in any row or column.", gives_probabilities, _as_drawn),
    Check("deterministic", "The same rows always give the same model.", deterministic, _as_drawn),
    Check("zero weight", "A zero weight equals a dropped row.", drops_weightless_rows, _complete),
    Check("inputs unchanged", "The arrays are only read.", leaves_inputs_unchanged, _as_drawn),
    Check(
        "predicting changes nothing",
        "A fitted model is the same after it has predicted.",
        predicting_changes_nothing,
        _as_drawn,
    ),
    Check(
        "independent fits",
        "A fit keeps nothing from an earlier one, and shares nothing with a later one.",
        fits_are_independent,
        _as_drawn,
    ),
    Check(
        "batched equals looped",
        "Rows, fits and splits give the same together as one at a time.",
        batched_equals_looped,
        _as_drawn,
    ),
    Check(
        "cloning",
        "The constructor only stores its parameters, so that a clone is the same learner.",
        survives_cloning,
        _complete,
    ),
    Check("pickling", "A pickled model predicts the same.", survives_pickling, _as_drawn),
    _invariance(
        "row order invariant", "Reordering rows", lambda t: _take(t, slice(None, None, -1))
    ),
    _invariance("weights as counts", "Halving a row into two of half its weight", _weights_as_rows),
]


@cache
def learner_suite() -> Suite:
    """Return the checks and examples for learners and wrappers."""
    return Suite(
        kind="learner",
        checks=_CHECKS,
        plain=learning_tasks(extreme=False),
        extreme=learning_tasks(),
        landmarks=[],
        n_examples=100,
    )
