"""Learners over scikit-learn that take nominal and missing values, in any units.

Each keeps only plain arrays of its fitted classifier, since scikit-learn does not promise that one
version can load another's objects.
"""

from typing import Any

import numpy as np
from joblib import parallel_config
from scipy.special import expit, softmax

from ordframe.arrays import Floats, Ints, Schema
from ordframe.data.wild_values import tamed
from ordframe.encoding import Standardised
from ordframe.meta.adapter import AdaptedLearner
from ordframe.parameters import check_positive, check_whole
from ordframe.runtime.kernels.trees import BinaryTree, Ensemble
from ordframe.runtime.threads import one_blas_thread, thread_count

_ROWS_WORTH_THREADS = 2000


class Logistic(AdaptedLearner):
    """Multinomial logistic regression on standardised columns.

    Parameters
    ----------
    C : The inverse strength of the ridge penalty.
    decision : As for `FrankHallClassifier`.
    """

    def __init__(self, C: float = 1.0, *, decision: Any = "mode") -> None:
        self.C = C
        self.decision = decision

    def _check_params(self) -> None:
        check_positive("C", self.C)

    def _new_estimator(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(max_iter=2000)

    @one_blas_thread()
    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        # The same as setting C, a parameter that scikit-learn 1.10 renames.
        super()._fit(tamed(X, y, schema.n_labels), y, self.C * weights, schema)

    def _learn_encoding(self, X: Floats, weights: Floats, schema: Schema) -> Standardised:
        return Standardised.learn(X, weights, schema)

    def _kept(self, estimator: Any) -> tuple[Floats, Floats]:
        return estimator.coef_, estimator.intercept_

    def _answer(self, encoded: Floats) -> Floats:
        coefficients, intercepts = self.estimator_
        return _from_logits(encoded @ coefficients.T + intercepts)


class _Trees(AdaptedLearner):
    def _tree_params(self) -> dict[str, Any]:
        return {name: value for name, value in self.get_params().items() if name != "decision"}

    def _learn_encoding(self, X: Floats, weights: Floats, schema: Schema) -> Standardised:
        return Standardised.learn(X, weights, schema).keeping_gaps(X)


class Forest(_Trees):
    """A random forest. The parameters are those of scikit-learn's `RandomForestClassifier`."""

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        random_state: int | None = 1,
        decision: Any = "mode",
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state
        self.decision = decision

    def _check_params(self) -> None:
        check_whole("n_estimators", self.n_estimators, 1)
        _check_tree_params(self)

    def _new_estimator(self) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(**self._tree_params())

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        n_jobs = thread_count() if len(X) >= _ROWS_WORTH_THREADS else 1
        with parallel_config("threading", n_jobs=n_jobs):
            super()._fit(X, y, weights, schema)

    def _kept(self, estimator: Any) -> Ensemble:
        trees = [
            BinaryTree.of_links(
                tree.feature,
                tree.threshold,
                tree.missing_go_to_left,
                tree.children_left,
                tree.children_right,
                tree.value[:, 0],
            )
            for tree in (member.tree_ for member in estimator.estimators_)
        ]
        return Ensemble.of(trees, np.zeros(estimator.n_classes_))

    def _answer(self, encoded: Floats) -> Floats:
        # scikit-learn's trees see their rows in single precision.
        totals: Floats = self.estimator_.totals(encoded.astype(np.float32).astype(np.float64))
        return totals / len(self.estimator_.roots)


class Boosting(_Trees):
    """Gradient-boosted trees. The parameters are those of `HistGradientBoostingClassifier`."""

    def __init__(
        self,
        max_iter: int = 100,
        *,
        learning_rate: float = 0.1,
        max_depth: int | None = None,
        min_samples_leaf: int = 20,
        random_state: int | None = 1,
        decision: Any = "mode",
    ) -> None:
        self.max_iter = max_iter
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state
        self.decision = decision

    @property
    def n_iter_(self) -> int:
        """The number of rounds that were fitted."""
        trees = self.estimator_
        return 0 if trees is None else len(trees.roots) // len(trees.baseline)

    def _check_params(self) -> None:
        check_whole("max_iter", self.max_iter, 1)
        check_positive("learning_rate", self.learning_rate)
        _check_tree_params(self)

    def _new_estimator(self) -> Any:
        from sklearn.ensemble import HistGradientBoostingClassifier

        # Stopping early needs two rows of each class. Without a penalty, rare classes diverge.
        return HistGradientBoostingClassifier(
            early_stopping=False, l2_regularization=1.0, **self._tree_params()
        )

    def _kept(self, estimator: Any) -> Ensemble:
        return boosted_trees(estimator)

    def _answer(self, encoded: Floats) -> Floats:
        return _from_logits(self.estimator_.totals(encoded))


def boosted_trees(fitted: Any) -> Ensemble:
    """Return the trees of scikit-learn's histogram boosting. Their totals are its raw scores."""
    # scikit-learn has no public way to these trees. A test holds it to this one.
    trees = [
        BinaryTree.of_links(
            np.where(nodes["is_leaf"], -1, nodes["feature_idx"]),
            nodes["num_threshold"],
            nodes["missing_go_to_left"],
            nodes["left"],
            nodes["right"],
            nodes["value"][:, np.newaxis],
        )
        for nodes in (tree.nodes for each_round in fitted._predictors for tree in each_round)
    ]
    return Ensemble.of(trees, fitted._baseline_prediction.ravel())


def _from_logits(logits: Floats) -> Floats:
    """Return probabilities. Two classes have a single logit, that of the second."""
    if logits.shape[1] > 1:
        return np.asarray(softmax(logits, axis=1))
    second = expit(logits)
    return np.hstack([1 - second, second])


def _check_tree_params(learner: Forest | Boosting) -> None:
    check_whole("max_depth", learner.max_depth, 1, or_none=True)
    check_whole("min_samples_leaf", learner.min_samples_leaf, 1)
    check_whole("random_state", learner.random_state, 0, or_none=True)
