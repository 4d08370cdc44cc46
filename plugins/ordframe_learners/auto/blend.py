"""Blend a smooth ordinal model with trees, as far as held-out training rows support each."""

from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints, Schema
from ordframe.ordinal import OrdinalLearner
from ordframe.runtime.cumulative_link import class_probabilities
from ordframe_learners.auto.basis import Basis
from ordframe_learners.auto.booster import Booster, RankBooster
from ordframe_learners.auto.forest import Bags, forest_probabilities, grow_forest
from ordframe_learners.auto.smooth import SmoothModel
from ordframe_learners.auto.tilt import Tilt
from ordframe_learners.auto.training import Columns, Training

_SEED = 1
_MOST_JUDGES = 10_000
_ROWS_WORTH_BOOSTING = 2000
_FOREST_SHARE_WORTH_BOOSTING = 0.4
_ROWS_ALWAYS_WORTH_BOOSTING = 30_000  # The other parts learn from samples of fewer.
_HELD_FROM_BOOSTER = 0.15
_SHARES = np.linspace(0.025, 0.975, 20)
# The prior for a newcomer's share in a blend: a beta distribution with its peak at 0.35.
_LOG_PRIOR = 10 * (0.35 * np.log(_SHARES) + 0.65 * np.log(1 - _SHARES))


class Auto(OrdinalLearner):
    """Blends a smooth ordinal logistic model with trees, and tunes itself on its training rows.

    The trees also split on the smooth model's score. A forest joins the blend with the part
    `forest_share_`, and then, if it does well on many rows, boosted trees with `booster_share_`.
    Only the ratios of row weights matter.

    Parameters
    ----------
    order, decision : As for `FrankHallClassifier`.
    """

    releases_gil = True

    tilt_: Tilt | None = None  # The model files of 0.1.0 have none.
    booster_: Booster | RankBooster | None = None

    def __init__(self, *, order: Any = None, decision: Any = "mode") -> None:
        self.order = order
        self.decision = decision

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        rng = np.random.default_rng(_SEED)
        self.columns_, table = Columns.learn(X, y, weights, schema)
        self.smooth_, scores, held_out_scores = SmoothModel.learn(table, rng)
        scored = table._replace(rows=np.column_stack([table.rows, scores]))
        bags = Bags.draw(scored, rng)
        self.forest_ = grow_forest(scored, bags, rng)

        judges, voters = bags.judges(_MOST_JUDGES, rng)
        rows = np.column_stack([table.rows[judges], held_out_scores[judges]])
        smooth = class_probabilities(rows[:, -1], self.smooth_.cuts)
        forest = forest_probabilities(self.forest_, rows, voters)
        self.forest_share_ = _share(smooth, forest, table, judges)
        blend = _mix(smooth, forest, self.forest_share_)
        self.tilt_ = Tilt.learn(table.rows[judges], y[judges], table.weights[judges], blend)

        self.booster_, self.booster_share_ = None, 0.0
        if _is_worth_boosting(len(y), self.forest_share_):
            few = slice(round(_HELD_FROM_BOOSTER * len(y)))
            self.booster_ = Booster.learn(scored, judges[few], self.forest_)
            boosted = self.booster_.probabilities(rows[few])
            self.booster_share_ = _share(blend[few], boosted, table, judges[few])

    def _predict_proba(self, X: Floats) -> Floats:
        rows = self.columns_.apply(X)
        rows = np.column_stack([rows, self.smooth_.scores(rows)])
        smooth = class_probabilities(rows[:, -1], self.smooth_.cuts)
        blend = _mix(smooth, forest_probabilities(self.forest_, rows), self.forest_share_)
        if self.tilt_ is not None:
            blend = self.tilt_.applied(rows, blend)
        if self.booster_ is None:
            return blend
        return _mix(blend, self.booster_.probabilities(rows), self.booster_share_)

    def _get_state(self) -> dict[str, Any]:
        return super()._get_state() | {
            "columns_": vars(self.columns_),
            "smooth_": vars(self.smooth_) | {"basis": vars(self.smooth_.basis)},
            "tilt_": self.tilt_ and vars(self.tilt_),
            "booster_": self.booster_ and vars(self.booster_),
        }

    def _set_state(self, state: dict[str, Any], version: int) -> None:
        super()._set_state(state, version)
        smooth, booster = state["smooth_"], state["booster_"]
        self.columns_ = Columns(**state["columns_"])
        self.smooth_ = SmoothModel(**smooth | {"basis": Basis(**smooth["basis"])})
        self.tilt_ = Tilt(**tilt) if (tilt := state.get("tilt_")) else None
        self.booster_ = booster and (RankBooster if "slope" in booster else Booster)(**booster)


def _is_worth_boosting(n_rows: int, forest_share: float) -> bool:
    """Boosting is slow, and helps only where trees find much that the smooth model misses."""
    is_promising = n_rows >= _ROWS_WORTH_BOOSTING and forest_share >= _FOREST_SHARE_WORTH_BOOSTING
    return is_promising or n_rows >= _ROWS_ALWAYS_WORTH_BOOSTING


def _mix(blend: Floats, newcomer: Floats, share: float) -> Floats:
    return (1 - share) * blend + share * newcomer


def _share(blend: Floats, newcomer: Floats, table: Training, judges: Ints) -> float:
    """Return the posterior mean of the newcomer's share, from probabilities for held-out rows."""
    truth = np.arange(len(judges)), table.y[judges]
    mixed = np.outer(blend[truth], 1 - _SHARES) + np.outer(newcomer[truth], _SHARES)
    log_posterior = table.weights[judges] @ np.log(mixed + 1e-6) + _LOG_PRIOR
    return float(np.average(_SHARES, weights=np.exp(log_posterior - log_posterior.max())))
