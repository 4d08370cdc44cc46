"""Declared columns and weighted rows: what the formats read and write."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from ordframe.arrays import Bools, Floats, Ints
from ordframe.data.attribute import Attribute
from ordframe.data.dates import to_datetime
from ordframe.data.labels import column_position, places_in
from ordframe.data.storage import RowBlocks


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Rows as a file holds them. `Dataset` adds what the classes and the features are."""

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
    has_relative_weights: bool = False
    """Whether only the ratios of the weights matter. In ARFF, a weight of 2 stands for two rows."""

    def __len__(self) -> int:
        return len(self.cells)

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
    def is_weighted(self) -> bool:
        """Whether any row has a weight other than 1."""
        return bool((self.weights != 1).any())

    def index(self, name: str) -> int:
        """Return a column's position. Case and spacing may differ if only one column fits."""
        if name in self._positions:
            return self._positions[name]
        return column_position(name, list(self._positions))

    def find(self, name: str) -> int | None:
        """Return a column's position as `index` does, or None if there is no such column."""
        [position] = places_in([name], list(self._positions))
        return None if position < 0 else int(position)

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

    def values_of(self, positions: Sequence[int]) -> Floats:
        """Return a C-contiguous copy of some columns of `values`."""
        return self._blocks.columns(positions)

    def values_in(self, name: str) -> Floats:
        """Return a copy of one column of `values`."""
        return self.values[:, self.index(name)].copy()

    def with_rows(self, rows: Ints | Bools | slice) -> Self:
        """Return some rows, under the same declarations."""
        return replace(self, cells=self.values[rows], weights=self.weights[rows])

    def remarking(self, *remarks: str) -> Self:
        """Return the same data with more `notes`."""
        return replace(self, remarks=(*self.remarks, *remarks))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {attribute.name: position for position, attribute in enumerate(self.attributes)}

    @property
    def _blocks(self) -> RowBlocks:
        cells = self.cells
        return cells if isinstance(cells, RowBlocks) else RowBlocks([cells], len(self.attributes))
