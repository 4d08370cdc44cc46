"""The boosted trees of the blend. They ignore the order, which may hold only in part."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ordframe.arrays import Floats, Ints, Schema
from ordframe.runtime.cumulative_link import class_probabilities
from ordframe.runtime.kernels.trees import Ensemble
from ordframe_learners.auto.training import Training
from ordframe_learners.scikit import Boosting

_MOST_COLUMNS = 32
_TOP_NODES = 32
_ROWS_PER_ROUND = 250
_FEWEST_ROUNDS, _MOST_ROUNDS = 30, 100
_TOTAL_RATE, _LEAST_RATE = 6.0, 0.1


@dataclass(frozen=True, eq=False)
class Booster:
    """A few rounds of `boosting` on the columns that the forest found most useful."""

    model: Boosting
    columns: Ints

    @classmethod
    def learn(cls, table: Training, held_out: Ints, forest: Ensemble) -> Self:
        rows = np.delete(np.arange(len(table.y)), held_out)
        columns = _favourites(forest, table.rows.shape[1])
        rounds = int(np.clip(len(rows) // _ROWS_PER_ROUND, _FEWEST_ROUNDS, _MOST_ROUNDS))
        model = Boosting(rounds, learning_rate=max(_TOTAL_RATE / rounds, _LEAST_RATE))
        schema = Schema.plain(table.n_classes, np.zeros(len(columns)))
        X = table.rows[np.ix_(rows, columns)]
        return cls(model._fitted(X, table.y[rows], table.weights[rows], schema), columns)

    def probabilities(self, rows: Floats) -> Floats:
        return self.model._predict_proba(rows.take(self.columns, axis=1))


@dataclass(frozen=True, eq=False)
class RankBooster:
    """The booster in a model file of ordframe 0.1.0: a regression on the ranks, and its link."""

    trees: Ensemble
    slope: float
    cuts: Floats

    def probabilities(self, rows: Floats) -> Floats:
        return class_probabilities(self.slope * self.trees.totals(rows)[:, 0], self.cuts)


def _favourites(forest: Ensemble, width: int) -> Ints:
    """Return the columns that are most often split on near the roots."""
    ends = np.append(forest.roots[1:], len(forest.nodes))
    places = forest.roots[:, np.newaxis] + np.arange(_TOP_NODES)
    tops = forest.nodes[places[places < ends[:, np.newaxis]]]
    uses = np.bincount(tops["attribute"][tops["n_children"] > 0], minlength=width)
    return np.sort(np.argsort(-uses, kind="stable")[:_MOST_COLUMNS])
