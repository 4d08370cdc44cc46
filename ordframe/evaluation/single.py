"""Evaluate one model, by cross-validation or on a test set."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from ordframe.arrays import Ints
from ordframe.data import Dataset
from ordframe.errors import DataError
from ordframe.evaluation.answers import (
    Answers,
    answer_batch,
    answer_fold,
    answer_queries,
    batches,
    is_batched,
)
from ordframe.evaluation.processes import Processes
from ordframe.evaluation.result import Evaluation
from ordframe.evaluation.task import Fold, Task, build, check_seed, load
from ordframe.learner import BaseLearner
from ordframe.specs import array_model, describe


def cross_validate(
    model: Any,
    data: Any,
    folds: int = 10,
    seed: int = 1,
    *,
    order: Any = None,
    progress: Callable[[int, int], None] | None = None,
) -> Evaluation:
    """Predict each row from the other folds. The folds are Weka's, row for row.

    `model` is a spec or an estimator, and `data` a `Dataset` or a file's path. `order` lists the
    classes from lowest to highest, or is "detect" to find the order within each training fold.
    """
    learner, data = build(model, order), load(data, order)
    task = Task.of(data, [learner], order)
    task.check_folds(folds)
    check_seed(seed)
    prepared, dealt = array_model(learner, data), task.folds(folds, seed)
    n_rows, done = len(task.y), 0
    answers = Answers(np.empty(n_rows, np.int64), np.empty((n_rows, task.schema.n_classes)))
    for rows, part in _answer_folds(task, prepared, dealt):
        answers.predicted[rows], answers.probabilities[rows] = part.predicted, part.probabilities
        done += len(rows)
        if progress:
            progress(done, n_rows)
    return _evaluation(describe(model), task, data, answers, dealt)


def evaluate(model: Any, train: Any, test: Any, *, order: Any = None) -> Evaluation:
    """Fit a model to `train` and predict `test`, whose columns and labels are matched by name.

    The arguments are as for `cross_validate`.
    """
    learner, train = build(model, order), load(train, order)
    task = Task.of(train, [learner], order)
    test = load(test, None, [*train.features, train.target])
    test = test.aligned_to(train.features, train.target)
    if not len(test):
        raise DataError(f"The test set {test.name!r} has no rows. Add some.")
    fold = np.arange(len(train)), np.arange(len(test))
    answers = answer_queries(task, array_model(learner, train), fold[0], test.X)
    return _evaluation(describe(model), task, test, answers, [fold])


def _answer_folds(
    task: Task, model: BaseLearner, folds: Sequence[Fold]
) -> Iterator[tuple[Ints, Answers]]:
    if is_batched(model):
        for some, batch in batches(task, folds):
            yield np.concatenate([test for _, test in some]), answer_batch(task, model, batch)
    else:
        yield from Processes().map(partial(answer_fold, task, model), folds, len(folds))


def _evaluation(
    model: str, task: Task, tested: Dataset, answers: Answers, folds: Sequence[Fold]
) -> Evaluation:
    classes = tested.classes
    return Evaluation(
        model=model,
        dataset=tested.name,
        classes=[classes[code] for code in task.ranked],
        has_order=task.has_order,
        actual=task.ranks(tested.y),
        predicted=answers.predicted,
        probabilities=answers.probabilities,
        weights=tested.weights,
        folds=tuple(test for _, test in folds),
        priors=np.array([task.prior(training) for training, _ in folds]),
        notes=tuple(dict.fromkeys([*task.notes, *tested.notes])),
    )
