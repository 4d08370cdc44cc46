"""Features as a measure wants them: finite, and all numbers or all labels."""

from dataclasses import dataclass

import numpy as np

from ordframe.arrays import Floats, Schema
from ordframe.data import Attribute
from ordframe.data.binning import bin_codes, binned
from ordframe.detection.method import Method
from ordframe.detection.task import Task
from ordframe.encoding import MAX_INDICATORS, Encoding
from ordframe.errors import DataError, counted, listing


@dataclass(frozen=True, eq=False)
class Coded:
    """Finite columns, their names, and sentences on how they came about."""

    X: Floats
    names: list[str]
    notes: list[str]


def numbers(X: Floats, weights: Floats, schema: Schema) -> tuple[Floats, Encoding | None]:
    """Return one-hot coded and filled-in columns, and the encoding if one was needed."""
    with np.errstate(over="ignore", invalid="ignore"):
        if not schema.n_labels.any() and np.isfinite(weights @ X).all():
            return X, None
    encoding = Encoding.learn(X, weights, schema)
    return encoding.apply(X), encoding


def coded(task: Task, method: Method, bins: int | None) -> Coded:
    """Code the features for a measure, without looking at the class."""
    is_nominal = method.measure.features == "nominal"
    columns = _as_labels(task, method.name, bins) if is_nominal else _as_numbers(task)
    if not columns.names:
        raise DataError("Detection needs a numeric or nominal feature with values. Add one.")
    return columns


def _as_numbers(task: Task) -> Coded:
    X, features = task.X, task.features
    values, encoding = numbers(X, task.weights, task.schema)
    if encoding is None:
        return Coded(values, [feature.name for feature in features], [])
    notes = _filling_notes(X, "a number by its column's mean, a label as none of the labels")
    if n_infinite := int(np.isinf(X).sum()):
        notes.append(f"{counted(n_infinite, 'infinite value')} took the column's finite extreme.")
    if nominal := [features[column] for column in np.unique(encoding.nominal)]:
        notes.append(
            f"One-hot coded: {listing([each.name for each in nominal])}. "
            "Mark those with ordered labels with --ranked."
        )
    if crowded := [each.name for each in nominal if len(each.labels) > MAX_INDICATORS]:
        notes.append(f"Only the {MAX_INDICATORS} commonest labels count in {listing(crowded)}.")
    return Coded(values, encoding.names(features), notes)


def _as_labels(task: Task, measure: str, bins: int | None) -> Coded:
    X, weights, features = task.X, task.weights, task.features
    numeric = [each.name for each in features if each.type != "nominal"]
    if numeric and bins is None:
        raise DataError(
            f"The measure {measure} needs nominal features, but these are numeric: "
            f"{listing(numeric)}. Bin them with --feature-bins N, leave them out with --ignore, "
            "or choose another measure."
        )
    codes = np.empty_like(X)
    for place, (feature, column) in enumerate(zip(features, X.T, strict=True)):
        if bins and feature.type != "nominal":
            column = _bins_of(column, weights, bins)
        is_known = ~np.isnan(column)
        counts = np.bincount(column[is_known].astype(np.int64), weights[is_known], minlength=1)
        codes[:, place] = np.where(is_known, column, counts.argmax())
    notes = _filling_notes(X, "each by its column's commonest label")
    if numeric:
        notes.append(f"Cut into {bins} bins of equal frequency: {listing(numeric)}.")
    return Coded(codes, [feature.name for feature in features], notes)


def _bins_of(column: Floats, weights: Floats, bins: int) -> Floats:
    if not np.isfinite(column).any():
        return bin_codes(column, [0])
    return binned(Attribute(""), column, weights, bins, "frequency")[1]


def _filling_notes(X: Floats, how: str) -> list[str]:
    n_missing = int(np.isnan(X).sum())
    note = f"Filled in {counted(n_missing, 'missing value')} without looking at the class: {how}."
    return [note] if n_missing else []
