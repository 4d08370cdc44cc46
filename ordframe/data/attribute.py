"""The declaration of one column."""

from dataclasses import dataclass, field
from typing import Literal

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
    """Whether this numeric column of a table only numbers the rows."""
    cuts: list[float] | None = None
    """Where a numeric column was cut, if the labels are bins."""
    date_format: str = DEFAULT_DATE_FORMAT
    """A date attribute's Java pattern."""
    children: list["Attribute"] = field(default_factory=list)
    """The inner header of a relational attribute."""

    @property
    def can_be_feature(self) -> bool:
        """Whether learners can use it: IDs, free text and nested rows are of no use to them."""
        return self.type not in ("string", "relational") and not self.is_id
