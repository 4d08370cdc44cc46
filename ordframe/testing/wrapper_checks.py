"""The rules for what a wrapper owes to the learner inside it."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier

from ordframe.arrays import Floats, Ints, Schema
from ordframe.errors import UsageError, one_line
from ordframe.learner import BaseLearner
from ordframe.testing.check import Inconclusive, Violation, brief, presuming
from ordframe.testing.fitting import answers, trained
from ordframe.testing.strategies import LearningTask

_TOO_MANY_FOR_CHANCE = 20


class Inspector(BaseLearner):
    """Predicts the class shares, and objects to arguments that a learner need not take."""

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        for flaw in _flaws(X, y, weights, schema):
            raise Violation(f"Its learner was fitted to {flaw}.")
        self.shares_, self.width_ = schema.prior(y, weights), X.shape[1]

    def _predict_proba(self, X: Floats) -> Floats:
        if np.ndim(X) != 2 or X.shape[1] != self.width_:
            raise Violation(
                f"Its learner had {self.width_} columns, and was asked about {X.shape}."
            )
        return np.tile(self.shares_, (len(X), 1))


def _flaws(X: Floats, y: Ints, weights: Floats, schema: Schema) -> Iterator[str]:
    if not len(y):
        yield "no rows"
    if np.shape(X) != (len(y), len(schema.n_labels)) or np.shape(weights) != (len(y),):
        yield (
            f"X of the shape {np.shape(X)}, with {len(y)} classes, {len(weights)} weights and a "
            f"schema of {len(schema.n_labels)} columns"
        )
    if y.dtype.kind != "i" or not np.isin(y, range(schema.n_classes)).all():
        yield f"y = {brief(y)}, which are not integers below schema.n_classes = {schema.n_classes}"
    if not (np.isfinite(weights) & (weights > 0)).all():
        yield f"the weights {brief(weights)}, which are not all finite and above 0"
    if cell := schema.first_bad_code(X):
        yield f"the value {X[cell]:g} in a column that the schema calls nominal"


class RowInspector(Inspector):
    """Also objects to getting this task's rows without their own classes, weights and labels."""

    def __init__(self, task: LearningTask, expects_labels: bool) -> None:
        self.task, self.expects_labels = task, expects_labels

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        super()._fit(X, y, weights, schema)
        task, places = self.task, {row.tobytes(): at for at, row in enumerate(self.task.X)}
        sources = np.array([places.get(row.tobytes(), -1) for row in X])
        if (sources < 0).any():
            return
        if self.expects_labels and not schema.n_labels[task.n_labels > 0].all():
            raise Violation("Its learner was told that the codes of a nominal column are amounts.")
        if np.array_equal(np.sort(sources), range(len(task.y))):
            classes = task.y[sources]
            if all(np.ptp(weights[classes == code]) == 0 for code in set(classes)):
                raise Violation(
                    f"Its learner got the weights {brief(weights)}, "
                    "which keep nothing of the rows' own."
                )
        for name, given, own in ("classes", y, task.y), ("weights", weights, task.weights):
            stood_still = len(given) >= _TOO_MANY_FOR_CHANCE and np.array_equal(
                given, own[: len(given)]
            )
            if stood_still and not np.array_equal(given, own[sources]):
                raise Violation(f"It reordered its learner's rows, but not their {name}.")


def serves_its_learner(learner: BaseLearner, task: LearningTask) -> None:
    _inspect(_around(learner, inner := Inspector()), task)
    if hasattr(inner, "shares_"):
        raise Violation("It fitted its learner in place, where all fits share it. Call _fitted.")


def keeps_rows_whole(learner: BaseLearner, task: LearningTask) -> None:
    # The user's filter may turn labels into numbers on purpose.
    inner = RowInspector(task, expects_labels="filter" not in learner.get_params(deep=False))
    _inspect(_around(learner, inner), task)


def _inspect(wrapper: BaseLearner, task: LearningTask) -> None:
    try:
        wrapper._fitted(*task.for_fit())._predict_proba(task.queries.copy())
    except Violation:
        raise
    except Exception as fault:  # It may need a particular learner, or another check reports this.
        raise Inconclusive(one_line(fault)) from fault


def takes_any_learner(learner: BaseLearner, task: LearningTask) -> None:
    with presuming():
        answers(trained(learner, task), task.queries)
    for inner in "zero-r", Inspector(), DummyClassifier():
        try:
            answers(trained(_around(learner, inner), task), task.queries)
        except UsageError as refusal:
            raise Inconclusive(str(refusal)) from refusal
        except Exception as fault:
            raise Violation(
                f"With learner={inner!r} it raised {one_line(fault)}\n"
                "Call ordframe.specs.as_learner(self.learner) in _fit."
            ) from fault


def _around(wrapper: BaseLearner, inner: Any) -> BaseLearner:
    return deepcopy(wrapper).set_params(learner=inner)
