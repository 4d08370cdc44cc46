"""Rows as detection needs them: no empty classes, and features as a measure wants them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ordframe.arrays import Bools, Floats, Ints, extremes
from ordframe.data import Attribute
from ordframe.data.binning import bin_codes, binned
from ordframe.data.classes import Classes
from ordframe.data.labels import commonest_code
from ordframe.data.observations import Observations
from ordframe.data.wild_values import tamed
from ordframe.detection.method import Method
from ordframe.encoding import MAX_INDICATORS, Encoding
from ordframe.errors import DataError, UsageError, counted, excerpt, listing, unknown_name

MAX_CLASSES = 250

_MOST_CELLS_NAMED = 10
_WIDEST_RANGE = 2.0**500  # About 3e150. A sum of millions of its squares is still finite.


def _with_present_classes(given: Observations) -> Observations:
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


def coded_for(method: Method, given: Observations, bins: int | None = None) -> Observations:
    """Return the usable rows and their classes, with finite features coded for a measure."""
    rows = _with_present_classes(given)
    if method.measure.features == "nominal":
        return _as_labels(rows, method.name, bins)
    if method.scale != "none":
        rows = _without_wild_values(rows, given.is_usable)
    is_moderate = _has_moderate_squares(rows.X)  # It is not if any value is missing or infinite.
    if rows.schema.n_labels.any() or not is_moderate:
        rows = _as_numbers(rows)
    if method.scale == "none":
        _check_raw_units(rows, is_moderate)
        return rows
    return rows if is_moderate else _in_moderate_units(rows)


def _without_wild_values(rows: Observations, is_usable: Bools) -> Observations:
    """Pull in wild values, and name their cells by the row numbers that the user knows."""
    X = tamed(rows.X, rows.y, rows.schema.n_labels)
    if X is rows.X:
        return rows
    cells, numbers = np.argwhere((X != rows.X) & np.isfinite(X)), np.flatnonzero(is_usable) + 1
    named = [
        f"{rows.X[row, column]:.12g} in row {numbers[row]} of {excerpt(rows.features[column].name)}"
        for row, column in cells[:_MOST_CELLS_NAMED]
    ]
    others = f" and {len(cells) - len(named):,} more" if len(cells) > len(named) else ""
    return replace(rows, X=X).noting(
        f"Pulled in {counted(len(cells), 'wild value')}, far from all others in the column, to the "
        f"nearest value of the same class: {', '.join(named)}{others}. Check for typing errors "
        "and for codes that mean missing."
    )


def _in_moderate_units(rows: Observations) -> Observations:
    """Shrink columns whose differences could overflow. A scaling frees them of units anyway."""
    is_huge = np.abs(extremes(rows.X)).max(axis=0) > _WIDEST_RANGE
    return replace(rows, X=rows.X / np.where(is_huge, _WIDEST_RANGE, 1))


def _check_raw_units(rows: Observations, is_moderate: bool) -> None:
    """Refuse raw units whose squares overflow or vanish, which would give a wrong order."""
    with np.errstate(over="ignore"):
        first_differ = (np.ptp(rows.X[:100], axis=0) >= 1 / _WIDEST_RANGE).any()
        if not rows.features or (first_differ and is_moderate):
            return
        spans = np.ptp(extremes(rows.X), axis=0)
    if spans.max() > _WIDEST_RANGE or 0 < spans.max() < 1 / _WIDEST_RANGE:
        raise DataError(
            f"The values of {excerpt(rows.features[spans.argmax()].name)} are too "
            f"{'far apart' if spans.max() > 1 else 'close together'} to square in raw units. "
            "Change the column's units, or use the default scale."
        )


def _has_moderate_squares(X: Floats) -> bool:
    values = X.ravel(order="K")
    with np.errstate(over="ignore", invalid="ignore"):
        return bool(values @ values < _WIDEST_RANGE**2 / 4)


def _as_numbers(rows: Observations) -> Observations:
    X, features = rows.X, rows.features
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
        codes[:, place] = np.where(np.isnan(column), commonest_code(column, weights), column)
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
