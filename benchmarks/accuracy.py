"""Compare `auto` with its Python peers, on the same Weka folds.

    python benchmarks/accuracy.py FOLDER [--held-out FILE...] [--tasks NPZ]

FOLDER holds the local paper's 20 ARFF files. The second table has tasks that played no part in
designing `auto`: generated and bundled ones, the --held-out files, and some of those in NPZ.
The peers get one-hot coded, filled-in and standardised columns, and their default settings.
It takes about two minutes on two cores.
"""

import argparse
import warnings
from pathlib import Path

import mord
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from skordinal import classifiers
from skordinal.datasets import load_balance_scale

import ordframe as of
from ordframe.encoding import Encoding
from ordframe.evaluation.folds import weka_folds

OWN = ["auto", "ordinal-logistic"]
PEERS = {
    "POM": classifiers.POM,
    "LogisticAT": classifiers.LogisticAT,
    "SVOR": classifiers.SVOR,
    "REDSVM": classifiers.REDSVM,
    "mord": mord.LogisticAT,
    "random forest": lambda: RandomForestClassifier(random_state=1),
}
UNSEEN_TASKS = [
    "cholesterol",
    "elevators",
    "puma8NH",
    "pwlinear",
    "pyrim",
    "stock",
    "triazines",
    "wisconsin",
]
MOST_ROWS = 1000


def predict(name, training, test):
    if name in OWN:
        return pd.Index(test.classes).get_indexer(of.model(name).fit(training).predict(test))
    encoding = Encoding.learn(training.X, training.weights, training.schema)
    present, y = np.unique(training.y, return_inverse=True)
    peer = make_pipeline(StandardScaler(), PEERS[name]()).fit(encoding.apply(training.X), y)
    return present[peer.predict(encoding.apply(test.X)).astype(int)]


def measure(data, seed):
    """Return each model's accuracy and rank MAE over one run of 10 folds."""
    warnings.simplefilter("ignore")  # The peers warn about convergence on most folds.
    folds = [
        (data.take(training[data.y[training] >= 0]), data.take(test[data.y[test] >= 0]))
        for training, test in weka_folds(data.y, 10, seed)
    ]
    actual = np.concatenate([test.y for _, test in folds])
    records = []
    for name in [*OWN, *PEERS]:
        errors = np.abs(np.concatenate([predict(name, *fold) for fold in folds]) - actual)
        records.append((data.name, name, 100 * np.mean(errors == 0), errors.mean()))
    return records


def report(title, sets, n_seeds):
    runs = (delayed(measure)(data, seed) for data in sets for seed in range(1, n_seeds + 1))
    records = [record for run in Parallel(n_jobs=-1)(runs) for record in run]
    results = pd.DataFrame(records, columns=["data", "model", "accuracy", "mae"])
    table = results.pivot_table("accuracy", "data", "model", sort=False).round(1).astype(str)
    means = results.groupby("model")[["accuracy", "mae"]].mean()
    table.loc["mean accuracy"] = means["accuracy"].map("{:.2f}".format)
    table.loc["mean rank MAE"] = means["mae"].map("{:.4f}".format)
    print(f"{title}, {n_seeds} x 10 folds\n{table.to_string()}\n", flush=True)


def task(name, X, y):
    frame = pd.DataFrame(X).assign(rank=y)
    frame.attrs["relation"] = name
    return of.Dataset.from_pandas(frame.sample(min(len(y), MOST_ROWS), random_state=1))


def held_out_tasks(files, npz):
    regressions = {
        "diabetes": datasets.load_diabetes(return_X_y=True),
        "friedman1": datasets.make_friedman1(500, noise=1.0, random_state=1),
        "friedman2": datasets.make_friedman2(500, noise=125, random_state=1),
        "friedman3": datasets.make_friedman3(500, noise=0.1, random_state=1),
    }
    for name, (X, values) in regressions.items():
        yield task(name, X, pd.qcut(values, 5, labels=False))
    yield task("balance-scale", *load_balance_scale(return_X_y=True))
    yield from map(of.read, files)
    if npz:
        with np.load(npz) as arrays:
            for name in UNSEEN_TASKS:
                yield task(name, arrays[f"X/{name}"], arrays[f"y/{name}/5"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--held-out", nargs="*", type=Path, default=[])
    parser.add_argument("--tasks", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    report("The paper's sets", map(of.read, sorted(options.folder.glob("*.arff"))), options.seeds)
    report("Held-out tasks", held_out_tasks(options.held_out, options.tasks), 1)


if __name__ == "__main__":
    main()
