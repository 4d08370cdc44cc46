"""Grow an extremely randomised tree. Callers make the arrays, which keeps compiling short."""

from typing import NamedTuple

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.runtime.compiled import kernel, lean_routine
from ordframe.runtime.kernels.trees import Nodes

NO_SPLIT = -1


class Bag(NamedTuple):
    """What a tree grows on. Node `i` holds `rows[starts[i]:stops[i]]`."""

    columns: Floats
    y: Ints
    weights: Floats
    rows: Ints
    starts: Ints
    stops: Ints


class Trials(NamedTuple):
    """How to look for splits, and room to do it in."""

    n_tries: int
    least_split: int
    features: Ints
    values: Floats
    totals: Floats
    left: Floats


@kernel
def grow(bag: Bag, trials: Trials, nodes: Nodes, rng: np.random.Generator) -> int:
    """Split nodes until each is small or pure, and return how many there are."""
    bag.starts[0], bag.stops[0] = 0, len(bag.rows)
    node, n_nodes = 0, 1
    while node < n_nodes:
        start, stop = bag.starts[node], bag.stops[node]
        feature, threshold = NO_SPLIT, 0.0
        if stop - start >= trials.least_split and _tally(bag, start, stop, trials.totals) > 1:
            feature, threshold = _best_split(bag, start, stop, trials, rng)
        if feature != NO_SPLIT:
            nodes[node]["n_children"], nodes[node]["first_child"] = 2, n_nodes
            nodes[node]["attribute"] = feature
            nodes[node]["threshold"] = np.nextafter(threshold, np.inf)
            middle = _partition(bag, start, stop, feature, threshold)
            bag.starts[n_nodes], bag.stops[n_nodes] = start, middle
            bag.starts[n_nodes + 1], bag.stops[n_nodes + 1] = middle, stop
            n_nodes += 2
        node += 1
    return n_nodes


@lean_routine
def _tally(bag: Bag, start: int, stop: int, totals: Floats) -> int:
    """Sum the weight of each class, and return how many classes have any."""
    for rank in range(len(totals)):
        totals[rank] = 0.0
    n_present = 0
    for place in range(start, stop):
        row = bag.rows[place]
        n_present += totals[bag.y[row]] == 0
        totals[bag.y[row]] += bag.weights[row]
    return n_present


@lean_routine
def _best_split(
    bag: Bag, start: int, stop: int, trials: Trials, rng: np.random.Generator
) -> tuple[int, float]:
    """Try one random threshold on each of some random features, not counting constant ones."""
    best_feature, best_threshold, best_gain = NO_SPLIT, 0.0, -1.0
    features, tries_left = trials.features, trials.n_tries
    for place in range(len(features)):
        drawn = place + int(rng.random() * (len(features) - place))
        feature = features[drawn]
        features[drawn], features[place] = features[place], feature
        low, high = _gather(bag, start, stop, feature, trials.values)
        threshold = low + (high - low) * rng.random()
        if threshold < high:
            gain = _gain(bag, start, stop, threshold, trials)
            if gain > best_gain:
                best_feature, best_threshold, best_gain = feature, threshold, gain
            tries_left -= 1
            if tries_left == 0:
                break
    return best_feature, best_threshold


@lean_routine
def _gather(bag: Bag, start: int, stop: int, feature: int, values: Floats) -> tuple[float, float]:
    """Copy a node's values of one feature, and return the least and the greatest."""
    low, high = np.inf, -np.inf
    for place in range(start, stop):
        value = values[place] = bag.columns[feature, bag.rows[place]]
        low = value if value < low else low
        high = value if value > high else high
    return low, high


@lean_routine
def _gain(bag: Bag, start: int, stop: int, threshold: float, trials: Trials) -> float:
    """Return the fall in the ranked probability score, times the node's weight."""
    left, totals = trials.left, trials.totals
    for rank in range(len(left)):
        left[rank] = 0.0
    left_weight = weight = 0.0
    for place in range(start, stop):
        row = bag.rows[place]
        left[bag.y[row]] += bag.weights[row] * (trials.values[place] <= threshold)
    for rank in range(len(left)):
        left_weight += left[rank]
        weight += totals[rank]
    right_weight = weight - left_weight
    gap = squared_gaps = 0.0  # Between the two sides' cumulative class shares.
    for rank in range(len(left) - 1):
        gap += left[rank] / left_weight - (totals[rank] - left[rank]) / right_weight
        squared_gaps += gap * gap
    return left_weight * right_weight * squared_gaps


@lean_routine
def _partition(bag: Bag, start: int, stop: int, feature: int, threshold: float) -> int:
    """Move the rows at or below the threshold to the front, and return where the others begin."""
    rows, middle = bag.rows, start
    for place in range(start, stop):
        row = rows[place]
        rows[place], rows[middle] = rows[middle], row
        middle += bag.columns[feature, row] <= threshold
    return middle
