"""The choices that settle how an ambiguous table is read."""

from collections.abc import Sequence
from dataclasses import dataclass

from ordframe.data.attribute import Attribute
from ordframe.data.labels import column_position, places_in


@dataclass(frozen=True)
class Dialect:
    """Each choice that is None is worked out from the table."""

    delimiter: str | None = None
    decimal: str | None = None
    header: int | None = None
    """The line of the column names, from 1; 0 for a table without them."""
    sheet: str | None = None
    nominal: Sequence[str] = ()
    """Columns whose cells are labels exactly as typed, even if they look like numbers or IDs."""
    ignore: Sequence[str] = ()
    expected: Sequence[Attribute] = ()
    """The columns that a model was trained on, if the table holds new rows for it."""
    keeps_numbers: bool = False
    """Whether every numeric column is a feature, even one that looks like an ID."""

    def nominal_positions(self, names: Sequence[str]) -> set[int]:
        """Return where the `nominal` columns stand among a table's names."""
        return {column_position(name, names) for name in self.nominal}

    def expected_by_position(self, names: Sequence[str]) -> dict[int, Attribute]:
        """Return the `expected` columns that a table has."""
        places = places_in([each.name for each in self.expected], names).tolist()
        return {at: each for at, each in zip(places, self.expected, strict=True) if at >= 0}

    def unused_positions(self, names: Sequence[str]) -> set[int]:
        """Return where the columns stand that nothing will use, and whose faults do not matter."""
        if self.expected:
            return set(range(len(names))) - set(self.expected_by_position(names))
        return set(places_in(self.ignore, names).tolist()) - {-1}
