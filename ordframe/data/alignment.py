"""Recode one table's columns to the declarations of another's, as new rows for a model need."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.attribute import Attribute
from ordframe.data.binning import bin_codes, bin_labels
from ordframe.data.dialect import Dialect
from ordframe.data.labels import (
    BOOLEANS,
    code_column,
    number_in,
    numbers_as_labels,
    places_in,
    recoded,
    used_codes,
)
from ordframe.data.missing_codes import with_codes_missing
from ordframe.data.table import Table
from ordframe.errors import DataError, excerpt, listing

Data = TypeVar("Data", bound=Table)

_BOOLEAN_NUMBERS = {"False": "0", "True": "1"}
_CONTENTS = {"numeric": "numbers", "date": "dates", "relational": "nested rows"}


def aligned(data: Data, features: Sequence[Attribute], target: Attribute, labelled: bool) -> Data:
    """Carry out `Dataset.aligned_to`."""
    X, notes = aligned_features(data, features)
    data = _with_codes_of(data, [target])
    classes, position = np.full(len(data), np.nan), data.find(target.name)
    if labelled and position is not None:
        classes, unseen = _aligned_column(data, position, data.values_of([position])[:, 0], target)
        if unseen:
            raise DataError(
                f"{excerpt(data.name)} has classes that training did not: {listing(unseen)}. "
                f"Use only {listing(target.labels)}."
            )
    attributes, cells = [*features, target], np.column_stack([X, classes])
    table = replace(data, attributes=attributes, cells=cells, contents={}, target_name=None)
    return table.remarking(*notes)


def with_same_columns(data: Data, attributes: list[Attribute], target_name: str) -> Data:
    """Return new rows with all the columns of a training table, of which the target may be absent.

    Free text, IDs and groups keep their own labels, since new rows may well bring new ones.
    """
    if data.attributes == attributes:
        return replace(data, target_name=target_name)
    names = [each.name for each in attributes]
    sources = places_in(names, [each.name for each in data.attributes]).tolist()
    if extra := [each.name for at, each in enumerate(data.attributes) if at not in sources]:
        raise DataError(
            f"{excerpt(data.name)} has columns that training did not: {listing(extra)}. "
            "Remove them."
        )
    wanted, contents, place = list(attributes), {}, names.index(target_name)
    for at, (trained, source) in enumerate(zip(attributes, sources, strict=True)):
        if source >= 0 and not trained.can_be_feature:
            own = data.attributes[source]
            wanted[at] = replace(trained, type=own.type, labels=own.labels)
            if own.name in data.contents:
                contents[trained.name] = data.contents[own.name]
    if sources[place] < 0:
        X, notes = aligned_features(data, wanted[:place] + wanted[place + 1 :])
        X = np.insert(X, place, np.nan, axis=1)
    else:
        if wanted[place].type == "nominal":
            aligned(data, [], wanted[place], labelled=True)  # It refuses unseen classes.
        X, notes = aligned_features(data, wanted)
    table = replace(data, attributes=wanted, cells=X, contents=contents, target_name=target_name)
    return table.remarking(*notes)


def aligned_features(data: Table, features: Sequence[Attribute]) -> tuple[Floats, list[str]]:
    """Return the columns of these names, coded as `features` declares, and notes on lost labels."""
    names = [feature.name for feature in features]
    sources = places_in(names, [each.name for each in data.attributes]).tolist()
    if absent := [name for name, source in zip(names, sources, strict=True) if source < 0]:
        raise DataError(
            f"{excerpt(data.name)} lacks columns that were used in training: {listing(absent)}. "
            "Add them, with empty cells for unknown values."
        )
    data = _with_codes_of(data, features)
    X, notes = data.values_of(sources), []
    for place, (feature, source) in enumerate(zip(features, sources, strict=True)):
        if feature.type == data.attributes[source].type != "nominal":
            continue
        X[:, place], unseen = _aligned_column(data, source, X[:, place], feature)
        if unseen:
            notes.append(
                f"Labels of {excerpt(feature.name)} that were not seen in training count as "
                f"missing: {listing(unseen)}."
            )
    return X, notes


def _with_codes_of(data: Data, trained: Sequence[Attribute]) -> Data:
    """Return new rows with the codes for a missing value that training knew of."""
    coded = Dialect(expected=[each for each in trained if each.missing])
    if not coded.expected:
        return data
    return with_codes_missing(
        data, coded.missing_by_position([each.name for each in data.attributes])
    )


def _aligned_column(
    data: Table, position: int, column: Floats, wanted: Attribute
) -> tuple[Floats, list[str]]:
    """Return `column` coded as `wanted`, and the labels that became missing for want of a match."""
    given = data.attributes[position]
    texts = data.contents_of(given)
    if np.isnan(column).all():  # Its type is then an accident.
        return column, []
    if given.type == "numeric" and wanted.type == "nominal":
        column, texts = _numbers_for_labels(given, column, wanted)
    elif given.type in _CONTENTS:
        raise DataError(
            f"The column {excerpt(given.name)} holds {_CONTENTS[given.type]} here, but was "
            f"{wanted.type} in training. Give it the same type in both."
        )
    elif wanted.type == "date":
        raise DataError(
            f"The column {excerpt(given.name)} held dates in training, but its cells here are not "
            "all dates with one certain meaning. Write them as 2024-12-31."
        )
    used = used_codes(column)
    if wanted.type == "numeric":
        numbers = np.full(len(texts), np.nan)
        numbers[used] = [_number(texts[code], given.name) for code in used]
        return recoded(column, numbers), []
    places = places_in(texts, wanted.labels)
    return recoded(column, code_column(places)), [texts[at] for at in used if places[at] < 0]


def _numbers_for_labels(
    given: Attribute, column: Floats, wanted: Attribute
) -> tuple[Floats, list[str]]:
    """Return numbers as codes, and the text of each: a bin, a boolean or the number itself."""
    if wanted.cuts is not None:
        return bin_codes(column, wanted.cuts), bin_labels(wanted.cuts)
    nominal, codes = numbers_as_labels(given, column)
    if wanted.labels == BOOLEANS:
        booleans = {number: label for label, number in _BOOLEAN_NUMBERS.items()}
        return codes, [booleans.get(text, text) for text in nominal.labels]
    if wanted.labels and all(number_in(label) is None for label in wanted.labels):
        raise DataError(
            f"The column {excerpt(given.name)} holds numbers, but its labels are "
            f"{listing(wanted.labels)}. Give labels, not codes."
        )
    return codes, nominal.labels


def _number(text: str, name: str) -> float:
    try:
        return float(_BOOLEAN_NUMBERS.get(text, text))
    except ValueError:
        raise DataError(
            f"The column {excerpt(name)} must be of the type numeric, as in training, but holds "
            f"{excerpt(text)}. Correct the value, or leave it empty."
        ) from None
