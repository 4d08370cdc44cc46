"""The speed of detection, side by side with NumPy, scikit-learn and Weka."""

import argparse
import compileall
import tempfile
import tracemalloc
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.svm import SVC

import ordframe as of
import ordframe_measures
from harness import best_seconds, run_ordframe, run_weka, weka_peer

IRIS = Path(__file__).parents[1] / "arff_samples" / "iris.arff"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weka", type=Path, help="the launcher; without it two rows are skipped")
    weka = parser.parse_args().weka
    dr_matrix()
    svm_matrix("8,700 by 194", *table(8_700, 194, 5, step=0.4))
    X, y = table(6_000, 150, 4, step=0.04 * np.sqrt(150))
    svm_matrix("6,000 by 150, 0.04 apart in each column", X, y)
    svm_matrix("the same in units four times as large, which suit SVC", X / 4, y)
    if weka:
        whole_process(weka)
        long_table(weka)
    alone("150 classes, 3,000 by 20", *table(3_000, 20, 150, step=0.3))
    alone("100 rows by 20,000 features", *table(100, 20_000, 5))


def table(n_rows, n_columns, n_classes, step=1.0):
    """Return Gaussian classes whose centroids lie on a line, `step` apart."""
    random = np.random.default_rng(0)
    y = random.permutation(n_rows) % n_classes
    return random.normal(step / np.sqrt(n_columns) * y[:, None], size=(n_rows, n_columns)), y


def compare(work, ours, peer, theirs, target):
    print(
        f"{work}: {ours:.2f} s; {peer}: {theirs:.2f} s; "
        f"{theirs / ours:.2f} times as fast (target {target:.2f})",
        flush=True,
    )


def published_matrix(X, y, measure):
    return of.detect(X, y, measure=measure, scale="none", resamples=0).matrix


def dr_matrix():
    X, y = table(1_000_000, 20, 5)

    def moments():
        return [(rows.mean(0), rows.var(0, ddof=1)) for rows in (X[y == c] for c in range(5))]

    ours, _ = best_seconds(lambda: published_matrix(X, y, "dr"), 5)
    compare("dr on 1,000,000 by 20", ours, "NumPy moments", best_seconds(moments, 5)[0], 2)


def svm_matrix(work, X, y):
    pairs = list(combinations(np.unique(y), 2))

    def accuracy(pair):
        rows = np.isin(y, pair)
        return SVC(kernel="linear").fit(X[rows], y[rows]).score(X[rows], y[rows])

    ours, matrix = best_seconds(lambda: published_matrix(X, y, "svm-acc"), 2)
    theirs, scores = best_seconds(lambda: list(map(accuracy, pairs)), 1)
    compare(f"svm-acc on {work}", ours, "pairwise SVC", theirs, 10)
    gap = max(abs(matrix[pair] - score) for pair, score in zip(pairs, scores, strict=True))
    print(f"  the scores differ by at most {gap:.4f} (target 0.005)")


def whole_process(weka):
    for package in (of, ordframe_measures):  # As pip does on installing.
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    j48 = "weka.classifiers.trees.J48", "-t", IRIS
    theirs, _ = best_seconds(lambda: run_weka(weka, *j48), 7)
    for words, target in (("detect", IRIS), 1 / 1.5), (("weka", *j48), 1 / 5):
        ours, _ = best_seconds(partial(run_ordframe, *words), 7)
        compare(f"ordframe {words[0]} on Iris", ours, "Weka's J48", theirs, target)


def long_table(weka):
    X, y = table(500_000, 20, 5)
    columns = [f"@attribute x{column} numeric" for column in range(X.shape[1])]
    header = "\n".join(["@relation long", *columns, "@attribute class {0,1,2,3,4}", "@data"])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.arff")
        np.savetxt(path, np.column_stack([X, y]), "%.6g", ",", header=header, comments="")
        ours, _ = best_seconds(lambda: of.detect(of.read(path)))
        theirs = min(weka_peer(weka, "read", path)["seconds"] for _ in range(2))
    compare("read and detect 500,000 by 20", ours, "Weka's reading", theirs, 1)


def alone(work, X, y):
    seconds, _ = best_seconds(lambda: of.detect(X, y), 1)
    tracemalloc.start()
    of.detect(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"{work}: {seconds:.1f} s, {peak / 1e6:.0f} MB at the peak", flush=True)


if __name__ == "__main__":
    main()
