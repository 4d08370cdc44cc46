"""Time fitting and predicting on large tables, beside Weka and scikit-learn."""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import ordframe as of
from harness import best_seconds, weka_peer

LEARNERS = ["stump", "naive-bayes", "reptree"]
PYTHON_PEERS = {
    "stump": DecisionTreeClassifier(criterion="entropy", max_depth=1),
    "naive-bayes": GaussianNB(),
    "reptree": DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2),
}
SCHEMES = [f"weka.classifiers.{each}" for each in ("lazy.IBk -K 5", "functions.Logistic")]
SLOW_SCHEMES = [f"weka.classifiers.{each}" for each in ("functions.SMO", "trees.RandomForest")]
TREE_SEARCH = f"{SCHEMES[0]} -A weka.core.neighboursearch.KDTree"
COSTS = "[0 1 2 3 4; 2 0 1 2 3; 4 2 0 1 2; 6 4 2 0 1; 8 6 4 2 0]"
COST_SENSITIVE = (
    f'weka.classifiers.meta.CostSensitiveClassifier -cost-matrix "{COSTS}" '
    "-W weka.classifiers.trees.REPTree"
)
# The share of the rows, columns, test rows, and each model with its name in WekaPeer.
WORK = [
    (
        1,
        20,
        10_000,
        {kind + name: kind + name for kind in ("", "frank-hall:") for name in LEARNERS},
    ),
    (1, 20, 2_000, {f"local:{name}": f"local:{name}" for name in LEARNERS}),
    (1, 4, 20_000, {f"local:{name}": f"local-kdtree:{name}" for name in LEARNERS}),
    (1, 20, 2_000, {scheme: scheme for scheme in (*SCHEMES, COST_SENSITIVE)}),
    (1, 4, 20_000, {TREE_SEARCH: TREE_SEARCH}),
    (0.2, 20, 2_000, {scheme: scheme for scheme in SLOW_SCHEMES}),
]


def ordinal_task(n_rows, n_columns, seed=0):
    """Return five equally common classes, cut from a noisy linear score of normal features."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, n_columns)).round(5)
    score = X @ random.normal(size=n_columns)
    score += random.normal(scale=0.3 * score.std(), size=n_rows)
    frame = pd.DataFrame(X).add_prefix("x")
    frame["grade"] = pd.qcut(score, 5, labels=list("abcde"))
    return of.Dataset.from_pandas(frame, target="grade")


def striped_task(n_rows):
    """Return classes that take turns along one column, so that a tree is as deep as it can be."""
    x = np.arange(n_rows)
    # Whole numbers in order would be set aside as the rows' IDs.
    frame = pd.DataFrame({"x": x + 0.5, "stripe": pd.Categorical(x // 6 % 3)})
    return of.Dataset.from_pandas(frame, target="stripe")


def compare(spec, scheme, train, test, files, launcher):
    seconds, result = best_seconds(lambda: of.evaluate(spec, train, test))
    weka = min(
        (weka_peer(launcher, "holdout", scheme, *files) for _ in range(2)),
        key=lambda run: run["seconds"],
    )
    name = spec.split()[0].rpartition(".")[2]
    line = (
        f"{name:24} {seconds:7.3f} s {result.accuracy:7.2%} | "
        f"Weka {weka['seconds']:7.3f} s {weka['accuracy']:6.2f}% {weka['seconds'] / seconds:5.1f}x"
    )
    if peer := PYTHON_PEERS.get(spec):
        theirs, _ = best_seconds(lambda: peer.fit(train.X, train.y).predict_proba(test.X), 2)
        line += f" | scikit-learn {theirs:6.3f} s {theirs / seconds:5.1f}x"
    print(line, flush=True)


def compare_on_stripes(files, launcher):
    os.environ["JDK_JAVA_OPTIONS"] = "-Xss1g"  # Weka's usual stack overflows by 10,000 rows.
    for n_rows in 3_000, 30_000:
        train = striped_task(n_rows)
        test = train.take(slice(None, None, 10))
        train.write(files[0])
        test.write(files[1])
        print(f"\n{n_rows:,} rows in stripes of six, {len(test):,} queries")
        compare("reptree", "reptree", train, test, files, launcher)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weka", default=Path(__file__).parent / "weka" / "weka")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--only", default="", help="run the models whose spec holds this text")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "train.arff"), Path(folder, "test.arff")
        for share, n_columns, n_queries, schemes in WORK:
            if not (specs := [spec for spec in schemes if options.only in spec]):
                continue
            n_rows = int(share * options.rows)
            data = ordinal_task(n_rows + n_queries, n_columns)
            train, test = data.take(slice(n_rows)), data.take(slice(n_rows, None))
            train.write(files[0])
            test.write(files[1])
            print(f"\n{n_rows:,} rows by {n_columns}, {n_queries:,} queries")
            for spec in specs:
                compare(spec, schemes[spec], train, test, files, options.weka)
        if options.only in "reptree on stripes":
            compare_on_stripes(files, options.weka)


if __name__ == "__main__":
    main()
