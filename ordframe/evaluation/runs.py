"""The unit of an experiment: some models on one run of folds of one data set."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ordframe.arrays import Floats, Ints, starts_of
from ordframe.errors import UsageError
from ordframe.evaluation.answers import Answers, answer_batch, answer_fold, batches, is_batched
from ordframe.evaluation.comparison import FoldScores
from ordframe.evaluation.task import Task
from ordframe.learner import BaseLearner
from ordframe.metric import Metric, Predictions

Outcome = FoldScores | str
"""A model's scores on a run, or why it has none."""


@dataclass(frozen=True, eq=False)
class Protocol:
    """How every run of an experiment is dealt and scored."""

    n_folds: int
    metrics: Mapping[str, Metric]
    """Those that cannot be had from confusion matrices afterwards."""

    def run(
        self, task: Task, models: Mapping[str, BaseLearner], seed: int
    ) -> Iterator[tuple[str, Outcome]]:
        """Yield each model's name and outcome, as soon as it is known."""
        folds = task.folds(self.n_folds, seed)
        parts: dict[str, list[FoldScores]] = {name: [] for name in models}
        for some, batch in batches(task, folds):
            tested = Tested.of(task, [test for _, test in some])
            for name in list(parts):
                try:
                    answers = answer_batch(task, models[name], batch)
                    parts[name].append(tested.score(answers, self.metrics))
                except Exception as fault:  # Whatever a plugin raises, the others must finish.
                    del parts[name]
                    yield name, explain(fault)
                    continue
                if some[-1] is folds[-1]:
                    yield name, FoldScores.joined(parts[name])

    def score(self, task: Task, folds: Iterable[tuple[Ints, Answers]]) -> FoldScores:
        """Score the answers for each fold's test rows."""
        parts = [Tested.of(task, [test]).score(answers, self.metrics) for test, answers in folds]
        return FoldScores.joined(parts)

    def run_whole(
        self, task: Task, models: Mapping[str, BaseLearner], seed: int
    ) -> list[tuple[str, Outcome]]:
        """Return the outcomes of batched models, or of one other, without starting processes."""
        (name, model), *_ = models.items()
        if is_batched(model):
            return list(self.run(task, models, seed))
        folds = task.folds(self.n_folds, seed)
        return [(name, self.score(task, (answer_fold(task, model, fold) for fold in folds)))]


@dataclass(frozen=True, eq=False)
class Tested:
    """The truth about some folds' test rows, worked out once for all models."""

    counted: Ints | slice
    """Which of the rows, fold after fold, have a class and a weight."""
    actual: Ints
    weights: Floats
    starts: Ints

    @classmethod
    def of(cls, task: Task, test_rows: Sequence[Ints]) -> "Tested":
        rows = np.concatenate(test_rows)
        starts = starts_of(test_rows)
        counted = np.flatnonzero(task.counts(rows))
        return cls(
            slice(None) if len(counted) == len(rows) else counted,
            task.ranks(task.y[rows[counted]]),
            task.weights[rows[counted]],
            np.searchsorted(counted, starts),
        )

    def score(self, answers: Answers, metrics: Mapping[str, Metric]) -> FoldScores:
        predictions = Predictions(
            self.actual,
            answers.predicted[self.counted],
            answers.probabilities[self.counted],
            self.weights,
        )
        return FoldScores.measure(predictions, self.starts, metrics)


def explain(fault: BaseException) -> str:
    """Return an error as one line."""
    message = " ".join(str(fault).split())
    return message if isinstance(fault, UsageError) else f"{type(fault).__name__}: {message}"
