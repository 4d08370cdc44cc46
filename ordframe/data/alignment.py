"""Recode one table's columns to the declarations of another's, as a test file needs."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.attribute import Attribute
from ordframe.data.binning import bin_codes, bin_labels
from ordframe.data.labels import matches, numbers_as_labels, recoded, used_codes
from ordframe.errors import DataError, excerpt, listing

if TYPE_CHECKING:
    from ordframe.data.dataset import Dataset

Data = TypeVar("Data", bound="Dataset")


def aligned(data: Data, features: Sequence[Attribute], target: Attribute, labelled: bool) -> Data:
    """Carry out `Dataset.aligned_to`."""
    wanted = [*features, target]
    sources = matches([each.name for each in wanted], [each.name for each in data.attributes])
    if absent := [each.name for each, at in zip(features, sources, strict=False) if math.isnan(at)]:
        raise DataError(
            f"{excerpt(data.name)} lacks columns that were used in training: {listing(absent)}. "
            "Add them, with empty cells for unknown values."
        )
    values = np.full((len(data), len(wanted)), np.nan)
    for position, (attribute, source) in enumerate(zip(wanted, sources, strict=True)):
        if math.isnan(source) or (attribute is target and not labelled):
            continue
        given = data.attributes[int(source)]
        values[:, position], unseen = _aligned_column(
            given, data.values[:, int(source)], data.contents_of(given), attribute
        )
        if unseen and attribute is target:
            raise DataError(
                f"{excerpt(data.name)} has classes that training did not: {listing(unseen)}. "
                f"Use only {listing(target.labels)}."
            )
        if unseen:
            data = data.remarking(
                f"Labels of {excerpt(attribute.name)} that were not seen in training count as "
                f"missing: {listing(unseen)}."
            )
    return replace(data, attributes=wanted, cells=values, contents={}, target_name=None)


def _aligned_column(
    given: Attribute, column: Floats, texts: Sequence[str], wanted: Attribute
) -> tuple[Floats, list[str]]:
    """Return `column` coded as `wanted`, and the labels that became missing for want of a match."""
    if np.isnan(column).all() or given.type == wanted.type != "nominal":
        return column, []
    if given.type == "numeric" and wanted.cuts is not None:
        column, texts = bin_codes(column, wanted.cuts), bin_labels(wanted.cuts)
    elif given.type == "numeric" and wanted.type == "nominal":
        nominal, column = numbers_as_labels(given, column)
        texts = nominal.labels
    elif given.type in ("nominal", "string") and wanted.type == "date":
        raise DataError(
            f"The column {excerpt(given.name)} held dates in training, but its cells here are not "
            "all dates with one certain meaning. Write them as 2024-12-31."
        )
    elif given.type not in ("nominal", "string"):
        raise DataError(
            f"The column {excerpt(given.name)} is {given.type} here, but was {wanted.type} in "
            "training. Give it the same type in both files."
        )
    used = used_codes(column)
    if wanted.type == "numeric":
        numbers = {code: _number(texts[code], given.name) for code in used}
        return recoded(column, [numbers.get(code, math.nan) for code in range(len(texts))]), []
    positions = matches(texts, wanted.labels)
    unseen = [texts[code] for code in used if math.isnan(positions[code])]
    return recoded(column, positions), unseen


def _number(text: str, name: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise DataError(
            f"The column {excerpt(name)} was numeric in training, but holds {excerpt(text)} here. "
            "Correct the value, or leave it empty."
        ) from None
