"""Blend a smooth ordinal model with trees, as far as held-out training rows support each."""

from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints, Schema
from ordframe.ordinal import OrdinalLearner
from ordframe.runtime.cumulative_link import class_probabilities
from ordframe_learners.auto.basis import Basis
from ordframe_learners.auto.smooth import SmoothModel
from ordframe_learners.auto.training import Columns, Training
from ordframe_learners.auto.trees import RankBooster, forest_probabilities, grow_forest

_SEED = 1
_MOST_JUDGES = 10_000
_ROWS_WORTH_BOOSTING = 2000
_HELD_FROM_BOOSTER = 0.15
_SHARES = np.linspace(0.025, 0.975, 20)
# The prior for a newcomer's share in a blend: a beta distribution with its peak at 0.35.
_LOG_PRIOR = 10 * (0.35 * np.log(_SHARES) + 0.65 * np.log(1 - _SHARES))


class Auto(OrdinalLearner):
    """Blends a smooth ordinal logistic model with trees, and tunes itself on its training rows.

    The trees also split on the smooth model's score. A forest joins the blend with the part
    `forest_share_`, and then, given enough rows, boosted trees with `booster_share_`. Only the
    ratios of row weights matter.

    Parameters
    ----------
    order, decision : As for `FrankHallClassifier`.
    """

    booster_: RankBooster | None = None

    def __init__(self, *, order: Any = None, decision: Any = "mode") -> None:
        self.order = order
        self.decision = decision

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        rng = np.random.default_rng(_SEED)
        self.columns_, table = Columns.learn(X, y, weights, schema)
        self.smooth_, scores, held_out_scores = SmoothModel.learn(table, rng)
        scored = table._replace(rows=np.column_stack([table.rows, scores]))
        self.forest_, is_unseen = grow_forest(scored, rng)

        judges = rng.permutation(np.flatnonzero(is_unseen.any(axis=0)))[:_MOST_JUDGES]
        rows = np.column_stack([table.rows[judges], held_out_scores[judges]])
        smooth = class_probabilities(rows[:, -1], self.smooth_.cuts)
        forest = forest_probabilities(self.forest_, rows, is_unseen[:, judges])
        self.forest_share_ = _share(smooth, forest, table, judges)

        self.booster_, self.booster_share_ = None, 0.0
        few = slice(round(_HELD_FROM_BOOSTER * len(y)))
        # The booster would rule out any class that its held-out rows lack.
        if len(y) >= _ROWS_WORTH_BOOSTING and np.isin(y, y[judges[few]]).all():
            self.booster_ = RankBooster.learn(scored, judges[few])
            blend = _mix(smooth[few], forest[few], self.forest_share_)
            boosted = self.booster_.probabilities(rows[few])
            self.booster_share_ = _share(blend, boosted, table, judges[few])

    def _predict_proba(self, X: Floats) -> Floats:
        rows = self.columns_.apply(X)
        rows = np.column_stack([rows, self.smooth_.scores(rows)])
        smooth = class_probabilities(rows[:, -1], self.smooth_.cuts)
        blend = _mix(smooth, forest_probabilities(self.forest_, rows), self.forest_share_)
        if self.booster_ is None:
            return blend
        return _mix(blend, self.booster_.probabilities(rows), self.booster_share_)

    def _get_state(self) -> dict[str, Any]:
        return super()._get_state() | {
            "columns_": vars(self.columns_),
            "smooth_": vars(self.smooth_) | {"basis": vars(self.smooth_.basis)},
            "booster_": self.booster_ and vars(self.booster_),
        }

    def _set_state(self, state: dict[str, Any], version: int) -> None:
        super()._set_state(state, version)
        smooth, booster = state["smooth_"], state["booster_"]
        self.columns_ = Columns(**state["columns_"])
        self.smooth_ = SmoothModel(**smooth | {"basis": Basis(**smooth["basis"])})
        self.booster_ = booster and RankBooster(**booster)


def _mix(blend: Floats, newcomer: Floats, share: float) -> Floats:
    return (1 - share) * blend + share * newcomer


def _share(blend: Floats, newcomer: Floats, table: Training, judges: Ints) -> float:
    """Return the posterior mean of the newcomer's share, from probabilities for held-out rows."""
    truth = np.arange(len(judges)), table.y[judges]
    mixed = np.outer(blend[truth], 1 - _SHARES) + np.outer(newcomer[truth], _SHARES)
    log_posterior = table.weights[judges] @ np.log(mixed + 1e-6) + _LOG_PRIOR
    return float(np.average(_SHARES, weights=np.exp(log_posterior - log_posterior.max())))
