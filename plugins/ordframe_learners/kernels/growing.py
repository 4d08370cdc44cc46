"""Growing a tree from the top down, under any rule for choosing splits."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ordframe.arrays import Floats, Ints, Rows
from ordframe.runtime.compiled import kernel, lean_routine, routine
from ordframe.runtime.kernels.trees import NODE, Nodes, branch_of
from ordframe_learners.kernels.counts import (
    clear_table,
    copy_counts,
    copy_table,
    first_largest,
    total,
)
from ordframe_learners.kernels.splits import Search
from ordframe_learners.kernels.tables import SortedTable

NO_SPLIT = -1
TOLERANCE = 1e-6


class NodeRows(NamedTuple):
    """The rows at a node, listed as in `SortedTable.lists`, with the first list's weights."""

    lists: Rows
    weights: Floats


class Division(NamedTuple):
    """A node's children's samples end to end. Child `c` has rows `starts[c]` to `starts[c + 1]`."""

    lists: Rows
    weights: Floats
    starts: Ints
    n_lists: int
    largest: int
    """The child to leave until last, which keeps few divisions in memory."""


SplitRule = Callable[[Search, SortedTable, Rows, Any], tuple[int, float]]


def grower(choose_split: SplitRule) -> Callable[..., tuple[Nodes, Floats]]:
    """Return a routine that grows a tree and gives its nodes and their class counts.

    `choose_split(search, table, lists, settings)` returns an attribute and threshold, or
    `NO_SPLIT`, and hands the children's counts to `keep_as_best`. Its settings have a `min_leaf`.
    """

    @routine
    def grow(
        search: Search,
        table: SortedTable,
        root: NodeRows,
        at_root: Floats,
        settings: Any,
        max_depth: int,
    ) -> tuple[Nodes, Floats]:
        nodes, counts = _with_room(np.empty(0, NODE), np.empty((0, len(at_root))), 1)
        branches = np.empty(len(search.y), np.int32)
        copy_counts(at_root, counts[0])
        size, pending = 1, [(0, 0, root)]
        while pending:
            node, depth, sample = pending.pop()
            if depth == max_depth or _is_final(counts[node], settings.min_leaf):
                continue
            set_weights(search, sample)
            attribute, threshold = choose_split(search, table, sample.lists, settings)
            if attribute == NO_SPLIT:
                continue
            n_children = table.n_labels[attribute] or 2
            if size + n_children > len(nodes):
                nodes, counts = _with_room(nodes, counts, size + n_children)
            _attach_children(search, nodes, counts, node, size, n_children)
            nodes[node]["attribute"], nodes[node]["threshold"] = attribute, threshold
            division = divide(table.values, nodes, node, sample, branches)
            for turn in range(n_children):
                branch = (division.largest + turn) % n_children
                if not _is_final(counts[size + branch], settings.min_leaf):
                    pending.append((size + branch, depth + 1, sample_of(division, branch)))
            size += n_children
        return nodes[:size], counts[:size]

    return grow


@routine
def class_counts(sample: NodeRows, y: Ints, n_classes: int) -> Floats:
    counts = np.zeros(n_classes)
    for index in range(len(sample.weights)):
        counts[y[sample.lists[0, index]]] += sample.weights[index]
    return counts


@kernel
def samples_at(
    depth: int, table: SortedTable, nodes: Nodes, root: NodeRows
) -> list[tuple[int, NodeRows]]:
    """Return the nodes at one depth, each with its rows."""
    level, branches = [(0, root)], np.empty(len(table.weights), np.int32)
    for _ in range(depth):
        parents, level = level, level[:0]
        for node, sample in parents:
            if nodes[node]["n_children"] > 0:
                division = divide(table.values, nodes, node, sample, branches)
                for branch in range(nodes[node]["n_children"]):
                    level.append((nodes[node]["first_child"] + branch, sample_of(division, branch)))
    return level


@lean_routine
def set_weights(search: Search, sample: NodeRows) -> None:
    for index in range(len(sample.weights)):
        search.weights[np.uint32(sample.lists[0, index])] = sample.weights[index]


@lean_routine
def set_shares(counts: Floats, shares: Floats) -> None:
    """Set each branch's share of the known rows; equal shares if there are none."""
    for branch in range(len(counts)):
        shares[branch] = total(counts[branch])
    weight = total(shares[: len(counts)])
    for branch in range(len(counts)):
        shares[branch] = shares[branch] / weight if weight > 0 else 1 / len(counts)


@lean_routine
def spread_missing(search: Search, values: Floats, rows: Rows, counts: Floats) -> None:
    """Add to every branch its share of each of `rows` whose value is missing."""
    shares = search.shares
    set_shares(counts, shares)
    for index in range(len(rows)):
        row = rows[index]
        if np.isnan(values[row]):
            for branch in range(len(counts)):
                counts[branch, search.y[row]] += shares[branch] * search.weights[row]


@lean_routine
def keep_as_best(search: Search, counts: Floats) -> None:
    copy_table(counts, search.best)
    copy_counts(search.shares[: len(counts)], search.best_shares)


@lean_routine
def has_two_large_branches(counts: Floats, min_leaf: float) -> bool:
    n_large = 0
    for branch in range(len(counts)):
        n_large += total(counts[branch]) >= min_leaf
    return n_large >= 2


@routine
def divide(columns: Floats, nodes: Nodes, node: int, sample: NodeRows, branches: Rows) -> Division:
    """Deal a node's rows to its children, keeping every list's order. `branches` is workspace."""
    first_child, n_lists = nodes[node]["first_child"], len(sample.lists)
    children = nodes[first_child : first_child + nodes[node]["n_children"]]
    starts, ends = np.zeros(len(children) + 1, np.int64), np.empty(len(children), np.int64)
    values, threshold = columns[nodes[node]["attribute"]], nodes[node]["threshold"]
    _route(values, threshold, sample.lists[0], children, branches, starts)
    lists, weights = np.empty(starts[-1] * n_lists, np.int32), np.empty(starts[-1])
    division = Division(lists, weights, starts, n_lists, first_largest(children["share"]))
    _deal_weights(sample, children, branches, division, ends)
    for place in range(n_lists):
        for child in range(len(children)):
            ends[child] = starts[child] * n_lists + place * (starts[child + 1] - starts[child])
        _deal_rows(sample.lists[place], children, branches, lists, ends)
    return division


@routine
def sample_of(division: Division, child: int) -> NodeRows:
    start, stop, n_lists = division.starts[child], division.starts[child + 1], division.n_lists
    lists = division.lists[start * n_lists : stop * n_lists].reshape(n_lists, stop - start)
    return NodeRows(lists, division.weights[start:stop])


@lean_routine
def _route(
    values: Floats, threshold: float, rows: Rows, children: Nodes, branches: Rows, starts: Ints
) -> None:
    """Note each row's branch, and where each child's rows will start."""
    n_missing = 0
    for index in range(len(rows)):
        row = np.uint32(rows[index])
        branch = branches[row] = branch_of(values[row], threshold)
        if branch < 0:
            n_missing += 1
        else:
            starts[np.uint64(branch + 1)] += 1
    for child in range(len(children)):
        starts[child + 1] += starts[child] + (n_missing if children[child]["share"] > 0 else 0)


@lean_routine
def _deal_rows(rows: Rows, children: Nodes, branches: Rows, lists: Rows, ends: Ints) -> None:
    for index in range(len(rows)):
        row = rows[index]
        branch = branches[np.uint32(row)]
        if branch >= 0:
            lists[np.uint64(ends[np.uint32(branch)])] = row
            ends[np.uint32(branch)] += 1
            continue
        for child in range(len(children)):
            if children[child]["share"] > 0:
                lists[ends[child]] = row
                ends[child] += 1


@lean_routine
def _deal_weights(
    sample: NodeRows, children: Nodes, branches: Rows, division: Division, ends: Ints
) -> None:
    for child in range(len(children)):
        ends[child] = division.starts[child]
    for index in range(len(sample.weights)):
        branch, weight = branches[np.uint32(sample.lists[0, index])], sample.weights[index]
        if branch >= 0:
            division.weights[np.uint64(ends[np.uint32(branch)])] = weight
            ends[np.uint32(branch)] += 1
            continue
        for child in range(len(children)):
            if children[child]["share"] > 0:
                division.weights[ends[child]] = children[child]["share"] * weight
                ends[child] += 1


@lean_routine
def _is_final(counts: Floats, min_leaf: float) -> bool:
    weight = total(counts)
    return weight < 2 * min_leaf or weight - counts[first_largest(counts)] < TOLERANCE


@lean_routine
def _attach_children(
    search: Search, nodes: Nodes, counts: Floats, node: int, first: int, n_children: int
) -> None:
    nodes[node]["first_child"], nodes[node]["n_children"] = first, n_children
    for branch in range(n_children):
        nodes[first + branch]["share"] = search.best_shares[branch]
        copy_counts(search.best[branch], counts[first + branch])


@routine
def _with_room(nodes: Nodes, counts: Floats, needed: int) -> tuple[Nodes, Floats]:
    size = 2 * needed + 14
    more_nodes, more_counts = np.zeros(size, NODE), np.empty((size, counts.shape[1]))
    for node in range(len(nodes)):
        more_nodes[node] = nodes[node]
    clear_table(more_counts)
    copy_table(counts, more_counts)
    return more_nodes, more_counts
