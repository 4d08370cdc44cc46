"""The choices that settle how an ambiguous table is read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ordframe.data.attribute import Attribute
from ordframe.data.labels import column_position, matches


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

    def nominal_positions(self, names: Sequence[str]) -> set[int]:
        """Return where the `nominal` columns stand among a table's names."""
        return {column_position(name, names) for name in self.nominal}

    def expected_by_position(self, names: Sequence[str]) -> dict[int, Attribute]:
        """Return the `expected` columns that a table has."""
        found = zip(
            matches([each.name for each in self.expected], names), self.expected, strict=True
        )
        return {int(at): attribute for at, attribute in found if not math.isnan(at)}

    def unused_positions(self, names: Sequence[str]) -> set[int]:
        """Return where the columns stand that nothing will use, and whose faults do not matter."""
        if self.expected:
            return set(range(len(names))) - set(self.expected_by_position(names))
        return {int(at) for at in matches(self.ignore, names) if not math.isnan(at)}
