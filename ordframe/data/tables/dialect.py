"""The choices that settle how an ambiguous table is read."""

from collections.abc import Sequence
from dataclasses import dataclass

from ordframe.data.labels import column_position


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

    def nominal_positions(self, names: Sequence[str]) -> set[int]:
        """Return where the `nominal` columns stand among a table's names."""
        return {column_position(name, names) for name in self.nominal}
