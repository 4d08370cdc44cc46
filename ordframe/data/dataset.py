"""A table with declared columns, row weights and one column marked as the target."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ordframe.arrays import Floats, Ints, Schema
from ordframe.data import labels
from ordframe.data.alignment import aligned
from ordframe.data.attribute import Attribute
from ordframe.data.binning import binned
from ordframe.data.dates import to_datetime
from ordframe.data.storage import RowBlocks
from ordframe.data.target import as_classes, lookalike_notes
from ordframe.errors import DataError, UsageError, excerpt, listing
from ordframe.runtime.files import FilePath

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows of data. Methods that change something return a new `Dataset`."""

    relation: str
    attributes: list[Attribute]
    cells: Floats | RowBlocks
    """What `values` is made from."""
    weights: Floats
    contents: Mapping[str, list[Any]] = field(default_factory=dict)
    """By name, the distinct texts of a string attribute or the bags of a relational one."""
    target_name: str | None = None
    """None stands for the last column."""
    source_name: str | None = None
    remarks: tuple[str, ...] = ()
    """What was decided or set aside on the way in."""

    def __len__(self) -> int:
        return len(self.cells)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self)} rows, {len(self.attributes)} attributes>"

    @property
    def values(self) -> Floats:
        """A column per attribute, NaN where missing. Dates are milliseconds since 1970 UTC, and
        nominal, string and relational values are positions in the attribute's `contents_of`."""
        return self._blocks.whole()

    @property
    def name(self) -> str:
        """A short name for tables: the file's name without its ending, or else the relation."""
        return self.source_name or self.relation

    @property
    def target_index(self) -> int:
        """The target's position among the attributes."""
        if self.target_name is None:
            return len(self.attributes) - 1
        return self.index(self.target_name)

    @property
    def target(self) -> Attribute:
        """The target as a nominal attribute. Raises `DataError` if it is no set of classes."""
        return self._classes[0]

    @property
    def classes(self) -> list[str]:
        """The class labels, empty classes included; in rank order if `has_order`."""
        return list(self.target.labels)

    @property
    def has_order(self) -> bool:
        """False for text labels from a table, until an order is given."""
        return self.target.has_order

    @property
    def is_weighted(self) -> bool:
        """Whether any row has a weight other than 1."""
        return bool((self.weights != 1).any())

    @cached_property
    def y(self) -> Ints:
        """Each row's position in `classes`, or -1 for an unlabelled row."""
        return np.nan_to_num(self._classes[1], nan=-1).astype(np.int64)

    @cached_property
    def features(self) -> list[Attribute]:
        """The attributes in `X`: all but the target, strings, IDs and relational ones."""
        target = self.attributes[self.target_index]
        return [each for each in self.attributes if each.can_be_feature and each is not target]

    @cached_property
    def X(self) -> Floats:
        """The features as floats: nominal ones as codes, NaN where missing."""
        return self._blocks.columns([self._positions[feature.name] for feature in self.features])

    @cached_property
    def schema(self) -> Schema:
        """What a learner needs to know about `X` and `y`."""
        return Schema(
            n_classes=len(self.classes),
            n_labels=np.array([len(each.labels) for each in self.features], dtype=np.int64),
            column_weights=np.array([each.weight for each in self.features], dtype=np.float64),
            is_date=np.array([each.type == "date" for each in self.features], dtype=bool),
            is_ranked=np.array([each.is_ranked for each in self.features], dtype=bool),
        )

    @property
    def notes(self) -> list[str]:
        """Sentences for the user, on what was set aside or decided. Every report shows them."""
        target = self.attributes[self.target_index]
        unused = [each for each in self.attributes if not (each.can_be_feature or each is target)]
        notes = [*self.remarks, *lookalike_notes(target)]
        if names := [each.name for each in unused if each.type != "relational"]:
            notes.append(f"Left out of the features, as IDs or free text: {listing(names)}.")
        if names := [each.name for each in unused if each.type == "relational"]:
            notes.append(f"Left out of the features, as nested rows: {listing(names)}.")
        return notes

    def index(self, name: str) -> int:
        """Return a column's position. Case and spacing may differ if only one column fits."""
        if name in self._positions:
            return self._positions[name]
        return labels.column_position(name, list(self._positions))

    def is_ordered(self, attribute: Attribute) -> bool:
        """Whether a label list is meant as ranks: that of the target, or of a ranked feature."""
        is_target = attribute is self.attributes[self.target_index]
        return attribute.has_order and (is_target or attribute.is_ranked)

    def contents_of(self, attribute: Attribute) -> list[Any]:
        """Return the labels, texts or bags that an attribute's codes stand for."""
        return self.contents.get(attribute.name, attribute.labels)

    def column(self, name: str) -> list[Any]:
        """Return a column as floats, text, UTC datetimes or nested rows, with None for missing."""
        position = self.index(name)
        attribute, cells = self.attributes[position], self.values[:, position].tolist()
        if attribute.type == "numeric":
            return [cell if cell == cell else None for cell in cells]
        if attribute.type == "date":
            return [to_datetime(cell) if cell == cell else None for cell in cells]
        contents = self.contents_of(attribute)
        if attribute.type == "relational":
            return [contents[int(cell)].rows() if cell == cell else None for cell in cells]
        return [contents[int(cell)] if cell == cell else None for cell in cells]

    def rows(self) -> list[list[Any]]:
        """Return every row, with its cells as `column` gives them."""
        return [list(row) for row in zip(*map(self.column, self._positions), strict=True)]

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
        return replace(self, attributes=attributes, cells=self._blocks.columns(positions))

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
                return self._with_column(*self._classes)
        return self

    def with_order(self, order: Iterable[object]) -> Self:
        """Return the data with its classes in this order, lowest first."""
        attribute, column = self._target_column
        # Listing the values settles that a column of fractions is a set of classes.
        is_numeric = attribute.type == "numeric"
        target, codes = labels.numbers_as_labels(attribute, column) if is_numeric else self._classes
        ranked, codes = labels.reordered(target, codes, [str(label) for label in order])
        data = self._with_column(ranked, codes)
        if added := sorted(set(ranked.labels) - set(target.labels)):
            return data.remarking(f"The order names {listing(added)}, which no row has.")
        return data

    def with_bins(self, bins: int, method: str = "width") -> Self:
        """Return the data with its numeric target in bins of equal "width" or "frequency"."""
        return self._with_column(*binned(*self._target_column, self.weights, bins, method))

    def with_merged(self, classes: Iterable[object], name: str | None = None) -> Self:
        """Return the data with neighbouring classes made one, by default named 'first-last'."""
        if not self.has_order:
            raise UsageError("Only classes with an order have neighbours. Give it with --order.")
        group = [str(label) for label in classes]
        return self._with_column(*labels.merged(*self._classes, group, name))

    def with_ranked(self, name: str, order: Iterable[object] | None = None) -> Self:
        """Return the data with a nominal feature marked as ordered, as declared or by `order`."""
        position = self.index(name)
        attribute, codes = self.attributes[position], self.values[:, position]
        if attribute.type != "nominal":
            raise UsageError(f"--ranked is for nominal columns; {name!r} is {attribute.type}.")
        if order is not None:
            attribute, codes = labels.reordered(attribute, codes, [str(each) for each in order])
        if not attribute.has_order:
            raise UsageError(
                f"The labels of {name!r} ({listing(attribute.labels)}) have no declared order. "
                f"List them, lowest first: --ranked {name}=A,B,C."
            )
        return self._with_column(replace(attribute, is_ranked=True), codes)

    def remarking(self, *remarks: str) -> Self:
        """Return the same data with more `notes`."""
        return replace(self, remarks=(*self.remarks, *remarks))

    def aligned_to(
        self, features: Sequence[Attribute], target: Attribute, *, labelled: bool = True
    ) -> Self:
        """Return these rows with another table's features and target, matched by name and label.

        Unseen feature labels become missing values, with a note. Unseen classes are an error.
        Without a target column, or with `labelled=False`, every row is unlabelled.
        """
        return aligned(self, features, target, labelled)

    def write(self, path: FilePath, *, sparse: bool = False) -> list[str]:
        """Write ARFF, CSV, TSV or Parquet, and return sentences on what that cannot hold."""
        from ordframe.data.formats import write

        return write(self, path, sparse)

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
    ) -> "Dataset":
        """Return a frame's columns. The class order is `order`, or an ordered Categorical's."""
        from ordframe.data.frames import from_pandas

        data = from_pandas(frame, weights)
        data = data if target is None else data.with_target(target)
        return data if order is None else data.with_order(order)

    def to_liac(self) -> dict[str, Any]:
        """Return the dictionary that liac-arff's `dump` takes."""
        from ordframe.data.formats.arff.liac import to_liac

        return to_liac(self)

    @staticmethod
    def from_liac(content: Mapping[str, Any], target: str | None = None) -> "Dataset":
        """Return the data in a dictionary from liac-arff's `load`."""
        from ordframe.data.formats.arff.liac import from_liac

        data = from_liac(content)
        return data if target is None else data.with_target(target)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {attribute.name: position for position, attribute in enumerate(self.attributes)}

    @property
    def _target_column(self) -> labels.Coded:
        return self.attributes[self.target_index], self._blocks.columns([self.target_index])[:, 0]

    @cached_property
    def _classes(self) -> labels.Coded:
        attribute, column = self._target_column
        return as_classes(attribute, column, self.contents_of(attribute))

    @property
    def _blocks(self) -> RowBlocks:
        cells = self.cells
        return cells if isinstance(cells, RowBlocks) else RowBlocks([cells], len(self.attributes))

    def _with_column(self, attribute: Attribute, column: Floats) -> Self:
        position = self._positions[attribute.name]
        attributes, values = list(self.attributes), self.values.copy()
        attributes[position], values[:, position] = attribute, column
        contents = {name: each for name, each in self.contents.items() if name != attribute.name}
        return replace(self, attributes=attributes, cells=values, contents=contents)
