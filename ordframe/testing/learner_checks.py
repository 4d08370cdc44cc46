"""The rules for a learner or a wrapper, each as a function of the learner and a task."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import cache

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from ordframe.arrays import Floats, Ints
from ordframe.learner import BaseLearner
from ordframe.testing.batch_checks import batched_equals_looped
from ordframe.testing.check import Case, Check, Demand, Inconclusive, Suite, Violation, presuming
from ordframe.testing.fitting import (
    ROUNDING,
    difference,
    fit,
    predict,
    require_same,
    snapshot,
    through_pickle,
)
from ordframe.testing.strategies import LearningTask, learning_tasks


def gives_probabilities(learner: BaseLearner, task: LearningTask) -> None:
    rows = np.vstack([task.X, task.queries])
    found = fit(learner, task)._predict_proba(rows)
    shape = len(rows), task.n_classes
    if not isinstance(found, np.ndarray) or found.shape != shape:
        given = f"shape {found.shape}" if isinstance(found, np.ndarray) else type(found).__name__
        raise Violation(f"_predict_proba gave {given}, not an array of shape {shape}.")
    is_valid = (found >= 0).all(axis=1) & (np.abs(found.sum(axis=1) - 1) < ROUNDING)
    if not is_valid.all():
        row = is_valid.argmin()
        raise Violation(f"The row {rows[row].tolist()} got {found[row].tolist()}.")
    for absent in np.setdiff1d(np.arange(task.n_classes), task.y):
        # The usual cause is columns that follow the classes seen, not the classes declared.
        if (found[: len(task.X), absent] == 1).any():
            raise Violation(f"A training row was surely of class {absent}, which has no rows.")


def deterministic(learner: BaseLearner, task: LearningTask) -> None:
    with presuming():
        first, second = predict(learner, task), predict(learner, task)
    if change := difference(first, second):
        raise Violation(f"Two fits to the same rows gave {change}.")


def drops_weightless_rows(learner: BaseLearner, task: LearningTask) -> None:
    if not has_fit_parameter(learner, "sample_weight"):
        raise Inconclusive("fit takes no weights")

    def weighted(X: Floats, y: Ints, weights: Floats) -> Floats:
        return deepcopy(learner).fit(X, y, sample_weight=weights).predict_proba(task.queries)

    padded = np.vstack([task.X.max(axis=0) + 10, task.queries[:1], task.X])
    require_same(
        "Adding two rows of weight 0",
        lambda: weighted(task.X.copy(), task.y.copy(), task.weights.copy()),
        lambda: weighted(padded, np.r_[task.y[:2], task.y], np.r_[0, 0, task.weights]),
    )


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
        model = fit(learner, task)
        state = snapshot(model)
        first = np.array(model._predict_proba(task.queries.copy()))
        model._predict_proba(task.X.copy())
    if change := difference(first, model._predict_proba(task.queries.copy())):
        raise Violation(f"Predicting the same rows twice gave {change}.")
    if changed := sorted({name for name, _ in snapshot(model).items() ^ state.items()}):
        raise Violation(f"Predicting changed its {' and '.join(changed)}.")


def fits_are_independent(learner: BaseLearner, task: LearningTask) -> None:
    other = replace(task, X=np.where(task.n_labels, task.X, 1 - task.X), y=task.y[::-1])

    def refitted() -> Floats:
        template = deepcopy(learner)  # As in a wrapper, the fits are shallow copies of this.
        with presuming():
            earlier = template._fitted(*other.for_fit())
        model = earlier._fitted(*task.for_fit())
        template._fitted(*other.for_fit())
        return model._predict_proba(task.queries.copy())

    require_same("Fitting other rows before and after", lambda: predict(learner, task), refitted)


def survives_cloning(learner: BaseLearner, task: LearningTask) -> None:
    require_same("Cloning", lambda: predict(learner, task), lambda: predict(clone(learner), task))


def survives_pickling(learner: BaseLearner, task: LearningTask) -> None:
    def restored() -> Floats:
        model = through_pickle(fit(through_pickle(learner), task))
        return model._predict_proba(task.queries.copy())

    require_same("Pickling", lambda: predict(learner, task), restored)


def _invariance(name: str, action: str, change: Callable[[LearningTask], LearningTask]) -> Check:
    def invariant(learner: BaseLearner, task: LearningTask) -> None:
        require_same(action, lambda: predict(learner, task), lambda: predict(learner, change(task)))

    return Check(name, f"{action} changes nothing.", invariant, _complete, Demand.TRAIT)


def _as_drawn(task: LearningTask) -> Case:
    return {"task": task}


def _complete(task: LearningTask) -> Case:
    # A known value of the column keeps the stand-in at the data's own scale.
    known = np.nan_to_num(np.fmin.reduce(np.vstack([task.X, task.queries])))
    X, queries = (np.where(np.isnan(rows), known, rows) for rows in (task.X, task.queries))
    return {"task": replace(task, X=X, queries=queries)}


def _one_class(task: LearningTask) -> Case:
    return _complete(task.take(task.y == task.y[0]))


def _absent_class(task: LearningTask) -> Case:
    absent = (task.y[0] + len(task.y)) % (task.n_classes + 1)
    return _complete(replace(task, y=task.y + (task.y >= absent), n_classes=task.n_classes + 1))


def _weights_as_rows(task: LearningTask) -> LearningTask:
    repeated = task.take(np.r_[0, np.arange(len(task.y))])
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
    _invariance("row order invariant", "Reordering rows", lambda t: t.take(slice(None, None, -1))),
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
        n_examples=100,
    )
