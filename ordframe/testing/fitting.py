"""Fit a learner to a task, pickle it, and compare two ways of getting its probabilities."""

import io
import pickle
import random
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any, TypeVar

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.observations import Observations
from ordframe.learner import BaseLearner, fitted_to, predictions_of
from ordframe.metric import Predictions
from ordframe.testing.check import Inconclusive, Violation, brief, presuming
from ordframe.testing.strategies import LearningTask

ROUNDING = 1e-6


def fit(learner: BaseLearner, task: LearningTask) -> BaseLearner:
    """Fit a deep copy, so that a learner that keeps state spoils no other check."""
    return deepcopy(learner)._fitted(*task.for_fit())


def predict(learner: BaseLearner, task: LearningTask) -> Floats:
    """Return the probabilities of the task's queries, from a fresh fit."""
    return fit(learner, task)._predict_proba(task.queries.copy())


def trained(learner: BaseLearner, task: LearningTask) -> BaseLearner:
    """Return a model as the commands train it, with the names of its columns and classes."""
    return fitted_to(deepcopy(learner), Observations.of(task.as_dataset()))


def answers(model: BaseLearner, queries: Floats) -> Predictions:
    """Return what the commands would get from a trained model."""
    return predictions_of(model, queries.copy(), np.full(len(queries), -1), np.ones(len(queries)))


def side_by_side(found: Predictions) -> Floats:
    """Return each row's probabilities, then its class, then any range."""
    ranges = [] if found.in_range is None else [found.in_range]
    return np.column_stack([found.probabilities, found.predicted, *ranges])


def require_same(action: str, plain: Callable[[], Floats], altered: Callable[[], Floats]) -> None:
    """Blame the action for a change, unless the plain way fails or varies by itself."""
    with presuming():
        reference = plain()
    if change := difference(reference, altered()):
        if any(difference(reference, plain()) for _ in range(5)):
            raise Inconclusive("the fits are not repeatable")
        raise Violation(f"{action} changed the answer: {change}.")


def difference(first: Floats, second: Floats) -> str | None:
    """Describe the first row in which two arrays differ by more than rounding, if any does."""
    first, second = np.asarray(first), np.asarray(second)
    if first.shape != second.shape:
        return f"shape {first.shape}, then shape {second.shape}"
    rows = np.nonzero(~np.isclose(first, second, rtol=0, atol=ROUNDING, equal_nan=True))[0]
    return f"{brief(first[rows[0]])}, then {brief(second[rows[0]])}" if len(rows) else None


def global_draws() -> set[float]:
    """Return the next number of each generator that the whole process shares."""
    return {np.random.random(), random.random()}


def require_no_reseeding(draws_after_earlier_fit: set[float]) -> None:
    if global_draws() & draws_after_earlier_fit:
        raise Violation(
            "It seeds a global generator, which fits on other threads share.\n"
            "Draw from np.random.default_rng(seed), made anew in each call."
        )


Value = TypeVar("Value")


def through_pickle(value: Value) -> Value:
    """Return the value after pickling and unpickling."""
    classes: list[type] = []

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, position: int) -> type:
            return classes[position]

    restored: Value = Unpickler(io.BytesIO(_dump(value, classes))).load()
    return restored


def snapshot(parts: Mapping[str, Any]) -> dict[str, bytes]:
    """Return the bytes of each part that can be pickled."""
    state = {}
    for name, part in parts.items():
        with suppress(Exception):  # Pickling runs the plugin's own code, which may raise anything.
            state[name] = _dump(part, [])
    return state


def require_unchanged(action: str, before: dict[str, bytes], parts: Mapping[str, Any]) -> None:
    """Blame the action for each part that is no longer as in the snapshot."""
    if changed := sorted({name for name, _ in snapshot(parts).items() ^ before.items()}):
        raise Violation(f"{action} changed its {' and '.join(changed)}.")


def _dump(value: object, classes: list[type]) -> bytes:
    class Pickler(pickle.Pickler):
        def persistent_id(self, part: object) -> int | None:
            if not isinstance(part, type):
                return None
            classes.append(part)
            return len(classes) - 1

    Pickler(stream := io.BytesIO()).dump(value)
    return stream.getvalue()
