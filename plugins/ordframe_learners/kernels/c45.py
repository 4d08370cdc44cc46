"""C4.5 (Quinlan 1993, 1996): grown by gain ratio, and pruned by a pessimistic error estimate."""

import math
from typing import NamedTuple

import numpy as np

from ordframe.arrays import Floats, Ints, Rows
from ordframe.runtime.compiled import kernel, lean_routine
from ordframe_learners.kernels.c45_pruning import Confidence, collapse, prune
from ordframe_learners.kernels.counts import (
    LN_2,
    clear_table,
    conditional_entropy,
    prior_entropy,
    tally,
    total,
    x_log_x,
)
from ordframe_learners.kernels.growing import (
    NO_SPLIT,
    TOLERANCE,
    NodeRows,
    class_counts,
    grower,
    has_two_large_branches,
    keep_as_best,
    spread_missing,
)
from ordframe_learners.kernels.splits import Search, count_known, new_search, sweep, tally_labels
from ordframe_learners.kernels.tables import SortedTable
from ordframe_learners.kernels.tree import Tree, finish
from ordframe_learners.kernels.tree import predict as predict
from ordframe_learners.kernels.tree import restore as restore

_MANY_LABELS_PER_ROW = 0.3
_AVERAGE_GAIN_SLACK = 1e-3


class Settings(NamedTuple):
    min_leaf: float
    prune: bool
    confidence: Confidence
    min_gap: float


@kernel
def fit(table: SortedTable, y: Ints, n_classes: int, settings: Settings) -> Tree:
    search = new_search(table, y, np.empty(len(y)), n_classes, settings.min_gap)
    root = NodeRows(table.lists, table.weights)
    at_root = class_counts(root, y, n_classes)
    nodes, counts = _grow(search, table, root, at_root, settings, -1)
    collapse(nodes, counts)
    if settings.prune:
        prune(search, table, nodes, counts, settings.confidence)
    return finish(nodes, counts, np.zeros(counts.shape), 0.0)


@lean_routine
def _choose_split(
    search: Search, table: SortedTable, lists: Rows, settings: Settings
) -> tuple[int, float]:
    """Take the highest gain ratio among the attributes of at least average gain."""
    gains, ratios, min_leaf = search.gains, search.gain_ratios, settings.min_leaf
    many_labels = _MANY_LABELS_PER_ROW * len(table.weights)
    all_have_many = True
    for attribute in range(len(gains)):
        all_have_many &= table.n_labels[attribute] >= many_labels
    gain_sum, n_averaged = 0.0, 0
    for attribute in range(len(gains)):
        gains[attribute], ratios[attribute], _ = _score(search, table, lists, attribute, min_leaf)
        # Attributes with very many labels have a high gain by chance, and would skew the average.
        if gains[attribute] > -np.inf and (
            table.n_labels[attribute] < many_labels or all_have_many
        ):
            gain_sum += gains[attribute]
            n_averaged += 1
    best_attribute, best_ratio = NO_SPLIT, 0.0
    for attribute in range(len(gains) if n_averaged > 0 else 0):
        is_eligible = gains[attribute] >= gain_sum / n_averaged - _AVERAGE_GAIN_SLACK
        if is_eligible and ratios[attribute] > best_ratio + TOLERANCE:
            best_attribute, best_ratio = attribute, ratios[attribute]
    if best_attribute == NO_SPLIT:
        return NO_SPLIT, np.nan

    _, _, threshold = _score(search, table, lists, best_attribute, min_leaf)
    counts = search.candidate[: table.n_labels[best_attribute] or 2]
    spread_missing(search, table.values[best_attribute], lists[0], counts)
    keep_as_best(search, counts)
    if not np.isnan(threshold):
        threshold = _just_above_training_value(table, best_attribute, threshold)
    return best_attribute, threshold


@lean_routine
def _score(
    search: Search, table: SortedTable, lists: Rows, attribute: int, min_leaf: float
) -> tuple[float, float, float]:
    """Return an attribute's gain, gain ratio and threshold; a gain of -inf if it cannot split."""
    values, rows = table.values[attribute], lists[table.list_of[attribute]]
    n_labels = table.n_labels[attribute]
    counts = search.candidate[: (n_labels or 2) + 1]
    branches, missing, threshold, n_gaps = counts[:-1], counts[-1], np.nan, 1
    if n_labels > 0:
        tally_labels(search, values, rows, counts)
        if not has_two_large_branches(branches, min_leaf):
            return -np.inf, 0.0, np.nan
    else:
        known = count_known(values, rows)
        clear_table(counts)
        tally(rows[known:], search.y, search.weights, missing)
        threshold, n_gaps = _best_threshold(search, values, rows[:known], min_leaf)
        if n_gaps == 0:
            return -np.inf, 0.0, np.nan

    weight = split_entropy = 0.0
    for branch in range(len(counts)):
        weight += total(counts[branch])
        split_entropy -= x_log_x(total(counts[branch]))
    split_entropy = (split_entropy + x_log_x(weight)) / (weight * LN_2)
    gain = (1 - total(missing) / weight) * (prior_entropy(branches) - conditional_entropy(branches))
    gain -= math.log2(n_gaps) / weight  # The cost of naming one threshold among the others.
    if n_labels == 0 and gain <= TOLERANCE:
        return -np.inf, 0.0, np.nan
    return gain, gain / split_entropy, threshold


@lean_routine
def _best_threshold(
    search: Search, values: Floats, rows: Rows, min_leaf: float
) -> tuple[float, int]:
    """Return the midpoint of the best gap, and the number of gaps with enough on both sides."""
    counts = search.running[:2]
    clear_table(counts)
    tally(rows, search.y, search.weights, counts[1])
    min_side = max(min_leaf, min(0.1 * total(counts[1]) / counts.shape[1], 25.0) - TOLERANCE)
    known_weight, left_weight, n_gaps = total(counts[1]), 0.0, 0
    for size in range(1, len(rows)):
        left_weight += search.weights[rows[size - 1]]
        is_legal = min(left_weight, known_weight - left_weight) >= min_side
        n_gaps += is_legal & (values[rows[size - 1]] + search.min_gap < values[rows[size]])
    size, _ = sweep(search, values, rows, counts, prior_entropy(counts), 0.0, min_side, TOLERANCE)
    if size == 0:
        return np.nan, 0
    below, above = values[rows[size - 1]], values[rows[size]]
    middle = (below + above) / 2
    return float(middle if below <= middle < above else below), n_gaps


@lean_routine
def _just_above_training_value(table: SortedTable, attribute: int, limit: float) -> float:
    """Return the threshold that sends left the largest training value up to `limit`, no more."""
    values, rows = table.values[attribute], table.lists[table.list_of[attribute]]
    low, high = 0, len(rows)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if values[rows[middle]] <= limit else (low, middle)
    return float(np.nextafter(values[rows[low]], np.inf))


_grow = grower(_choose_split)
