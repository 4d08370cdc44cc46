"""Fit a model to folds and collect what it predicts: all at once if it can, or one by one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from threadpoolctl import ThreadpoolController

from ordframe.arrays import Batch, Floats, Ints
from ordframe.evaluation.task import Fold, Task
from ordframe.learner import BaseLearner, checked_probabilities
from ordframe.reordered import Reordered
from ordframe.runtime.threads import blocks, thread_count

# A batch holds 16 bytes for each training row of each fold, and models add to that.
_BATCH_ROWS = 2_000_000


@dataclass(frozen=True, eq=False)
class Answers:
    """A model's predictions, fold after fold, with classes in the order of the results."""

    predicted: Ints
    probabilities: Floats

    @classmethod
    def of(cls, task: Task, model: BaseLearner, probabilities: Floats, n_rows: int) -> "Answers":
        """Check a model's probabilities, and let it decide on them."""
        probabilities = checked_probabilities(model, probabilities, (n_rows, task.schema.n_classes))
        return cls(task.ranks(model._decide(probabilities)), probabilities[:, task.ranked])


def is_batched(model: BaseLearner) -> bool:
    """Return whether a model fits all folds in one call, which may then release the GIL."""
    layers = model._layers()
    detects_order = any(isinstance(each, Reordered) and each.ranked is None for each in layers)
    return not detects_order and type(layers[-1])._predict_batch is not BaseLearner._predict_batch


def batches(task: Task, folds: Sequence[Fold]) -> Iterator[tuple[Sequence[Fold], Batch]]:
    """Yield the folds in batches for all models to share: small, but with work for every core."""
    for block in blocks(len(folds), max(_BATCH_ROWS // len(task.y), thread_count())):
        yield folds[block], task.batch(folds[block])


def answer_batch(task: Task, model: BaseLearner, batch: Batch) -> Answers:
    return Answers.of(task, model, model._predict_batch(batch), len(batch.queries))


def answer_queries(task: Task, model: BaseLearner, training: Ints, queries: Floats) -> Answers:
    """Fit a fresh copy of the model to some rows, and predict the queries."""
    rows = training[task.counts(training)]
    fitted = model._fitted(task.X[rows], task.y[rows], task.weights[rows], task.schema)
    return Answers.of(task, fitted, fitted._predict_proba(queries), len(queries))


def answer_fold(task: Task, model: BaseLearner, fold: Fold) -> tuple[Ints, Answers]:
    """Return a fold's test rows and the answers for them."""
    training, test = fold
    # Sums by BLAS may depend on its thread count, and a fold must come out the same anywhere.
    with _thread_pools().limit(limits=1, user_api="blas"):
        return test, answer_queries(task, model, training, task.X[test])


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
