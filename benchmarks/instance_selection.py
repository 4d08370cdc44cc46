"""Show what instance selection saves the local models in rows and time, and what it costs.

    python benchmarks/instance_selection.py FOLDER

Accuracy comes from the ARFF files in FOLDER, and times from a large generated task.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_friedman1

import ordframe as of
from harness import best_seconds
from ordframe.meta.selection import SELECTIONS, select_rows

LEARNERS = ["stump", "naive-bayes", "reptree"]
N_QUERIES = 5000


def share_kept(method, data):
    if method is None:
        return 1.0
    data = data.take(data.y >= 0)
    return len(select_rows(method, data.X, data.y, data.weights, data.schema)) / len(data)


def accuracy_table(sets, runs):
    table = {}
    for method in [None, *SELECTIONS]:
        specs = {learner: f"local(selection={method}):{learner}" for learner in LEARNERS}
        means = of.compare(list(specs.values()), sets, runs=runs).mean("accuracy")
        table[str(method)] = {
            "rows kept, %": 100 * np.mean([share_kept(method, data) for data in sets]),
            **{learner: 100 * np.mean(means[spec]) for learner, spec in specs.items()},
        }
    table = pd.DataFrame(table).T
    table["mean cost"] = (table.loc["None", LEARNERS] - table[LEARNERS]).mean(axis=1)
    return table


def time_table(n_rows):
    X, values = make_friedman1(n_rows + N_QUERIES, noise=1.0, random_state=1)
    y = pd.qcut(values, 5, labels=False)
    table = {}
    for method in [None, *SELECTIONS]:
        model = of.LocalOrdinalClassifier(selection=method)
        fitting, _ = best_seconds(partial(model.fit, X[:n_rows], y[:n_rows]), repeats=1)
        predicting, predicted = best_seconds(partial(model.predict, X[n_rows:]))
        table[str(method)] = {
            "rows kept, %": 100 * len(model.training_.rows) / n_rows,
            "fit, s": fitting,
            "predict, s": predicting,
            "accuracy": 100 * np.mean(predicted == y[n_rows:]),
        }
    return pd.DataFrame(table).T


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--rows", type=int, default=100_000)
    options = parser.parse_args()
    sets = [of.read(path) for path in sorted(options.folder.glob("*.arff"))]
    print(f"Mean accuracy on {len(sets)} sets, {options.runs} x 10 folds")
    print(accuracy_table(sets, options.runs).round(2).to_string(), flush=True)
    print(f"\nlocal:stump on {options.rows:,} x 10, {N_QUERIES:,} queries")
    print(time_table(options.rows).round(2).to_string())


if __name__ == "__main__":
    main()
