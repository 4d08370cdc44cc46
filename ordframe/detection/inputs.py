"""Rows as detection needs them: no empty classes, and features as a measure wants them."""

from collections.abc import Sequence

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.data import Attribute
from ordframe.data.binning import bin_codes, binned
from ordframe.data.classes import Classes
from ordframe.data.observations import Observations
from ordframe.detection.method import Method
from ordframe.encoding import MAX_INDICATORS, Encoding
from ordframe.errors import DataError, UsageError, counted, listing, unknown_name

MAX_CLASSES = 250


def with_present_classes(given: Observations) -> Observations:
    """Return the usable rows, and only the classes among them."""
    rows = given.usable()
    if len(rows) < len(given):
        n_unusable = counted(len(given) - len(rows), "row")
        rows = rows.noting(f"Left out {n_unusable} with no class or no weight.")
    labels = rows.classes.labels
    present = [labels[code] for code in rows.classes.used()]
    if len(present) > MAX_CLASSES:
        raise DataError(
            f"The target has {len(present):,} classes, past the limit of {MAX_CLASSES} for "
            "detection. If it is a quantity, cut it into fewer with --bins N."
        )
    if empty := [label for label in labels if label not in present]:
        note = f"Left out of the order, as classes with no rows: {listing(empty)}."
        return rows.in_order(present).noting(note)
    return rows


def proposed_codes(order: Sequence[object], declared: Classes, present: Classes) -> Ints:
    """Return a proposed order as codes of the classes that have rows.

    Like any order, one that lists all of those may add others.
    """
    if isinstance(order, str):
        raise UsageError(f"Propose an order as a list of classes, not as the text {order!r}.")
    codes = present.places_of(order)
    if len(set(codes[codes >= 0])) < len(present):
        for label, place in zip(order, declared.places_of(order), strict=True):
            if place < 0:
                raise unknown_name("class", label, present.labels)
    codes = codes[codes >= 0]
    if not 3 <= len(set(codes)) == len(codes):
        raise UsageError("A proposed order must list at least three classes with rows, each once.")
    return codes


def coded_for(method: Method, rows: Observations, bins: int | None = None) -> Observations:
    """Code the features for a measure, all finite, without looking at the class."""
    if method.measure.features == "nominal":
        return _as_labels(rows, method.name, bins)
    return _as_numbers(rows)


def _as_numbers(rows: Observations) -> Observations:
    X, features = rows.X, rows.features
    with np.errstate(over="ignore", invalid="ignore"):
        if not rows.schema.n_labels.any() and np.isfinite(rows.weights @ X).all():
            return rows
    encoding = Encoding.learn(X, rows.weights, rows.schema)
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
    coded = [Attribute(name) for name in encoding.names(features)]
    return rows.with_features(coded, encoding.apply(X)).noting(*notes)


def _as_labels(rows: Observations, measure: str, bins: int | None) -> Observations:
    X, weights, features = rows.X, rows.weights, rows.features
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
    return rows.with_features(features, codes).noting(*notes)


def _bins_of(column: Floats, weights: Floats, bins: int) -> Floats:
    if not np.isfinite(column).any():
        return bin_codes(column, [0])
    return binned(Attribute(""), column, weights, bins, "frequency")[1]


def _filling_notes(X: Floats, how: str) -> list[str]:
    n_missing = int(np.isnan(X).sum())
    note = f"Filled in {counted(n_missing, 'missing value')} without looking at the class: {how}."
    return [note] if n_missing else []
