"""How often `reliable` is true where there is no order, for every measure and a plugin's.

The draws cycle through 3 to 6 classes, equal and very unequal sizes, and 2 to 500 features.
Half have three classes, where a chance order is likeliest.
"""

import argparse
from itertools import cycle, islice, product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import ordframe as of
from ordframe.registry import measures

SIZES = [(30,) * 3, (100, 10, 10), (100, 100, 10), (30,) * 4, (100, 10, 10, 10, 10), (20,) * 6]
FEATURES = [2, 10, 50, 500]
KINDS = ["noise", "correlated noise", "equidistant"]


class MedianGap(of.LSM):
    """A measure with nothing but `separability`, and with a strong small-sample bias."""

    def separability(self, a, b):
        return float(np.abs(np.median(a, axis=0) - np.median(b, axis=0)).sum())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=72, help="for each measure and kind of data")
    parser.add_argument("--measure", action="append", help="default: all")
    arguments = parser.parse_args()
    measures.register("median-gap", MedianGap)
    shapes = list(islice(cycle(product(SIZES, FEATURES)), arguments.draws))
    print(f"Reliable (and partly ordered), of {arguments.draws} draws")
    print(f"{'':16}" + "".join(f"{kind:>20}" for kind in KINDS))
    for name in arguments.measure or measures.names():
        cells = []
        for kind in KINDS:
            conclusions = Parallel(n_jobs=-1)(
                delayed(conclusion)(measures.create(name), kind, *shape, seed)
                for seed, shape in enumerate(shapes)
            )
            whole, part = (
                conclusions.count(c) / len(shapes) for c in ("ordered", "partly-ordered")
            )
            cells.append(f"{whole:.1%} ({part:.1%})")
        print(f"{name:16}" + "".join(f"{cell:>20}" for cell in cells), flush=True)


def conclusion(measure, kind, sizes, n_features, seed):
    random = np.random.default_rng(seed)
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = random.normal(size=(len(y), n_features))
    if kind == "correlated noise":
        X += 2 * random.normal(size=(len(y), 3)) @ random.normal(size=(3, n_features))
    if kind == "equidistant":
        # A column for each class keeps them equidistant under any measure, not just a Euclidean.
        X = np.hstack([random.normal(4 * np.eye(len(sizes))[y]), X[:, len(sizes) :]])
    if measure.features == "nominal":
        X = pd.DataFrame(np.digitize(X, [-0.5, 2])).astype("category")
    return of.detect(X, y, measure=measure, seed=seed).conclusion


if __name__ == "__main__":
    main()
