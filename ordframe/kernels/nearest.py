"""An exact search for the nearest rows under Weka's distance, ties included.

The rows lie in leaves of nearby rows. A leaf's bounding box often rules it out, which makes few
dimensions quick; otherwise all its distances are computed at once, which makes many quick too.
"""

from typing import NamedTuple

import numpy as np

from ordframe.arrays import Bools, Floats, Ints
from ordframe.compiled import kernel, lean_routine, routine
from ordframe.kernels.sorting import sort_positions

# This many queries visit each leaf together, while it is in the processor's cache.
GROUP = 16


class Leaves(NamedTuple):
    values: Floats
    """Scaled, and indexed by leaf, attribute and place. The last leaf may end in filler."""
    rows: Ints
    """The row in each place, leaf after leaf."""
    low: Floats
    """Indexed by attribute, then leaf."""
    high: Floats
    is_nominal: Bools
    squared: bool
    """Whether differences are squared, for the Euclidean distance, or not, for Manhattan."""


class Candidates(NamedTuple):
    """For each query of a group, the rows that were near enough when they were met."""

    rows: Floats
    distances: Floats
    counts: Ints
    heaps: Floats
    """The k least distances so far, the largest of them first."""


@kernel
def search(
    leaves: Leaves, queries: Floats, k: int, rows: Ints, distances: Floats, starts: Ints
) -> int:
    """List each query's neighbours by distance and then row; return how many queries fitted in."""
    group, n_rows = min(GROUP, len(queries)), len(leaves.rows)
    lists, heaps = np.empty((2, group, n_rows)), np.empty((group, k))
    candidates = Candidates(lists[0], lists[1], np.empty(group, np.int64), heaps)
    bounds, scratch = np.empty((group, len(leaves.values))), np.empty(leaves.values.shape[2])
    for first in range(0, len(queries), group):
        members = queries[first : first + group]
        _find_candidates(leaves, members, candidates, bounds, scratch)
        for member in range(len(members)):
            count, start = _drop_distant(candidates, member), starts[first + member]
            if start + count > len(rows):
                return first + member
            stop = starts[first + member + 1] = start + count
            _rank(candidates, member, rows[start:stop], distances[start:stop])
    return len(queries)


@lean_routine
def _find_candidates(
    leaves: Leaves, queries: Floats, candidates: Candidates, bounds: Floats, scratch: Floats
) -> None:
    for member in range(len(queries)):
        candidates.counts[member] = 0
        for place in range(candidates.heaps.shape[1]):
            candidates.heaps[member, place] = np.inf
        # The nearest leaf goes first, so that its rows rule out most of the others.
        home = _bound_leaves(leaves, queries[member], bounds[member])
        _visit(leaves, home, queries[member], candidates, member, scratch)
        bounds[member, home] = np.nan
    for leaf in range(len(leaves.values)):
        for member in range(len(queries)):
            if bounds[member, leaf] <= candidates.heaps[member, 0]:
                _visit(leaves, leaf, queries[member], candidates, member, scratch)


@lean_routine
def _bound_leaves(leaves: Leaves, query: Floats, bounds: Floats) -> int:
    """Set the least distance that a row of each leaf can have, and return the nearest leaf."""
    for leaf in range(len(bounds)):
        bounds[leaf] = 0.0
    for attribute in range(len(query)):
        value, low, high = query[attribute], leaves.low[attribute], leaves.high[attribute]
        widest = 1.0 if leaves.is_nominal[attribute] else np.inf
        if not np.isnan(value):
            for leaf in range(len(bounds)):
                gap = min(max(low[leaf] - value, value - high[leaf], 0.0), widest)
                bounds[leaf] += gap * gap if leaves.squared else gap
    nearest = 0
    for leaf in range(len(bounds)):
        if bounds[leaf] < bounds[nearest]:
            nearest = leaf
    return nearest


@lean_routine
def _visit(
    leaves: Leaves, leaf: int, query: Floats, candidates: Candidates, member: int, scratch: Floats
) -> None:
    rows = leaves.rows[leaf * len(scratch) : (leaf + 1) * len(scratch)]
    for place in range(len(scratch)):
        scratch[place] = 0.0
    for attribute in range(len(query)):
        column, is_nominal = leaves.values[leaf, attribute], leaves.is_nominal[attribute]
        _add_differences(column, query[attribute], is_nominal, leaves.squared, scratch)
    heap, count = candidates.heaps[member], candidates.counts[member]
    radius = heap[0]
    for place in range(len(rows)):
        if scratch[place] <= radius:
            candidates.rows[member, count] = rows[place]
            candidates.distances[member, count] = scratch[place]
            count += 1
            radius = _replace_largest(heap, scratch[place])
    candidates.counts[member] = count


@lean_routine
def _add_differences(
    column: Floats, value: float, is_nominal: bool, squared: bool, distances: Floats
) -> None:
    """Add one attribute's part. A missing value is as far from another as the range allows."""
    if is_nominal:
        for place in range(len(distances)):
            distances[place] += 0.0 if column[place] == value else 1.0
    elif np.isnan(value):
        for place in range(len(distances)):
            gap = 1.0 if np.isnan(column[place]) else max(column[place], 1 - column[place])
            distances[place] += gap * gap if squared else gap
    else:
        farthest = max(value, 1 - value)
        for place in range(len(distances)):
            gap = farthest if np.isnan(column[place]) else abs(column[place] - value)
            distances[place] += gap * (gap if squared else 1.0)


@lean_routine
def _replace_largest(heap: Floats, value: float) -> float:
    place, child = 0, 1
    while child < len(heap):
        child += heap[min(child + 1, len(heap) - 1)] > heap[child]
        if heap[child] <= value:
            break
        heap[place], place, child = heap[child], child, 2 * child + 1
    heap[place] = value
    return float(heap[0])


@lean_routine
def _drop_distant(candidates: Candidates, member: int) -> int:
    rows, distances, kept = candidates.rows[member], candidates.distances[member], 0
    for index in range(candidates.counts[member]):
        distance = distances[index]
        rows[kept], distances[kept] = rows[index], distance
        kept += distance <= candidates.heaps[member, 0]
    return kept


@routine
def _rank(candidates: Candidates, member: int, rows: Ints, distances: Floats) -> None:
    """Copy out the candidates in order: a stable sort by row, and then one by distance."""
    found_rows, found_distances = candidates.rows[member], candidates.distances[member]
    by_row = np.empty(len(rows), np.int32)
    by_distance = np.empty(len(rows), np.int32)
    sort_positions(found_rows[: len(rows)], by_row)
    for index in range(len(rows)):
        distances[index] = found_distances[by_row[index]]
    sort_positions(distances, by_distance)
    for index in range(len(rows)):
        source = by_row[by_distance[index]]
        rows[index], distances[index] = found_rows[source], found_distances[source]
