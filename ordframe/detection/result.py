"""What detection finds. Classes appear under their labels."""

from dataclasses import asdict, dataclass
from math import comb
from typing import Any, Literal

import numpy as np

from ordframe.arrays import Floats
from ordframe.runtime.display import Displayable

Label = Any
Verdict = Literal["ordinal", "ambiguous", "not-ordinal"]
Conclusion = Literal[
    "ordered", "partly-ordered", "likely-ordered", "not-ordered", "no-evidence", "untested"
]

LIKELY = 0.9
"""The whole order is likely if it comes back in this share of the resamples."""

# An order with fewer violated triples than this is still close enough to use.
_SERIOUS_SHARE = 0.05


@dataclass(frozen=True)
class Violation:
    """Three classes in order, whose outer two separate less well than one does from the middle."""

    first: Label
    middle: Label
    last: Label
    amount: float


@dataclass(frozen=True)
class Swap:
    """Neighbouring blocks of the order that can move, leaving an ordinal arrangement."""

    blocks: list[list[Label]]
    any_order: bool
    """True if the blocks can come in any order; False if their sequence can only be reversed."""


@dataclass(frozen=True)
class FeatureTrend:
    """How a feature follows the order."""

    name: str
    correlation: float
    """With the rank of a row's class. Positive if the feature rises along the order."""


@dataclass(frozen=True)
class OrderCheck:
    """How well a given order, of all the classes or of some, fits."""

    order: list[Label]
    is_arrangement: bool
    violation: float
    n_violations: int
    violations: list[Violation]
    holds_in: float | None
    """The share of resamples in which every triple is strictly in order; None without resamples."""
    is_confirmed: bool
    is_refuted: bool
    """Whether some triples, too many to be luck, are out of order in every resample."""

    @property
    def is_far_off(self) -> bool:
        """Whether the order is refuted, and too many triples break it for it to be of use."""
        return self.is_refuted and self.n_violations >= _SERIOUS_SHARE * comb(len(self.order), 3)


@dataclass(frozen=True, eq=False, repr=False)
class Detection(Displayable):
    """The order of the classes, and how far to trust it. Read `conclusion` first."""

    conclusion: Conclusion
    """What the resamples show: a sure order, part of one, a likely one, none, or nothing."""
    reliable: bool
    """Whether the conclusion is "ordered"."""
    support: float | None
    """The share of resamples that gave the same order, `too_small` aside; None without any."""
    order: list[Label]
    """The ordinal arrangement or else the nearest order, turned to agree with the declared one."""
    tiers: list[list[Label]]
    """`order` cut into the finest blocks whose order is sure. One block if nothing is."""
    stands_apart: Label | None
    """Where no order is found, a class that is surely far from all the others."""
    uncertain: list[tuple[Label, Label]]
    """The neighbours in `order` that the resamples do not keep on their own sides."""
    too_small: list[Label]
    """The classes with too few rows, or groups, to resample. Their places are uncertain."""
    positions: Floats
    """Where each class lies along the order's axis, from 0 to 1. Indexed like `order`."""
    position_intervals: Floats
    """The 95% range of each position over the resamples, as (low, high); NaN where unknown."""

    verdict: Verdict
    """By the published definition, which takes no account of noise."""
    classes: list[Label]
    """The classes that have rows, in declared order."""
    counts: list[int]
    group_counts: list[int] | None
    """How many groups hold each class; None if the rows come in no groups."""
    matrix: Floats
    """The pairwise separability matrix, indexed like `classes`. Scores may be infinite."""
    violation: float
    """The total violation of `order`: 0 for an arrangement."""
    violation_share: float
    """`violation` over the sum of all the differences that the triples compare, from 0 to 1."""
    n_violations: int
    violations: list[Violation]
    """The triples that violate `order`, worst first; at most 1,000."""
    swaps: list[Swap]
    """With the verdict "ambiguous", the moves that lead to the other arrangements."""

    declared: OrderCheck | None
    """The check of the declared order; None if the labels declare none."""
    proposed: OrderCheck | None
    """The check of the order that was proposed, if one was."""
    chains: list[OrderCheck]
    """The longest ordered chains among subsets of the classes, clearest first."""
    features: list[FeatureTrend]
    """The features, those that follow `order` most closely first."""

    measure: str
    scale: str
    resamples: int
    """How many were drawn before the answer was settled."""
    seed: int
    notes: list[str]

    def __repr__(self) -> str:
        order = " < ".join(map(repr, self.order))
        return f"<Detection {self.conclusion}: {order}, verdict {self.verdict}>"

    @property
    def is_finding(self) -> bool:
        """Whether `order` is more than a best guess: it is sure, partly sure or likely."""
        return self.conclusion in ("ordered", "partly-ordered", "likely-ordered")

    @property
    def is_only_a_trend(self) -> bool:
        """Whether some order is likely, but not this very one."""
        is_whole = (self.support or 0) >= LIKELY and not self.too_small
        return self.conclusion == "likely-ordered" and not is_whole

    @property
    def is_declared_order(self) -> bool | None:
        """Whether `order` is the declared order; None if the labels declare none."""
        return None if self.declared is None else self.order == self.declared.order

    @property
    def contradicts_declared(self) -> bool:
        """Whether the data show an order, and the declared one is seriously at odds with it."""
        is_other = self.is_finding and not self.is_only_a_trend and not self.is_declared_order
        return is_other and self.declared is not None and self.declared.is_far_off

    @property
    def ordered_matrix(self) -> Floats:
        """The matrix indexed like `order`."""
        places = [self.classes.index(label) for label in self.order]
        return self.matrix[places][:, places]

    def to_dict(self) -> dict[str, Any]:
        """Return the findings as plain lists and dictionaries, under the same names."""
        plain = {
            name: value.tolist() if isinstance(value, np.ndarray) else value
            for name, value in asdict(self).items()
        }
        return plain | {"is_declared_order": self.is_declared_order}
