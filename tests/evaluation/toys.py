"""Plain-Python plugins, in a module that other processes can import."""

import os
import signal
import time

import numpy as np

import ordframe as of


class Shares(of.BaseLearner):
    """Predicts the class shares, after a pause."""

    fits = 0

    def __init__(self, pause=0.0):
        self.pause = pause

    def _fit(self, X, y, weights, schema):
        Shares.fits += 1
        if os.environ.get("KILL_AT_FIT") == str(Shares.fits):
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(self.pause)
        self.shares_ = np.bincount(y, weights, schema.n_classes) / weights.sum()

    def _predict_proba(self, X):
        return np.tile(self.shares_, (len(X), 1))


class NumericOnly(Shares):
    def _fit(self, X, y, weights, schema):
        if schema.n_labels.any():
            raise RuntimeError("no nominal\ncolumns")
        super()._fit(X, y, weights, schema)


class BatchedNumericOnly(NumericOnly):
    def _predict_batch(self, batch):
        return super()._predict_batch(batch)


class Whereabouts(Shares):
    """Gives its process's number as a probability."""

    def _predict_proba(self, X):
        return np.full((len(X), len(self.shares_)), float(os.getpid()))


class TopProbability(of.Metric):
    """The highest probability that any row got."""

    def score(self, predictions):
        return predictions.probabilities.max()
