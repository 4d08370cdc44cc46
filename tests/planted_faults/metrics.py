"""Metrics with one fault each."""

import numpy as np

import ordframe as of


def misses(predictions):
    return np.abs(predictions.actual - predictions.predicted)


def mean(values, predictions):
    return float(np.average(values, weights=predictions.weights))


class MeanMiss(of.Metric):
    """The mean distance in ranks between the actual and the predicted class."""

    higher_is_better = False
    uses_order = True
    is_row_mean = True

    def score(self, predictions):
        return mean(misses(predictions), predictions)


class UnweightedMiss(MeanMiss):
    """Ignores the weights of the rows."""

    def score(self, predictions):
        return float(misses(predictions).mean())


class RootAsRowMean(MeanMiss):
    """Claims to be a mean over rows, but is the root of one."""

    def score(self, predictions):
        return mean(misses(predictions) ** 2, predictions) ** 0.5


class TooNarrowLimits(MeanMiss):
    """Declares limits of 0 and 1, which a poor model exceeds."""

    limits = (0, 1)


class EmptyFoldTakesNextRow(MeanMiss):
    """Sums with `reduceat` in `score_folds`, so an empty fold scores as the next row, not NaN."""

    def score_folds(self, predictions, starts):
        weights = predictions.weights
        totals = np.add.reduceat(weights * misses(predictions), starts[:-1])
        return totals / np.add.reduceat(weights, starts[:-1])


class BackwardsBrier(of.Metric):
    """Is a loss, but keeps the default that higher is better."""

    is_row_mean = True

    def score(self, predictions):
        truth = np.eye(predictions.n_classes)[predictions.actual]
        return mean(((predictions.probabilities - truth) ** 2).sum(axis=1), predictions)


class RecallOfAbsentClass(of.Metric):
    """Averages the recall of all classes, which is NaN when one of them has no rows."""

    limits = (0, 1)

    def score(self, predictions):
        confusion = predictions.confusion
        return float((confusion.diagonal() / confusion.sum(axis=1)).mean())


class WithinOneWithoutOrder(of.Metric):
    """Counts a neighbouring class as right without declaring that it uses the order."""

    is_row_mean = True
    limits = (0, 1)

    def score(self, predictions):
        return mean(misses(predictions) <= 1, predictions)


class DeniesUsingProbabilities(of.Metric):
    """Reads the probabilities, though it declares that it needs none."""

    uses_probabilities = False
    is_row_mean = True
    limits = (0, 1)

    def score(self, predictions):
        rows = np.arange(len(predictions))
        return mean(predictions.probabilities[rows, predictions.actual], predictions)


class RanksOfPresentClasses(MeanMiss):
    """Renumbers the classes that occur, so a miss across an absent class counts as too short."""

    def score(self, predictions):
        pairs = np.stack([predictions.actual, predictions.predicted])
        actual, predicted = np.searchsorted(np.unique(pairs), pairs)
        return mean(np.abs(actual - predicted), predictions)


FAULTY = [
    UnweightedMiss,
    RootAsRowMean,
    TooNarrowLimits,
    EmptyFoldTakesNextRow,
    BackwardsBrier,
    RecallOfAbsentClass,
    WithinOneWithoutOrder,
    DeniesUsingProbabilities,
    RanksOfPresentClasses,
]
