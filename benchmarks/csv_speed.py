"""Time the reading of a wide and of a long CSV file, beside pandas."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import ordframe as of
from harness import best_seconds

SHAPES = [(200, 20_000), (1_000_000, 20)]
FORMS = {
    "plain": {},
    "as R writes it": {"na_rep": "NA", "quoting": 2, "index": True},
    "semicolons and decimal commas": {"sep": ";", "decimal": ","},
}


def table(n_rows, n_columns, missing_share):
    random = np.random.default_rng(0)
    X = random.normal(size=(n_rows, n_columns - 1)).round(4)
    X[random.random(X.shape) < missing_share] = np.nan
    return pd.DataFrame(X).add_prefix("x").assign(y=random.choice(["low", "very high"], n_rows))


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for shape in SHAPES:
            for form, options in FORMS.items():
                frame = table(*shape, missing_share=0.02 if "na_rep" in options else 0)
                path.write_text(frame.to_csv(**{"index": False} | options).replace('"NA"', "NA"))
                marks = {key: options[key] for key in ("sep", "decimal") if key in options}
                ours, _ = best_seconds(lambda: of.read(path).X)
                theirs, _ = best_seconds(lambda marks=marks: pd.read_csv(path, **marks))
                print(
                    f"{shape[0]:,} x {shape[1]:,}, {form}: {ours:.2f} s, "
                    f"{ours / theirs:.2f} times pandas's {theirs:.2f} s",
                    flush=True,
                )


if __name__ == "__main__":
    main()
