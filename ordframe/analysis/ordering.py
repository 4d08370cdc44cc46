"""Decide which order the models use, and whether errors can be counted in ranks."""

from dataclasses import dataclass
from math import comb
from typing import Any, Self

from ordframe.analysis.result import OrderSource
from ordframe.data import Dataset
from ordframe.detection import Detection
from ordframe.inputs.classes import DETECT, detects

# A declared order with fewer violated triples than this is still close enough to use.
_SERIOUS_SHARE = 0.05


@dataclass(frozen=True)
class Ordering:
    """The order's part in an analysis."""

    source: OrderSource | None
    """None for two classes."""
    has_ranks: bool
    """Whether the order of the results is one that distances mean something in."""

    @classmethod
    def of(cls, data: Dataset, found: Detection | None, asked: Any) -> Self:
        """Follow the user's order, or else the declared one unless the data contradict it."""
        if found is None:
            return cls(None, has_ranks=False)
        if not data.has_order:
            return cls("detected", has_ranks=found.is_finding)
        if asked is not None and not detects(asked):
            return cls("declared", has_ranks=True)
        is_credible = not contradicts_declared(found)
        return cls("declared" if is_credible and asked is None else "detected", is_credible)

    @property
    def for_models(self) -> str | None:
        """The `order` argument of `compare`. No model ever sees the order found on all rows."""
        return None if self.source == "declared" else DETECT


def contradicts_declared(found: Detection) -> bool:
    """Return whether the data show an order, and the declared one is seriously at odds with it."""
    declared = found.declared
    if declared is None or found.is_declared_order or not found.is_finding:
        return False
    n_triples = comb(len(found.order), 3)
    return declared.is_refuted and declared.n_violations >= _SERIOUS_SHARE * n_triples
