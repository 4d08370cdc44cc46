"""Weka's IBk."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints, Schema, distinct_rows
from ordframe.learner import BaseLearner
from ordframe.meta.neighbours import DISTANCES, NeighbourIndex, Neighbours
from ordframe.parameters import check_choice, check_flag, check_whole
from ordframe.runtime.threads import blocks, thread_map

# Each takes the distance over the root of the number of columns, which is usually at most 1.
_WEIGHTINGS: dict[str, Callable[[Floats], Floats]] = {
    "equal": np.ones_like,
    "inverse": lambda distance: 1 / (distance + 0.001),
    "similarity": lambda distance: np.maximum(1 - distance, 0),
}
_QUERIES_PER_BLOCK = 512


class NearestNeighbours(BaseLearner):
    """The votes of the nearest training rows.

    Parameters
    ----------
    k : How many neighbours; rows that tie with the last are included (Weka's -K).
    weighting : Votes are "equal", or weigh the "inverse" of the distance (-I), or the
        "similarity", which is 1 less the distance (-F).
    distance : "euclidean" or "manhattan", on columns scaled to their training range.
    choose_k : Take the number up to `k` that errs least when each row is left out in turn (-X).
    decision : As for `FrankHallClassifier`.
    """

    keeps_rows = True

    def __init__(
        self,
        k: int = 1,
        *,
        weighting: str = "equal",
        distance: str = "euclidean",
        choose_k: bool = False,
        decision: Any = "mode",
    ) -> None:
        self.k = k
        self.weighting = weighting
        self.distance = distance
        self.choose_k = choose_k
        self.decision = decision

    def _check_params(self) -> None:
        check_whole("k", self.k, 1)
        check_choice("weighting", self.weighting, _WEIGHTINGS)
        check_choice("distance", self.distance, DISTANCES)
        check_flag("choose_k", self.choose_k)

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        # Copies, so that the caller's later edits cannot change the model.
        self.X_, self.y_, self.weights_, self.schema_ = X.copy(), y.copy(), weights.copy(), schema
        self.index_ = NeighbourIndex.of(X, schema, self.distance)
        self.k_ = self._best_k() if self.choose_k else int(self.k)

    def _predict_proba(self, X: Floats) -> Floats:
        queries, places = distinct_rows(X)
        votes = np.empty((len(queries), self.schema_.n_classes))

        def vote(block: slice) -> None:
            runs = self.index_.search(queries[block], self.k_)
            votes[block] = np.vstack([self._votes(found) for found in runs])

        thread_map(vote, blocks(len(queries), _QUERIES_PER_BLOCK))
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))[places]

    def _votes(self, found: Neighbours, is_counted: Any = True) -> Floats:
        """Return each query's votes by class. Every class starts with a sliver of one."""
        n_queries, n_classes = len(found.starts) - 1, self.schema_.n_classes
        nearness = _WEIGHTINGS[self.weighting](found.distances / max(self.X_.shape[1], 1) ** 0.5)
        weights = self.weights_[found.rows] * nearness * is_counted
        cells = found.queries * n_classes + self.y_[found.rows]
        votes = np.bincount(cells, weights, n_queries * n_classes).reshape(-1, n_classes)
        return np.asarray(votes + 1 / len(self.y_))

    def _best_k(self) -> int:
        """Return the least k with the fewest errors, where no row may vote for itself."""
        most = min(int(self.k), len(self.y_) - 1)

        def count_errors(block: slice) -> Ints:
            errors, first = np.zeros(most, dtype=np.int64), block.start
            for run in self.index_.search(self.X_[block], most + 1):
                found = run.where(run.rows != first + run.queries)
                actual = self.y_[first : first + len(run.starts) - 1]
                for rank in range(most):
                    radii = found.distances[found.starts[:-1] + rank]
                    votes = self._votes(found, found.distances <= radii[found.queries])
                    errors[rank] += (votes.argmax(axis=1) != actual).sum()
                first += len(actual)
            return errors

        errors = thread_map(count_errors, blocks(len(self.y_), _QUERIES_PER_BLOCK))
        return 1 + int(np.sum(errors, axis=0).argmin()) if most else 1

    def _get_state(self) -> dict[str, Any]:
        return {name: part for name, part in super()._get_state().items() if name != "index_"}

    def _set_state(self, state: dict[str, Any], version: int) -> None:
        super()._set_state(state, version)
        check_whole("k", self.k_, 1)
        self.schema_.check_training_rows(self.X_, self.y_, self.weights_)
        self.index_ = NeighbourIndex.of(self.X_, self.schema_, self.distance)
