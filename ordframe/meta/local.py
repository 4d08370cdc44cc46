"""Models that are fitted afresh for each query, on its nearest training rows."""

from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple, cast

import numpy as np

from ordframe.arrays import Batch, Floats, Ints, Schema, starts_of
from ordframe.learner import BaseLearner
from ordframe.meta.decomposition import RULES, FrankHallClassifier
from ordframe.meta.neighbours import DISTANCES, NeighbourIndex, Neighbours
from ordframe.meta.selection import SELECTIONS, select_rows
from ordframe.ordinal import OrdinalLearner
from ordframe.parameters import check_choice, check_whole
from ordframe.runtime.threads import blocks, thread_map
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


class Locality(NamedTuple):
    k: int | None
    kernel: str
    distance: str


def distinct_rows(queries: Floats) -> tuple[Floats, Ints]:
    """Return the rows that differ, and each original row's place among them."""
    if len(queries) < 2 or queries.shape[1] == 0:
        return queries, np.arange(len(queries))
    whole_rows = np.ascontiguousarray(queries).view(f"V{queries.shape[1] * queries.itemsize}")
    _, first, places = np.unique(whole_rows[:, 0], return_index=True, return_inverse=True)
    return queries[first], places


def neighbourhood_tasks(source: Batch, found: Neighbours, queries: Floats, kernel: str) -> Batch:
    """Return a task for each query. Its neighbours are places in `source.rows`."""
    firsts, sizes = found.starts[:-1], np.diff(found.starts)
    radius = np.repeat(found.distances[found.starts[1:] - 1], sizes)
    share = np.divide(found.distances, radius, out=np.ones_like(radius), where=radius > 0)
    own = source.weights[found.rows]
    by_nearness = own * KERNELS[kernel](share)
    # Each neighbourhood keeps its total weight, so that minimum leaf sizes keep their meaning.
    weights = by_nearness * np.repeat(np.add.reduceat(own, firsts), sizes)
    weights /= np.repeat(np.add.reduceat(by_nearness, firsts), sizes)
    rows, y, one_each = source.rows[found.rows], source.y[found.rows], np.arange(len(queries) + 1)
    return Batch(source.X, source.schema, rows, y, weights, found.starts, queries, one_each)


def shared_neighbourhoods(folds: Batch, locality: Locality) -> tuple[Batch, Ints] | None:
    """Return a task for each fold's distinct queries, and every query's place among those tasks.

    They are found once for all models that ask. Return None if they are too large to keep.
    """
    allowance = _NEIGHBOURS_WORTH_KEEPING // max(len(folds.queries), 1)
    if (locality.k or 0) > allowance or len(folds.queries) == 0:
        return None
    key = (locality, folds.schema.n_classes, folds.y.tobytes())
    if key not in folds.memo:
        folds.memo[key] = _find_neighbourhoods(folds, locality, allowance)
    return cast(tuple[Batch, Ints] | None, folds.memo[key])


def _find_neighbourhoods(
    folds: Batch, locality: Locality, allowance: int
) -> tuple[Batch, Ints] | None:
    """Search each fold, and give up if its queries have over `allowance` neighbours on average."""

    def search(fold: int) -> tuple[list[Neighbours], Floats, Ints] | None:
        X, _, _, all_queries = folds.task(fold)
        queries, places = distinct_rows(all_queries)
        runs, room = [], allowance * len(all_queries)
        for run in NeighbourIndex.of(X, folds.schema, locality.distance).search(
            queries, locality.k
        ):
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
    tasks = neighbourhood_tasks(
        folds, _joined([*chain(*runs)]), np.vstack(queries), locality.kernel
    )
    offsets = np.repeat(starts_of(queries)[:-1], np.diff(folds.query_starts))
    return tasks, np.concatenate(places) + offsets


def _joined(runs: list[Neighbours]) -> Neighbours:
    sizes = np.concatenate([[0], *(np.diff(run.starts) for run in runs)])
    rows, distances, _ = zip(*runs, strict=True)
    return Neighbours(np.concatenate(rows), np.concatenate(distances), np.cumsum(sizes))
