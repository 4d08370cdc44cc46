"""The cumulative link model, P(rank <= k) = F(cut[k] - score), fitted by Newton's method."""

from copy import copy
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky
from scipy.linalg.blas import strmm
from scipy.linalg.lapack import dtrtri
from scipy.special import expit

from ordframe.arrays import Bools, Floats, Ints
from ordframe.runtime.links import LINKS, Margins, RowTerms

_MOST_HALVINGS = 30
_SETTLED = 1e-14  # The fall in loss that a step promises, per unit of weight.
_LEAST_SHARE = 1e-10  # Keeps the first cuts apart, however light a class is.
_CUT_DAMPING = 1e-10  # Keeps the Hessian regular where a cut separates its classes perfectly.
_SINGLE_ROUNDING = 1e-5  # Added to the diagonal, it keeps a rough Hessian positive definite.
_MOST_LEVERAGE = 0.999  # It is below 1 on paper, but the variances are rounded.
_STILL_MOVING = 1e-5  # At a true minimum, a further step moves the margins far less than this.


def class_probabilities(scores: Floats, cuts: Floats) -> Floats:
    """Return a row of probabilities for each score, under the logit link."""
    at_most: Floats = expit(cuts - scores[:, None])
    return np.diff(at_most, prepend=0.0, append=1.0, axis=1)


def row_space(columns: Floats) -> Floats:
    """Return orthonormal directions that span the rows, where all ridge coefficients lie."""
    return np.linalg.qr(columns.T).Q


class _Point(NamedTuple):
    """Parameters, and how the rows fare under them."""

    parameters: Floats
    scores: Floats
    margins: Margins
    losses: Floats


class CumulativeLink:
    """A fit in progress. The loss is the negative log-likelihood plus ½ Σ penalty · coefficient².

    Only the classes that have rows take part, so that the best cuts are finite and distinct. The
    parameters are the coefficients, the cuts, and then each relaxed column's slope at every cut.
    """

    def __init__(self, columns: Floats, y: Ints, weights: Floats, link: str = "logit") -> None:
        self._columns, self._weights, self._link = columns, weights, LINKS[link]
        # A row's own cuts are a sum over these: 1, and then minus each relaxed column.
        self._cut_factors = np.ones((1, len(y)))
        self._present, self._ranks = np.unique(y, return_inverse=True)
        self.n_cuts = len(self._present) - 1
        is_rank = 1.0 * (self._ranks == np.arange(len(self._present))[:, None])
        # How each parameter after the coefficients moves the cuts above and below each row.
        self._upper_cut, self._lower_cut = is_rank[:-1], is_rank[1:]
        shares = np.bincount(self._ranks, weights) / weights.sum()
        shares = (shares + _LEAST_SHARE) / (1 + _LEAST_SHARE * len(shares))
        cuts = self._link.quantiles(shares.cumsum()[:-1])
        self._point = self._at(np.append(np.zeros(self._width), cuts))

    def relaxing(self, is_chosen: Bools) -> Self:
        """Return the same fit, in which the chosen columns may go on to a slope for each cut."""
        other, chosen = copy(self), self._columns.T[is_chosen]
        other._columns = self._columns[:, ~is_chosen]
        other._cut_factors = np.vstack([self._cut_factors, -chosen])
        other._upper_cut, other._lower_cut = (
            np.vstack([cut, *(-column * cut[: self.n_cuts] for column in chosen)])
            for cut in (self._upper_cut, self._lower_cut)
        )
        slopes = np.repeat(self.coefficients[is_chosen], self.n_cuts)
        parameters = [self.coefficients[~is_chosen], self.parameters[self._width :], slopes]
        other._point = self._point._replace(parameters=np.concatenate(parameters))
        return other

    @property
    def parameters(self) -> Floats:
        return self._point.parameters

    @property
    def coefficients(self) -> Floats:
        """One for each column that is not relaxed."""
        return self.parameters[: self._width]

    @property
    def scores(self) -> Floats:
        return self._point.scores

    @property
    def log_likelihood(self) -> float:
        return -float(self._weights @ self._point.losses)

    def cuts(self, n_classes: int) -> Floats:
        """Return all `n_classes - 1` cuts. A class without rows gets no width, or lies at ±inf."""
        n_present_below = np.searchsorted(self._present, np.arange(1, n_classes))
        return self._bounds(self.parameters)[n_present_below]

    def converge(self, penalties: Floats | float = 0.0, most_steps: int = 100) -> None:
        """Step to the least loss."""
        for _ in range(most_steps):
            gradient, hessian = self.derivatives(penalties)
            step = np.asarray(np.linalg.solve(hessian, gradient), dtype=np.float64)
            self.descend(step, penalties)
            if gradient @ step <= _SETTLED * self._weights.sum():
                return

    def maximise_likelihood(self) -> bool:
        """Converge without a penalty, and return whether the maximum lies at finite parameters.

        If it does not, the loss levels off while each step still carries some rows further out.
        """
        try:
            self.converge()
            gradient, hessian = self.derivatives()
            step = np.linalg.solve(hessian, gradient)
        except np.linalg.LinAlgError:
            return False
        by_score, by_cut = self._columns @ step[: self._width], step[self._width :]
        upper = (by_cut @ self._upper_cut - by_score)[self._ranks < self.n_cuts]
        lower = (by_cut @ self._lower_cut - by_score)[self._ranks > 0]
        return bool(np.abs(np.append(upper, lower)).max() < _STILL_MOVING)

    def descend(self, step: Floats, penalties: Floats | float) -> None:
        """Subtract the step, halved until the loss does not rise beyond rounding."""
        ceiling = self._loss(self._point, penalties) * (1 + 1e-12)
        for halvings in range(_MOST_HALVINGS):
            moved = self._at(self.parameters - step / 2**halvings)
            if self._loss(moved, penalties) <= ceiling:
                self._point = moved
                return

    def derivatives(self, penalties: Floats | float = 0.0) -> tuple[Floats, Floats]:
        """Return the gradient and Hessian of the loss, by the parameters."""
        return self.gradient(penalties), self._penalised(self.curvature(), penalties)

    def gradient(self, penalties: Floats | float) -> Floats:
        terms = self._row_terms
        by_score = -(terms.upper_slope + terms.lower_slope)
        return np.append(
            by_score @ self._columns + penalties * self.coefficients,
            self._upper_cut @ terms.upper_slope + self._lower_cut @ terms.lower_slope,
        )

    def curvature(self, *, is_rough: bool = False) -> Floats:
        """Return the Hessian without the penalties. A rough one takes half the time."""
        terms, width = self._row_terms, self._width
        columns: NDArray[Any] = self._rounded_columns if is_rough else self._columns
        upper, lower, size = self._upper_cut, self._lower_cut, len(self.parameters)
        roots = np.sqrt(np.maximum(terms.upper_bend + terms.lower_bend, 0))
        rooted = columns * roots.astype(columns.dtype)[:, None]
        bends = upper * terms.upper_bend + lower * terms.lower_bend
        gaps = (upper - lower) * np.sqrt(terms.gap_bend)
        factors, cuts = np.indices((len(self._cut_factors), self.n_cuts)).reshape(2, -1)
        within_cuts = (bends @ self._cut_factors.T)[:, factors] * (cuts[:, None] == cuts)
        hessian = np.empty((size, size))
        hessian[:width, :width] = rooted.T @ rooted
        hessian[width:, :width] = -(bends.astype(columns.dtype) @ columns)
        hessian[:width, width:] = hessian[width:, :width].T
        hessian[width:, width:] = within_cuts + gaps @ gaps.T
        return hessian

    def _penalised(self, curvature: Floats, penalties: Floats | float) -> Floats:
        """Return the Hessian of the loss."""
        hessian = curvature.copy()
        diagonal = np.einsum("ii->i", hessian)  # A view.
        diagonal[: self._width] += penalties
        diagonal[self._width :] += _CUT_DAMPING
        return hessian

    def row_gradients(self) -> Floats:
        """Return each row's part in the gradient of the unpenalised loss."""
        terms = self._row_terms
        by_score = -(terms.upper_slope + terms.lower_slope)
        by_cut = self._upper_cut * terms.upper_slope + self._lower_cut * terms.lower_slope
        return np.hstack([self._columns * by_score[:, None], by_cut.T])

    def covariance_root(self, curvature: Floats, penalties: Floats) -> Floats:
        """Return the upper triangle whose product with its transpose is the Hessian's inverse."""
        hessian = self._penalised(curvature, penalties)
        np.einsum("ii->i", hessian)[:] *= 1 + _SINGLE_ROUNDING
        factor = cholesky(hessian.T, overwrite_a=True, check_finite=False)
        return np.asarray(dtrtri(factor, overwrite_c=True)[0])

    def held_out_scores(self, covariance_root: Floats) -> Floats:
        """Return each row's score as if it had been left out, by one Newton step from the fit."""
        # This corner of the root is that of the coefficients alone, with the cuts held still.
        corner = covariance_root[: self._width, : self._width].astype(np.float32)
        spreads = strmm(1.0, corner, self._rounded_columns.T, trans_a=True)
        terms, variances = self._row_terms, np.einsum("ij,ij->j", spreads, spreads)
        leverages = ((terms.upper_bend + terms.lower_bend) * variances).clip(max=_MOST_LEVERAGE)
        pull = (terms.upper_slope + terms.lower_slope) * variances / (1 - leverages)
        return np.asarray(self.scores - pull)

    def count_crossed_rows(self) -> int:
        """Return for how many rows the relaxed columns put the cuts out of order."""
        cuts = self._cut_factors.T @ self.parameters[self._width :].reshape(-1, self.n_cuts)
        return int((np.diff(cuts) < 0).any(axis=1).sum())

    @cached_property
    def _rounded_columns(self) -> NDArray[np.float32]:
        return self._columns.astype(np.float32)

    @property
    def _width(self) -> int:
        return int(self._columns.shape[1])

    def _bounds(self, parameters: Floats) -> Floats:
        cuts = parameters[self._width : self._width + self.n_cuts]
        return np.concatenate([[-np.inf], cuts, [np.inf]])

    def _at(self, parameters: Floats) -> _Point:
        bounds, scores = self._bounds(parameters), self._columns @ parameters[: self._width]
        upper, lower = bounds[self._ranks + 1], bounds[self._ranks]
        if len(slopes := parameters[self._width + self.n_cuts :]):
            upper += slopes @ self._upper_cut[self.n_cuts :]
            lower += slopes @ self._lower_cut[self.n_cuts :]
        margins = Margins(upper - scores, lower - scores, upper - lower)
        if (margins.gap <= 0).any():
            return _Point(parameters, scores, margins, np.full(len(scores), np.inf))
        return _Point(parameters, scores, margins, self._link.losses(margins))

    def _loss(self, point: _Point, penalties: Floats | float) -> float:
        squares = point.parameters[: self._width] ** 2
        return float(self._weights @ point.losses + (penalties * squares).sum() / 2)

    @property
    def _row_terms(self) -> RowTerms:
        terms = self._link.terms(self._point.margins, self._point.losses)
        return RowTerms(*(self._weights * each for each in terms))
