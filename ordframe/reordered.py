"""Let a model work in its own class order, while its caller keeps to another."""

from dataclasses import replace

import numpy as np

from ordframe.arrays import Batch, Floats, Ints, Schema
from ordframe.learner import BaseLearner


class Reordered(BaseLearner):
    """Fits `learner` to ranks, and gives its probabilities back in the order of the class codes.

    `ranked` lists the codes from lowest to highest, and may leave out classes that have no rows.
    None detects the order in each fit.
    """

    uses_order = True

    def __init__(self, learner: BaseLearner, ranked: Ints | None) -> None:
        self.learner = learner
        self.ranked = ranked

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        from ordframe.detection import detect_ranks

        self.ranked_ = detect_ranks(X, y, weights, schema) if self.ranked is None else self.ranked
        self.n_classes_ = schema.n_classes
        ranks = _ranks(self.ranked_, schema.n_classes)
        inner = replace(schema, n_classes=len(self.ranked_))
        self.learner_ = self.learner._fitted(X, ranks[y], weights, inner)

    def _predict_proba(self, X: Floats) -> Floats:
        return _by_code(self.learner_._predict_proba(X), self.ranked_, self.n_classes_)

    def _predict_batch(self, batch: Batch) -> Floats:
        if self.ranked is None:
            return super()._predict_batch(batch)
        n_classes = batch.schema.n_classes
        by_rank = batch.recoded(_ranks(self.ranked, n_classes), len(self.ranked))
        return _by_code(self.learner._predict_batch(by_rank), self.ranked, n_classes)

    def _decide(self, probabilities: Floats) -> Ints:
        ranked = getattr(self, "ranked_", self.ranked)
        if ranked is None:  # Each fold had an order of its own, so the caller's serves for all.
            return self.learner._decide(probabilities)
        return ranked[self.learner._decide(probabilities[:, ranked])]


def _ranks(ranked: Ints, n_classes: int) -> Ints:
    ranks = np.zeros(n_classes, dtype=np.int64)
    ranks[ranked] = np.arange(len(ranked))
    return ranks


def _by_code(by_rank: Floats, ranked: Ints, n_classes: int) -> Floats:
    probabilities = np.zeros((len(by_rank), n_classes))
    probabilities[:, ranked] = by_rank
    return probabilities
