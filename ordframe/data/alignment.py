"""Recode one table's column to the declaration of another's, as a test file needs."""

import math
from collections.abc import Sequence

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.attribute import Attribute
from ordframe.data.binning import bin_codes, bin_labels
from ordframe.data.labels import matches, numbers_as_labels, recoded, used_codes
from ordframe.data.wording import excerpt
from ordframe.errors import DataError


def aligned_column(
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
    elif given.type not in ("nominal", "string") or wanted.type == "date":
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
