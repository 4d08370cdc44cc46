"""Compare `auto` and `analyze` with LightGBM and CatBoost on real tasks, in accuracy and in time.

    python benchmarks/real_tasks.py FOLDER [--only accuracy|predict|analyze]

FOLDER holds the tasks as Parquet files, with the ordered target last. LightGBM gets the nominal
columns as categories, and CatBoost one-hot coded. Every library may use all cores.
"""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier

import ordframe as of
from harness import best_seconds, real_tasks
from ordframe.data.decisions import Decision
from ordframe.encoding import Encoding
from ordframe.evaluation.folds import weka_folds

N_QUERIES = 1_000_000


def auto(training):
    model = of.model("auto").fit(training)
    return model.class_codes_, model.predict_proba


def lightgbm(training):
    nominal = np.flatnonzero(training.schema.n_labels).tolist()
    model = LGBMClassifier(verbose=-1).fit(training.X, training.y, categorical_feature=nominal)
    return model.classes_, lambda test: model.predict_proba(test.X)


def catboost(training):
    # Its own coding of categories takes many times as long, and its own rate overfits 300 rounds.
    encoding = Encoding.learn(training.X, training.weights, training.schema)
    coded = partial(encoding.apply, keep_missing=True)
    model = CatBoostClassifier(300, learning_rate=0.05, verbose=False, allow_writing_files=False)
    model.fit(coded(training.X), training.y)
    return model.classes_, lambda test: model.predict_proba(coded(test.X))


def probabilities_by(learn, training, test):
    classes, predict = learn(training)
    probabilities = np.zeros((len(test), len(test.classes)))
    probabilities[:, classes] = predict(test)
    return probabilities


def figures(probabilities, training, test):
    shares = np.bincount(training.y, minlength=len(test.classes)) / len(training)
    truth = np.eye(len(shares))[test.y].cumsum(axis=1)
    loss, base = (((each.cumsum(axis=-1) - truth) ** 2).sum() for each in (probabilities, shares))
    balanced = Decision.of("balanced").pick(
        probabilities, dict(zip(test.classes, shares, strict=True))
    )
    return {
        "accuracy": 100 * np.mean(probabilities.argmax(axis=1) == test.y),
        "skill": 100 * (1 - loss / base),
        "balanced average_mae": pd.Series(abs(balanced - test.y)).groupby(test.y).mean().mean(),
    }


def accuracy(tasks):
    records = []
    for data, folds in tasks:
        for training, test in (map(data.take, fold) for fold in folds):
            for learn, repeats in (auto, 2), (lightgbm, 2), (catboost, 1):
                seconds, found = best_seconds(
                    partial(probabilities_by, learn, training, test), repeats
                )
                names = {"task": data.name, "model": learn.__name__}
                records.append(names | figures(found, training, test) | {"seconds": seconds})
    table = pd.DataFrame(records).pivot_table(index="task", columns="model")
    table.loc["mean"] = table.mean()
    print(table.round(3).to_string())


def predict(tasks):
    for data, _ in sorted(tasks, key=lambda task: len(task[0]))[::-4]:
        queries = data.take(np.resize(np.arange(len(data)), N_QUERIES))
        own, peer = (
            best_seconds(partial(learn(data)[1], queries), 1)[0] for learn in (auto, lightgbm)
        )
        print(f"{data.name}: {N_QUERIES:,} rows in {own:.1f} s, {own / peer:.2f} times LightGBM")


def analyze(tasks):
    seconds = {}
    for data, _ in tasks:
        start = time.perf_counter()
        for fold in weka_folds(data.y, 10, 1):
            probabilities_by(lightgbm, *map(data.take, fold))
        peer = time.perf_counter() - start
        seconds[data.name] = len(data), best_seconds(partial(of.analyze, data), 1)[0], peer
    table = pd.DataFrame(seconds, ["rows", "analyze", "10 folds of LightGBM"]).T
    table.loc["total"] = table.sum()
    table["ratio"] = table["analyze"] / table["10 folds of LightGBM"]
    print(table.round(2).to_string())


def main():
    parts = {part.__name__: part for part in (accuracy, predict, analyze)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    tasks = list(real_tasks(options.folder))
    of.analyze(min((data for data, _ in tasks), key=len), folds=2)  # Loads the kernels.
    for name in [options.only] if options.only else parts:
        parts[name](tasks)


if __name__ == "__main__":
    main()
