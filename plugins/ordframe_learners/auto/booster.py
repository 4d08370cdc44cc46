"""Gradient-boosted regression on the ranks, which pays once there are thousands of rows."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe_learners.auto.table import Table
from ordframe_learners.cumulative_link import CumulativeLink, class_probabilities

_ROUNDS = 200


@dataclass(frozen=True, eq=False)
class RankBooster:
    """One regressor, however many classes there are, and a link from its output to the classes."""

    regressor: Any
    slope: float
    cuts: Floats

    @classmethod
    def learn(cls, table: Table, held_out: Ints) -> Self:
        """Fit the link to rows that the regressor has not seen, so that it is not too sure."""
        from sklearn.ensemble import HistGradientBoostingRegressor

        rows, y, weights = table.rows, table.y, table.weights
        others = np.delete(np.arange(len(y)), held_out)
        regressor = HistGradientBoostingRegressor(
            max_iter=_ROUNDS, early_stopping=False, random_state=1
        )
        # Its binning is several times as slow when it is given weights.
        is_weighted = np.ptp(weights) > 0
        regressor.fit(rows[others], y[others], weights[others] if is_weighted else None)
        ranks = regressor.predict(rows[held_out])
        link = CumulativeLink(ranks[:, None], y[held_out], weights[held_out])
        link.converge(penalties=np.full(1, 0.1))
        return cls(regressor, float(link.coefficients[0]), link.cuts(table.n_classes))

    def probabilities(self, rows: Floats) -> Floats:
        """Return each row's class probabilities."""
        return class_probabilities(self.slope * self.regressor.predict(rows), self.cuts)
