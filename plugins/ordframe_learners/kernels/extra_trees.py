"""Grow an extremely randomised tree. Callers make the arrays, which keeps compiling short.

A value is a byte, its level among its column's values. The inner loops run along a row, so the
processor tries a threshold in dozens of columns with one instruction.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordframe.arrays import Floats, Ints
from ordframe.runtime.compiled import kernel, lean_routine
from ordframe.runtime.kernels.trees import Nodes, Places

Bytes = NDArray[np.uint8]
Singles = NDArray[np.float32]

_NO_SPLIT = -1
_ONE, _ZERO = np.float32(1), np.float32(0)
_RESERVE = np.float32(1e-12)  # Scales the gain of a column that is used only if no other will do.


class Table(NamedTuple):
    """What all trees grow on."""

    levels: Bytes
    borders: Floats
    """Indexed [column, level]: the least value above that level."""
    y: Places
    weights: Singles
    noise: Bytes
    least_split: int
    chance: int
    """Out of 256, how often a column is tried."""


class Bag(NamedTuple):
    """What one tree grows on. Node `i` holds `rows[starts[i]:stops[i]]`."""

    rows: Places
    starts: Ints
    stops: Ints
    draws: Ints
    """For each node, where its stretch of the noise begins."""


class Room(NamedTuple):
    """Space to work in, with a place for each column."""

    lows: Bytes
    """They become the thresholds."""
    highs: Bytes
    lefts: Singles
    """For each class, the weight of its rows at or below the threshold."""
    sums: Singles
    """Three rows: the weight of the left side, its gap to the expected weight, and the gain."""


@kernel
def grow(table: Table, bag: Bag, room: Room, nodes: Nodes, leaves: Floats) -> int:
    """Split nodes until each is small or pure. Sum the classes in each leaf, and count those."""
    bag.starts[0], bag.stops[0] = 0, len(bag.rows)
    node, n_nodes, n_leaves = 0, 1, 0
    while node < n_nodes:
        start, stop, totals = bag.starts[node], bag.stops[node], leaves[n_leaves]
        rows, column = bag.rows[start:stop], _NO_SPLIT
        if _tally(table, rows, totals) > 1 and len(rows) >= table.least_split:
            noise = table.noise[bag.draws[node] :]
            _draw_thresholds(table.levels, rows, noise, room)
            _weigh_left_sides(table, rows, room.lows, room.lefts)
            _find_gains(totals, room)
            column = _best(room.sums[2], noise[len(room.lows) :], table.chance)
        if column == _NO_SPLIT:
            nodes[node]["first_child"] = n_leaves
            n_leaves += 1
        else:
            nodes[node]["n_children"], nodes[node]["first_child"] = 2, n_nodes
            nodes[node]["attribute"] = column
            nodes[node]["threshold"] = table.borders[column, room.lows[column]]
            middle = start + _partition(table.levels, rows, column, room.lows[column])
            bag.starts[n_nodes], bag.stops[n_nodes] = start, middle
            bag.starts[n_nodes + 1], bag.stops[n_nodes + 1] = middle, stop
            n_nodes += 2
        node += 1
    return n_leaves


@lean_routine
def _tally(table: Table, rows: Places, totals: Floats) -> int:
    """Sum the weight of each class, and return how many classes have any."""
    for rank in range(len(totals)):
        totals[rank] = 0.0
    for place in range(len(rows)):
        totals[table.y[rows[place]]] += table.weights[rows[place]]
    n_present = 0
    for rank in range(len(totals)):
        n_present += totals[rank] > 0
    return n_present


@lean_routine
def _draw_thresholds(levels: Bytes, rows: Places, noise: Bytes, room: Room) -> None:
    """Replace each column's lowest level by one from there up to, but short of, its highest."""
    lows, highs = room.lows, room.highs
    for column in range(len(lows)):
        lows[column], highs[column] = 255, 0
    for place in range(len(rows)):
        row = levels[rows[place]]
        for column in range(len(lows)):
            lows[column] = min(lows[column], row[column])
            highs[column] = max(highs[column], row[column])
    for column in range(len(lows)):
        lows[column] += np.uint16(np.uint8(highs[column] - lows[column]) * noise[column]) >> 8


@lean_routine
def _weigh_left_sides(table: Table, rows: Places, thresholds: Bytes, lefts: Singles) -> None:
    for rank in range(len(lefts)):
        for column in range(len(thresholds)):
            lefts[rank, column] = 0
    for place in range(len(rows)):
        at = rows[place]
        row, left, weight = table.levels[at], lefts[table.y[at]], table.weights[at]
        for column in range(len(thresholds)):
            left[column] += weight if row[column] <= thresholds[column] else _ZERO


@lean_routine
def _find_gains(totals: Floats, room: Room) -> None:
    """Find by how much each threshold lowers the ranked probability score."""
    left_weights, gaps, gains = room.sums[0], room.sums[1], room.sums[2]
    weight = 0.0
    for column in range(len(gains)):
        left_weights[column] = gaps[column] = gains[column] = 0
    for rank in range(len(totals)):
        weight += totals[rank]
        for column in range(len(gains)):
            left_weights[column] += room.lefts[rank, column]
    whole = np.float32(weight)
    for rank in range(len(totals)):
        share, left = np.float32(totals[rank] / weight), room.lefts[rank]
        for column in range(len(gains)):
            gaps[column] += left[column] - share * left_weights[column]
            gains[column] += gaps[column] * gaps[column]
    for column in range(len(gains)):
        balance = left_weights[column] * (whole - left_weights[column])
        parts = (room.lows[column] < room.highs[column]) & (balance > 0)
        gains[column] = gains[column] / balance if parts else -_ONE


@lean_routine
def _best(gains: Singles, noise: Bytes, chance: int) -> int:
    """Return the best of some random columns."""
    for column in range(len(gains)):
        gains[column] *= _ONE if noise[column] < chance else _RESERVE
    best, most = _NO_SPLIT, _ZERO
    for column in range(len(gains)):
        if gains[column] >= most:
            best, most = column, gains[column]
    return best


@lean_routine
def _partition(levels: Bytes, rows: Places, column: int, threshold: int) -> int:
    """Move the rows at or below the threshold to the front, and return how many they are."""
    n_left = np.uint64(0)
    for place in range(len(rows)):
        row = rows[place]
        rows[place], rows[n_left] = rows[n_left], row
        n_left += np.uint64(levels[row, np.uint64(column)] <= threshold)
    return np.int64(n_left)  # type: ignore[return-value]
