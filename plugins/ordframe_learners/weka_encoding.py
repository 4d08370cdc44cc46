"""The numbers that Weka's Logistic and SMO make of their columns."""

from dataclasses import replace

import numpy as np

from ordframe.arrays import Bools, Floats, Schema
from ordframe.data.labels import commonest_code
from ordframe.data.limits import check_cells
from ordframe.encoding import Encoding, Standardised

SCALINGS = ("range", "standard", "raw")


def commonest_labels(X: Floats, weights: Floats, schema: Schema) -> Floats:
    """Return the label that stands in for a missing one in each column; NaN if it is numeric."""
    modes = np.full(X.shape[1], np.nan)
    for column in np.flatnonzero(schema.n_labels):
        modes[column] = commonest_code(X[:, column], weights)
    return modes


def filled(X: Floats, modes: Floats) -> Floats:
    """Fill in the missing labels. The encoding fills in the missing numbers."""
    return np.where(np.isnan(X), modes, X)


def weka_encoding(
    X: Floats, weights: Floats, schema: Schema, scaling: str, is_used: Bools | bool = True
) -> Standardised:
    """Learn the encoding of filled rows, in which the 0/1 columns are scaled like the others.

    Two labels share one column, and any other number of labels get one each.
    """
    pairs = [
        (column, code)
        for column in np.flatnonzero(is_used & (schema.n_labels > 0))
        for code in ([1] if schema.n_labels[column] == 2 else range(schema.n_labels[column]))
    ]
    check_cells(len(X), len(pairs))
    nominal, codes = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    numeric = np.flatnonzero(is_used & (schema.n_labels == 0))
    numbers = Encoding.learn(X[:, numeric], weights, _all_numeric(len(numeric)))
    encoding = replace(numbers, numeric=numeric, nominal=nominal, codes=codes)
    return Standardised(encoding, *_origins_and_scales(encoding.apply(X), weights, scaling))


def _origins_and_scales(values: Floats, weights: Floats, scaling: str) -> tuple[Floats, Floats]:
    width = values.shape[1]
    if scaling == "raw":
        return np.zeros(width), np.ones(width)
    if scaling == "range":
        lowest, highest = values.min(axis=0), values.max(axis=0)
        with np.errstate(over="ignore"):
            return lowest, np.where(highest > lowest, highest - lowest, np.inf)
    standard, total = Standardised.learn(values, weights, _all_numeric(width)), weights.sum()
    sample_correction = np.sqrt(total / (total - 1)) if total > 1 else 1.0
    return standard.origins, standard.scales * sample_correction


def _all_numeric(width: int) -> Schema:
    return Schema.plain(0, np.zeros(width))
