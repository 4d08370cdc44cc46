"""Turns queries into learning tasks: one for each, on its neighbours weighted by nearness."""

from collections.abc import Callable
from itertools import chain
from typing import NamedTuple, cast

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.batch import Batch, starts_of
from ordframe.meta.neighbours import NeighbourIndex, Neighbours
from ordframe.parallel import thread_map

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
