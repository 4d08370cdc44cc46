"""What one model predicted for every test row, and the figures that follow from it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.evaluation.plugin import BUILT_IN, COST, find_metric
from ordframe.metric import Predictions
from ordframe.runtime.display import Displayable


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Predictions, Displayable):
    """The result of `cross_validate` or `evaluate`.

    Arrays have a row for each test row, in file order, and give classes as positions in
    `classes`. Metrics are weighted, pooled over the folds, and ignore unlabelled rows.
    """

    model: str
    dataset: str
    classes: list[str]
    has_order: bool
    """Whether `classes` is an order. If not, the metrics that need one are refused."""
    rows: Ints
    """Where each test row is in the data. A splitter may test a row several times, or never."""
    folds: tuple[Ints, ...]
    """Each fold's places in the arrays, in Weka's order. A separate test set is a single fold."""
    priors: Floats
    """For each fold, ZeroR's probabilities from its training rows; NaN if those are not at hand."""
    notes: tuple[str, ...] = ()
    """Sentences for the user on what was set aside or decided."""
    costs: Floats | None = None
    """The matrix behind the metric `cost`, indexed [actual, predicted] like `classes`."""

    def score(self, metric: str) -> float:
        """Return any registered metric; NaN if no test row has a label."""
        found = find_metric(metric, has_order=self.has_order, costs=self.costs)
        return float(found.score(self.scored)) if self.n_scored else np.nan

    def scores(self) -> dict[str, float]:
        """Return every built-in metric that applies."""
        names = [name for name in BUILT_IN if self.has_order or not find_metric(name).uses_order]
        names += [] if self.costs is None else [COST]
        return {name: self.score(name) for name in names}

    def range_scores(self) -> dict[str, float]:
        """Return how often the ranges held the truth and their mean width, if there are any."""
        scored = self.scored
        if scored.in_range is None or not len(scored):
            return {}
        is_covered = scored.in_range[np.arange(len(scored)), scored.actual]
        return {
            "range_coverage": float(np.average(is_covered, weights=scored.weights)),
            "range_width": float(np.average(scored.in_range.sum(axis=1), weights=scored.weights)),
        }

    @property
    def accuracy(self) -> float:
        """The share of rows predicted rightly, as a fraction."""
        return self.score("accuracy")

    @property
    def mae(self) -> float:
        """The mean distance in ranks between the actual and the predicted class."""
        return self.score("mae")

    @property
    def probability_mae(self) -> float:
        """Weka's "Mean absolute error": of the probabilities, not of the ranks."""
        return self.score("probability_mae")

    @property
    def kappa(self) -> float:
        return self.score("kappa")

    @property
    def n_scored(self) -> int:
        """How many rows have a class and a weight above 0."""
        return int(self.is_scored.sum())

    @property
    def fold_of_row(self) -> Ints:
        """The fold, from 0, in which each row was tested."""
        fold_of_row = np.empty(len(self.actual), dtype=np.int64)
        for fold, rows in enumerate(self.folds):
            fold_of_row[rows] = fold
        return fold_of_row

    @property
    def baseline(self) -> Floats:
        """ZeroR's probabilities for each row, by which Weka's relative errors are divided."""
        return self.priors[self.fold_of_row]

    def to_dict(self) -> dict[str, Any]:
        """Return the summary as plain values, with None for a metric that does not apply."""
        return {
            "model": self.model,
            "dataset": self.dataset,
            "classes": list(self.classes),
            "has_order": self.has_order,
            "rows": self.n_scored,
            "folds": len(self.folds),
            **dict.fromkeys(BUILT_IN),
            **self.scores(),
            **self.range_scores(),
            "confusion": self.confusion.tolist(),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return f"<Evaluation of {self.model!r} on {self.dataset!r}: accuracy {self.accuracy:.4f}>"
