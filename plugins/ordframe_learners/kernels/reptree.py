"""REPTree: grown by information gain, pruned on held-out rows, and then refitted to all."""

from typing import NamedTuple

import numpy as np

from ordframe.arrays import Floats, Ints, Rows
from ordframe.runtime.compiled import kernel, lean_routine, routine
from ordframe.runtime.kernels.shuffling import group_by_class, join_folds, shuffle
from ordframe.runtime.kernels.trees import Nodes
from ordframe_learners.kernels.counts import (
    clear_table,
    conditional_entropy,
    first_largest,
    prior_entropy,
    tally,
    total,
)
from ordframe_learners.kernels.growing import (
    NO_SPLIT,
    TOLERANCE,
    NodeRows,
    class_counts,
    divide,
    grower,
    has_two_large_branches,
    keep_as_best,
    sample_of,
    set_shares,
    spread_missing,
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
from ordframe_learners.kernels.tree import Tree, estimate, finish
from ordframe_learners.kernels.tree import predict as predict
from ordframe_learners.kernels.tree import restore as restore

Split = tuple[int, float, float]
"""An attribute, its threshold and the gain."""


class Settings(NamedTuple):
    min_leaf: float
    folds: int
    random_state: int
    prune: bool
    max_depth: int
    """Negative for no limit."""
    pseudo_count: float
    spread_pseudo_count: bool


class Plan(NamedTuple):
    """Which rows grow the tree, and how far."""

    growing: NodeRows
    counts: Floats
    max_depth: int
    held_out: Ints


@kernel
def fit(table: SortedTable, y: Ints, n_classes: int, settings: Settings) -> Tree:
    plan = make_plan(table, y, n_classes, settings)
    nodes, counts = grow(table, y, plan.growing, plan.counts, settings, plan.max_depth)
    return conclude(table, y, plan.held_out, nodes, counts, settings)


@kernel
def make_plan(table: SortedTable, y: Ints, n_classes: int, settings: Settings) -> Plan:
    too_few = settings.prune and len(y) < settings.folds
    prune = settings.prune and not too_few
    grouped, rows = np.arange(len(y)), np.empty(len(y), np.int64)
    state = shuffle(grouped, settings.random_state)
    group_by_class(grouped, y)
    rows = rows[: join_folds(grouped, settings.folds, 0 if prune else -1, rows)]
    if prune:
        shuffle(rows, state)
    growing, first_fold = (
        rows_at_root(table, rows),
        grouped[: len(y) if prune else 0 : settings.folds],
    )
    max_depth = 0 if too_few else settings.max_depth
    return Plan(growing, class_counts(growing, y, n_classes), max_depth, first_fold)


@kernel
def grow(
    table: SortedTable, y: Ints, root: NodeRows, at_root: Floats, settings: Settings, max_depth: int
) -> tuple[Nodes, Floats]:
    search = new_search(table, y, np.empty(len(y)), len(at_root))
    return _grow(search, table, root, at_root, settings, max_depth)


@kernel
def conclude(
    table: SortedTable, y: Ints, rows: Ints, nodes: Nodes, counts: Floats, settings: Settings
) -> Tree:
    """Prune a grown tree on the held-out `rows`, if there are any, and add them to its counts."""
    held_out = np.zeros(counts.shape)
    pseudo_count = settings.pseudo_count / (counts.shape[1] if settings.spread_pseudo_count else 1)
    if len(rows) > 0:
        favourites = _favourite_classes(nodes, counts, pseudo_count)
        _prune(nodes, _test(table, y, rows, nodes, favourites, held_out))
    return finish(nodes, counts, held_out, pseudo_count)


@routine
def rows_at_root(table: SortedTable, rows: Ints) -> NodeRows:
    """Return `rows` as a node holds them. Picking them out of the table's lists spares a sort."""
    sample = NodeRows(np.empty((len(table.lists), len(rows)), np.int32), np.empty(len(rows)))
    lists, is_picked = sample.lists, np.zeros(len(table.weights), np.int64)
    for index in range(len(rows)):
        row = rows[index]
        lists[0, index], sample.weights[index], is_picked[row] = row, table.weights[row], 1
    for place in range(1, len(lists)):
        filled = position = 0
        while filled < len(rows):
            lists[place, filled] = table.lists[place, position]
            filled += is_picked[table.lists[place, position]]
            position += 1
    return sample


@lean_routine
def _choose_split(
    search: Search, table: SortedTable, lists: Rows, settings: Settings
) -> tuple[int, float]:
    # Ceilings spare sweeps only where numeric attributes compete, since the first is swept anyway.
    has_ceilings = len(lists) > 2
    first = find_gain_ceilings(search, table, lists) if has_ceilings else 0
    best = (NO_SPLIT, np.nan, TOLERANCE)
    for turn in range(len(table.n_labels)):
        if not (has_ceilings and search.gains[in_turn(turn, first)] < best[2]):
            best = try_attribute(search, table, lists, in_turn(turn, first), best)
    attribute, threshold, _ = best
    if attribute == NO_SPLIT:
        return NO_SPLIT, np.nan
    # As in Weka, no other split is tried when the best one is too small.
    branches = search.best[: table.n_labels[attribute] or 2]
    return attribute if has_two_large_branches(branches, settings.min_leaf) else NO_SPLIT, threshold


@lean_routine
def try_attribute(
    search: Search, table: SortedTable, lists: Rows, attribute: int, best: Split
) -> Split:
    """Return an attribute's split if it beats the best so far, and else that one."""
    best_attribute, _, best_gain = best
    values, rows = table.values[attribute], lists[table.list_of[attribute]]
    n_labels = table.n_labels[attribute]
    counts, threshold = search.candidate[: n_labels or 2], np.nan
    if n_labels > 0:
        tally_labels(search, values, rows, search.candidate[: n_labels + 1])
        is_complete = total(search.candidate[n_labels]) == 0
    else:
        known = count_known(values, rows)
        threshold = _best_threshold(search, values, rows[:known], best_gain)
        if np.isnan(threshold):
            return best
        is_complete = known == len(rows)
    if not is_complete:
        spread_missing(search, values, rows, counts)
    gain = prior_entropy(counts) - conditional_entropy(counts)
    if not (gain > best_gain or (gain == best_gain and attribute < best_attribute)):
        return best
    if is_complete:
        set_shares(counts, search.shares)
    keep_as_best(search, counts)
    return attribute, threshold, gain


@lean_routine
def _best_threshold(search: Search, values: Floats, rows: Rows, gain_to_reach: float) -> float:
    """Return the threshold of highest gain on the known `rows`, or NaN if none could win."""
    counts = search.running[:2]
    clear_table(counts)
    tally(rows, search.y, search.weights, counts[1])
    size, _ = sweep(
        search, values, rows, counts, prior_entropy(counts), gain_to_reach, -np.inf, 0.0
    )
    if size == 0:
        return np.nan
    below, above = values[rows[size - 1]], values[rows[size]]
    middle = (below + above) / 2
    return float(middle if below < middle <= above else above)


_grow = grower(_choose_split)


@routine
def _favourite_classes(nodes: Nodes, counts: Floats, pseudo_count: float) -> Ints:
    """Return the class that each node would predict as a leaf."""
    favourites, probabilities = np.empty(len(nodes), np.int64), np.empty(counts.shape)
    estimate(counts[0], pseudo_count, counts[0], probabilities[0])
    for node in range(len(nodes)):
        favourites[node] = first_largest(probabilities[node])
        first = nodes[node]["first_child"]
        for child in range(first, first + nodes[node]["n_children"]):
            estimate(counts[child], pseudo_count, probabilities[node], probabilities[child])
    return favourites


@routine
def _test(
    table: SortedTable, y: Ints, rows: Ints, nodes: Nodes, favourites: Ints, held_out: Floats
) -> Floats:
    """Count `rows` into `held_out`, and return each node's errors on them.

    The rows go down together, since one alone would wait for memory at every level.
    """
    root = NodeRows(np.empty((1, len(rows)), np.int32), np.empty(len(rows)))
    for index in range(len(rows)):
        root.lists[0, index], root.weights[index] = rows[index], table.weights[rows[index]]
    errors, branches, pending = np.zeros(len(nodes)), np.empty(len(y), np.int32), [(0, root)]
    while pending:
        node, sample = pending.pop()
        errors[node] = _count(sample, y, favourites[node], held_out[node])
        if nodes[node]["n_children"] > 0 and errors[node] > 0:  # With none, it will be pruned.
            division = divide(table.values, nodes, node, sample, branches)
            for turn in range(nodes[node]["n_children"]):
                branch = in_turn(turn, division.largest)
                pending.append((nodes[node]["first_child"] + branch, sample_of(division, branch)))
    return errors


@lean_routine
def _count(sample: NodeRows, y: Ints, favourite: int, counts: Floats) -> float:
    """Add the rows to `counts`, and return the weight of those not of the favourite class."""
    errors, previous, count = 0.0, -1, 0.0
    for index in range(len(sample.weights)):
        label, weight = y[np.uint32(sample.lists[0, index])], sample.weights[index]
        if label != previous:  # The rows come class by class, so a count can stay in a register.
            previous, count = label, counts[label]
        counts[label] = count = count + weight
        errors += weight * (label != favourite)
    return errors


@lean_routine
def _prune(nodes: Nodes, errors: Floats) -> None:
    for node in range(len(nodes) - 1, -1, -1):  # Children come after their parents.
        first, subtree_errors = nodes[node]["first_child"], 0.0
        for child in range(first, first + nodes[node]["n_children"]):
            subtree_errors += errors[child]
        if nodes[node]["n_children"] > 0 and subtree_errors < errors[node]:
            errors[node] = subtree_errors
        else:
            nodes[node]["n_children"] = 0
