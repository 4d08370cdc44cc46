"""An exact search for the nearest rows under Weka's distance, ties included.

The rows lie in leaves of nearby rows. A leaf's bounding box often rules it out, which makes few
dimensions quick; otherwise all its distances are computed at once, which makes many quick too.
"""

from typing import NamedTuple

import numpy as np

from ordframe.arrays import Bools, Floats, Ints
from ordframe.runtime.compiled import kernel, lean_routine, routine
from ordframe.runtime.kernels.sorting import sort_positions

# This many queries visit each leaf together, while it is in the processor's cache.
_GROUP = 16
_LARGE_PRIME = 2_654_435_761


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
    """For each query of a group, all rows met so far that lie within its radius."""

    rows: Floats
    distances: Floats
    counts: Ints
    radii: Floats
    """Each holds at least k rows, once that many have been met."""
    crowded: Ints
    """The count at which the radius is worth shrinking again."""
    k: int


@kernel
def search(
    leaves: Leaves, queries: Floats, k: int, rows: Ints, distances: Floats, starts: Ints
) -> int:
    """List each query's neighbours by distance and then row; return how many queries fitted in."""
    group = min(_GROUP, len(queries))
    lists, numbers = np.empty((2, group, len(leaves.rows) + 1)), np.empty((2, group), np.int64)
    candidates = Candidates(lists[0], lists[1], numbers[0], np.empty(group), numbers[1], k)
    bounds, scratch = np.empty((group, len(leaves.values))), np.empty(leaves.values.shape[2])
    for first in range(0, len(queries), group):
        members = queries[first : first + group]
        _find_candidates(leaves, members, candidates, bounds, scratch)
        for member in range(len(members)):
            start, count = starts[first + member], candidates.counts[member]
            if start + count > len(rows):
                return first + member
            stop = starts[first + member + 1] = start + count
            _rank(lists[0, member], lists[1, member], rows[start:stop], distances[start:stop])
    return len(queries)


@lean_routine
def _find_candidates(
    leaves: Leaves, queries: Floats, candidates: Candidates, bounds: Floats, scratch: Floats
) -> None:
    for member in range(len(queries)):
        candidates.counts[member], candidates.radii[member] = 0, np.inf
        candidates.crowded[member] = candidates.k
        # The nearest leaf goes first, so that its rows rule out most of the others.
        home = _bound_leaves(leaves, queries[member], bounds[member])
        _visit(leaves, home, queries[member], candidates, member, scratch)
        bounds[member, home] = np.nan
    for leaf in range(len(leaves.values)):
        for member in range(len(queries)):
            if bounds[member, leaf] <= candidates.radii[member]:
                _visit(leaves, leaf, queries[member], candidates, member, scratch)
    for member in range(len(queries)):
        _shrink_radius(candidates, member)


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
    radius, count = candidates.radii[member], candidates.counts[member]
    if _count_within(scratch, radius) == 0:
        return
    found_rows, found_distances = candidates.rows[member], candidates.distances[member]
    for place in range(len(rows)):
        found_rows[np.uint64(count)], found_distances[np.uint64(count)] = (
            rows[place],
            scratch[place],
        )
        count += scratch[place] <= radius
    candidates.counts[member] = count
    if count >= candidates.crowded[member]:
        _shrink_radius(candidates, member)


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
def _shrink_radius(candidates: Candidates, member: int) -> None:
    """Set the radius to the k-th least distance, and drop the candidates beyond it."""
    count = candidates.counts[member]
    rows, distances = candidates.rows[member], candidates.distances[member, :count]
    radius, kept = _kth_least(distances, candidates.k), 0
    for index in range(count):
        distance = distances[index]
        rows[np.uint64(kept)], distances[np.uint64(kept)] = rows[index], distance
        kept += distance <= radius
    candidates.radii[member], candidates.counts[member] = radius, kept
    candidates.crowded[member] = 2 * kept


@lean_routine
def _kth_least(values: Floats, k: int) -> float:
    """Close in from both sides, counting in vectors. The stride keeps sorted input quick."""
    too_small, large_enough = -1.0, np.inf
    index, stride = 0, _LARGE_PRIME % len(values)
    for _ in range(len(values)):
        value = values[np.uint64(index)]
        if (too_small < value) & (value < large_enough):
            count = _count_within(values, value)
            if count == k:
                return float(value)
            too_small, large_enough = (value, large_enough) if count < k else (too_small, value)
        index += stride - (len(values) if index + stride >= len(values) else 0)
    return large_enough


@lean_routine
def _count_within(distances: Floats, radius: float) -> int:
    count = 0
    for index in range(len(distances)):
        count += distances[index] <= radius
    return count


@routine
def _rank(found_rows: Floats, found_distances: Floats, rows: Ints, distances: Floats) -> None:
    """Copy out the candidates in order: a stable sort by row, and then one by distance."""
    by_row = np.empty(len(rows), np.int32)
    by_distance = np.empty(len(rows), np.int32)
    sort_positions(found_rows[: len(rows)], by_row)
    for index in range(len(rows)):
        distances[index] = found_distances[by_row[index]]
    sort_positions(distances, by_distance)
    for index in range(len(rows)):
        source = by_row[by_distance[index]]
        rows[index], distances[index] = found_rows[source], found_distances[source]
