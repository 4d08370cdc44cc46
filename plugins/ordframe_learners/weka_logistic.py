"""Weka's Logistic, after le Cessie and van Houwelingen (1992).

Its ridge acts on each class's difference from the last. scikit-learn's treats all classes alike,
which is another model, so this one minimises its own loss with SciPy.
"""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from ordframe.arrays import Bools, Floats, Ints, Schema
from ordframe.learner import BaseLearner
from ordframe.parameters import check_not_negative, check_whole
from ordframe.runtime.threads import one_blas_thread
from ordframe_learners.weka_encoding import commonest_labels, filled, weka_encoding

_DISTINCT_LIKE_AN_ID = 0.99
_MOST_STEPS = 10_000


class WekaLogistic(BaseLearner):
    """Multinomial logistic regression as in Weka: by default with almost no penalty.

    Parameters
    ----------
    ridge : Times the sum of the squared coefficients of the standardised columns (Weka's -R).
    max_iter : The most steps of the solver; None runs until it converges (-M).
    decision : As for `FrankHallClassifier`.
    """

    def __init__(
        self, ridge: float = 1e-8, *, max_iter: int | None = None, decision: Any = "mode"
    ) -> None:
        self.ridge = ridge
        self.max_iter = max_iter
        self.decision = decision

    def _check_params(self) -> None:
        check_not_negative("ridge", self.ridge)
        check_whole("max_iter", self.max_iter, 1, or_none=True)

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        self.modes_ = commonest_labels(X, weights, schema)
        X = filled(X, self.modes_)
        self.encoding_ = weka_encoding(X, weights, schema, "standard", _is_useful(X, schema))
        self.is_present_ = np.bincount(y, minlength=schema.n_classes) > 0
        design = np.column_stack([self.encoding_.apply(X), np.ones(len(X))])
        counts = np.eye(schema.n_classes)[y] * weights[:, None]
        self.coefficients_ = logistic_coefficients(design, counts, self.ridge, self.max_iter)

    def _predict_proba(self, X: Floats) -> Floats:
        encoded = self.encoding_.apply(filled(X, self.modes_))
        logits = encoded @ self.coefficients_[:, :-1].T + self.coefficients_[:, -1]
        return np.asarray(softmax(np.where(self.is_present_, logits, -np.inf), axis=1))


@one_blas_thread()
def logistic_coefficients(
    design: Floats, counts: Floats, ridge: float, max_iter: int | None = None
) -> Floats:
    """Return a row for each class, from each row's weight in each class.

    The last column of `design` is the intercept's, which is free of the ridge. The last class
    keeps coefficients of 0, and so does any class without weight.
    """
    totals = counts.sum(axis=0)
    coefficients = np.zeros((len(totals), design.shape[1]))
    present, free = np.flatnonzero(totals), np.flatnonzero(totals[:-1])
    if len(present) < 2:
        return coefficients
    shares = np.ascontiguousarray(counts.T[present]) / totals.sum()
    row_shares, columns = shares.sum(axis=0), np.ascontiguousarray(design.T)
    penalties = np.append(np.full(design.shape[1] - 1, ridge / totals.sum()), 0)

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        coefficients[free] = trial = flat.reshape(len(free), -1)
        logits = coefficients[present] @ columns
        logits -= logits.max(axis=0)
        odds = np.exp(logits)
        sums = odds.sum(axis=0)
        loss = row_shares @ np.log(sums) - np.vdot(shares, logits) + (penalties * trial**2).sum()
        residuals = odds * (row_shares / sums) - shares
        return loss, (residuals[: len(free)] @ design + 2 * penalties * trial).ravel()

    coefficients[free, -1] = np.log((totals[free] + 1) / (totals[-1] + 1))
    options = {"maxiter": max_iter or _MOST_STEPS, "ftol": 1e-12, "gtol": 1e-10, "maxcor": 30}
    start = coefficients[free].ravel()
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
    coefficients[free] = best.x.reshape(len(free), -1)
    return coefficients


def _is_useful(X: Floats, schema: Schema) -> Bools:
    """Rule out the columns that never vary, and nominal ones in which nearly all labels differ."""
    is_useful = np.fmin.reduce(X) < np.fmax.reduce(X)
    for column in np.flatnonzero(schema.n_labels):
        is_useful[column] &= len(np.unique(X[:, column])) <= _DISTINCT_LIKE_AN_ID * len(X)
    return np.asarray(is_useful)
