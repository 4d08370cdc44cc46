"""A learner in plain NumPy that copes with weights, nominal columns and missing values."""

import numpy as np

import ordframe as of
from ordframe.arrays import Floats, Ints
from ordframe.encoding import Encoding
from ordframe.parameters import check_positive


class NearestMean(of.BaseLearner):
    """Favours the class whose mean row is nearest, in standard deviations."""

    def __init__(self, sharpness: float = 1.0) -> None:
        self.sharpness = sharpness

    def _check_params(self) -> None:
        check_positive("sharpness", self.sharpness)

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: of.Schema) -> None:
        self.encoding_ = Encoding.learn(X, weights, schema)  # One-hot codes, and fills in NaN.
        rows = self.encoding_.apply(X)
        members = np.eye(schema.n_classes)[y] * weights[:, None]
        self.totals_ = members.sum(axis=0)
        self.means_ = members.T @ rows / np.where(self.totals_, self.totals_, 1)[:, None]
        # A constant column tells no class from another, whatever rounding makes of its spread.
        self.spreads_ = np.where(np.ptp(rows, axis=0), rows.std(axis=0), np.inf)

    def _predict_proba(self, X: Floats) -> Floats:
        gaps = (self.encoding_.apply(X)[:, None] - self.means_) / self.spreads_
        distances = np.where(self.totals_, np.square(gaps).sum(axis=2), np.inf)
        beyond_nearest = distances - distances.min(axis=1, keepdims=True)
        votes = self.totals_ * np.exp(-self.sharpness * beyond_nearest)
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))
