"""A metric for when one direction of error costs more than the other."""

import numpy as np

from ordframe.metric import Metric, Predictions


class Overrated(Metric):
    """The share of rows that are put above their true class."""

    higher_is_better = False
    uses_order = True
    uses_probabilities = False

    def score(self, predictions: Predictions) -> float:
        is_too_high = predictions.predicted > predictions.actual
        return float(np.average(is_too_high, weights=predictions.weights))
