"""Time the whole `ordframe analyze` process: on ESL, on the first run ever, and on a large file."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import ordframe as of
from harness import best_seconds, run_ordframe

ESL = Path(__file__).parents[1] / "arff_samples" / "esl.arff"


def write_large(path, n_rows, n_features, n_classes):
    """Write rows whose classes are equal slices of a noisy linear score."""
    random = np.random.default_rng(1)
    X = random.normal(size=(n_rows, n_features)).round(4)
    score = X @ random.normal(size=n_features) + random.normal(size=n_rows)
    frame = pd.DataFrame(X).add_prefix("x").assign(grade=pd.qcut(score, n_classes, labels=False))
    of.Dataset.from_pandas(frame, target="grade").write(path)


def report(name, work, repeats=1):
    seconds, output = best_seconds(work, repeats)
    print(f"{name:<44}{seconds:8.1f} s", flush=True)
    return output


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--features", type=int, default=20)
    parser.add_argument("--classes", type=int, default=5)
    size = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        analyze = partial(run_ordframe, "analyze", NUMBA_CACHE_DIR=folder)
        page, large = Path(folder, "report.html"), Path(folder, "large.arff")
        report("ESL, first run ever", lambda: analyze(ESL))
        report("ESL", lambda: analyze(ESL), repeats=3)
        report("ESL, with --html", lambda: analyze(ESL, "--html", page), repeats=2)
        write_large(large, size.rows, size.features, size.classes)
        name = f"{size.rows:,} rows, {size.features} features, {size.classes} classes"
        output = report(name, lambda: analyze(large))
    print("", output[output.index("How this was done") :], sep="\n")


if __name__ == "__main__":
    main()
