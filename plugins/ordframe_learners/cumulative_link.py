"""The cumulative logit model, P(rank <= k) = sigmoid(cut[k] - score), fitted by Newton's method."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from ordframe.arrays import Floats, Ints

_MOST_HALVINGS = 30
_SETTLED = 1e-14  # The fall in loss that a step promises, per unit of weight.
_LEAST_SHARE = 1e-10  # Keeps the first cuts apart, however light a class is.
_CUT_DAMPING = 1e-10  # Keeps the Hessian regular where a cut separates its classes perfectly.


def class_probabilities(scores: Floats, cuts: Floats) -> Floats:
    """Return a row of probabilities for each score."""
    at_most: Floats = expit(cuts - scores[:, None])
    return np.diff(at_most, prepend=0.0, append=1.0, axis=1)


def row_space(columns: Floats) -> Floats:
    """Return orthonormal directions that span the rows, where all ridge coefficients lie."""
    return np.linalg.qr(columns.T).Q


class _RowTerms(NamedTuple):
    """The derivatives of each row's loss, by the cuts above and below its class."""

    upper_slope: Floats
    lower_slope: Floats
    upper_bend: Floats
    lower_bend: Floats
    gap_bend: Floats


class CumulativeLink:
    """A fit in progress. The loss is the negative log-likelihood plus ½ Σ penalty · coefficient².

    Only the classes that have rows take part, so that the best cuts are finite and distinct.
    """

    def __init__(self, columns: Floats, y: Ints, weights: Floats) -> None:
        self._columns, self._weights = columns, weights
        self._present, self._ranks = np.unique(y, return_inverse=True)
        is_rank = self._ranks[:, None] == np.arange(len(self._present))
        self._upper_cut, self._lower_cut = is_rank[:, :-1] * 1.0, is_rank[:, 1:] * 1.0
        shares = np.bincount(self._ranks, weights) / weights.sum()
        shares = (shares + _LEAST_SHARE) / (1 + _LEAST_SHARE * len(shares))
        self._width = columns.shape[1]
        self._parameters = np.append(np.zeros(self._width), logit(shares.cumsum()[:-1]))

    @property
    def coefficients(self) -> Floats:
        """One for each column."""
        return self._parameters[: self._width]

    def cuts(self, n_classes: int) -> Floats:
        """Return all `n_classes - 1` cuts. A class without rows gets no width, or lies at ±inf."""
        n_present_below = np.searchsorted(self._present, np.arange(1, n_classes))
        return self._bounds(self._parameters)[n_present_below]

    def converge(self, penalties: Floats, most_steps: int = 100) -> None:
        """Step to the least loss."""
        for _ in range(most_steps):
            gradient, hessian = self.derivatives(penalties)
            step = np.asarray(np.linalg.solve(hessian, gradient), dtype=np.float64)
            self.descend(step, penalties)
            if gradient @ step <= _SETTLED * self._weights.sum():
                return

    def descend(self, step: Floats, penalties: Floats) -> None:
        """Subtract the step, halved until the loss does not rise beyond rounding."""
        ceiling = self._loss(self._parameters, penalties) * (1 + 1e-12)
        for halvings in range(_MOST_HALVINGS):
            moved = self._parameters - step / 2**halvings
            if self._loss(moved, penalties) <= ceiling:
                self._parameters = moved
                return

    def derivatives(self, penalties: Floats) -> tuple[Floats, Floats]:
        """Return the gradient and Hessian of the loss, by the coefficients and then the cuts."""
        terms = self._row_terms()
        columns, upper, lower = self._columns, self._upper_cut, self._lower_cut
        by_score = -(terms.upper_slope + terms.lower_slope)
        gradient = np.append(
            by_score @ columns + penalties * self.coefficients,
            terms.upper_slope @ upper + terms.lower_slope @ lower,
        )
        rooted = columns * np.sqrt(terms.upper_bend + terms.lower_bend)[:, None]
        bends = upper * terms.upper_bend[:, None] + lower * terms.lower_bend[:, None]
        gaps = upper - lower
        mixed = -columns.T @ bends
        hessian = np.block(
            [[rooted.T @ rooted, mixed], [mixed.T, gaps.T @ (gaps * terms.gap_bend[:, None])]]
        )
        hessian[np.diag_indices_from(hessian)] += np.append(
            penalties, bends.sum(axis=0) + _CUT_DAMPING
        )
        return gradient, hessian

    def held_out_scores(self, penalties: Floats) -> Floats:
        """Return each row's score as if it had been left out, by one Newton step from the fit."""
        terms, columns = self._row_terms(), self._columns
        hessian = self.derivatives(penalties)[1][: self._width, : self._width]
        variances = np.einsum("ij,ij->i", columns @ np.linalg.inv(hessian), columns)
        leverages = (terms.upper_bend + terms.lower_bend) * variances
        pull = (terms.upper_slope + terms.lower_slope) * variances / (1 - leverages)
        scores: Floats = columns @ self.coefficients - pull
        return scores

    def _bounds(self, parameters: Floats) -> Floats:
        return np.concatenate([[-np.inf], parameters[self._width :], [np.inf]])

    def _margins(self, parameters: Floats) -> tuple[Floats, Floats, Floats]:
        """Return how far above each score its class's two cuts lie, and the gap between them."""
        bounds, scores = self._bounds(parameters), self._columns @ parameters[: self._width]
        upper, lower = bounds[self._ranks + 1], bounds[self._ranks]
        return upper - scores, lower - scores, upper - lower

    def _loss(self, parameters: Floats, penalties: Floats) -> float:
        upper, lower, gap = self._margins(parameters)
        if (gap <= 0).any():
            return np.inf
        # sigmoid(u) - sigmoid(l) = sigmoid(u) · sigmoid(-l) · (1 - exp(l - u)) never cancels.
        losses = np.logaddexp(0, -upper) + np.logaddexp(0, lower) - np.log(-np.expm1(-gap))
        return float(self._weights @ losses + penalties @ parameters[: self._width] ** 2 / 2)

    def _row_terms(self) -> _RowTerms:
        upper, lower, gap = self._margins(self._parameters)
        above, below, weights = expit(-upper), expit(lower), self._weights
        squeeze = np.exp(-gap) / -np.expm1(-gap)
        return _RowTerms(
            upper_slope=-weights * (above + squeeze),
            lower_slope=weights * (below + squeeze),
            upper_bend=weights * above * (1 - above),
            lower_bend=weights * below * (1 - below),
            gap_bend=weights * squeeze * (1 + squeeze),
        )
