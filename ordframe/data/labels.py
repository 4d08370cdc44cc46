"""Recode a nominal column: match its labels to others, put them in order, merge them."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.attribute import Attribute
from ordframe.errors import UsageError, excerpt, listing

Coded = tuple[Attribute, Floats]
"""A column with its declaration."""


def recoded(codes: Floats, new_codes: Sequence[float]) -> Floats:
    """Return `new_codes[code]` for each code, and NaN where it is missing."""
    lookup = np.array([*new_codes, np.nan], dtype=np.float64)
    return lookup[np.nan_to_num(codes, nan=-1).astype(np.intp)]


def used_codes(codes: Floats) -> list[int]:
    """Return the codes that occur, in ascending order."""
    return np.flatnonzero(np.bincount(codes[~np.isnan(codes)].astype(np.intp))).tolist()


def matches(labels: Sequence[str], known: Sequence[str]) -> list[float]:
    """Return each label's position in `known`, or NaN.

    A label with no exact match may match one known label in all but case and spacing, or in
    numeric value, since a table holds '01' and '1.0' as the number 1.
    """
    found = [math.nan] * len(labels)
    keys: list[Callable[[str], Hashable]] = [_numeric_value, folded, str]
    for key in keys:
        counts = Counter(map(key, known))
        positions = {key(label): at for at, label in enumerate(known) if counts[key(label)] == 1}
        found = [positions.get(key(label), old) for label, old in zip(labels, found, strict=True)]
    return found


def column_position(name: str, names: Sequence[str]) -> int:
    """Return where a column is. Case and spacing may differ, if only one column fits."""
    [position] = matches([str(name)], names)
    if math.isnan(position):
        raise UsageError(f"There is no column {excerpt(str(name))}. {_choices(str(name), names)}")
    return int(position)


def _choices(name: str, names: Sequence[str]) -> str:
    guesses = "".join(
        f"Did you mean {excerpt(each)}? " for each in get_close_matches(name, names, 1)
    )
    return f"{guesses}The columns are {listing(names, most=40)}."


def _numeric_value(label: str) -> float | str:
    try:
        return label if "_" in label or not math.isfinite(float(label)) else float(label)
    except ValueError:
        return label


def numbers_as_labels(attribute: Attribute, column: Floats) -> Coded:
    """Return a numeric column as a nominal one, with a label per value in ascending order."""
    distinct = np.unique(column[~np.isnan(column)]) + 0.0  # Adding 0 turns -0 into 0.
    labels = [number_text(value) for value in distinct]
    codes = np.where(np.isnan(column), np.nan, np.searchsorted(distinct, column))
    return Attribute(attribute.name, "nominal", labels, attribute.weight), codes


def texts_as_labels(
    attribute: Attribute, codes: Floats, texts: Sequence[str], keep_unused: bool = False
) -> Coded:
    """Return coded text as a nominal column, whose sorted labels are ranks only if numbers."""
    labels = sorted(set(texts) if keep_unused else {texts[code] for code in used_codes(codes)})
    numbers = {value for value in map(_numeric_value, labels) if isinstance(value, float)}
    if has_order := len(numbers) == len(labels):
        labels.sort(key=float)
    positions = {label: position for position, label in enumerate(labels)}
    nominal = Attribute(attribute.name, "nominal", labels, attribute.weight, has_order)
    return nominal, recoded(codes, [positions.get(text, math.nan) for text in texts])


def reordered(attribute: Attribute, codes: Floats, order: Sequence[str]) -> Coded:
    """Return a nominal column with its labels in `order`, which must hold all that are used."""
    positions = matches(order, attribute.labels)
    labels = [
        label if math.isnan(position) else attribute.labels[int(position)]
        for label, position in zip(order, positions, strict=True)
    ]
    if repeated := [label for label, count in Counter(labels).items() if count > 1]:
        raise UsageError(f"The order names {listing(repeated)} twice. Name each label once.")
    new_codes = {label: code for code, label in enumerate(labels)}
    used = [attribute.labels[code] for code in used_codes(codes)]
    if left_out := [label for label in used if label not in new_codes]:
        declared = set(attribute.labels)
        strangers = [label for label in labels if label not in declared]
        also = f" and names {listing(strangers)}, which it does not hold" if strangers else ""
        raise UsageError(
            f"The order of {excerpt(attribute.name)} leaves out {listing(left_out)}{also}. "
            f"Put {listing(used)} in order, lowest first, with commas between them."
        )
    moves = [new_codes.get(label, math.nan) for label in attribute.labels]
    return replace(attribute, labels=labels, has_order=True), recoded(codes, moves)


def merged(attribute: Attribute, codes: Floats, group: Sequence[str], name: str | None) -> Coded:
    """Return a nominal column in which the neighbouring labels of `group` are one."""
    labels = attribute.labels
    positions = matches(group, labels)
    if unknown := [label for label, at in zip(group, positions, strict=True) if math.isnan(at)]:
        raise UsageError(f"Cannot merge {listing(unknown)}: the classes are {listing(labels)}.")
    members = sorted({int(position) for position in positions})
    if len(members) < 2:
        raise UsageError("A merge needs at least two classes, as in --merge 1,2,3.")
    first, last = members[0], members[-1]
    if between := [labels[at] for at in range(first, last) if at not in members]:
        raise UsageError(
            f"Only neighbouring classes can be merged. Add {listing(between)} to {listing(group)}."
        )
    label = name or f"{labels[first]}-{labels[last]}"
    new_labels = [*labels[:first], label, *labels[last + 1 :]]
    if new_labels.count(label) > 1:
        raise UsageError(f"There is a class {excerpt(label)} already. Give the merge another name.")
    moves = [min(code, first) + max(code - last, 0) for code in range(len(labels))]
    return replace(attribute, labels=new_labels, cuts=None), recoded(codes, moves)


def number_text(value: float) -> str:
    """Return the shortest text that reads back as `value`, with no '.0' on a whole number."""
    return repr(float(value)).removesuffix(".0")


def label_text(value: object) -> str:
    """Return any value as a label, so that 3 and 3.0 are the same one."""
    return number_text(value) if isinstance(value, float) else str(value)


def folded(label: str) -> str:
    """Return a label without its case, spacing, Unicode form and any final period."""
    return "".join(unicodedata.normalize("NFKC", label).split()).casefold().removesuffix(".")
