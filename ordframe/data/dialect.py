"""The choices that settle how an ambiguous table is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ordframe.data.attribute import Attribute
from ordframe.data.labels import are_plain_numbers, column_position, places_in
from ordframe.errors import UsageError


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
    target: str | None = None
    order: Sequence[str] = ()
    """The labels that the user listed for the target."""
    ranked: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By column, the labels that the user listed for a feature."""
    keep: Sequence[str] = ()
    keeps_numbers: bool = False
    """Whether every numeric column is a feature, even one that looks like an ID."""

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise UsageError(f"--decimal takes . or , but not {self.decimal!r}.")

    def nominal_positions(self, names: Sequence[str]) -> set[int]:
        """Return where the `nominal` columns stand among a table's names."""
        return {column_position(name, names) for name in self.nominal}

    def expected_by_position(self, names: Sequence[str]) -> dict[int, Attribute]:
        """Return the `expected` columns that a table has."""
        places = places_in([each.name for each in self.expected], names).tolist()
        return {at: each for at, each in zip(places, self.expected, strict=True) if at >= 0}

    def listed_by_position(self, names: Sequence[str]) -> dict[int, Sequence[str]]:
        """Return the labels that the user listed, unless they are merely numbers."""
        listed = dict(
            zip(places_in(list(self.ranked), names).tolist(), self.ranked.values(), strict=True)
        )
        if self.order and self.target is not None:
            listed[column_position(self.target, names)] = self.order
        elif self.order:
            listed[max(set(range(len(names))) - self.unused_positions(names), default=-1)] = (
                self.order
            )
        return {at: labels for at, labels in listed.items() if not are_plain_numbers(labels)}

    def named_positions(self, names: Sequence[str]) -> set[int]:
        """Return where the columns stand that the user or a model names."""
        asked = [*self.nominal, *self.keep, *self.ignore, *self.ranked]
        asked += [each.name for each in self.expected]
        return set(places_in([*asked, *filter(None, [self.target])], names).tolist()) - {-1}

    def unused_positions(self, names: Sequence[str]) -> set[int]:
        """Return where the columns stand that nothing will use, and whose faults do not matter."""
        if self.expected:
            return set(range(len(names))) - set(self.expected_by_position(names))
        return set(places_in(self.ignore, names).tolist()) - {-1}
