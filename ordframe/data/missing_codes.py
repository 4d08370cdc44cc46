"""Codes that stand for a missing value, as 99 often does for "Don't know"."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import TypeVar

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.attribute import Attribute
from ordframe.data.labels import Coded, number_in, places_in, recoded, texts_as_labels
from ordframe.data.table import Table
from ordframe.errors import counted, excerpt, listing

Data = TypeVar("Data", bound=Table)


def with_codes_missing(data: Data, codes: Mapping[int, Sequence[str]]) -> Data:
    """Return a table in which these codes, given by column, are missing values.

    Each attribute remembers its codes, so that a model reads them alike in new rows.
    """
    if not codes:
        return data
    attributes, values = list(data.attributes), data.values.copy()
    lost: dict[str, int] = {}
    for at, own in codes.items():
        attribute, column = _blanked(data, attributes[at], values[:, at], own)
        if n_lost := int(np.isnan(column).sum() - np.isnan(values[:, at]).sum()):
            lost[attribute.name] = n_lost
        attributes[at], values[:, at] = replace(attribute, missing=list(own)), column
    notes = [note for at in codes for note in _near_miss_notes(attributes[at])]
    if lost:
        cells = counted(sum(lost.values()), "cell")
        notes.append(f"Codes were read as missing in {cells} of {listing([*lost])}.")
    return replace(data, attributes=attributes, cells=values).remarking(*notes)


def _near_miss_notes(attribute: Attribute) -> list[str]:
    """Point out a label that stayed only because it is spelled a little differently."""
    return [
        f"{excerpt(attribute.name)} still has the label {excerpt(label)}, which is spelled "
        f"differently from the missing code {excerpt(code)}."
        for code in attribute.missing
        if number_in(code) is None
        for label in get_close_matches(code, attribute.labels, 1, cutoff=0.85)
    ]


def _blanked(data: Table, attribute: Attribute, column: Floats, codes: Sequence[str]) -> Coded:
    if attribute.type == "numeric":
        numbers = [number for number in map(number_in, codes) if number is not None]
        return attribute, np.where(np.isin(column, numbers), np.nan, column)
    if attribute.type not in ("nominal", "string"):
        return attribute, column
    texts = data.contents_of(attribute)
    stays = places_in(texts, codes) < 0
    if stays.all():
        return attribute, column
    blanked = recoded(column, np.where(stays, np.arange(len(texts)), np.nan))
    if attribute.type == "string":
        return attribute, blanked
    far_off = [label for label in attribute.far_off if stays[texts.index(label)]]
    if not (attribute.has_order or attribute.far_off):  # The other labels may be numbered.
        return texts_as_labels(attribute, blanked, texts)
    labels = [label for label, is_kept in zip(texts, stays, strict=True) if is_kept]
    rest = replace(attribute, labels=labels, has_order=not far_off, far_off=far_off)
    return rest, recoded(blanked, np.cumsum(stays) - 1)
