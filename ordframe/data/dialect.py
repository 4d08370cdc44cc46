"""The user's choices on how a table is read, and the columns that they concern."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from ordframe.data.attribute import Attribute
from ordframe.data.labels import are_plain_numbers, column_position, label_text, places_in
from ordframe.errors import UsageError

Codes = Iterable[object] | Mapping[str | None, Iterable[object]]
Ranked = Iterable[str] | Mapping[str, Iterable[object] | None]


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
    order: Sequence[str] | None = None
    """The labels that the user listed for the target, or for its bins if there are any."""
    bins: int | None = None
    binning: str = "width"
    ranked: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By column, the labels that the user listed for a feature."""
    keep: Sequence[str] = ()
    group: str | None = None
    counts: str | None = None
    weights: str | None = None
    """These three name columns that describe the study, and are neither target nor feature."""
    missing: Mapping[str | None, Sequence[str]] = field(default_factory=dict)
    """By column, the codes for a missing value. Those under None hold for every column."""
    keeps_numbers: bool = False
    """Whether every numeric column is a feature, even one that looks like an ID."""
    is_verbatim: bool = False
    """Whether every cell stays text, with the names of the columns as the first row."""

    @classmethod
    def of(
        cls,
        *,
        order: Iterable[object] | None = None,
        ignore: Iterable[str] = (),
        keep: Iterable[str] = (),
        nominal: Iterable[str] = (),
        ranked: Ranked = (),
        missing: Codes = (),
        **others: Any,
    ) -> Self:
        """Take choices as `read` does: one name may stand for a list, and a number for a label."""
        rankings = ranked if isinstance(ranked, Mapping) else dict.fromkeys(_texts(ranked))
        codes = missing if isinstance(missing, Mapping) else {None: missing}
        return cls(
            order=None if order is None else _texts(list(order)),
            ignore=_texts(ignore),
            keep=_texts(keep),
            nominal=_texts(nominal),
            ranked={name: _texts(labels) for name, labels in rankings.items()},
            missing={name: texts for name, own in codes.items() if (texts := _texts(own))},
            **others,
        )

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise UsageError(f"--decimal takes . or , but not {self.decimal!r}.")

    @property
    def design(self) -> list[str]:
        """The columns that hold groups, counts or weights."""
        return [name for name in (self.group, self.counts, self.weights) if name is not None]

    def target_position(self, names: Sequence[str]) -> int:
        """Return where the target stands: as named, or last among the columns with no other use."""
        if self.target is not None:
            return column_position(self.target, names)
        taken = self.unused_positions(names) | set(places_in(self.design, names).tolist())
        return max(set(range(len(names))) - taken, default=-1)

    def missing_by_position(self, names: Sequence[str]) -> dict[int, list[str]]:
        """Return the codes for a missing value in each column that has any."""
        expected = self.expected_by_position(names)
        codes = {at: list(each.missing) for at, each in expected.items() if each.missing}
        for name, own in self.missing.items():
            everywhere = set(range(len(names))) - set(places_in(self.design, names).tolist())
            for at in everywhere if name is None else [column_position(name, names)]:
                codes[at] = list(dict.fromkeys([*codes.get(at, []), *own]))
        return codes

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
        if self.order and self.bins is None:
            listed[self.target_position(names)] = self.order
        return {at: labels for at, labels in listed.items() if not are_plain_numbers(labels)}

    def named_positions(self, names: Sequence[str]) -> set[int]:
        """Return where the columns stand that the user or a model names."""
        asked = [*self.nominal, *self.keep, *self.ignore, *self.ranked, *self.design]
        asked += [each.name for each in self.expected]
        return set(places_in([*asked, *filter(None, [self.target])], names).tolist()) - {-1}

    def unused_positions(self, names: Sequence[str]) -> set[int]:
        """Return where the columns stand that nothing will use, and whose faults do not matter."""
        if self.expected:
            unused = set(range(len(names))) - set(self.expected_by_position(names))
        else:
            unused = set(places_in(self.ignore, names).tolist())
        return unused - {-1, *places_in(self.design, names).tolist()}


def _texts(values: Iterable[object] | float | None) -> list[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [] if values is None else [label_text(values)]
    return list(map(label_text, values))
