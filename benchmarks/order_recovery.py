"""How many known orders each measure and scaling recovers, with the labels shuffled.

The .npz file holds features under X/NAME and true ranks under y/NAME/K. Generated tasks, with
correlated, skewed and irrelevant columns in mixed units, are scored beside them.
"""

import argparse
from pathlib import Path

import numpy as np

import ordframe as of

SETTINGS = [
    ("dr", "none"),
    ("dr", "standard"),
    ("dr", "whiten"),
    ("centroid", "standard"),
    ("centroid", "whiten"),
    ("energy", "standard"),
    ("energy", "whiten"),
]
REMARKS = {("dr", "none"): "the published method", ("centroid", "whiten"): "the default"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--generated", type=int, default=100)
    arguments = parser.parse_args()
    stored = np.load(arguments.tasks)
    given = [(stored[f"X/{key.split('/')[1]}"], stored[key]) for key in stored if key[0] == "y"]
    # Other seeds served to choose the default.
    generated = [generate(1000 + seed) for seed in range(arguments.generated)]
    print(f"Recovered by the strict verdict / by the nearest order\n{'':20}", end="")
    print(f"{f'{len(given)} given':>12}{f'{len(generated)} generated':>16}")
    for measure, scale in SETTINGS:
        first, second = (recovered(tasks, measure, scale) for tasks in (given, generated))
        remark = REMARKS.get((measure, scale), "")
        print(f"{measure:10}{scale:10}{first:>12}{second:>16}  {remark}", flush=True)


def recovered(tasks, measure, scale):
    random = np.random.default_rng(0)
    strict = nearest = 0
    for X, ranks in tasks:
        labels = random.permutation(int(ranks.max()) + 1)
        found = of.detect(X, labels[ranks], measure=measure, scale=scale, resamples=0)
        is_right = found.order in (labels.tolist(), labels[::-1].tolist())
        strict += is_right and found.verdict == "ordinal"
        nearest += is_right
    return f"{strict} / {nearest}"


def generate(seed):
    """Return a table whose classes are equal slices of a noisy score of its first four columns."""
    random = np.random.default_rng(seed)
    n_rows, n_columns = random.choice([150, 400, 1500]), random.choice([4, 10, 40, 200])
    shared = random.normal(size=(n_rows, 3)) @ random.normal(size=(3, n_columns))
    X = random.normal(size=(n_rows, n_columns)) + random.choice([0, 0.5, 2]) * shared
    X /= X.std(axis=0)
    score = X[:, :4] @ random.normal(size=4)
    score += random.choice([0.2, 0.6]) * score.std() * random.normal(size=n_rows)
    if random.random() < 0.4:
        X = np.exp(X)
    ranks = score.argsort().argsort() * random.choice([4, 6, 8]) // n_rows
    return X * 10 ** random.uniform(-2, 2, n_columns), ranks


if __name__ == "__main__":
    main()
