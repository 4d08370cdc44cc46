"""Models that are fitted afresh for each query, on its nearest training rows."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ordframe.arrays import Batch, Floats, Ints, Schema, distinct_rows, starts_of
from ordframe.learner import BaseLearner
from ordframe.meta.decomposition import RULES, FrankHallClassifier
from ordframe.meta.neighbours import DISTANCES, NeighbourIndex, Neighbours
from ordframe.meta.selection import SELECTIONS, select_rows
from ordframe.ordinal import OrdinalLearner
from ordframe.parameters import check_choice, check_whole
from ordframe.runtime.threads import blocks, thread_map
from ordframe.specs import as_learner

# Weka's weighting kernels, in the order of its -U flag. Each takes the distance as a share of the
# k-th distance; the 1.0001 leaves the farthest neighbour a little weight.
KERNELS: dict[str, Callable[[Floats], Floats]] = {
    "linear": lambda share: 1.0001 - share,
    "epanechnikov": lambda share: 0.75 * (1.0001 - share * share),
    "tricube": lambda share: (1.0001 - share**3) ** 3,
    "inverse": lambda share: 1 / (1 + share),
    "gaussian": lambda share: np.exp(-share * share),
    "constant": np.ones_like,
}

_NEIGHBOURS_WORTH_KEEPING = 2**23
_QUERIES_WORTH_THREADS = 200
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
    decision : As for `FrankHallClassifier`.
    """

    keeps_rows = True

    def __init__(
        self,
        learner: Any = "stump",
        *,
        k: int | None = 50,
        kernel: str = "linear",
        distance: str = "euclidean",
        decision: Any = "mode",
    ) -> None:
        self.learner = learner
        self.k = k
        self.kernel = kernel
        self.distance = distance
        self.decision = decision

    def _local_model(self) -> BaseLearner:
        return as_learner(self.learner)

    def _check_params(self) -> None:
        super()._check_params()
        check_whole("k", self.k, 1, or_none=True)
        check_choice("kernel", self.kernel, KERNELS)
        check_choice("distance", self.distance, DISTANCES)

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        # Copies, so that the caller's later edits cannot change the model.
        self.X_, self.y_, self.weights_, self.schema_ = X.copy(), y.copy(), weights.copy(), schema
        self._prepare()

    def _prepare(self) -> None:
        self.index_ = NeighbourIndex.of(self.X_, self.schema_, self.distance)
        self.local_model_ = self._local_model()

    def _predict_proba(self, X: Floats) -> Floats:
        queries, places = distinct_rows(X)
        probabilities = np.empty((len(queries), self.schema_.n_classes))

        def predict(block: slice) -> None:
            first = block.start
            for found in self.index_.search(queries[block], self.k):
                run = slice(first, first + len(found.starts) - 1)
                weights = _by_nearness(found, self.weights_, self.kernel)
                tasks = _tasks(
                    self.X_, self.schema_, found, self.y_[found.rows], weights, queries[run]
                )
                probabilities[run], first = self.local_model_._predict_batch(tasks), run.stop

        thread_map(predict, blocks(len(queries), _QUERIES_PER_BLOCK))
        return probabilities[places]

    def _predict_batch(self, batch: Batch) -> Floats:
        found = batch.shared(_find_neighbourhoods, _Locality(self.k, self.kernel, self.distance))
        if found is None:
            return super()._predict_batch(batch)
        tasks = replace(found.tasks, y=batch.y[found.neighbours], schema=batch.schema)
        return self._local_model()._predict_batch(tasks)[found.places]

    def _get_state(self) -> dict[str, Any]:
        derived = ("index_", "local_model_")
        return {name: part for name, part in super()._get_state().items() if name not in derived}

    def _set_state(self, state: dict[str, Any], version: int) -> None:
        super()._set_state(state, version)
        self.schema_.check_training_rows(self.X_, self.y_, self.weights_)
        self._prepare()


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
        decision: Any = "mode",
        selection: str | None = None,
    ) -> None:
        super().__init__(learner, k=k, kernel=kernel, distance=distance, decision=decision)
        self.order = order
        self.rule = rule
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
            X, y, weights = X[rows], y[rows], weights[rows] * (weights.sum() / weights[rows].sum())
        super()._fit(X, y, weights, schema)

    def _predict_batch(self, batch: Batch) -> Floats:
        if self.selection is not None:  # Its neighbours are not those that other models share.
            return BaseLearner._predict_batch(self, batch)
        return super()._predict_batch(batch)


class _Locality(NamedTuple):
    k: int | None
    kernel: str
    distance: str


class _Neighbourhoods(NamedTuple):
    """A task for each distinct query of each fold. Their classes are left to be filled in."""

    tasks: Batch
    neighbours: Ints
    """The tasks' training rows, as places in the `rows` of the folds."""
    places: Ints
    """Each query's task."""


def _by_nearness(found: Neighbours, row_weights: Floats, kernel: str) -> Floats:
    """Return each neighbour's weight."""
    firsts, sizes = found.starts[:-1], np.diff(found.starts)
    radius = np.repeat(found.distances[found.starts[1:] - 1], sizes)
    share = np.divide(found.distances, radius, out=np.ones_like(radius), where=radius > 0)
    own = row_weights[found.rows]
    by_nearness = own * KERNELS[kernel](share)
    # Each neighbourhood keeps its total weight, so that minimum leaf sizes keep their meaning.
    # The total's power of two is set aside, since a product of two weights could overflow.
    fractions, powers = np.frexp(np.add.reduceat(own, firsts))
    weights: Floats = by_nearness * np.repeat(fractions, sizes)
    weights /= np.repeat(np.ldexp(np.add.reduceat(by_nearness, firsts), -powers), sizes)
    return weights


def _tasks(
    X: Floats, schema: Schema, found: Neighbours, y: Ints, weights: Floats, queries: Floats
) -> Batch:
    one_each = np.arange(len(queries) + 1)
    return Batch(X, schema, found.rows, y, weights, found.starts, queries, one_each)


def _find_neighbourhoods(folds: Batch, locality: _Locality) -> _Neighbourhoods | None:
    """Search each fold. Return None if the neighbours are too many to keep for other models."""
    allowance = _NEIGHBOURS_WORTH_KEEPING // max(len(folds.queries), 1)
    if (locality.k or 0) > allowance or len(folds.queries) == 0:
        return None

    def search(fold: int) -> tuple[list[Neighbours], Floats, Ints] | None:
        X, _, _, all_queries = folds.task(fold)
        queries, places = distinct_rows(all_queries)
        index = NeighbourIndex.of(X, folds.schema, locality.distance)
        runs, room = [], allowance * len(all_queries)
        for run in index.search(queries, locality.k):
            runs.append(run._replace(rows=run.rows + folds.starts[fold]))
            room -= len(run.rows)
            if room < 0:
                return None
        return runs, queries, places

    is_large = len(folds.queries) > _QUERIES_WORTH_THREADS
    searches = thread_map(search, range(len(folds)), worthwhile=is_large)
    if None in searches:
        return None
    runs, queries, places = zip(*filter(None, searches), strict=True)
    found = _joined([*chain(*runs)])
    weights = _by_nearness(found, folds.weights, locality.kernel)
    in_table = found._replace(rows=folds.rows[found.rows])
    tasks = _tasks(folds.X, folds.schema, in_table, folds.y[:0], weights, np.vstack(queries))
    offsets = np.repeat(starts_of(queries)[:-1], np.diff(folds.query_starts))
    return _Neighbourhoods(tasks, found.rows, np.concatenate(places) + offsets)


def _joined(runs: list[Neighbours]) -> Neighbours:
    sizes = np.concatenate([[0], *(np.diff(run.starts) for run in runs)])
    rows, distances, _ = zip(*runs, strict=True)
    return Neighbours(np.concatenate(rows), np.concatenate(distances), np.cumsum(sizes))
