"""Time each filter from file to file beside Weka's, on 500,000 rows of 20 features.

    python benchmarks/filter_speed.py --weka PATH [--repeats N] [FILTER...]

Both times are of the whole command, with the start of Python or Java.
"""

import argparse
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from arff_io import PLAIN, dense
from harness import best_seconds, run_ordframe, run_weka
from ordframe.data import Attribute

COMMANDS = [
    "unsupervised.attribute.Remove -R 1",
    "unsupervised.attribute.Reorder -R last-first",
    "unsupervised.attribute.Discretize",
    "unsupervised.attribute.Discretize -F",
    "supervised.attribute.Discretize",
    "unsupervised.attribute.NumericToNominal -R 2",
    "unsupervised.attribute.StringToNominal -R 4",
    "unsupervised.attribute.NominalToBinary",
    "unsupervised.attribute.OrdinalToNumeric",
    "unsupervised.attribute.ReplaceMissingValues",
    "unsupervised.attribute.Normalize",
    "unsupervised.attribute.Standardize",
    "unsupervised.attribute.MergeManyValues -C 3",
    "unsupervised.attribute.SwapValues -C 3",
    "unsupervised.instance.RemoveWithValues -C 1",
    "unsupervised.instance.Randomize",
    "supervised.instance.StratifiedRemoveFolds -V -S 1",
    "supervised.instance.ClassBalancer",
]


def table(n_rows):
    """Return numbers with gaps, and a column each of whole numbers, labels and text."""
    data, random = dense(n_rows, PLAIN), np.random.default_rng(2)
    values, attributes = data.values.copy(), list(data.attributes)
    values[:, 4:10] = (values[:, 4:10] + values[:, -1:] / 2).round(5)
    values[:, 1:4] = random.integers(len(PLAIN), size=(n_rows, 3))
    values[random.random(n_rows) < 0.05, 10:12] = np.nan
    attributes[2:4] = Attribute("label", "nominal", PLAIN), Attribute("text", "string")
    return replace(data, attributes=attributes, cells=values, contents={"text": PLAIN})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weka", required=True)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("filters", nargs="*", help="parts of the names of those to run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "in.arff"), Path(folder, "out.arff")
        table(500_000).write(source)
        print("| Filter | Weka | ordframe | Ratio |\n|---|---|---|---|")
        for command in COMMANDS:
            if not any(part in command for part in options.filters or [""]):
                continue
            words = [*f"weka.filters.{command} -c last".split(), "-i", source, "-o", out]
            ours, _ = best_seconds(partial(run_ordframe, "weka", *words), options.repeats)
            wekas, _ = best_seconds(partial(run_weka, options.weka, *words), options.repeats)
            print(f"| {command} | {wekas:.1f} s | {ours:.2f} s | {wekas / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
