"""Measure how often the ranges of `conformal:auto` hold the truth, and how wide they are.

    python benchmarks/ranges.py FOLDER

FOLDER holds the real tasks as Parquet files. MAPIE's sets come from the same learner, with its
default score and five folds; a set's span runs from its lowest class to its highest.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from mapie.classification import CrossConformalClassifier
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import StratifiedKFold

import ordframe as of
from harness import real_tasks

RATES = [0.8, 0.9]


class ByRowNumber(ClassifierMixin, BaseEstimator):
    """Lets MAPIE, which takes only arrays, hand `auto` the rows of a `Dataset`."""

    def __init__(self, take):
        self.take = take

    def fit(self, X, y):
        self.model_, self.classes_ = of.model("auto").fit(self.take(X[:, 0])), np.unique(y)
        return self

    def predict_proba(self, X):
        probabilities = self.model_.predict_proba(self.take(X[:, 0]))
        return probabilities[:, np.argsort(self.model_.class_codes_)][:, self.classes_]

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def measure(data, training, test):
    model = of.model("conformal:auto").fit(data.take(training))
    peer = CrossConformalClassifier(
        ByRowNumber(lambda rows: data.take(rows)),
        confidence_level=RATES,
        cv=StratifiedKFold(5, shuffle=True, random_state=0),
    )
    sets = peer.fit_conformalize(training[:, None], data.y[training]).predict_set(test[:, None])[1]
    actual, ranks = data.y[test], np.unique(data.y[training])
    for rate, chosen in zip(RATES, np.moveaxis(sets, 2, 0), strict=True):
        ends = model.set_params(coverage=rate).predict_range(data.take(test))
        low, high = map(pd.Index(data.classes).get_indexer, ends)
        first, last = np.where(chosen, ranks, np.inf).min(1), np.where(chosen, ranks, -1).max(1)
        yield pd.DataFrame(
            {
                "rate": rate,
                "task": data.name,
                "coverage": (low <= actual) & (actual <= high),
                "width": high - low + 1,
                "MAPIE's coverage": (first <= actual) & (actual <= last),
                "MAPIE's span": (last - first + 1).clip(0),
            }
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    warnings.simplefilter("ignore")  # About classes with fewer rows than folds.
    tasks = real_tasks(parser.parse_args().folder)
    rows = pd.concat(each for data, folds in tasks for f in folds for each in measure(data, *f))
    for rate, own in rows.groupby("rate"):
        by_task = own.drop(columns="rate").groupby("task")
        table = by_task.mean()
        errors = np.sqrt(rate * (1 - rate) / by_task.size())
        table["standard errors above the rate"] = (table["coverage"] - rate) / errors
        table.loc["mean"] = table.mean()
        print(f"Coverage {rate}\n{table.round(3).to_string()}\n")


if __name__ == "__main__":
    main()
