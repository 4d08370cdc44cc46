"""Fit a learner to a task, pickle it, and compare two ways of getting its probabilities."""

import io
import pickle
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import TypeVar

import numpy as np

from ordframe.arrays import Floats
from ordframe.learner import BaseLearner
from ordframe.testing.check import Inconclusive, Violation, presuming
from ordframe.testing.strategies import LearningTask

ROUNDING = 1e-6


def fit(learner: BaseLearner, task: LearningTask) -> BaseLearner:
    """Fit a deep copy, so that a learner that keeps state spoils no other check."""
    return deepcopy(learner)._fitted(*task.for_fit())


def predict(learner: BaseLearner, task: LearningTask) -> Floats:
    """Return the probabilities of the task's queries, from a fresh fit."""
    return fit(learner, task)._predict_proba(task.queries.copy())


def require_same(action: str, plain: Callable[[], Floats], altered: Callable[[], Floats]) -> None:
    """Blame the action for a change, unless the plain way fails or varies by itself."""
    with presuming():
        reference = plain()
    if change := difference(reference, altered()):
        if any(difference(reference, plain()) for _ in range(5)):
            raise Inconclusive("the fits are not repeatable")
        raise Violation(f"{action} changed the probabilities: {change}.")


def difference(first: Floats, second: Floats) -> str | None:
    """Describe the first row in which two arrays differ by more than rounding, if any does."""
    first, second = np.asarray(first), np.asarray(second)
    if first.shape != second.shape:
        return f"shape {first.shape}, then shape {second.shape}"
    rows = np.nonzero(~np.isclose(first, second, rtol=0, atol=ROUNDING, equal_nan=True))[0]
    return f"{first[rows[0]].tolist()}, then {second[rows[0]].tolist()}" if len(rows) else None


Value = TypeVar("Value")


def through_pickle(value: Value) -> Value:
    """Return the value after pickling and unpickling."""
    classes: list[type] = []

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, position: int) -> type:
            return classes[position]

    restored: Value = Unpickler(io.BytesIO(_dump(value, classes))).load()
    return restored


def snapshot(value: object) -> dict[str, bytes]:
    """Return the bytes of each attribute that can be pickled."""
    state = {}
    for name, part in vars(value).items():
        with suppress(Exception):  # Pickling runs the plugin's own code, which may raise anything.
            state[name] = _dump(part, [])
    return state


def _dump(value: object, classes: list[type]) -> bytes:
    class Pickler(pickle.Pickler):
        def persistent_id(self, part: object) -> int | None:
            if not isinstance(part, type):
                return None
            classes.append(part)
            return len(classes) - 1

    Pickler(stream := io.BytesIO()).dump(value)
    return stream.getvalue()
