"""A table with one column as its classes, and the reading of one from a file."""

from collections import Counter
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
from ordframe.data.design import amounts, check_groups, rows_by_count
from ordframe.data.dialect import Codes, Dialect, Ranked
from ordframe.data.formats.arff import liac
from ordframe.data.labels import Coded, texts_as_labels, whole_codes
from ordframe.data.missing_codes import with_codes_missing
from ordframe.data.row_ids import with_ids_marked
from ordframe.data.storage import RowBlocks
from ordframe.data.table import Table
from ordframe.data.weights import checked_weights, could_be_counts
from ordframe.errors import DataError, UsageError, counted, excerpt, listing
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
    def groups(self) -> Ints | None:
        """Each row's group, numbered from 0, if a column was named with `group`."""
        places = [at for at, each in enumerate(self.attributes) if each.is_group]
        return np.unique(self.values_of(places)[:, 0], return_inverse=True)[1] if places else None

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
        return self.with_declared_classes().with_rows(chosen)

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

    def with_columns(self, changes: Mapping[str, Floats | list[Coded]]) -> Self:
        """Return the data with some columns replaced where they stand.

        A change is a column's new values, or a list of new columns, each as (attribute, values).
        """
        changed = {self.index(name): change for name, change in changes.items()}
        columns: list[Coded] = []
        contents = dict(self.contents)
        for position, attribute in enumerate(self.attributes):
            change = changed.get(position, self.values[:, position])
            if isinstance(change, list):
                columns += change
                contents.pop(attribute.name, None)
            else:
                columns.append((attribute, change))
        attributes, values = [each for each, _ in columns], [each for _, each in columns]
        counts = Counter(each.name for each in attributes)
        if repeated := [name for name, count in counts.items() if count > 1]:
            raise DataError(f"Two columns would be named {listing(repeated)}. Rename one first.")
        if not values or any(np.shape(each) != (len(self),) for each in values):
            raise UsageError(f"Give at least one column, each of {counted(len(self), 'value')}.")
        target = self.target_name if self.target_name in counts else None
        cells = RowBlocks.of_columns(values)
        return replace(
            self, attributes=attributes, cells=cells, contents=contents, target_name=target
        )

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

    def with_missing(self, codes: Codes) -> Self:
        """Return the data with these codes as missing values: everywhere, or {column: codes}."""
        return self._with_missing(Dialect.of(missing=codes))

    def with_group(self, name: str) -> Self:
        """Return the data with the rows that share a value in this column as one group."""
        data, position = self._with_target_other_than(name), self.index(name)
        check_groups(self, name)
        attributes = [
            replace(each, is_group=at == position) for at, each in enumerate(data.attributes)
        ]
        return replace(data, attributes=attributes)

    def with_weights(self, name: str) -> Self:
        """Return the data with this column as the rows' weights, of which only ratios matter."""
        weights = self.weights * amounts(self, name, "weight")
        data = self._with_target_other_than(name).without([name])
        return replace(data, weights=weights, has_relative_weights=True)

    def with_counts(self, name: str) -> Self:
        """Return the table in which each row stands as many times as this column says."""
        rows = rows_by_count(self, name)
        # Once its rows are repeated, a row number can no longer be known by its values.
        data = self._with_target_other_than(name).without([name]).without_row_ids()
        return data.with_rows(rows).remarking(
            f"By the counts in {excerpt(name)}, {counted(len(self), 'row')} stand for "
            f"{counted(len(rows), 'case')}."
        )

    def without_row_ids(self) -> Self:
        """Return the data with no feature that is only an ID, as an ARFF file may have."""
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
        bins: int | None = None,
        binning: str = "width",
        ignore: Iterable[str] = (),
        keep: Iterable[str] = (),
        ranked: Ranked = (),
        group: str | None = None,
        counts: str | None = None,
        weights: str | ArrayLike | None = None,
        missing: Codes = (),
        nominal: Iterable[str] = (),
    ) -> "Dataset":
        """Return the columns of a pandas, polars or Arrow frame. The arguments are as for `read`.

        The class order is `order`, or an ordered Categorical's. `weights` may also be an array.
        """
        from ordframe.data.frames import read_frame

        dialect = Dialect.of(
            target=target,
            order=order,
            bins=bins,
            binning=binning,
            ignore=ignore,
            keep=keep,
            ranked=ranked,
            group=group,
            counts=counts,
            weights=weights if isinstance(weights, str) else None,
            missing=missing,
            nominal=nominal,
        )
        data = Dataset.of(read_frame(frame, dialect), target)
        if weights is not None and dialect.weights is None:
            given = checked_weights(weights, len(data))
            data = replace(data, weights=given, has_relative_weights=not could_be_counts(given))
        return data._prepared(dialect)

    def to_liac(self) -> dict[str, Any]:
        """Return the dictionary that liac-arff's `dump` takes."""
        return liac.to_liac(self)

    @staticmethod
    def from_liac(content: Mapping[str, Any], target: str | None = None) -> "Dataset":
        """Return the data in a dictionary from liac-arff's `load`."""
        return Dataset.of(liac.from_liac(content), target)

    def _prepared(self, dialect: Dialect) -> Self:
        """Apply the user's choices to a table that was just read."""
        data = self.with_kept(dialect.keep)._with_missing(dialect)
        if dialect.design:
            names = list(self._positions)
            if len(set(map(self.index, dialect.design))) < len(dialect.design):
                raise UsageError("--group, --counts and --weights each need a column of their own.")
            data = data.with_target(names[dialect.target_position(names)])
        if dialect.group is not None:
            data = data.with_group(dialect.group)
        if dialect.weights is not None:
            data = data.with_weights(dialect.weights)
        if dialect.counts is not None:
            data = data.with_counts(dialect.counts)
        design = set(map(self.index, dialect.design))
        if ignored := [name for name in dialect.ignore if self.index(name) not in design]:
            data = data.without(ignored)
        if dialect.bins is not None:
            data = data.with_bins(dialect.bins, dialect.binning)
        if dialect.order is not None:
            data = data.with_order(dialect.order)
        for name, labels in dialect.ranked.items():
            data = data.with_ranked(name, labels or None)
        return data

    def _with_missing(self, dialect: Dialect) -> Self:
        codes = dialect.missing_by_position(list(self._positions))
        # The patient with the number 99 is a patient.
        wanted = {
            at: each
            for at, each in codes.items()
            if not self.attributes[at].is_id or at == self.target_index
        }
        return with_codes_missing(self, wanted)

    def _with_target_other_than(self, name: str) -> Self:
        if self.index(name) != self.target_index:
            return self
        if self.target_name is not None or len(self.attributes) < 2:
            raise UsageError(
                f"The target {excerpt(name)} cannot also hold groups, counts or weights. Name "
                "another column for one of them."
            )
        return self.with_target(self.attributes[-2].name)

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
        return self.with_columns({attribute.name: [(attribute, column)]})


def read(
    path: FilePath,
    target: str | None = None,
    *,
    order: Iterable[object] | None = None,
    bins: int | None = None,
    binning: str = "width",
    ignore: Iterable[str] = (),
    keep: Iterable[str] = (),
    ranked: Ranked = (),
    group: str | None = None,
    counts: str | None = None,
    weights: str | None = None,
    missing: Codes = (),
    parser: str = "ordframe",
    delimiter: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
    nominal: Iterable[str] = (),
    expected: Iterable[Attribute] = (),
) -> Dataset:
    """Read an ARFF, CSV, TSV, Parquet, Excel, SPSS or Stata file. Text files may end in .gz.

    Args:
        target: The column of classes; by default the last one that is not ignored.
        order: The classes, lowest first.
        bins: Cut a numeric target into this many classes, of equal "width" or "frequency" as
            `binning` says.
        ignore: Columns to leave out.
        keep: Columns to use as features, even if they look like IDs.
        ranked: Nominal features whose labels are ordered: names, or {name: labels in order}.
        group: The column that tells which rows belong together, such as a patient's number.
        counts: The column that tells how many cases each row stands for.
        weights: The column of importance or sampling weights.
        missing: Codes for a missing value, such as 99: in every column, or {name: codes}.
        parser: "ordframe", or "liac-arff" to read ARFF as that library does.
        delimiter, decimal, header, sheet, nominal: Settle how a table is read; see `Dialect`.
        expected: The columns that a model was trained on, such as its `features_`. A table's cells
            are then read as that model knows them, and its other columns stay text.

    Raises:
        DataError: For a malformed file, with its name, the line and the offending text.
    """
    dialect = Dialect.of(
        target=target,
        order=order,
        bins=bins,
        binning=binning,
        ignore=ignore,
        keep=keep,
        ranked=ranked,
        group=group,
        counts=counts,
        weights=weights,
        missing=missing,
        delimiter=delimiter,
        decimal=decimal,
        header=header,
        sheet=sheet,
        nominal=nominal,
        expected=list(expected),
    )
    data = Dataset.of(formats.read_table(path, parser, dialect), target)
    return data._prepared(dialect)
