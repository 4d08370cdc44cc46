"""How often detection finds an order where there is none, for every measure and a plugin's.

The draws cycle through 3 to 6 classes, equal and very unequal sizes, and 2 to 500 features.
Half have three classes, where a chance order is likeliest. In the grouped kinds the sizes count
people, who have several rows each.
"""

import argparse
from dataclasses import replace
from itertools import cycle, islice, product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import ordframe as of
from ordframe.data.observations import Observations
from ordframe.registry import measures

SIZES = [(30,) * 3, (100, 10, 10), (100, 100, 10), (30,) * 4, (100, 10, 10, 10, 10), (20,) * 6]
FEATURES = [2, 10, 50, 500]
KINDS = ["noise", "correlated noise", "equidistant", "two clusters"]
GROUPED_KINDS = ["one class each", "several each", "equidistant people"]
ROWS_PER_PERSON = 10


class MedianGap(of.LSM):
    """A measure with nothing but `separability`, and with a strong small-sample bias."""

    def separability(self, a, b):
        return float(np.abs(np.median(a, axis=0) - np.median(b, axis=0)).sum())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=72, help="for each measure and kind of data")
    parser.add_argument("--measure", action="append", help="default: all")
    parser.add_argument("--jobs", type=int, default=-1, help="default: every core")
    arguments = parser.parse_args()
    measures.register("median-gap", MedianGap)
    shapes = list(islice(cycle(product(SIZES, FEATURES)), arguments.draws))
    kinds = KINDS + GROUPED_KINDS
    print(f"Reliable (and likely ordered or more), of {arguments.draws} draws")
    print(f"{'':16}" + "".join(f"{kind:>20}" for kind in kinds))
    for name in arguments.measure or measures.names():
        cells = []
        for kind in kinds:
            outcomes = Parallel(n_jobs=arguments.jobs)(
                delayed(outcome)(measures.create(name), kind, *shape, seed)
                for seed, shape in enumerate(shapes)
            )
            cells.append("{:.1%} ({:.1%})".format(*np.mean(outcomes, axis=0)))
        print(f"{name:16}" + "".join(f"{cell:>20}" for cell in cells), flush=True)


def outcome(measure, kind, sizes, n_features, seed):
    random = np.random.default_rng(seed)
    draw = grouped_rows if kind in GROUPED_KINDS else rows
    X, y, people = draw(kind, sizes, n_features, random)
    if measure.features == "nominal":
        X = pd.DataFrame(np.digitize(X, [-0.5, 2])).astype("category")
    found = of.detect(replace(Observations.of(X, y), groups=people), measure=measure, seed=seed)
    return found.reliable, found.is_finding


def rows(kind, sizes, n_features, random):
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = random.normal(size=(len(y), n_features))
    if kind == "correlated noise":
        X += 2 * random.normal(size=(len(y), 3)) @ random.normal(size=(3, n_features))
    if kind == "two clusters":
        X[:, 0] += 4 * (y % 2)
    if kind.startswith("equidistant"):
        # A column for each class keeps them equidistant under any measure, not just a Euclidean.
        X = np.hstack([random.normal(4 * np.eye(len(sizes))[y]), X[:, len(sizes) :]])
    return X, y, None


def grouped_rows(kind, sizes, n_features, random):
    """Return near copies of one row for each person."""
    X, y, _ = rows(kind, sizes, n_features, random)
    people = np.arange(len(y)).repeat(ROWS_PER_PERSON)
    X, y = random.normal(X[people], 0.1), y[people]
    if kind == "several each":
        # Neighbouring classes share people, which makes them look alike if rows are counted.
        y = np.minimum(y + np.arange(len(y)) % 2, len(sizes) - 1)
    return X, y, people


if __name__ == "__main__":
    main()
