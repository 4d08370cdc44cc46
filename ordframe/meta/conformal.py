"""Ranges of classes that hold the truth at a stated rate, by cross-conformal prediction."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordframe.arrays import Bools, Floats, Ints, Schema
from ordframe.data.observations import Observations
from ordframe.errors import UsageError
from ordframe.evaluation.folds import held_out_parts
from ordframe.learner import coded_rows, fitted_inside, labels_of, probabilities_of
from ordframe.metric import range_ends
from ordframe.ordinal import OrdinalLearner
from ordframe.parameters import check_whole
from ordframe.specs import as_learner

_ENOUGH_ROWS = 4000  # They fix the rate to within a point.
# Too small to outweigh a real difference in probability, it settles ties such as those at 0.
_DOUBT_PER_RANK = 1e-9


class ConformalClassifier(OrdinalLearner):
    """Adds `predict_range`: an unbroken range of classes that holds the truth at a stated rate.

    The probabilities and the predicted class are those of the learner alone.

    Parameters
    ----------
    learner : A spec such as "auto", or any classifier with `predict_proba`.
    coverage : How often the range is to hold the true class.
    folds : The rows are parted into this many folds, and groups stay whole. Each fold calibrates
        a copy of the learner that has not seen it. Large data needs only some of them.
    seed : Of the folds.
    order, decision : As for `FrankHallClassifier`.
    """

    def __init__(
        self,
        learner: Any = "auto",
        *,
        coverage: float = 0.9,
        folds: int = 5,
        seed: int = 1,
        order: Any = None,
        decision: Any = "mode",
    ) -> None:
        self.learner = learner
        self.coverage = coverage
        self.folds = folds
        self.seed = seed
        self.order = order
        self.decision = decision

    def predict_range(self, X: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return the lowest and the highest class of each row's range, as labels."""
        rows = coded_rows(self, X)
        low, high = range_ends(self._in_range(rows, probabilities_of(self, rows)))
        return labels_of(self, low), labels_of(self, high)

    def _check_params(self) -> None:
        if not (isinstance(self.coverage, Real) and 0 < float(self.coverage) < 1):
            raise UsageError(
                f"coverage must lie between 0 and 1, as 0.9 does, not {self.coverage!r}."
            )
        check_whole("folds", self.folds, 2)
        check_whole("seed", self.seed, 0)

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        self._fit_rows(Observations.of_arrays(X, y, weights, schema))

    def _fit_rows(self, rows: Observations) -> None:
        learner, shares = as_learner(self.learner), rows.weights / rows.weights.max()
        self.estimator_ = fitted_inside(learner, rows)
        self.judges_, self.doubts_, self.shares_from_ = [], [], []
        parts = held_out_parts(rows, self.folds, self.seed, _ENOUGH_ROWS)
        tested = np.concatenate([np.empty(0, np.int64), *(test for _, test in parts)])
        groups = tested if rows.groups is None else rows.groups[tested]
        # The row to be predicted might be the most doubtful of all, and so might its whole group.
        own_weight = _typical_weight(np.bincount(groups, shares[tested]).astype(np.float64))
        total = shares[tested].sum() + own_weight
        self.own_share_ = own_weight / total
        for training, test in parts:
            judge = fitted_inside(learner, rows.take(training))
            doubts = _doubts(judge._predict_proba(rows.X[test]))[np.arange(len(test)), rows.y[test]]
            rising = np.argsort(doubts, kind="stable")
            self.judges_.append(judge)
            self.doubts_.append(doubts[rising])
            self.shares_from_.append(
                np.append(0, shares[test][rising][::-1]).cumsum()[::-1] / total
            )

    def _predict_proba(self, X: Floats) -> Floats:
        return self.estimator_._predict_proba(X)

    def _in_range(self, X: Floats, probabilities: Floats) -> Bools:
        # A class's p-value is the share of held-out rows whose true class was as doubtful as it.
        p_values = np.full(probabilities.shape, self.own_share_)
        for judge, doubts, shares in zip(
            self.judges_, self.doubts_, self.shares_from_, strict=True
        ):
            p_values += shares[np.searchsorted(doubts, _doubts(judge._predict_proba(X)))]
        is_plausible = p_values > 1 - self.coverage
        is_plausible[np.arange(len(X)), probabilities.argmax(axis=1)] = True
        return _filled(is_plausible)


def _doubts(probabilities: Floats) -> Floats:
    """Return how far down in probability a range must reach to take in each class."""
    probabilities = np.asarray(probabilities, dtype=np.float64)
    distances = abs(np.arange(probabilities.shape[1]) - probabilities.argmax(axis=1, keepdims=True))
    # A range always has the likeliest class.
    return np.where(distances == 0, -1.0, _DOUBT_PER_RANK * distances - _filled(probabilities))


def _filled(rows: NDArray[Any]) -> NDArray[Any]:
    """Raise each row's valleys to the lower of the peaks on either side."""
    from_above = np.maximum.accumulate(rows[:, ::-1], axis=1)[:, ::-1]
    return np.asarray(np.minimum(np.maximum.accumulate(rows, axis=1), from_above))


def _typical_weight(weights: Floats) -> float:
    """Return the weight of the group, or the row, in which a random case is found."""
    return float(weights @ weights / weights.sum()) if weights.any() else 1.0
