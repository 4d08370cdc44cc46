"""Time the built-in models on awkward data, at one size and at ten times the rows.

Each cell gives the seconds to fit and to predict a tenth as many rows, and then how many times as
long both take at ten times the size.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.naive_bayes import GaussianNB

import ordframe as of
from harness import best_seconds

MODELS = ["frank-hall:stump", "frank-hall:naive-bayes", "frank-hall:reptree", "j48", "local:stump"]
SHAPES = {
    "plain, 20 columns": {},
    "nominal, 50 labels": {"n_labels": 50},
    "a fifth missing": {"missing_share": 0.2},
    "weighted": {"weighted": True},
    "30 classes": {"n_classes": 30},
    "2,000 columns, rows / 10": {"n_columns": 2000},
    "9 distinct rows": {"n_columns": 2, "n_labels": 3},
}


def task(n_rows, n_columns=20, n_classes=5, n_labels=0, missing_share=0.0, weighted=False):
    n_rows //= 10 if n_columns > 1000 else 1
    random = np.random.default_rng(0)
    X = random.normal(size=(n_rows, n_columns))
    score = X[:, :5].sum(axis=1) + random.normal(size=n_rows)
    X[random.random(X.shape) < missing_share] = np.nan
    frame = pd.DataFrame(X)
    if n_labels:
        frame = frame.apply(pd.qcut, q=n_labels, labels=range(n_labels))
    frame["grade"] = pd.qcut(score, n_classes, labels=range(n_classes))
    weights = random.uniform(0.1, 2, n_rows) if weighted else None
    return of.Dataset.from_pandas(frame, weights=weights)


def seconds(model, data):
    queries = data.take(slice(len(data) // 10))
    return best_seconds(lambda: of.model(model).fit(data).predict_proba(queries), 2)[0]


def everyday_costs(data):
    print(f"\n{'':26}{'one row':>12}{'save':>12}{'load':>12}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        for spec in [*MODELS, "auto"]:
            model, row = of.model(spec).fit(data.X, data.y), data.X[:1]
            steps = (
                lambda model=model, row=row: model.predict(row),
                lambda model=model: of.save(model, path),
                lambda: of.load(path),
            )
            print(f"{spec:26}" + "".join(f"{best_seconds(s)[0] * 1000:9.1f} ms" for s in steps))
    local = of.LocalOrdinalClassifier(GaussianNB()).fit(data)
    spent, _ = best_seconds(lambda: local.predict(data.take(slice(200))), 1)
    print(f"\nlocal over scikit-learn's GaussianNB: {spent / 200 * 1000:.1f} ms a query")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000)
    n_rows = parser.parse_args().rows
    print(f"{'':26}" + "".join(f"{model:>24}" for model in MODELS))
    for name, shape in SHAPES.items():
        small, large = task(n_rows, **shape), task(10 * n_rows, **shape)
        times = [(seconds(model, small), seconds(model, large)) for model in MODELS]
        cells = (f"{short:.3f} s {long / short:4.0f}x" for short, long in times)
        print(f"{name:26}" + "".join(f"{cell:>24}" for cell in cells), flush=True)
    everyday_costs(task(10 * n_rows))


if __name__ == "__main__":
    main()
