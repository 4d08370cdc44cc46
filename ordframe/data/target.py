"""Decide what the classes of a target column are."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.attribute import Attribute
from ordframe.data.labels import Coded, folded, numbers_as_labels, texts_as_labels
from ordframe.errors import DataError, excerpt, listing

MAX_UNDECLARED_CLASSES = 30
_ALWAYS_FEW = 10


def as_classes(attribute: Attribute, column: Floats, texts: Sequence[str]) -> Coded:
    """Return a column as a nominal one, or say why it cannot be a set of classes."""
    if attribute.type == "nominal":
        return attribute, column
    target = f"The target {excerpt(attribute.name)}"
    if attribute.type in ("date", "relational"):
        raise DataError(f"{target} is a {attribute.type} column. Name the classes with --target.")
    known = column[~np.isnan(column)]
    distinct = np.unique(known)
    if attribute.type == "string":
        if len(distinct) > max(MAX_UNDECLARED_CLASSES, len(known) // 2):
            raise DataError(
                f"{target} is free text or an ID, with {len(distinct):,} different values. "
                "Name the column of classes with --target."
            )
        return texts_as_labels(attribute, column, texts)
    # Twelve prices in twelve rows are not twelve classes.
    is_few = len(distinct) <= min(MAX_UNDECLARED_CLASSES, max(_ALWAYS_FEW, len(known) // 2))
    if not (is_few and np.isfinite(distinct).all() and (distinct == distinct.round()).all()):
        listed = "list the values as classes with --order, " if is_few else ""
        raise DataError(
            f"{target} is continuous, with {len(distinct):,} different values. Cut it into "
            f"classes with --bins N, {listed}or name another column with --target."
        )
    return numbers_as_labels(attribute, column)


def lookalike_notes(attribute: Attribute) -> list[str]:
    """Point out declared classes that differ only by case or spacing."""
    groups = defaultdict(list)
    for label in attribute.labels:
        groups[folded(label)].append(label)
    return [
        f"The classes {listing(group)} differ only by case or spacing, and are kept apart."
        for group in groups.values()
        if len(group) > 1
    ]
