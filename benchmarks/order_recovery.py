"""Point `compare_measures` at the tasks in an .npz file, under each scale.

The file holds features under X/NAME and true ranks under y/NAME/K.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import ordframe as of


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path)
    stored = np.load(parser.parse_args().tasks)
    frames = [
        pd.DataFrame(stored[f"X/{key.split('/')[1]}"]).assign(rank=stored[key])
        for key in stored
        if key[0] == "y"
    ]
    data = list(map(of.Dataset.from_pandas, frames))
    for scale in ("none", "standard", "whiten"):
        trials = of.compare_measures(["dr", "centroid", "energy"], data, scale=scale).trials
        trials = trials.query("has_order").eval("strictly = is_hit and verdict == 'ordinal'")
        counts = trials.groupby("measure")[["is_hit", "strictly"]].sum()
        print(f"Recovered of {len(data)}, with the scale {scale}\n{counts}\n", flush=True)


if __name__ == "__main__":
    main()
