"""The rules for what a model file keeps of a fit."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ordframe import persistence, registry
from ordframe.arrays import Floats
from ordframe.errors import UsageError
from ordframe.learner import BaseLearner, layers
from ordframe.meta.adapter import ScikitLearner
from ordframe.persistence.foreign import mapped
from ordframe.testing.check import Inconclusive, Violation, presuming
from ordframe.testing.fitting import answers, difference, side_by_side, trained
from ordframe.testing.strategies import LearningTask

_SAME_COLUMN = 1 - 1e-6


def survives_a_model_file(learner: BaseLearner, task: LearningTask) -> None:
    rows = np.vstack([task.queries, task.X])
    with presuming():
        model = trained(learner, task)
        before = side_by_side(answers(model, rows))
    try:
        loaded = through_a_file(model)
    except UsageError as refusal:
        if isinstance(layers(model)[-1], ScikitLearner):
            raise Inconclusive("only its user can say which types to trust") from refusal
        raise
    if change := difference(before, side_by_side(answers(loaded, rows))):
        raise Violation(
            f"Saving and loading changed a row's probabilities and class: {change}.\n"
            "_set_state must restore all that _fit assigned, to the last digit."
        )


def through_a_file(model: BaseLearner, *others: tuple[registry.Registry, type]) -> BaseLearner:
    """Save and load a model, with its classes and any others registered as if installed."""
    own = [type(layer) for layer in layers(model) if not isinstance(layer, ScikitLearner)]
    classes = [(registry.learners, cls) for cls in own if not registry.wrappers.name_of(cls)]
    with TemporaryDirectory() as folder, ExitStack() as cleanup:
        for names, cls in [*classes, *others]:
            if not names.name_of(cls):
                name = re.sub(r"^[^A-Za-z]*", "", cls.__name__) or "plugin"
                while name in names.names():
                    name += "_"
                names.register(name, cls)
                cleanup.callback(names.unregister, name)
        persistence.save(model, path := Path(folder, "verified.model"))
        try:
            return persistence.load(path)
        except UsageError as refusal:
            raise UsageError(str(refusal).removeprefix(f"{path}: ")) from refusal


def declares_kept_rows(learner: BaseLearner, task: LearningTask) -> None:
    with presuming():
        tables = list(_tables_in(trained(learner, task)._get_state(), task.X.shape[1]))
    if any(layer.keeps_rows for layer in layers(learner)) or not tables:
        return
    is_found = np.any(np.all(np.isclose(task.X[:, None], np.vstack(tables)), axis=2), axis=1)
    if is_found.mean() > 0.5 or any(_is_rescaled(task.X, table) for table in tables):
        raise Violation(
            "Its state holds the training rows. Set keeps_rows = True, and train warns."
        )


def _tables_in(state: Any, width: int) -> Iterator[Floats]:
    """Yield whatever in a state could be rows of this width."""
    parts: list[Any] = []

    def note(part: Any) -> Any:
        parts.append(part)
        return part

    mapped(state, note)
    for part in parts:
        if isinstance(part, list | tuple) and all(isinstance(each, float) for each in part):
            part = np.array(part)
        if isinstance(part, np.ndarray) and part.dtype.kind == "f" and part.ndim in (1, 2):
            yield from (each for each in np.atleast_2d(part, part.T) if each.shape[1] == width)


def _is_rescaled(X: Floats, table: Floats) -> bool:
    if table.shape != X.shape:
        return False
    return all(
        np.corrcoef(*columns)[0, 1] > _SAME_COLUMN for columns in zip(X.T, table.T, strict=True)
    )
