"""The loops of the forest. Callers make the arrays, which keeps compiling short."""

from typing import NamedTuple

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.runtime.compiled import kernel, lean_routine

LEAF = -1


class Nodes(NamedTuple):
    """A split sends a value above its threshold to node `link + 1`, and others to node `link`."""

    features: Ints
    thresholds: Floats
    links: Ints


class Sample(NamedTuple):
    """What a tree grows on. Node `i` holds `rows[starts[i]:stops[i]]`."""

    columns: Floats
    y: Ints
    weights: Floats
    rows: Ints
    starts: Ints
    stops: Ints


class Search(NamedTuple):
    """How to look for splits, and room to do it in."""

    n_tries: int
    least_split: int
    features: Ints
    values: Floats
    totals: Floats
    left: Floats


@kernel
def grow(sample: Sample, search: Search, nodes: Nodes, rng: np.random.Generator) -> int:
    """Split nodes until each is small or pure, and return how many there are."""
    sample.starts[0], sample.stops[0] = 0, len(sample.rows)
    node, n_nodes = 0, 1
    while node < n_nodes:
        start, stop = sample.starts[node], sample.stops[node]
        feature, threshold = LEAF, 0.0
        if stop - start >= search.least_split and _tally(sample, start, stop, search.totals) > 1:
            feature, threshold = _best_split(sample, start, stop, search, rng)
        nodes.features[node], nodes.thresholds[node], nodes.links[node] = (
            feature,
            threshold,
            n_nodes,
        )
        if feature != LEAF:
            middle = _partition(sample, start, stop, feature, threshold)
            sample.starts[n_nodes], sample.stops[n_nodes] = start, middle
            sample.starts[n_nodes + 1], sample.stops[n_nodes + 1] = middle, stop
            n_nodes += 2
        node += 1
    return n_nodes


@kernel
def find_leaves(nodes: Nodes, roots: Ints, rows: Floats, found: Ints) -> None:
    """Set `found[tree, row]` to the link of the leaf that the row reaches."""
    for tree in range(len(roots)):
        for row in range(len(rows)):
            node = roots[tree]
            while nodes.features[node] != LEAF:
                is_above = rows[row, nodes.features[node]] > nodes.thresholds[node]
                node = nodes.links[node] + is_above
            found[tree, row] = nodes.links[node]


@lean_routine
def _tally(sample: Sample, start: int, stop: int, totals: Floats) -> int:
    """Sum the weight of each class, and return how many classes have any."""
    for rank in range(len(totals)):
        totals[rank] = 0.0
    n_present = 0
    for place in range(start, stop):
        row = sample.rows[place]
        n_present += totals[sample.y[row]] == 0
        totals[sample.y[row]] += sample.weights[row]
    return n_present


@lean_routine
def _best_split(
    sample: Sample, start: int, stop: int, search: Search, rng: np.random.Generator
) -> tuple[int, float]:
    """Try one random threshold on each of some random features, not counting constant ones."""
    best_feature, best_threshold, best_gain = LEAF, 0.0, -1.0
    features, tries_left = search.features, search.n_tries
    for place in range(len(features)):
        drawn = place + int(rng.random() * (len(features) - place))
        feature = features[drawn]
        features[drawn], features[place] = features[place], feature
        low, high = _gather(sample, start, stop, feature, search.values)
        threshold = low + (high - low) * rng.random()
        if threshold < high:
            gain = _gain(sample, start, stop, threshold, search)
            if gain > best_gain:
                best_feature, best_threshold, best_gain = feature, threshold, gain
            tries_left -= 1
            if tries_left == 0:
                break
    return best_feature, best_threshold


@lean_routine
def _gather(
    sample: Sample, start: int, stop: int, feature: int, values: Floats
) -> tuple[float, float]:
    """Copy a node's values of one feature, and return the least and the greatest."""
    low, high = np.inf, -np.inf
    for place in range(start, stop):
        value = values[place] = sample.columns[feature, sample.rows[place]]
        low = value if value < low else low
        high = value if value > high else high
    return low, high


@lean_routine
def _gain(sample: Sample, start: int, stop: int, threshold: float, search: Search) -> float:
    """Return the fall in the ranked probability score, times the node's weight."""
    left, totals = search.left, search.totals
    for rank in range(len(left)):
        left[rank] = 0.0
    left_weight = weight = 0.0
    for place in range(start, stop):
        row = sample.rows[place]
        left[sample.y[row]] += sample.weights[row] * (search.values[place] <= threshold)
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
def _partition(sample: Sample, start: int, stop: int, feature: int, threshold: float) -> int:
    """Move the rows at or below the threshold to the front, and return where the others begin."""
    rows, middle = sample.rows, start
    for place in range(start, stop):
        row = rows[place]
        rows[place], rows[middle] = rows[middle], row
        middle += sample.columns[feature, row] <= threshold
    return middle
