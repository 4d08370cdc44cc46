"""Weka's RandomForest.

Its trees give each label of a nominal attribute a branch. scikit-learn's are binary, which moves
the accuracy by several points where an attribute has many labels.
"""

from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints, Schema
from ordframe.learner import BaseLearner
from ordframe.parameters import check_not_negative, check_whole
from ordframe.runtime.kernels.shuffling import first_state
from ordframe.runtime.kernels.trees import Nodes
from ordframe.runtime.threads import blocks, thread_map
from ordframe_learners.compiled_learner import checked_queries, plain, sorted_table
from ordframe_learners.kernels import random_tree, tree

_CELLS_WORTH_THREADS = 2**11
_QUERIES_PER_BLOCK = 4096


class WekaForest(BaseLearner):
    """A random forest of trees that split by entropy, with a branch for each label.

    Parameters
    ----------
    n_trees : How many trees (Weka's -I).
    n_tried : How many attributes each split chooses from; None is 1 + log2 of their number (-K).
    max_depth : The most tests on any path; None for no limit (-depth).
    min_leaf : A node with less than twice this many rows is not split (-M).
    seed : Seeds the choice of rows and attributes (-S).
    decision : As for `FrankHallClassifier`.
    """

    def __init__(
        self,
        n_trees: int = 100,
        *,
        n_tried: int | None = None,
        max_depth: int | None = None,
        min_leaf: float = 1.0,
        seed: int = 1,
        decision: Any = "mode",
    ) -> None:
        self.n_trees = n_trees
        self.n_tried = n_tried
        self.max_depth = max_depth
        self.min_leaf = min_leaf
        self.seed = seed
        self.decision = decision

    def _check_params(self) -> None:
        check_whole("n_trees", self.n_trees, 1)
        check_whole("n_tried", self.n_tried, 1, or_none=True)
        check_whole("max_depth", self.max_depth, 1, or_none=True)
        check_not_negative("min_leaf", self.min_leaf)
        check_whole("seed", self.seed, -(2**63))

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        table, classes = sorted_table(X, weights, schema), plain(y, np.int64)
        chances = table.weights / table.weights.sum()
        self.n_columns_, self.n_classes_ = X.shape[1], int(schema.n_classes)

        def grow(number: int) -> tuple[Nodes, Floats]:
            random = np.random.default_rng([first_state(self.seed), number])
            draws = random.multinomial(len(X), chances)
            bagged, bag = table._replace(weights=draws.astype(np.float64)), np.flatnonzero(draws)
            grown = random_tree.fit(bagged, classes, self.n_classes_, bag, self._settings(random))
            return grown.nodes, grown.probabilities.copy()  # The copy lets go of the counts.

        is_large = X.size > _CELLS_WORTH_THREADS
        self.trees_ = thread_map(grow, range(self.n_trees), worthwhile=is_large)

    def _settings(self, random: np.random.Generator) -> random_tree.Settings:
        return random_tree.Settings(
            float(self.min_leaf),
            int(self.max_depth or -1),
            int(self.n_tried or self.n_columns_.bit_length()),
            np.arange(self.n_columns_),
            random.integers(2**48, size=1),
        )

    def _predict_proba(self, X: Floats) -> Floats:
        queries, totals = checked_queries(X, self.n_columns_), np.zeros((len(X), self.n_classes_))

        def add_votes(block: slice) -> None:
            votes = np.empty_like(totals[block])
            for nodes, shares in self.trees_:
                tree.predict(tree.Tree(nodes, shares, shares, shares), queries[block], votes)
                totals[block] += votes

        thread_map(add_votes, blocks(len(X), _QUERIES_PER_BLOCK))
        return totals / len(self.trees_)

    def _set_state(self, state: dict[str, Any], version: int) -> None:
        super()._set_state(state, version)
        for nodes, shares in self.trees_:
            stored = tree.Tree(nodes, shares, shares, shares)._asdict()
            tree.restore(stored, self.n_columns_, self.n_classes_)
