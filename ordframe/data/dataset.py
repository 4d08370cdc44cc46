"""A table with one column as its classes, and the reading of one from a file."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ordframe.arrays import Floats, Ints, Schema
from ordframe.data import formats
from ordframe.data.alignment import aligned
from ordframe.data.attribute import Attribute, left_out_notes, schema_of
from ordframe.data.binning import binned
from ordframe.data.classes import Classes, lookalike_notes
from ordframe.data.columns import checked_weights
from ordframe.data.dialect import Dialect
from ordframe.data.formats.arff import liac
from ordframe.data.labels import Coded, label_text, texts_as_labels, whole_codes
from ordframe.data.row_ids import with_ids_marked
from ordframe.data.table import Table
from ordframe.errors import DataError, UsageError, excerpt, listing
from ordframe.runtime.files import FilePath

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Table):
    """Rows of data. Methods that change something return a new `Dataset`."""

    @classmethod
    def of(cls, table: Table, target: str | None = None) -> Self:
        """Return a table with its classes in the column `target`, by default the last."""
        data = cls(**{each.name: getattr(table, each.name) for each in fields(table)})
        return data if target is None else data.with_target(target)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self)} rows, {len(self.attributes)} attributes>"

    @property
    def target(self) -> Attribute:
        """The target as a nominal attribute. Raises `DataError` if it is no set of classes."""
        return self._classes.attribute

    @property
    def classes(self) -> list[str]:
        """The class labels, empty classes included; in rank order if `has_order`."""
        return list(self.target.labels)

    @property
    def has_order(self) -> bool:
        """False for text labels from a table, until an order is given."""
        return self.target.has_order

    @cached_property
    def y(self) -> Ints:
        """Each row's position in `classes`, or -1 for an unlabelled row."""
        return self._classes.marked_codes()

    @cached_property
    def features(self) -> list[Attribute]:
        """The attributes in `X`: all but the target, strings, IDs and relational ones."""
        target = self.attributes[self.target_index]
        return [each for each in self.attributes if each.can_be_feature and each is not target]

    @cached_property
    def X(self) -> Floats:
        """The features as floats: nominal ones as codes, NaN where missing."""
        return self.values_of([self._positions[feature.name] for feature in self.features])

    @cached_property
    def schema(self) -> Schema:
        """What a learner needs to know about `X` and `y`."""
        return schema_of(self.features, len(self.classes))

    @property
    def notes(self) -> list[str]:
        """Sentences for the user, on what was set aside or decided. Every report shows them."""
        target = self.attributes[self.target_index]
        others = [each for each in self.attributes if each is not target]
        return [*self.remarks, *lookalike_notes(target), *left_out_notes(others)]

    def take(self, rows: ArrayLike | slice) -> Self:
        """Return some rows, by position, slice or mask. They keep all the classes."""
        chosen = rows if isinstance(rows, slice) else np.asarray(rows)
        if isinstance(chosen, np.ndarray) and not chosen.size:
            chosen = slice(0)
        whole = self.with_declared_classes()
        return replace(whole, cells=whole.values[chosen], weights=whole.weights[chosen])

    def select(self, names: Iterable[str]) -> Self:
        """Return these columns, in this order."""
        positions = list(dict.fromkeys(map(self.index, names)))
        if not positions:
            raise UsageError("No column is left. Ignore fewer of them.")
        if self.target_name is not None and self.target_index not in positions:
            raise UsageError(f"The target {excerpt(self.target_name)} cannot be ignored.")
        attributes = [self.attributes[position] for position in positions]
        return replace(self, attributes=attributes, cells=self.values_of(positions))

    def without(self, names: Iterable[str]) -> Self:
        """Return the other columns."""
        dropped = set(map(self.index, names))
        return self.select(name for name, at in self._positions.items() if at not in dropped)

    def with_target(self, name: str) -> Self:
        """Return the same data with another column as the target."""
        return replace(self, target_name=self.attributes[self.index(name)].name)

    def with_declared_classes(self) -> Self:
        """Return the data with its target stored as nominal, if it is a set of classes."""
        if self.attributes[self.target_index].type != "nominal":
            with suppress(DataError):
                return self._with_column(*self._classes.column)
        return self

    def with_order(self, order: Iterable[object]) -> Self:
        """Return the data with its classes in this order, lowest first."""
        listed = list(order)
        given = self.coded_classes(listed)
        ranked = given.in_order(listed)
        data = self._with_column(*ranked.column)
        if added := sorted(set(ranked.labels) - set(given.labels)):
            return data.remarking(f"The order names {listing(added)}, which no row has.")
        return data

    def with_bins(self, bins: int, method: str = "width") -> Self:
        """Return the data with its numeric target in bins of equal "width" or "frequency"."""
        return self._with_column(*binned(*self._target_column, self.weights, bins, method))

    def with_merged(self, classes: Iterable[object], name: str | None = None) -> Self:
        """Return the data with neighbouring classes made one, by default named 'first-last'."""
        return self._with_column(*self._classes.merged(classes, name).column)

    def with_ranked(self, name: str, order: Iterable[object] | None = None) -> Self:
        """Return the data with a nominal feature marked as ordered, as declared or by `order`."""
        position = self.index(name)
        attribute, codes = self.attributes[position], self.values[:, position]
        if attribute.type != "nominal":
            raise UsageError(f"--ranked is for nominal columns; {name!r} is {attribute.type}.")
        if order is not None:
            attribute, codes = Classes(attribute, whole_codes(codes)).in_order(order).column
        if not attribute.has_order:
            raise UsageError(
                f"The labels of {name!r} ({listing(attribute.labels)}) have no declared order. "
                f"List them, lowest first: --ranked {name}=A,B,C."
            )
        return self._with_column(replace(attribute, is_ranked=True), codes)

    def with_kept(self, names: Iterable[str]) -> Self:
        """Return the data with these columns as features, even if they look like IDs."""
        data = self
        for position in map(self.index, names):
            attribute = self.attributes[position]
            if attribute.type == "string":
                texts = self.contents_of(attribute)
                data = data._with_column(
                    *texts_as_labels(attribute, self.values[:, position], texts)
                )
            attributes = list(data.attributes)
            attributes[position] = replace(attributes[position], is_id=False, is_kept=True)
            data = replace(data, attributes=attributes)
        return data

    def without_row_ids(self) -> Self:
        """Return the data with no feature that only numbers the rows, as an ARFF file may have."""
        features = with_ids_marked(self.features, list(self.X.T))
        marked = {each.name: each for each in features if each.is_id}
        attributes = [marked.get(each.name, each) for each in self.attributes]
        return replace(self, attributes=attributes) if marked else self

    def aligned_to(
        self, features: Sequence[Attribute], target: Attribute, *, labelled: bool = True
    ) -> Self:
        """Return these rows with another table's features and target, matched by name and label.

        Unseen feature labels become missing values, with a note. Unseen classes are an error.
        Without a target column, or with `labelled=False`, every row is unlabelled.
        """
        return aligned(self, features, target, labelled)

    def coded_classes(self, listed: Sequence[object] = ()) -> Classes:
        """Return each row's class. Values that the user has `listed` are classes in any case."""
        return self._classes_given(listed) if listed else self._classes

    def write(self, path: FilePath, *, sparse: bool = False) -> list[str]:
        """Write ARFF, CSV, TSV or Parquet, and return sentences on what that cannot hold."""
        return formats.write_table(self, path, sparse)

    def to_pandas(self) -> "pd.DataFrame":
        """Return all columns, with ordered classes as an ordered Categorical, and no weights."""
        from ordframe.data.frames import to_pandas

        return to_pandas(self)

    @staticmethod
    def from_pandas(
        frame: "pd.DataFrame",
        target: str | None = None,
        *,
        order: Iterable[object] | None = None,
        weights: ArrayLike | None = None,
        keep: Iterable[str] = (),
    ) -> "Dataset":
        """Return the columns of a pandas, polars or Arrow frame.

        The class order is `order`, or an ordered Categorical's.
        """
        from ordframe.data.frames import read_frame

        order = None if order is None else list(order)
        table = read_frame(frame, Dialect(target=target, order=_texts(order)))
        data = Dataset.of(table, target).with_kept(_names(keep))
        if weights is not None:
            data = replace(data, weights=checked_weights(weights, len(data)))
        return data if order is None else data.with_order(order)

    def to_liac(self) -> dict[str, Any]:
        """Return the dictionary that liac-arff's `dump` takes."""
        return liac.to_liac(self)

    @staticmethod
    def from_liac(content: Mapping[str, Any], target: str | None = None) -> "Dataset":
        """Return the data in a dictionary from liac-arff's `load`."""
        return Dataset.of(liac.from_liac(content), target)

    @property
    def _target_column(self) -> Coded:
        return self.attributes[self.target_index], self.values_of([self.target_index])[:, 0]

    @cached_property
    def _classes(self) -> Classes:
        return self._classes_given(())

    def _classes_given(self, listed: Sequence[object]) -> Classes:
        attribute, column = self._target_column
        return Classes.of_column(attribute, column, self.contents_of(attribute), listed)

    def _with_column(self, attribute: Attribute, column: Floats) -> Self:
        position = self._positions[attribute.name]
        attributes, values = list(self.attributes), self.values.copy()
        attributes[position], values[:, position] = attribute, column
        contents = {name: each for name, each in self.contents.items() if name != attribute.name}
        return replace(self, attributes=attributes, cells=values, contents=contents)


def read(
    path: FilePath,
    target: str | None = None,
    *,
    order: Iterable[object] | None = None,
    bins: int | None = None,
    binning: str = "width",
    ignore: Iterable[str] = (),
    keep: Iterable[str] = (),
    ranked: Iterable[str] | Mapping[str, Iterable[object] | None] = (),
    parser: str = "ordframe",
    delimiter: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
    nominal: Iterable[str] = (),
    expected: Iterable[Attribute] = (),
) -> Dataset:
    """Read an ARFF, CSV, TSV, Parquet or Excel file. The text formats may end in .gz.

    Args:
        target: The column of classes; by default the last one that is not ignored.
        order: The classes, lowest first.
        bins: Cut a numeric target into this many classes, of equal "width" or "frequency" as
            `binning` says.
        ignore: Columns to leave out.
        keep: Columns to use as features, even if they look like IDs.
        ranked: Nominal features whose labels are ordered: names, or {name: labels in order}.
        parser: "ordframe", or "liac-arff" to read ARFF as that library does.
        delimiter, decimal, header, sheet, nominal: Settle how a table is read; see `Dialect`.
        expected: The columns that a model was trained on, such as its `features_`. A table's cells
            are then read as that model knows them, and its other columns stay text.

    Raises:
        DataError: For a malformed file, with its name, the line and the offending text.
    """
    order = None if order is None else list(order)
    lists = ranked if isinstance(ranked, Mapping) else dict.fromkeys(_names(ranked))
    dialect = Dialect(
        delimiter=delimiter,
        decimal=decimal,
        header=header,
        sheet=sheet,
        nominal=_names(nominal),
        ignore=_names(ignore),
        expected=list(expected),
        target=target,
        order=_texts(order) if bins is None else [],
        ranked={name: _texts(labels) for name, labels in lists.items()},
        keep=_names(keep),
    )
    data = Dataset.of(formats.read_table(path, parser, dialect), target).with_kept(dialect.keep)
    if dialect.ignore:
        data = data.without(dialect.ignore)
    if bins is not None:
        data = data.with_bins(bins, binning)
    if order is not None:
        data = data.with_order(order)
    for name, labels in dialect.ranked.items():
        data = data.with_ranked(name, labels or None)
    return data


def _texts(labels: Iterable[object] | None) -> list[str]:
    return [] if labels is None else list(map(label_text, labels))


def _names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
