"""Find the numeric columns that only number the rows. In a sorted file they give the class away."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ordframe.arrays import Bools, Floats
from ordframe.data.attribute import Attribute

_FIRST_ROWS = 64
_LEAST_STEPS_OF_ONE = 14
_LEAST_SHARE_OF_STEPS = 0.1
_STEPS_PER_TIE = 20
# IDs that are drawn at random, or are too few to judge, can be known only by their name.
_ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _.-].*|index|(row[ _.-]?)?(no|nr)\.?|row|#|unnamed: 0)|.*[a-z]I[Dd]|"
)


def with_ids_marked(
    attributes: Sequence[Attribute], columns: Sequence[Floats], unnamed: Collection[str] = ()
) -> list[Attribute]:
    """Return the attributes of these columns, with `is_id` set on those that number the rows."""
    if not (marked := list(attributes)):
        return marked
    head = np.sort([column[:_FIRST_ROWS] for column in columns]).T
    has_few_ties = (head[1:] == head[:-1]).sum(axis=0) <= _FIRST_ROWS // _STEPS_PER_TIE
    places = [
        at
        for at in np.flatnonzero(_are_whole(head) & has_few_ties).tolist()
        if attributes[at].type == "numeric" and not attributes[at].is_kept
    ]
    if not places:
        return marked
    is_counter, is_distinct = _judged(np.array([columns[at] for at in places]).T)
    for at, counts_rows, all_differ in zip(places, is_counter, is_distinct, strict=True):
        name = attributes[at].name
        if counts_rows or (all_differ and (name in unnamed or _ID_NAME.fullmatch(name))):
            marked[at] = replace(attributes[at], is_id=True)
    return marked


def _judged(columns: Floats) -> tuple[Bools, Bools]:
    """Return which columns are counters, and which hold whole numbers that all differ.

    Where measurements often differ by exactly 1, they also tie, about half as often. A counter
    hardly ever does, wherever it starts, and even if its rows were shuffled or most were deleted.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        steps = np.diff(np.sort(columns, axis=0), axis=0)
    n_known, n_ties, n_ones = (~np.isnan(columns)).sum(0), (steps == 0).sum(0), (steps == 1).sum(0)
    may_be_id = _are_whole(columns) & (n_known > max(2, len(columns) / 2))
    is_dense = n_ones >= np.maximum(_LEAST_STEPS_OF_ONE, _LEAST_SHARE_OF_STEPS * n_known)
    return may_be_id & is_dense & (_STEPS_PER_TIE * n_ties <= n_ones), may_be_id & (n_ties == 0)


def _are_whole(columns: Floats) -> Bools:
    return np.asarray(((columns == np.rint(columns)) | np.isnan(columns)).all(axis=0))
