"""Checked rows with their classes and weights: where detection, fits and evaluation start."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ordframe.arrays import Bools, Floats, Ints, Schema, usable
from ordframe.data.attribute import Attribute, DeclaredSchema, left_out_notes, numbered
from ordframe.data.classes import MAX_CLASSES, Classes
from ordframe.data.columns import is_frame
from ordframe.data.dataset import Dataset
from ordframe.data.dialect import Dialect
from ordframe.data.table import Table
from ordframe.data.weights import checked_weights, with_mean_one
from ordframe.errors import DataError


@dataclass(frozen=True, eq=False)
class Observations:
    """Rows as plain arrays, with the names behind them. Not every row need be usable."""

    features: Sequence[Attribute]
    X: Floats
    classes: Classes
    weights: Floats
    schema: Schema
    name: str = "data"
    notes: tuple[str, ...] = ()
    """Sentences for the user, on what was set aside or decided on the way here."""
    groups: Ints | None = None
    """Rows with the same number belong together, and are not independent of each other."""
    set_aside: Table | None = None
    """The columns that are no features, such as free text and IDs, if there are any."""

    @classmethod
    def of(
        cls,
        data: Any,
        y: Any = None,
        weights: Any = None,
        *,
        listed: Sequence[object] = (),
        keeps_numbers: bool = False,
    ) -> Self:
        """Take a `Dataset`, or a frame or an array with the class of each row.

        Values that the user has `listed` are classes whatever they look like. `keeps_numbers` is
        as for a `Dialect`.
        """
        table, others, X, notes = _read_features(data, keeps_numbers)
        own_weights = table.weights if is_frame(data) else None
        classes, checked = read_classes(
            data, y, own_weights if weights is None else weights, len(X), listed
        )
        name, groups = (data.name, data.groups) if isinstance(data, Dataset) else ("data", None)
        if len(classes) > MAX_CLASSES:
            raise DataError(
                f"The target has {len(classes):,} classes, past the limit of "
                f"{MAX_CLASSES:,}. Cut it into fewer with --bins N (in Python, pandas.cut), or "
                "name another column with --target."
            )
        place = table.target_index if table is data else len(others)
        schema = DeclaredSchema.declaring(table.relation, others, classes.attribute, place)
        aside = _columns_of(table, schema.set_aside)
        rows = cls(schema.features, X, classes, checked, schema, name, tuple(notes), groups, aside)
        if not rows.is_usable.any():
            raise DataError(
                "There is no labelled row with a weight above zero. Label some rows, "
                "or name another column with --target."
            )
        return rows

    @classmethod
    def of_arrays(cls, X: Floats, y: Ints, weights: Floats, schema: Schema) -> Self:
        """Take the arguments of a learner's `_fit`, with whatever names their schema knows."""
        declared = DeclaredSchema.of(schema)
        return cls(declared.features, X, Classes(declared.target, y), weights, declared)

    def __len__(self) -> int:
        return len(self.X)

    @property
    def y(self) -> Ints:
        """Each row's position in `classes`, or -1."""
        return self.classes.codes

    @cached_property
    def is_usable(self) -> Bools:
        """Which rows have a class and a weight above 0. The others count for nothing."""
        return usable(self.y, self.weights)

    @cached_property
    def is_weighted(self) -> bool:
        """Whether any row has a weight other than 1."""
        return bool((self.weights != 1).any())

    @cached_property
    def n_independent(self) -> int:
        """The number of groups, or of rows if there are no groups."""
        return len(self if self.groups is None else np.unique(self.groups))

    def take(self, rows: Ints | Bools) -> Self:
        """Return some rows. They keep all the classes."""
        classes = replace(self.classes, codes=self.y[rows])
        groups = None if self.groups is None else self.groups[rows]
        aside = None if self.set_aside is None else self.set_aside.with_rows(rows)
        X, weights = self.X[rows], self.weights[rows]
        return replace(self, X=X, classes=classes, weights=weights, groups=groups, set_aside=aside)

    def usable(self) -> Self:
        """Return the rows that have a class and a weight above 0."""
        return self if self.is_usable.all() else self.take(self.is_usable)

    def in_order(self, order: Iterable[object]) -> Self:
        """Return the same rows with their classes in this order, lowest first."""
        classes = self.classes.in_order(order)
        old = DeclaredSchema.of(self.schema)
        schema = old.declaring(old.relation, old.others, classes.attribute, old.target_place)
        return replace(self, classes=classes, schema=schema)

    def with_features(self, features: Sequence[Attribute], X: Floats) -> Self:
        """Return the same rows with other columns."""
        target = self.classes.attribute
        schema = DeclaredSchema.declaring(self.name, features, target, len(features))
        return replace(self, features=features, X=X, schema=schema, set_aside=None)

    def noting(self, *notes: str) -> Self:
        """Return the same rows with more `notes`."""
        return replace(self, notes=(*self.notes, *notes))


def read_classes(
    data: Any, y: Any, weights: Any, n_rows: int, listed: Sequence[object] = ()
) -> tuple[Classes, Floats]:
    """Return each row's class and weight. If `data` is a `Dataset`, it has those not given."""
    is_dataset = isinstance(data, Dataset)
    if y is None and not is_dataset:
        raise DataError("This estimator requires y to be passed, but the target y is None.")
    classes = data.coded_classes(listed) if y is None else Classes.of(y, listed)
    if len(classes.codes) != n_rows:
        raise DataError(
            f"X has {n_rows:,} rows but y has {len(classes.codes):,}. Give one class per row."
        )
    if weights is not None or not is_dataset:
        return classes, checked_weights(1 if weights is None else weights, n_rows)
    if data.has_relative_weights:
        return classes, with_mean_one(data.weights, usable(classes.codes, data.weights))
    return classes, data.weights


def _read_features(
    data: Any, keeps_numbers: bool
) -> tuple[Table, list[Attribute], Floats, list[str]]:
    """Return the data as a table, its columns less any target, the features' values, and notes."""
    if isinstance(data, Dataset):
        others = list(data.attributes)
        del others[data.target_index]
        return data, others, data.X, data.notes
    if is_frame(data):
        from ordframe.data.frames import read_frame

        table = read_frame(data, Dialect(keeps_numbers=keeps_numbers))
        kept = [at for at, each in enumerate(table.attributes) if each.can_be_feature]
        notes = [*table.remarks, *left_out_notes(table.attributes)]
        return table, table.attributes, table.values_of(kept), notes
    try:
        X = np.asarray(data, dtype=np.float64, order="C")
    except (TypeError, ValueError) as fault:
        raise DataError(
            f"X is not a dense table of numbers ({fault}). Pass nominal columns in a DataFrame."
        ) from fault
    if X.ndim != 2:
        raise DataError(f"X must have rows and columns, not the shape {X.shape}. Reshape it.")
    table = Table("data", numbered(X.shape[1]), X, np.ones(len(X)))
    return table, table.attributes, X, []


def _columns_of(table: Table, attributes: list[Attribute]) -> Table | None:
    if not attributes:
        return None
    places = [table.index(each.name) for each in attributes]
    declared, cells = [table.attributes[at] for at in places], table.values_of(places)
    return Table(table.relation, declared, cells, table.weights, table.contents)
