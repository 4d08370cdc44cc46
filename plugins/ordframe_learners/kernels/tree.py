"""Weka's decision trees, and the way of a row through one. A missing value takes every branch."""

from typing import Any, NamedTuple

import numpy as np

from ordframe.arrays import Floats, Ints, check_array, check_indexes
from ordframe.runtime.compiled import kernel, lean_routine, routine
from ordframe.runtime.kernels.trees import NODE, Nodes, branch_of, check_nodes, columns_needed
from ordframe_learners.kernels.counts import copy_counts, normalise, total


class Tree(NamedTuple):
    """Node 0 is the root. The other arrays have a row of classes for each node."""

    nodes: Nodes
    counts: Floats
    """Of the rows that grew the tree."""
    held_out: Floats
    """Of the rows that pruned it, if any were set aside."""
    probabilities: Floats


def restore(stored: dict[str, Any], n_columns: int, n_classes: int) -> Tree:
    tree = Tree(**stored)
    check_nodes(tree.nodes)
    check_indexes(columns_needed(tree.nodes), n_columns + 1)
    for by_class in tree[1:]:
        check_array(by_class, np.float64, len(tree.nodes), n_classes)
    return tree


@lean_routine
def _descend(nodes: Nodes, row: Floats, weight: float, reached: Ints, parts: Floats) -> int:
    """List every node that a row reaches, with its part of `weight`; return how many there are."""
    reached[0], parts[0] = 0, weight
    visited, listed = 0, 1
    while visited < listed:
        node, part = nodes[reached[visited]], parts[visited]
        visited += 1
        if node["n_children"] == 0:
            continue
        first, branch = node["first_child"], branch_of(row[node["attribute"]], node["threshold"])
        if 0 <= branch < node["n_children"]:
            reached[listed], parts[listed] = first + branch, part
            listed += 1
            continue
        for child in range(first, first + node["n_children"]):
            if nodes[child]["share"] > 0:
                reached[listed], parts[listed] = child, nodes[child]["share"] * part
                listed += 1
    return listed


@lean_routine
def estimate(counts: Floats, pseudo_count: float, parents: Floats, probabilities: Floats) -> None:
    """Set a node's probabilities from its counts, or to its parent's if it has none."""
    if total(counts) <= 0:
        copy_counts(parents, probabilities)
        return
    for label in range(len(counts)):
        probabilities[label] = counts[label] + pseudo_count
    normalise(probabilities)


@routine
def finish(nodes: Nodes, counts: Floats, held_out: Floats, pseudo_count: float) -> Tree:
    """Return the part of a pruned tree that the root still reaches, with its probabilities."""
    old, parent = np.zeros(len(nodes), np.int64), np.zeros(len(nodes), np.int64)
    size, new = 1, 0
    while new < size:
        for branch in range(nodes[old[new]]["n_children"]):
            old[size], parent[size] = nodes[old[new]]["first_child"] + branch, new
            size += 1
        new += 1

    kept, numbers = np.empty(size, NODE), np.empty((3, size, counts.shape[1]))
    probabilities, next_child = numbers[2], 1
    for new in range(size):
        kept[new] = nodes[old[new]]
        kept[new]["first_child"] = next_child
        next_child += kept[new]["n_children"]
        for label in range(counts.shape[1]):
            numbers[0, new, label] = counts[old[new], label]
            numbers[1, new, label] = held_out[old[new], label]
            probabilities[new, label] = numbers[0, new, label] + numbers[1, new, label]
        estimate(probabilities[new], pseudo_count, probabilities[parent[new]], probabilities[new])
    return Tree(kept, numbers[0], numbers[1], probabilities)


@kernel
def predict(tree: Tree, queries: Floats, probabilities: Floats) -> None:
    reached, parts = np.empty(len(tree.nodes), np.int64), np.empty(len(tree.nodes))
    mixtures = np.empty(tree.probabilities.shape)
    for query in range(len(queries)):
        listed = _descend(tree.nodes, queries[query], 1.0, reached, parts)
        if parts[listed - 1] == 1:  # The whole row went to one leaf.
            copy_counts(tree.probabilities[reached[listed - 1]], probabilities[query])
        else:
            _mix_upward(tree, queries[query], reached[:listed], mixtures)
            copy_counts(mixtures[0], probabilities[query])


@lean_routine
def _mix_upward(tree: Tree, row: Floats, reached: Ints, mixtures: Floats) -> None:
    """Give each node that a row reaches the mixture of its children, which rounds as Weka does."""
    for index in range(len(reached) - 1, -1, -1):
        node, mixture = tree.nodes[reached[index]], mixtures[reached[index]]
        if node["n_children"] == 0:
            copy_counts(tree.probabilities[reached[index]], mixture)
            continue
        first, branch = node["first_child"], branch_of(row[node["attribute"]], node["threshold"])
        if 0 <= branch < node["n_children"]:
            copy_counts(mixtures[first + branch], mixture)
            continue
        for label in range(len(mixture)):
            mixture[label] = 0.0
            for child in range(first, first + node["n_children"]):
                if tree.nodes[child]["share"] > 0:
                    mixture[label] += tree.nodes[child]["share"] * mixtures[child, label]
