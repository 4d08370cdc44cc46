"""Models that are fitted afresh for each query, on its nearest training rows."""

from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.batch import Batch
from ordframe.learner import BaseLearner
from ordframe.meta.frank_hall import RULES, FrankHallClassifier
from ordframe.meta.neighbourhoods import (
    KERNELS,
    Locality,
    distinct_rows,
    neighbourhood_tasks,
    shared_neighbourhoods,
)
from ordframe.meta.neighbours import DISTANCES, NeighbourIndex
from ordframe.meta.selection import SELECTIONS, select_rows
from ordframe.ordinal import OrdinalLearner
from ordframe.parallel import blocks, thread_map
from ordframe.parameters import check_choice, check_whole
from ordframe.schema import Schema
from ordframe.specs import as_learner

_QUERIES_PER_BLOCK = 512


class LocallyWeightedClassifier(BaseLearner):
    """Fits the learner for each query on its nearest rows, weighted by nearness (Weka's LWL).

    Parameters
    ----------
    learner : A spec such as "stump", or any classifier with `predict_proba`.
    k : How many neighbours; rows that tie with the last are included. None takes all rows.
    kernel : How weight falls with distance: "linear", "epanechnikov", "tricube", "inverse",
        "gaussian" or "constant".
    distance : "euclidean" or "manhattan", on columns scaled to their training range.
    """

    def __init__(
        self,
        learner: Any = "stump",
        *,
        k: int | None = 50,
        kernel: str = "linear",
        distance: str = "euclidean",
    ) -> None:
        self.learner = learner
        self.k = k
        self.kernel = kernel
        self.distance = distance

    def _local_model(self) -> BaseLearner:
        return as_learner(self.learner)

    def _check_params(self) -> None:
        super()._check_params()
        check_whole("k", self.k, 1, or_none=True)
        check_choice("kernel", self.kernel, KERNELS)
        check_choice("distance", self.distance, DISTANCES)

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        # Copies, so that the caller's later edits cannot change the model.
        self.training_ = Batch.of(X.copy(), y, weights, schema, [np.arange(len(X))], [X[:0]])
        self.index_ = NeighbourIndex.of(X, schema, self.distance)
        self.local_model_ = self._local_model()

    def _predict_proba(self, X: Floats) -> Floats:
        queries, places = distinct_rows(X)
        probabilities = np.empty((len(queries), self.training_.schema.n_classes))

        def predict(block: slice) -> None:
            first = block.start
            for found in self.index_.search(queries[block], self.k):
                run = slice(first, first + len(found.starts) - 1)
                tasks = neighbourhood_tasks(self.training_, found, queries[run], self.kernel)
                probabilities[run], first = self.local_model_._predict_batch(tasks), run.stop

        thread_map(predict, blocks(len(queries), _QUERIES_PER_BLOCK))
        return probabilities[places]

    def _predict_batch(self, batch: Batch) -> Floats:
        shared = shared_neighbourhoods(batch, Locality(self.k, self.kernel, self.distance))
        if shared is None:
            return super()._predict_batch(batch)
        tasks, places = shared
        return self._local_model()._predict_batch(tasks)[places]


class LocalOrdinalClassifier(OrdinalLearner, LocallyWeightedClassifier):
    """Fits Frank-Hall for each query on its nearest rows (Kotsiantis 2006).

    Parameters
    ----------
    learner, k, kernel, distance : As for `LocallyWeightedClassifier`.
    order, rule, decision : As for `FrankHallClassifier`.
    selection : None stores all rows, "edit" drops noisy ones, and "halve" also keeps just one of
        each pair of near twins.
    """

    def __init__(
        self,
        learner: Any = "stump",
        *,
        k: int | None = 50,
        kernel: str = "linear",
        distance: str = "euclidean",
        order: Any = None,
        rule: str = "smoothed",
        decision: str = "mode",
        selection: str | None = None,
    ) -> None:
        super().__init__(learner, k=k, kernel=kernel, distance=distance)
        self.order = order
        self.rule = rule
        self.decision = decision
        self.selection = selection

    def _local_model(self) -> BaseLearner:
        return FrankHallClassifier(as_learner(self.learner), rule=self.rule)

    def _check_params(self) -> None:
        super()._check_params()
        check_choice("rule", self.rule, RULES)
        if self.selection is not None:
            check_choice("selection", self.selection, SELECTIONS)

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        if self.selection is not None:
            rows = select_rows(self.selection, X, y, weights, schema)
            # The rows kept stand for all, so that leaf sizes and priors keep their meaning.
            X, y, weights = X[rows], y[rows], weights[rows] * weights.sum() / weights[rows].sum()
        super()._fit(X, y, weights, schema)

    def _predict_batch(self, batch: Batch) -> Floats:
        if self.selection is not None:  # Its neighbours are not those that other models share.
            return BaseLearner._predict_batch(self, batch)
        return super()._predict_batch(batch)
