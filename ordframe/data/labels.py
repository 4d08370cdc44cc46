"""Labels: how a value is spelled as one, when two are the same, and columns of their codes."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ordframe.arrays import Floats, Ints
from ordframe.data.attribute import Attribute
from ordframe.data.numbered import are_far_off, numbering
from ordframe.errors import UsageError, excerpt, listing

Coded = tuple[Attribute, Floats]
"""A column with its declaration."""

BOOLEANS = ["False", "True"]
MISSING_TEXT = ("", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null")
# These can be labels too, as in None, Mild, Severe.
MISSING_NUMBER = ("-", "--", "\u2013", "\u2014", ".", "na", "n.a.", "None", "missing")

_INFINITIES = ("-inf", "inf")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")


def number_text(value: float) -> str:
    """Return the shortest text that reads back as `value`, with no '.0' on a whole number."""
    return repr(float(value)).removesuffix(".0")


def label_text(value: object) -> str:
    """Return any value as a label, so that 3 and 3.0 are the same one."""
    return number_text(float(value)) if isinstance(value, float | np.floating) else str(value)


def folded(label: str, *, keeps_case: bool = False) -> str:
    """Return a label without its case, spacing, Unicode form and any final period."""
    bare = "".join(unicodedata.normalize("NFKC", label).split()).removesuffix(".")
    return bare if keeps_case else bare.casefold()


def number_in(label: str) -> float | None:
    """Return the finite number that a label spells, if it spells one."""
    try:
        return float(label) if "_" not in label and math.isfinite(float(label)) else None
    except ValueError:
        return None


def are_plain_numbers(labels: Sequence[str]) -> bool:
    """Whether labels are different numbers, which a table may spell in its own way."""
    return all(map(_PLAIN_NUMBER.fullmatch, labels)) and len(set(map(float, labels))) == len(labels)


def places_in(labels: Sequence[str], known: Sequence[str]) -> Ints:
    """Return each label's position in `known`, or -1.

    A label with no exact match may match one known label in all but case and spacing, or in
    numeric value, since a table holds '01' and '1.0' as the number 1.
    """
    places = [-1] * len(labels)
    keys: list[Callable[[str], Hashable]] = [str, folded, number_in]
    for key in keys:
        if -1 not in places:
            break
        forms = list(map(key, known))
        counts = Counter(forms)
        place_of = {form: at for at, form in enumerate(forms) if counts[form] == 1}
        place_of.pop(None, None)
        found = zip(labels, places, strict=True)
        places = [place_of.get(key(label), -1) if at < 0 else at for label, at in found]
    return np.array(places, dtype=np.int64)


def column_position(name: str, names: Sequence[str]) -> int:
    """Return where a column is. Case and spacing may differ, if only one column fits."""
    [position] = places_in([str(name)], names)
    if position < 0:
        guesses = get_close_matches(str(name), names, 1)
        hint = f"Did you mean {excerpt(guesses[0])}? " if guesses else ""
        raise UsageError(
            f"There is no column {excerpt(str(name))}. "
            f"{hint}The columns are {listing(names, most=40)}."
        )
    return int(position)


def whole_codes(column: Floats) -> Ints:
    """Return a column of codes as integers, with -1 where one is missing."""
    return np.fmax(column, -1).astype(np.int64)


def code_column(codes: Ints) -> Floats:
    """Undo `whole_codes`."""
    return np.where(codes < 0, np.nan, codes)


def recoded(codes: Floats, new_values: ArrayLike) -> Floats:
    """Return `new_values[code]` for each code, and NaN where it is missing."""
    return np.append(np.asarray(new_values, dtype=np.float64), np.nan)[whole_codes(codes)]


def code_counts(codes: Floats, weights: Floats | None = None, n_codes: int = 1) -> NDArray[Any]:
    """Return how many rows, or how much weight, each code has. Missing ones are left out."""
    return np.bincount(whole_codes(codes) + 1, weights, n_codes + 1)[1:]


def commonest_code(codes: Floats, weights: Floats) -> int:
    """Return the first of the codes with the most weight, or 0 if all are missing."""
    return int(code_counts(codes, weights).argmax())


def used_codes(codes: Floats) -> list[int]:
    """Return the codes that occur, in ascending order."""
    return np.flatnonzero(code_counts(codes)).tolist()


def numbers_as_labels(attribute: Attribute, column: Floats) -> Coded:
    """Return a numeric column as a nominal one, with a label per value in ascending order."""
    distinct = np.unique(column[~np.isnan(column)]) + 0.0  # Adding 0 turns -0 into 0.
    labels = [number_text(value) for value in distinct]
    codes = np.where(np.isnan(column), np.nan, np.searchsorted(distinct, column))
    nominal = _nominal(attribute, labels)
    return nominal if attribute.has_order else replace(nominal, has_order=False), codes


def texts_as_labels(attribute: Attribute, codes: Floats, texts: Sequence[str]) -> Coded:
    """Return coded text as a nominal column of the labels that occur.

    Labels that are numbers, or are numbered, ascend. Others are sorted, and have no order.
    """
    nominal = _nominal(attribute, sorted({texts[code] for code in used_codes(codes)}))
    return nominal, recoded_as(nominal, codes, texts)


def categories_as_labels(
    name: str, codes: Floats, categories: Sequence[str], is_ordered: bool
) -> Coded:
    """Return a categorical column as a nominal one, which keeps unused categories too."""
    labels = list(dict.fromkeys(categories))
    declared = Attribute(name, "nominal", labels, is_ranked=True)
    nominal = declared if is_ordered else _nominal(Attribute(name), labels)
    return nominal, recoded_as(nominal, codes, categories)


def _nominal(source: Attribute, labels: list[str]) -> Attribute:
    """Declare labels in the order of their numbers, if each has a different one."""
    nominal = Attribute(source.name, "nominal", labels, source.weight, missing=source.missing)
    if set(labels) <= set(BOOLEANS):
        return replace(nominal, labels=sorted(labels))
    numbers = [float(label) if label in _INFINITIES else number_in(label) for label in labels]
    keys = [(number, 0) for number in numbers if number is not None]
    if len(keys) < len(labels):
        keys = numbering(labels) or []
    if len(set(keys)) < len(labels):
        return replace(nominal, has_order=False)
    ascending = [label for _, label in sorted(zip(keys, labels, strict=True))]
    is_off = are_far_off(np.sort([number for number, _ in keys]))
    far_off = list(compress(ascending, is_off))
    return replace(nominal, labels=ascending, has_order=not far_off, far_off=far_off)


def recoded_as(nominal: Attribute, codes: Floats, texts: Sequence[str]) -> Floats:
    """Return codes of `texts` as codes of a column's labels. Other texts become missing."""
    code_of = {label: code for code, label in enumerate(nominal.labels)}
    return recoded(codes, [code_of.get(text, np.nan) for text in texts])
