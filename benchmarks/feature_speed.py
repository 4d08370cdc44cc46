"""Time the features that have no peer to race, at a usual size and at ten times that.

    python benchmarks/feature_speed.py [--rows N]

Each is timed as a call on data in memory, and as a whole command on a CSV file.
"""

import argparse
import tempfile
from contextlib import chdir
from functools import partial

import numpy as np
import pandas as pd

import ordframe as of
from harness import best_seconds, run_ordframe

GRADES = ["none", "mild", "moderate", "severe"]
COSTS = np.abs(np.subtract.outer(range(4), range(4))) * (1 + 2 * np.tri(4))


def evaluation(spec):
    return f"evaluate --model {spec}", partial(of.cross_validate, spec)


FEATURES = {
    "regress": ("regress", of.regress),
    "explain, auto": ("explain", lambda data: of.explain("auto", data)),
    "train conformal:auto": (
        "train --model conformal:auto --out model",
        lambda data: of.model("conformal:auto").fit(data),
    ),
    "predict its ranges": (
        "predict model --out ranges.csv",
        lambda data: of.load("model").predict_range(data),
    ),
    "evaluate with costs": (
        "evaluate --model logistic --costs costs.csv",
        lambda data: of.cross_validate("logistic", data, costs=COSTS),
    ),
    "detect with groups": ("detect", of.detect),
    "cascade:naive-bayes": evaluation("cascade:naive-bayes"),
    "filtered:naive-bayes": evaluation("filtered(filter=supervised-discretize):naive-bayes"),
    "knn": evaluation("knn"),
    "weka-logistic": evaluation("weka-logistic"),
    "weka-forest": evaluation("weka-forest"),
    "svm": evaluation("svm"),
}


def write_study(n_rows):
    """Write ten visits of each patient: nine numbers with gaps, a label and a grade."""
    random = np.random.default_rng(3)
    X = random.normal(size=(n_rows, 9)).round(3)
    score = X[:, :4].sum(axis=1) + X[:, 4] ** 2 + 2 * random.normal(size=n_rows)
    X[random.random(X.shape) < 0.002] = np.nan
    frame = pd.DataFrame(X).add_prefix("x")
    frame["ward"], frame["patient"] = random.choice(list("ABCDE"), n_rows), np.arange(n_rows) // 10
    frame.assign(grade=pd.qcut(score, 4, GRADES)).to_csv("study.csv", index=False)
    pd.DataFrame(COSTS, GRADES, GRADES).to_csv("costs.csv")


def timings(n_rows):
    write_study(n_rows)
    data = of.read("study.csv", order=GRADES, group="patient")
    for name, (command, call) in FEATURES.items():
        words = [*command.split(), "study.csv"]
        if words[0] != "predict":
            words += ["--order", ",".join(GRADES), "--group", "patient"]
        whole = best_seconds(partial(run_ordframe, *words), 1)[0]
        yield name, {"call": best_seconds(partial(call, data), 1)[0], "command": whole}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=2_000)
    n_rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        dict(timings(200))  # Compiles and imports.
        tables = {n: pd.DataFrame(dict(timings(n))).T for n in (n_rows, 10 * n_rows)}
    print(pd.concat(tables, axis=1).round(2).to_string())


if __name__ == "__main__":
    main()
