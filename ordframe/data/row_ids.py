"""Find the columns that only name the rows or their subjects, and so can give the class away."""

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
_SUBJECT_NAME = re.compile(
    r"(?i)(subj(ect)?|patient|participant|resp(ondent)?|person|user|customer|animal|pid|uid)"
    r"[ _.-]?(id|no|nr|num|number|code)?\.?"
)
_LEAST_NAMED_SUBJECTS = 8
_LEAST_SUBJECTS = 15
_LEAST_SHARE_OF_USUAL_SIZE = 0.8
_YEARS = (1900, 2100)


def with_ids_marked(
    attributes: Sequence[Attribute], columns: Sequence[Floats], unnamed: Collection[str] = ()
) -> list[Attribute]:
    """Return the attributes of these columns, with `is_id` set on those that are IDs."""
    if not attributes:
        return []
    head = np.array([column[:_FIRST_ROWS] for column in columns]).T
    marked = _with_counters_marked(attributes, columns, np.sort(head, axis=0), unnamed)
    are_whole, may_be_in_blocks = _are_whole(head), _begin_in_blocks(head)
    for at, attribute in enumerate(marked):
        is_open = attribute.can_be_feature and attribute.type != "date" and not attribute.is_kept
        if (
            is_open
            and are_whole[at]
            and _names_subjects(attribute, columns[at], may_be_in_blocks[at])
        ):
            marked[at] = replace(attribute, is_id=True, is_repeated=True)
    return marked


def _begin_in_blocks(head: Floats) -> Bools:
    """Return the columns in whose first rows equal values stand together."""
    with np.errstate(over="ignore", invalid="ignore"):
        n_changes = (np.diff(head, axis=0) != 0).sum(axis=0)
        n_steps = (np.diff(np.sort(head, axis=0), axis=0) != 0).sum(axis=0)
    return np.asarray((n_changes == n_steps) & (2 * n_changes < len(head)))


def _names_subjects(attribute: Attribute, column: Floats, may_be_in_blocks: bool) -> bool:
    """Whether a column tells whose rows these are, by its name or by its blocks of equal size."""
    name = attribute.name
    is_named = bool(_SUBJECT_NAME.fullmatch(name) or _ID_NAME.fullmatch(name))
    if not (is_named or may_be_in_blocks):
        return False
    values, sizes = np.unique(column[~np.isnan(column)], return_counts=True)
    if not _are_whole(values) or sizes.max(initial=0) < 2:
        return False
    if is_named:
        return len(values) >= _LEAST_NAMED_SUBJECTS
    if len(values) < _LEAST_SUBJECTS or np.count_nonzero(np.diff(column)) >= len(values):
        return False
    # Rows that are sorted by a measurement stand in blocks too, but of many sizes.
    is_regular = np.bincount(sizes)[2:].max() >= _LEAST_SHARE_OF_USUAL_SIZE * len(sizes)
    is_numbered = attribute.type == "nominal" or np.median(np.diff(values)) == 1
    return bool(
        is_regular and is_numbered and not _YEARS[0] <= values[0] <= values[-1] <= _YEARS[1]
    )


def _with_counters_marked(
    attributes: Sequence[Attribute],
    columns: Sequence[Floats],
    head: Floats,
    unnamed: Collection[str],
) -> list[Attribute]:
    """Mark the columns that number the rows. `head` holds each one's first values, sorted."""
    marked = list(attributes)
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
