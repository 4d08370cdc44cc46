"""Fitted scikit-learn estimators as plain arrays that give the same answers.

scikit-learn does not promise that one version can load another's objects, so files hold these.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit, softmax

from ordframe.arrays import Bools, Floats, Ints, starts_of
from ordframe.runtime.compiled import kernel

_LEAF = -1


class Trees(NamedTuple):
    """The nodes of many trees, end to end. Children are counted from their tree's root."""

    roots: Ints
    columns: Ints
    """For each tree, the first column of the totals that its leaves add to."""
    features: Ints
    """`_LEAF` for a leaf."""
    thresholds: Floats
    missing_goes_left: Bools
    left: Ints
    right: Ints
    values: Floats


@dataclass(frozen=True, eq=False)
class StoredLogistic:
    coefficients: Floats
    intercepts: Floats

    @classmethod
    def of(cls, fitted: Any) -> Self:
        return cls(fitted.coef_, fitted.intercept_)

    def predict_proba(self, X: Floats) -> Floats:
        return _from_logits(X @ self.coefficients.T + self.intercepts)


@dataclass(frozen=True, eq=False)
class StoredForest:
    trees: Trees

    @classmethod
    def of(cls, fitted: Any) -> Self:
        trees = [
            (
                np.where(tree.children_left < 0, _LEAF, tree.feature),
                tree.threshold,
                tree.missing_go_to_left,
                tree.children_left,
                tree.children_right,
                tree.value[:, 0] * (tree.children_left < 0)[:, np.newaxis],  # Zeros compress.
            )
            for tree in (member.tree_ for member in fitted.estimators_)
        ]
        return cls(_joined(trees, np.zeros(len(trees), np.int64)))

    def predict_proba(self, X: Floats) -> Floats:
        totals = np.zeros((len(X), self.trees.values.shape[1]))
        # scikit-learn's trees see their rows in single precision.
        _add_leaves(self.trees, X.astype(np.float32).astype(np.float64, order="C"), totals)
        return totals / len(self.trees.roots)


@dataclass(frozen=True, eq=False)
class StoredBoosting:
    baseline: Floats
    trees: Trees

    @classmethod
    def of(cls, fitted: Any) -> Self:
        # scikit-learn has no public way to these trees. A test holds it to this one.
        rounds, baseline = fitted._predictors, fitted._baseline_prediction.ravel()
        trees = [
            (
                np.where(nodes["is_leaf"], _LEAF, nodes["feature_idx"]),
                nodes["num_threshold"],
                nodes["missing_go_to_left"],
                nodes["left"],
                nodes["right"],
                nodes["value"][:, np.newaxis],
            )
            for nodes in (tree.nodes for each_round in rounds for tree in each_round)
        ]
        return cls(baseline, _joined(trees, np.arange(len(trees), dtype=np.int64) % len(baseline)))

    def predict_proba(self, X: Floats) -> Floats:
        """Answer as the classifier."""
        return _from_logits(self._totals(X))

    def predict(self, X: Floats) -> Floats:
        """Answer as the regressor, under its default loss."""
        return self._totals(X)[:, 0]

    def _totals(self, X: Floats) -> Floats:
        totals = np.tile(self.baseline, (len(X), 1))
        _add_leaves(self.trees, np.ascontiguousarray(X), totals)
        return totals


def _joined(trees: Sequence[Sequence[Any]], columns: Ints) -> Trees:
    """Join trees, each given as its node arrays in the order of the fields of `Trees`."""
    roots = starts_of([tree[0] for tree in trees])[:-1]
    types = (np.int64, np.float64, np.bool_, np.int64, np.int64, np.float64)
    fields = zip(zip(*trees, strict=True), types, strict=True)
    arrays: list[Any] = [np.concatenate(parts).astype(dtype) for parts, dtype in fields]
    return Trees(roots, columns, *arrays)


def _from_logits(logits: Floats) -> Floats:
    """Return probabilities. Two classes have a single logit, that of the second."""
    if logits.shape[1] > 1:
        return np.asarray(softmax(logits, axis=1))
    second = expit(logits)
    return np.hstack([1 - second, second])


@kernel
def _add_leaves(trees: Trees, rows: Floats, totals: Floats) -> None:
    for tree, root in enumerate(trees.roots):
        for row in range(len(rows)):
            node = root
            while trees.features[node] != _LEAF:
                value = rows[row, trees.features[node]]
                is_missing = np.isnan(value)
                goes_left = (
                    trees.missing_goes_left[node] if is_missing else value <= trees.thresholds[node]
                )
                node = root + (trees.left[node] if goes_left else trees.right[node])
            for offset in range(trees.values.shape[1]):
                totals[row, trees.columns[tree] + offset] += trees.values[node, offset]
