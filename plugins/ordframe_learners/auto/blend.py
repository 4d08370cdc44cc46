"""Blend a smooth ordinal model with a forest, as far as held-out training rows support each."""

from typing import Any

import numpy as np

from ordframe.arrays import Bools, Floats, Ints
from ordframe.ordinal import OrdinalLearner
from ordframe.schema import Schema
from ordframe_learners.auto.forest import RankForest
from ordframe_learners.auto.smooth import SmoothModel
from ordframe_learners.auto.table import Columns
from ordframe_learners.cumulative_link import class_probabilities

_SEED = 1
_MOST_JUDGES = 10_000
_SHARES = np.linspace(0.025, 0.975, 20)
# The prior for the forest's share: a beta distribution with its peak at 0.35.
_LOG_PRIOR = 10 * (0.35 * np.log(_SHARES) + 0.65 * np.log(1 - _SHARES))


class Auto(OrdinalLearner):
    """Blends a smooth ordinal logistic model with a forest, and tunes both on its training rows.

    The forest also splits on the smooth model's score, and `forest_share_` is its part in the
    blend. Only the ratios of row weights matter.

    Parameters
    ----------
    order, decision : As for `FrankHallClassifier`.
    """

    def __init__(self, *, order: Any = None, decision: str = "mode") -> None:
        self.order = order
        self.decision = decision

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        rng = np.random.default_rng(_SEED)
        self.columns_, table = Columns.learn(X, y, weights, schema)
        self.smooth_, scores, held_out = SmoothModel.learn(table, rng)
        scored = table._replace(rows=np.column_stack([table.rows, scores]))
        self.forest_, is_unseen = RankForest.learn(scored, rng)
        judges = rng.permutation(np.flatnonzero(is_unseen.any(axis=0)))[:_MOST_JUDGES]
        opinions = self._opinions(table.rows[judges], held_out[judges], is_unseen[:, judges])
        self.forest_share_ = _forest_share(*opinions, y[judges], table.weights[judges])

    def _predict_proba(self, X: Floats) -> Floats:
        rows = self.columns_.apply(X)
        smooth, forest = self._opinions(rows, self.smooth_.scores(rows))
        return smooth + self.forest_share_ * (forest - smooth)

    def _opinions(
        self, rows: Floats, scores: Floats, voters: Bools | None = None
    ) -> tuple[Floats, Floats]:
        smooth = class_probabilities(scores, self.smooth_.cuts)
        return smooth, self.forest_.probabilities(np.column_stack([rows, scores]), voters)


def _forest_share(smooth: Floats, forest: Floats, y: Ints, weights: Floats) -> float:
    """Return the posterior mean of the forest's share, given both parts' held-out probabilities."""
    truth = np.arange(len(y)), y
    blended = np.outer(smooth[truth], 1 - _SHARES) + np.outer(forest[truth], _SHARES)
    log_posterior = weights @ np.log(blended + 1e-6) + _LOG_PRIOR
    return float(np.average(_SHARES, weights=np.exp(log_posterior - log_posterior.max())))
