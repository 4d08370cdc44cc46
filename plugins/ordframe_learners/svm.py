"""Support vector machines: one for each pair of classes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit
from sklearn.metrics.pairwise import pairwise_kernels

from ordframe.arrays import Bools, Floats, Ints, Schema
from ordframe.data.wild_values import tamed
from ordframe.encoding import Standardised
from ordframe.errors import UsageError
from ordframe.learner import BaseLearner
from ordframe.parameters import check_choice, check_not_negative, check_positive, check_whole
from ordframe.runtime.linear_svm import best_plane
from ordframe.runtime.threads import blocks, interruptibly, thread_map
from ordframe_learners.weka_encoding import SCALINGS, commonest_labels, filled, weka_encoding
from ordframe_learners.weka_logistic import logistic_coefficients

_CALIBRATION_FOLDS = 3
_CALIBRATION_RIDGE = 1e-8
_COUPLING_STEPS = 100
_CELLS_PER_BLOCK = 2**20
_ROWS_WORTH_THREADS = 500
# libsvm is slow on many rows, and `best_plane` on many columns.
_ROWS_WORTH_A_PLANE = 500
_ROWS_PER_COLUMN_WORTH_A_PLANE = 5
_MOST_STEPS = 10**8
_MOST_ROWS_FOR_A_KERNEL = 100_000  # Of two classes. The time grows with their square or more.
_TINY = 1e-300
_LEVEL = 1e-12
_UNSOLVED = "The support vector machine found no solution. Scale the columns, or lower C."


class _Machine(NamedTuple):
    """Tells two classes apart. Its margin is above 0 for the second."""

    support: Ints
    coefficients: Floats
    """Of the support vectors. A linear machine has none of those, and one for each column."""
    intercept: float
    margins: Callable[[Floats], Floats]
    sigmoid: Sequence[float] = (1.0, 0.0)
    """The slope and the offset that turn a margin into log odds."""

    @classmethod
    def linear(cls, coefficients: Floats, intercept: float) -> Self:
        return cls(
            np.empty(0, int), coefficients, intercept, lambda X: X @ coefficients + intercept
        )


class SVM(BaseLearner):
    """A support vector machine for each pair of classes.

    Parameters
    ----------
    C : The cost of a row on the wrong side of the margin.
    kernel : "rbf" is exp(-gamma |x - y|²), "poly" is (gamma x·y + coef0) ^ degree, and "linear"
        is x·y.
    gamma : None is one over the total variance of the scaled columns.
    degree, coef0 : Of the polynomial.
    scaling : "numbers" standardises the numeric columns. The others are Weka's, and treat the 0/1
        columns of labels in the same way: "range", "standard" or "raw".
    probabilities : "held-out" fits a sigmoid to cross-validated margins, as Platt (1999) does.
        Weka's are "fitted", to the margins of the training rows, and "votes", the share of pairs
        that a class wins.
    tol : libsvm's tolerance. A linear machine on a long table is solved to the optimum.
    decision : As for `FrankHallClassifier`.
    """

    keeps_rows = True

    def __init__(
        self,
        C: float = 1.0,
        *,
        kernel: str = "rbf",
        gamma: float | None = None,
        degree: int = 2,
        coef0: float = 1.0,
        scaling: str = "numbers",
        probabilities: str = "held-out",
        tol: float = 1e-3,
        decision: Any = "mode",
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.scaling = scaling
        self.probabilities = probabilities
        self.tol = tol
        self.decision = decision

    def _check_params(self) -> None:
        check_positive("C", self.C)
        check_choice("kernel", self.kernel, ("rbf", "poly", "linear"))
        if self.gamma is not None:
            check_positive("gamma", self.gamma)
        check_whole("degree", self.degree, 1)
        check_not_negative("coef0", self.coef0)
        check_choice("scaling", self.scaling, ("numbers", *SCALINGS))
        check_choice("probabilities", self.probabilities, ("held-out", "fitted", "votes"))
        check_positive("tol", self.tol)

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        n_rows = int(np.sort(np.bincount(y))[-2:].sum())
        if self.kernel != "linear" and n_rows > _MOST_ROWS_FOR_A_KERNEL:
            raise UsageError(
                f"The {self.kernel} kernel takes up to {_MOST_ROWS_FOR_A_KERNEL:,} rows of any two "
                f"classes, and there are {n_rows:,}. Use kernel=linear, or a sample of the rows."
            )
        encoded = self._learn_encoding(X, y, weights, schema)
        self.gamma_ = float(self.gamma or 1 / (encoded.var(axis=0).sum() or 1))
        self.class_weights_ = np.bincount(y, weights, schema.n_classes)
        self.pairs_ = np.array([*combinations(np.unique(y), 2)], dtype=np.int64).reshape(-1, 2)

        def fit_pair(pair: Ints) -> _Machine:
            rows = np.flatnonzero(np.isin(y, pair))
            machine = self._machine(encoded[rows], y[rows] == pair[1], weights[rows])
            return machine._replace(support=rows[machine.support])

        is_large = len(X) > _ROWS_WORTH_THREADS
        if is_large and len(self.pairs_) == 1:
            self._keep([interruptibly(lambda: fit_pair(self.pairs_[0]))], encoded)
        else:
            self._keep(thread_map(fit_pair, self.pairs_, worthwhile=is_large), encoded)

    def _learn_encoding(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> Floats:
        """Learn how to scale rows, and return these ones scaled."""
        if self.scaling == "numbers":
            X, self.modes_ = tamed(X, y, schema.n_labels), np.full(X.shape[1], np.nan)
            self.encoding_ = Standardised.learn(X, weights, schema)
        else:
            self.modes_ = commonest_labels(X, weights, schema)
            self.encoding_ = weka_encoding(filled(X, self.modes_), weights, schema, self.scaling)
        return self._encode(X)

    def _encode(self, X: Floats) -> Floats:
        encoded = self.encoding_.apply(filled(X, self.modes_))
        return encoded if encoded.shape[1] else np.zeros((len(X), 1))  # The solver needs a column.

    def _machine(self, X: Floats, is_second: Bools, weights: Floats) -> _Machine:
        machine = self._solved(X, is_second, weights)
        if self.probabilities == "votes":
            return machine
        if self.probabilities == "fitted":
            margins, targets = machine.margins(X), is_second.astype(np.float64)
        else:
            margins = self._held_out_margins(X, is_second, weights, machine)
            targets = _softened(is_second)
        return machine._replace(sigmoid=_sigmoid(margins, targets, weights).tolist())

    def _solved(self, X: Floats, is_second: Bools, weights: Floats) -> _Machine:
        is_long = len(X) > max(_ROWS_WORTH_A_PLANE, _ROWS_PER_COLUMN_WORTH_A_PLANE * X.shape[1])
        if self.kernel == "linear" and is_long:
            # libsvm can bear some weights that overflow here.
            with suppress(FloatingPointError), np.errstate(all="raise", under="ignore"):
                return _optimal_linear_machine(X, is_second, self.C * weights)
        return self._solved_by_libsvm(X, is_second, weights)

    def _solved_by_libsvm(self, X: Floats, is_second: Bools, weights: Floats) -> _Machine:
        from sklearn.svm import SVC

        solver = SVC(C=self.C, kernel=self.kernel, tol=self.tol, max_iter=_MOST_STEPS)
        try:
            solver.set_params(**self._kernel_params()).fit(X, is_second, sample_weight=weights)
        except ValueError as fault:
            raise UsageError(_UNSOLVED) from fault
        if solver.fit_status_:
            raise UsageError(_UNSOLVED)
        support, coefficients, intercept = (
            solver.support_,
            solver.dual_coef_[0],
            solver.intercept_[0],
        )
        if self.kernel == "linear":
            return _Machine.linear(coefficients @ X[support], intercept)
        return _Machine(support, coefficients, intercept, solver.decision_function)

    def _held_out_margins(
        self, X: Floats, is_second: Bools, weights: Floats, whole: _Machine
    ) -> Floats:
        """Cross-validate, unless a class has too few rows to appear in every fold."""
        if np.bincount(is_second).min() < _CALIBRATION_FOLDS:
            return whole.margins(X)
        folds, margins = np.empty(len(X), dtype=np.int64), np.empty(len(X))
        folds[np.argsort(is_second, kind="stable")] = np.arange(len(X)) % _CALIBRATION_FOLDS
        for fold in range(_CALIBRATION_FOLDS):
            rest = folds != fold
            solved = self._solved(X[rest], is_second[rest], weights[rest])
            margins[~rest] = solved.margins(X[~rest])
        return margins

    def _keep(self, machines: list[_Machine], encoded: Floats) -> None:
        """Keep the support vectors once for all machines, with a row of coefficients for each."""
        support = np.unique([row for machine in machines for row in machine.support]).astype(int)
        self.vectors_ = encoded[support]
        is_linear = self.kernel == "linear"
        self.coefficients_ = np.zeros(
            (len(machines), encoded.shape[1] if is_linear else len(support))
        )
        for row, machine in zip(self.coefficients_, machines, strict=True):
            places = slice(None) if is_linear else np.searchsorted(support, machine.support)
            row[places] = machine.coefficients
        self.intercepts_ = np.array([machine.intercept for machine in machines])
        self.sigmoids_ = np.array([machine.sigmoid for machine in machines]).reshape(-1, 2)

    def _kernel_params(self) -> dict[str, Any]:
        return {"gamma": self.gamma_, "degree": self.degree, "coef0": self.coef0}

    def _predict_proba(self, X: Floats) -> Floats:
        scores = np.tile(self.class_weights_, (len(X), 1))

        def score(block: slice) -> None:
            margins = self._margins(self._encode(X[block]))
            combine = self._votes if self.probabilities == "votes" else self._coupled
            scores[block] = combine(margins)

        if len(self.pairs_):
            thread_map(score, blocks(len(X), _CELLS_PER_BLOCK // max(self.coefficients_.shape)))
        return np.asarray(scores / scores.sum(axis=1, keepdims=True))

    def _margins(self, encoded: Floats) -> Floats:
        if self.kernel != "linear":
            encoded = pairwise_kernels(
                encoded, self.vectors_, self.kernel, filter_params=True, **self._kernel_params()
            )
        return np.asarray(encoded @ self.coefficients_.T + self.intercepts_)

    def _by_class(self, for_second: Floats, pair_weights: Floats | float = 1.0) -> Floats:
        """Add up each class's part of its pairs, given the second class's part of each."""
        first, second = np.eye(len(self.class_weights_))[self.pairs_.T]
        return np.asarray(
            ((1 - for_second) * pair_weights) @ first + (for_second * pair_weights) @ second
        )

    def _votes(self, margins: Floats) -> Floats:
        """Count the pairs that each class wins. Any class with rows beats each one without."""
        is_present = self.class_weights_ > 0
        return np.asarray(
            self._by_class((margins > 0).astype(np.float64)) + is_present * (~is_present).sum()
        )

    def _coupled(self, margins: Floats) -> Floats:
        """Find the class shares that best explain the pairs' odds (Hastie and Tibshirani 1998)."""
        pair_weights = self.class_weights_[self.pairs_].sum(axis=1) / self.class_weights_.sum()
        slopes, offsets = self.sigmoids_.T
        wanted = self._by_class(expit(margins * slopes + offsets), pair_weights)
        shares = np.tile(1.0 * (self.class_weights_ > 0), (len(margins), 1))
        for _ in range(_COUPLING_STEPS):
            first, second = (shares[:, side] + _TINY for side in self.pairs_.T)
            shares *= wanted / (self._by_class(second / (first + second), pair_weights) + _TINY)
        return np.asarray(shares)


def _optimal_linear_machine(X: Floats, is_second: Bools, costs: Floats) -> _Machine:
    signs, varies = np.where(is_second, 1.0, -1.0), np.ptp(X, axis=0) > 0
    varying, coefficients = X[:, varies], np.zeros(X.shape[1])
    coefficients[varies] = best_plane(varying - varying.mean(axis=0), signs, costs)[:-1]
    return _Machine.linear(coefficients, _middle_intercept(X @ coefficients, signs, costs))


def _middle_intercept(scores: Floats, signs: Floats, costs: Floats) -> float:
    """Return the middle of the intercepts of least loss, which is what Weka and libsvm take."""
    on_margin = signs - scores
    order = np.argsort(on_margin)
    slopes = (costs[order].cumsum() - costs[signs > 0].sum()) / costs.sum()
    ends = np.searchsorted(slopes[:-1], [-_LEVEL, _LEVEL])
    return float(on_margin[order[ends]].mean())


def _softened(is_second: Bools) -> Floats:
    """Return Platt's targets, which stop short of 0 and 1 so that few rows give no certainty."""
    n_first, n_second = np.bincount(is_second)
    return np.asarray(np.where(is_second, (n_second + 1) / (n_second + 2), 1 / (n_first + 2)))


def _sigmoid(margins: Floats, targets: Floats, weights: Floats) -> Floats:
    design = np.column_stack([margins, np.ones(len(margins))])
    sides = np.column_stack([targets, 1 - targets])
    return np.asarray(
        logistic_coefficients(design, sides * weights[:, None], _CALIBRATION_RIDGE)[0]
    )
