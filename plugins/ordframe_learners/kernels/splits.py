"""The search for an attribute's best split, shared by the stump and the trees.

Logarithms are the cost of that search. A split's information gain, in nats times weight, never
exceeds its chi-squared statistic, which takes a few multiplications to update. So splits are
screened by chi-squared, and only those that could win get Weka's exact arithmetic.
"""

from typing import NamedTuple

import numpy as np

from ordframe.arrays import Floats, Ints, Rows
from ordframe.runtime.compiled import lean_routine, routine
from ordframe_learners.kernels.counts import (
    LN_2,
    clear_table,
    conditional_entropy,
    copy_table,
    first_largest,
    tally,
    total,
)
from ordframe_learners.kernels.tables import SortedTable

_ROUNDING_ALLOWANCE = 1e-10
_TINY = 1e-300
_ROWS_IN_CACHE = 20_000


class Search(NamedTuple):
    """The classes and current weights of a table's rows, and room to work in."""

    y: Ints
    weights: Floats
    running: Floats
    """The class counts of the split being tried."""
    candidate: Floats
    """Those of the current attribute's best split."""
    best: Floats
    """Those of the best split of all."""
    shares: Floats
    """Each branch's share of the known rows, for the candidate."""
    best_shares: Floats
    rarity: Floats
    """Per class, the total weight over that class's weight."""
    gains: Floats
    """Per attribute, its gain or a ceiling on that."""
    gain_ratios: Floats
    min_gap: float
    """Values that differ by no more than this are not split apart."""


@routine
def new_search(
    table: SortedTable, y: Ints, weights: Floats, n_classes: int, min_gap: float = 0.0
) -> Search:
    n_branches = 2
    for n_labels in table.n_labels:
        n_branches = max(n_branches, n_labels)
    counts = np.empty((3, n_branches + 1, n_classes))  # The extra branch is for missing values.
    return Search(
        y,
        weights,
        counts[0],
        counts[1],
        counts[2],
        np.empty(n_branches),
        np.empty(n_branches),
        np.empty(n_classes),
        np.empty(len(table.n_labels)),
        np.empty(len(table.n_labels)),
        min_gap,
    )


@lean_routine
def count_known(values: Floats, sorted_rows: Rows) -> int:
    known = len(sorted_rows)
    while known > 0 and np.isnan(values[sorted_rows[known - 1]]):
        known -= 1
    return known


@lean_routine
def tally_labels(search: Search, values: Floats, rows: Rows, counts: Floats) -> None:
    """Count the classes for each label of a nominal attribute; the last branch is for missing."""
    y, weights, missing = search.y, search.weights, len(counts) - 1
    clear_table(counts)
    for index in range(len(rows)):
        row = rows[index]
        counts[missing if np.isnan(values[row]) else int(values[row]), y[row]] += weights[row]


@lean_routine
def find_gain_ceilings(search: Search, table: SortedTable, lists: Rows) -> int:
    """Bound each complete numeric attribute's gain from above, and return the most promising.

    The other attributes get an infinite ceiling.
    """
    ceilings, counts = search.gains, search.running[:2]
    clear_table(counts)
    tally(lists[0], search.y, search.weights, counts[1])
    weight = _set_rarity(search.rarity, counts[1])
    for attribute in range(len(ceilings)):
        values, rows = table.values[attribute], lists[table.list_of[attribute]]
        ceilings[attribute] = -1.0
        if table.n_labels[attribute] == 0 and not np.isnan(values[rows[-1]]):
            if counts.shape[1] == 2:
                peak = _peak_of_two_classes(search, values, rows, weight)
            else:
                peak = _peak_chi_squared(search, values, rows, weight)
            ceilings[attribute] = peak / (weight * LN_2) + _ROUNDING_ALLOWANCE
    most_promising = first_largest(ceilings)
    for attribute in range(len(ceilings)):
        if ceilings[attribute] < 0:
            ceilings[attribute] = np.inf
    return most_promising


@lean_routine
def in_turn(turn: int, first: int) -> int:
    """Return the attribute to try on this turn: `first`, and then the others in order."""
    return first if turn == 0 else turn - (turn <= first)


@lean_routine
def sweep(
    search: Search,
    values: Floats,
    rows: Rows,
    counts: Floats,
    prior: float,
    score_to_reach: float,
    min_side: float,
    min_improvement: float,
) -> tuple[int, float]:
    """Find the first gap between sorted values with the highest `prior - conditional entropy`.

    `counts` starts with all `rows` in branch 1. Return the number of rows left of the best gap
    and its score, and leave its counts in `search.candidate`. Gaps that cannot have
    `score_to_reach` are passed over; if all are, no rows are left of the gap.
    """
    y, weights, rarity = search.y, search.weights, search.rarity
    known_weight = _set_rarity(rarity, counts[1])
    to_nats = (known_weight + (total(counts[2]) if len(counts) > 2 else 0.0)) * LN_2
    unsplit_score = prior - conditional_entropy(counts) + _ROUNDING_ALLOWANCE
    bar = (score_to_reach - unsplit_score) * to_nats
    best_size, best_score = 0, -np.inf
    left_weight = squares = 0.0
    for size in range(1, len(rows)):
        row = np.uint32(rows[size - 1])
        label, weight = np.uint64(y[row]), weights[row]
        squares += (2 * counts[0, label] + weight) * weight * rarity[label]
        left_weight += weight
        counts[0, label] += weight
        counts[1, label] -= weight
        if (
            _is_cheap_tie(values, rows, size)
            or _chi_squared(squares, left_weight, known_weight) < bar
        ):
            continue
        if _close_ceiling(counts, left_weight / known_weight) < bar:
            continue
        smaller_side = min(left_weight, known_weight - left_weight)
        if values[row] + search.min_gap >= values[rows[size]] or smaller_side < min_side:
            continue
        score = prior - conditional_entropy(counts)
        if score > best_score + min_improvement:
            best_size, best_score = size, score
            bar = max(bar, (score - unsplit_score) * to_nats)
            copy_table(counts, search.candidate)
    return best_size, best_score


@lean_routine
def _is_cheap_tie(values: Floats, rows: Rows, size: int) -> bool:
    """Whether a cut is between equal values; False in a table so long that looking costs more."""
    if len(values) > _ROWS_IN_CACHE:
        return False
    return bool(values[np.uint32(rows[size - 1])] == values[np.uint32(rows[size])])


@lean_routine
def _set_rarity(rarity: Floats, class_counts: Floats) -> float:
    weight = total(class_counts)
    for label in range(len(rarity)):
        rarity[label] = weight / class_counts[label]
    return weight


@lean_routine
def _peak_chi_squared(search: Search, values: Floats, rows: Rows, node_weight: float) -> float:
    """Return the largest statistic over the cuts of `rows`."""
    y, weights, rarity, left = search.y, search.weights, search.rarity, search.running[0]
    clear_table(search.running[:1])
    peak = left_weight = squares = 0.0
    for index in range(len(rows) - 1):
        row = np.uint32(rows[index])  # Unsigned indices spare the test for counting from the end.
        label, weight = np.uint64(y[row]), weights[row]
        squares += (2 * left[label] + weight) * weight * rarity[label]
        left_weight += weight
        left[label] += weight
        statistic = _chi_squared(squares, left_weight, node_weight)
        peak = max(peak, 0.0 if _is_cheap_tie(values, rows, index + 1) else statistic)
    return peak


@lean_routine
def _peak_of_two_classes(search: Search, values: Floats, rows: Rows, node_weight: float) -> float:
    """Do as `_peak_chi_squared`, with one running sum in place of the class counts."""
    y, weights, share = search.y, search.weights, 1 / search.rarity[1]
    peak = left_weight = surplus = 0.0
    for index in range(len(rows) - 1):
        row = np.uint32(rows[index])
        surplus += weights[row] * (y[row] - share)
        left_weight += weights[row]
        excess = surplus * surplus + left_weight * left_weight * _ROUNDING_ALLOWANCE
        statistic = excess / abs(left_weight * (node_weight - left_weight))
        peak = max(peak, 0.0 if _is_cheap_tie(values, rows, index + 1) else statistic)
    return float(peak * node_weight * search.rarity[0] * search.rarity[1])


@lean_routine
def _close_ceiling(counts: Floats, left_share: float) -> float:
    """Bound the gain, in nats times weight, about twice as closely as chi-squared does.

    A cell with count o, where e is expected, adds o ln(o/e) - o + e to the gain. That is at most
    (o - e)^2 / (e + min(o, e)).
    """
    ceiling = 0.0
    for label in range(counts.shape[1]):
        left, right = counts[0, label], counts[1, label]
        expected_left = (left + right) * left_share
        expected_right = (left + right) - expected_left
        squared_excess = (left - expected_left) * (left - expected_left)
        ceiling += squared_excess / max(expected_left + min(left, expected_left), _TINY)
        ceiling += squared_excess / max(expected_right + min(right, expected_right), _TINY)
    return ceiling


@lean_routine
def _chi_squared(squares: float, left_weight: float, weight: float) -> float:
    """Return the statistic, rounded up, from the sum of left counts squared times rarity."""
    excess = squares - left_weight * left_weight * (1 - _ROUNDING_ALLOWANCE)
    return excess * weight / abs(left_weight * (weight - left_weight))
