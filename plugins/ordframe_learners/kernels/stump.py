"""DecisionStump: the one test that leaves the least entropy, with a branch for missing values."""

from typing import Any, NamedTuple

import numpy as np

from ordframe.arrays import Floats, Ints, check_array, check_indexes
from ordframe.runtime.compiled import kernel, lean_routine
from ordframe_learners.kernels.counts import (
    clear_table,
    conditional_entropy,
    copy_counts,
    copy_table,
    normalise,
    prior_entropy,
    tally,
    total,
)
from ordframe_learners.kernels.splits import (
    Search,
    count_known,
    find_gain_ceilings,
    in_turn,
    new_search,
    sweep,
    tally_labels,
)
from ordframe_learners.kernels.tables import SortedTable

LEFT, RIGHT, MISSING = range(3)


class Stump(NamedTuple):
    attribute: int
    is_nominal: bool
    split: float
    """Rows go left if their label is this one, or their number is at most this."""
    probabilities: Floats
    """A row each for the left, right and missing branches."""


def restore(stored: dict[str, Any], n_columns: int, n_classes: int) -> Stump:
    check_indexes(stored["attribute"], n_columns)
    check_array(stored["probabilities"], np.float64, 3, n_classes)
    attribute, split = int(stored["attribute"]), float(stored["split"])
    return Stump(attribute, bool(stored["is_nominal"]), split, stored["probabilities"])


@kernel
def fit(table: SortedTable, y: Ints, n_classes: int, settings: object) -> Stump:
    search = new_search(table, y, table.weights, n_classes)
    branches = np.empty((3, n_classes))
    attribute, split = _choose_split(search, table, branches)
    if total(branches[MISSING]) == 0:
        tally(table.lists[0], y, table.weights, branches[MISSING])
    for branch in range(3):
        if total(branches[branch]) <= 0:
            copy_counts(branches[MISSING], branches[branch])
        normalise(branches[branch])
    return Stump(attribute, table.n_labels[attribute] > 0, split, branches)


@kernel
def predict(stump: Stump, queries: Floats, probabilities: Floats) -> None:
    for query in range(len(queries)):
        value = queries[query, stump.attribute]
        goes_left = value == stump.split if stump.is_nominal else value <= stump.split
        branch = MISSING if np.isnan(value) else LEFT if goes_left else RIGHT
        for label in range(probabilities.shape[1]):
            probabilities[query, label] = stump.probabilities[branch, label]


@lean_routine
def _choose_split(search: Search, table: SortedTable, branches: Floats) -> tuple[int, float]:
    """Return the best attribute and its split, and fill `branches` with their class counts."""
    first = find_gain_ceilings(search, table, table.lists)
    unsplit_score = -prior_entropy(search.running[1:2])
    best_attribute, best_split, best_score = 0, 0.0, -np.inf
    for turn in range(len(table.n_labels)):
        attribute = in_turn(turn, first)
        if unsplit_score + search.gains[attribute] < best_score:
            continue
        if table.n_labels[attribute] > 0:
            score, split = _best_label(search, table, attribute)
        else:
            score, split = _best_threshold(search, table, attribute, best_score)
        if score > best_score or (score == best_score and attribute < best_attribute):
            best_attribute, best_split, best_score = attribute, split, score
            copy_table(search.candidate[:3], branches)
    if best_score == -np.inf:  # Nothing varies: all known values are treated alike.
        _tally_unsplit(search, table, best_attribute, branches)
        copy_counts(branches[RIGHT], branches[LEFT])
    return best_attribute, best_split


@lean_routine
def _best_label(search: Search, table: SortedTable, attribute: int) -> tuple[float, float]:
    n_labels = table.n_labels[attribute]
    by_label, counts = search.best[: n_labels + 1], search.running[:3]
    known = search.rarity  # Free between sweeps, and of the right length.
    tally_labels(search, table.values[attribute], table.lists[0], by_label)
    for label in range(len(known)):
        known[label] = 0.0
        for value in range(n_labels):
            known[label] += by_label[value, label]
    copy_counts(by_label[n_labels], counts[MISSING])
    best_score, best_value = -np.inf, 0
    for value in range(n_labels):
        for label in range(len(known)):
            counts[LEFT, label] = by_label[value, label]
            counts[RIGHT, label] = known[label] - by_label[value, label]
        score = -conditional_entropy(counts)
        if score > best_score:
            best_score, best_value = score, value
            copy_table(counts, search.candidate)
    return best_score, float(best_value)


@lean_routine
def _best_threshold(
    search: Search, table: SortedTable, attribute: int, score_to_reach: float
) -> tuple[float, float]:
    values, rows = table.values[attribute], table.lists[table.list_of[attribute]]
    counts = search.running[:3]
    known = _tally_unsplit(search, table, attribute, counts)
    size, score = sweep(search, values, rows[:known], counts, 0.0, score_to_reach, -np.inf, 0.0)
    below, above = values[rows[size - 1]], values[rows[size]]
    middle = (below + above) / 2
    return score, middle if below <= middle < above else below


@lean_routine
def _tally_unsplit(search: Search, table: SortedTable, attribute: int, counts: Floats) -> int:
    """Count a numeric attribute's known rows on the right, and return how many they are."""
    rows = table.lists[table.list_of[attribute]]
    known = count_known(table.values[attribute], rows)
    clear_table(counts)
    tally(rows[:known], search.y, search.weights, counts[RIGHT])
    tally(rows[known:], search.y, search.weights, counts[MISSING])
    return known
