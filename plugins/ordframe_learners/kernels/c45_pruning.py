"""C4.5's pruning: a subtree gives way to a leaf, or to its largest branch."""

import math
from typing import NamedTuple

import numpy as np

from ordframe.arrays import Floats, Rows
from ordframe.runtime.compiled import lean_routine, routine
from ordframe.runtime.kernels.trees import NODE, Nodes, branch_of
from ordframe_learners.kernels.counts import clear_table, first_largest, tally, total
from ordframe_learners.kernels.growing import (
    TOLERANCE,
    NodeRows,
    divide,
    sample_of,
    set_shares,
    set_weights,
)
from ordframe_learners.kernels.splits import Search
from ordframe_learners.kernels.tables import SortedTable

_COLLAPSE_SLACK = 1e-3
_PREFERENCE_FOR_SMALLER = 0.1 + TOLERANCE


class Confidence(NamedTuple):
    level: float
    z: float
    """The standard normal deviate that is exceeded with probability `level`."""


@routine
def collapse(nodes: Nodes, counts: Floats) -> None:
    """Make a leaf of each subtree that corrects no training error."""
    errors = np.zeros(len(nodes))
    for node in range(len(nodes) - 1, -1, -1):  # Children come after their parents.
        first, own_errors = nodes[node]["first_child"], _training_errors(counts[node])
        errors[node] = total(errors[first : first + nodes[node]["n_children"]])
        if nodes[node]["n_children"] == 0 or errors[node] >= own_errors - _COLLAPSE_SLACK:
            nodes[node]["n_children"], errors[node] = 0, own_errors


@routine
def prune(
    search: Search, table: SortedTable, nodes: Nodes, counts: Floats, confidence: Confidence
) -> None:
    """Prune from the bottom up. Each node comes up twice: before its children, and after them."""
    errors, branches = np.zeros(len(nodes)), np.empty(len(search.y), np.int32)
    trial_nodes, trial_counts = np.empty(len(nodes), NODE), np.empty(counts.shape)
    pending = [(0, NodeRows(table.lists[:1], table.weights), 0)]
    while pending:
        node, sample, visits = pending.pop()
        first, n_children = nodes[node]["first_child"], nodes[node]["n_children"]
        errors[node] = as_leaf = _estimated_errors(counts[node], confidence)
        if n_children == 0:
            continue
        if visits == 0:
            pending.append((node, sample, 1))
            division = divide(table.values, nodes, node, sample, branches)
            for branch in range(n_children):
                pending.append((first + branch, sample_of(division, branch), 0))
            continue

        as_tree = total(errors[first : first + n_children])
        largest = first + _last_largest(counts[first : first + n_children])
        subtree = _copy_subtree(nodes, largest, trial_nodes)
        _refit(search, table, trial_nodes, trial_counts, largest, sample, branches)
        as_branch = 0.0
        for member in subtree:
            if trial_nodes[member]["n_children"] == 0:
                as_branch += _estimated_errors(trial_counts[member], confidence)
        if as_leaf <= min(as_tree, as_branch) + _PREFERENCE_FOR_SMALLER:
            nodes[node]["n_children"] = 0
        elif as_branch <= as_tree + _PREFERENCE_FOR_SMALLER:
            nodes[largest]["share"] = nodes[node]["share"]
            nodes[node] = nodes[largest]
            _refit(search, table, nodes, counts, node, sample, branches)
            pending.append((node, sample, 0))
        else:
            errors[node] = as_tree


@routine
def _copy_subtree(nodes: Nodes, root: int, copies: Nodes) -> list[int]:
    members, visited = [root], 0
    while visited < len(members):
        node = copies[members[visited]] = nodes[members[visited]]
        for branch in range(node["n_children"]):
            members.append(node["first_child"] + branch)
        visited += 1
    return members


@routine
def _refit(
    search: Search,
    table: SortedTable,
    nodes: Nodes,
    counts: Floats,
    root: int,
    rows_at_root: NodeRows,
    branches: Rows,
) -> None:
    """Keep a subtree's tests, but take its counts and shares from other rows."""
    pending = [(root, rows_at_root)]
    while pending:
        node, sample = pending.pop()
        set_weights(search, sample)
        clear_table(counts[node : node + 1])
        tally(sample.lists[0], search.y, search.weights, counts[node])
        if nodes[node]["n_children"] > 0:
            _reset_shares(search, table, nodes, node, sample)
            division = divide(table.values, nodes, node, sample, branches)
            for branch in range(nodes[node]["n_children"]):
                child = nodes[node]["first_child"] + branch
                pending.append((child, sample_of(division, branch)))


@lean_routine
def _reset_shares(
    search: Search, table: SortedTable, nodes: Nodes, node: int, sample: NodeRows
) -> None:
    values, known = (
        table.values[nodes[node]["attribute"]],
        search.running[: nodes[node]["n_children"]],
    )
    clear_table(known)
    for row in sample.lists[0]:
        branch = branch_of(values[row], nodes[node]["threshold"])
        if branch >= 0:
            known[branch, search.y[row]] += search.weights[row]
    set_shares(known, search.shares)
    for branch in range(len(known)):
        nodes[nodes[node]["first_child"] + branch]["share"] = search.shares[branch]


@lean_routine
def _last_largest(counts: Floats) -> int:
    largest = 0
    for branch in range(len(counts)):
        if total(counts[branch]) >= total(counts[largest]) - TOLERANCE:
            largest = branch
    return largest


@lean_routine
def _training_errors(counts: Floats) -> float:
    return float(total(counts) - counts[first_largest(counts)])


@lean_routine
def _estimated_errors(counts: Floats, confidence: Confidence) -> float:
    """Return the upper confidence limit on a leaf's errors."""
    weight, errors = total(counts), _training_errors(counts)
    if weight < TOLERANCE:
        return 0.0
    if errors >= 1:
        return errors + _normal_margin(weight, errors, confidence.z)
    # The normal approximation fails under one error, so go linearly to the exact limit at none.
    at_none = weight * (1 - math.pow(confidence.level, 1 / weight))
    return errors + at_none + errors * (_normal_margin(weight, 1.0, confidence.z) - at_none)


@lean_routine
def _normal_margin(weight: float, errors: float, z: float) -> float:
    """Return what Wilson's upper limit, corrected for continuity, adds to the errors."""
    if errors + 0.5 >= weight:
        return max(weight - errors, 0.0)
    rate, z2 = (errors + 0.5) / weight, z * z
    spread = z * math.sqrt(rate * (1 - rate) / weight + z2 / (4 * weight * weight))
    return (rate + z2 / (2 * weight) + spread) / (1 + z2 / weight) * weight - errors
