"""The declaration of one column."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from shlex import quote
from typing import Literal, Self

import numpy as np

from ordframe.arrays import Schema
from ordframe.errors import excerpt, listing

AttributeType = Literal["numeric", "nominal", "string", "date", "relational"]

DEFAULT_DATE_FORMAT = "yyyy-MM-dd'T'HH:mm:ss"


@dataclass(frozen=True)
class Attribute:
    """A column's name and type, and whatever else is declared about it."""

    name: str
    type: AttributeType = "numeric"
    labels: list[str] = field(default_factory=list)
    """The labels of a nominal attribute, used or not."""
    weight: float = 1.0
    has_order: bool = True
    """False where nobody chose the order of the labels, as for text in a table."""
    is_ranked: bool = False
    """Whether the user marked this nominal feature's labels as ordered."""
    is_id: bool = False
    """Whether it only names the rows, or what they belong to."""
    is_repeated: bool = False
    """Whether it is an ID that several rows share, as a patient's number may be."""
    is_group: bool = False
    """Whether the user named it as the column that tells which rows belong together."""
    is_kept: bool = False
    """Whether the user wants it as a feature, even if it looks like an ID."""
    missing: list[str] = field(default_factory=list)
    """The codes that the user named for a missing value."""
    far_off: list[str] = field(default_factory=list)
    """Labels such as 99 that lie far off the scale of the others. They leave it without order."""
    cuts: list[float] | None = None
    """Where a numeric column was cut, if the labels are bins."""
    date_format: str = DEFAULT_DATE_FORMAT
    """A date attribute's Java pattern."""
    children: list["Attribute"] = field(default_factory=list)
    """The inner header of a relational attribute."""

    @property
    def can_be_feature(self) -> bool:
        """Whether learners can use it: IDs, free text and nested rows are of no use to them."""
        return self.type not in ("string", "relational") and not (self.is_id or self.is_group)


def schema_of(features: Sequence[Attribute], n_classes: int) -> Schema:
    """Return what a learner needs to know about these columns."""
    return Schema(
        n_classes=n_classes,
        n_labels=np.array([len(each.labels) for each in features], dtype=np.int64),
        column_weights=np.array([each.weight for each in features], dtype=np.float64),
        is_date=np.array([each.type == "date" for each in features], dtype=bool),
        is_ranked=np.array([each.is_ranked for each in features], dtype=bool),
    )


@dataclass(frozen=True, eq=False)
class DeclaredSchema(Schema):
    """A schema that knows the table behind the arrays, so that a filter can name its columns."""

    relation: str
    others: list[Attribute]
    """Every column but the target, in the table's order, whether or not it is a feature."""
    declared_target: Attribute
    target_place: int
    """How many columns stand before the target."""

    @classmethod
    def declaring(
        cls, relation: str, others: Sequence[Attribute], target: Attribute, target_place: int
    ) -> Self:
        """Return the schema of a table with these columns and this nominal target."""
        plain = schema_of([each for each in others if each.can_be_feature], len(target.labels))
        return cls(
            **vars(plain),
            relation=relation,
            # A model file may keep the schema, and must not learn the names behind the rows.
            others=[each if each.can_be_feature else replace(each, labels=[]) for each in others],
            declared_target=named_apart(target, others),
            target_place=target_place,
        )

    @classmethod
    def of(cls, schema: Schema) -> Self:
        """Return a schema that is declared already, or else number its columns and labels."""
        if isinstance(schema, cls):
            return schema
        others = [
            Attribute(
                each.name,
                "nominal" if schema.n_labels[at] else "date" if schema.is_date[at] else "numeric",
                list(map(str, range(schema.n_labels[at]))),
                float(schema.column_weights[at]),
                is_ranked=bool(schema.is_ranked[at]),
            )
            for at, each in enumerate(numbered(len(schema.n_labels)))
        ]
        target = Attribute("class", "nominal", list(map(str, range(schema.n_classes))))
        return cls.declaring("data", others, target, len(others))

    @property
    def is_split(self) -> bool:
        """Whether a wrapper has joined the declared classes into the sides of a split."""
        return self.n_classes != len(self.declared_target.labels)

    @property
    def target(self) -> Attribute:
        """The target whose codes the arrays hold."""
        sides = [f"side {code}" for code in range(self.n_classes)]
        labels = sides if self.is_split else self.declared_target.labels
        return replace(self.declared_target, labels=labels, far_off=[], is_id=False)

    @property
    def columns(self) -> list[Attribute]:
        """Every column of the table."""
        return [*self.others[: self.target_place], self.target, *self.others[self.target_place :]]

    @property
    def features(self) -> list[Attribute]:
        return [each for each in self.others if each.can_be_feature]

    @property
    def set_aside(self) -> list[Attribute]:
        """The columns that the arrays lack, such as free text and IDs."""
        return [each for each in self.others if not each.can_be_feature]

    def without_set_aside(self) -> tuple[list[Attribute], int]:
        """Return the features and the target in the table's order, and the target's place."""
        place = sum(each.can_be_feature for each in self.others[: self.target_place])
        features = self.features
        return [*features[:place], self.target, *features[place:]], place


def named_apart(attribute: Attribute, others: Sequence[Attribute]) -> Attribute:
    """Return an attribute under a name that none of the others has."""
    taken = {other.name for other in others}
    while attribute.name in taken:
        attribute = replace(attribute, name=f"{attribute.name}_")
    return attribute


def numbered(width: int) -> list[Attribute]:
    """Return the columns of a bare array: x0, x1 and so on."""
    return [Attribute(f"x{column}") for column in range(width)]


def left_out_notes(attributes: Sequence[Attribute]) -> list[str]:
    """Name the columns that cannot be features."""
    unused = [each for each in attributes if not (each.can_be_feature or each.is_group)]
    notes = []
    if names := [each.name for each in unused if each.type != "relational"]:
        hint = " --keep uses one after all." if any(each.is_id for each in unused) else ""
        notes.append(f"Left out of the features, as IDs or free text: {listing(names)}.{hint}")
    notes += group_advice(attributes)
    if names := [each.name for each in unused if each.type == "relational"]:
        notes.append(f"Left out of the features, as nested rows: {listing(names)}.")
    return notes


def group_advice(attributes: Sequence[Attribute]) -> list[str]:
    """Suggest groups if an ID repeats and none were named."""
    repeated = [each.name for each in attributes if each.is_id and each.is_repeated]
    if not repeated or any(each.is_group for each in attributes):
        return []
    return [
        f"Several rows share each value of {excerpt(repeated[0])}. If they are of one person or "
        f"thing, give --group {quote(repeated[0])}; without it, the results treat them as "
        "independent and may look too good."
    ]
