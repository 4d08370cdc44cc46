"""The `decision` parameter: how a row's probabilities become one class."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np

from ordframe.arrays import Floats, Ints, rank_distances
from ordframe.data.costs import Costs
from ordframe.errors import UsageError, unknown_name

MODE = "mode"

# Sums that are equal on paper may differ by rounding, and the lower class must still win the tie.
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Decision:
    """Picks the likeliest class, or else the class at a quantile or the cheapest one."""

    quantile: float | None = None
    costs: Costs | None = None
    forgives_neighbours: bool = False
    """Whether a class that is one rank away counts as right."""
    is_balanced: bool = False
    """Whether it acts as if the classes had been equally common in training."""

    @classmethod
    def of(cls, given: Any) -> Self:
        """Read a name, a quantile or a matrix of costs."""
        if isinstance(given, str):
            if given not in _NAMED:
                others = "a quantile such as 0.8", "a matrix of costs"
                raise unknown_name("decision", given, [*_NAMED, *others])
            return cls(**_NAMED[given])
        if not (isinstance(given, Real) or given is None):
            return cls(costs=Costs.of(given))
        if given is None or not 0 < float(given) < 1:
            raise UsageError(f"A decision's quantile must lie between 0 and 1, not {given!r}.")
        return cls(quantile=float(given))

    @property
    def uses_order(self) -> bool:
        goes_by_place = self.costs is not None and self.costs.labels is None
        return self.quantile is not None or self.forgives_neighbours or goes_by_place

    @property
    def uses_direction(self) -> bool:
        """Whether it matters which end of the order is the high one."""
        if self.costs is None:
            return self.quantile not in (None, 0.5)
        matrix = self.costs.matrix
        return self.costs.labels is None and bool((matrix != matrix[::-1, ::-1]).any())

    def pick(self, probabilities: Floats, class_shares: Mapping[str, float] | None) -> Ints:
        """Return each row's class. `class_shares` are those of training, in the columns' order."""
        if self.is_balanced:
            probabilities = _balanced(probabilities, class_shares)
        if self.forgives_neighbours:
            probabilities = probabilities @ (rank_distances(probabilities.shape[1]) <= 1)
        if self.quantile is not None:
            is_chosen = probabilities.cumsum(axis=1) >= self.quantile - _ROUNDING
        elif self.costs is not None:
            classes = list(class_shares or map(str, range(probabilities.shape[1])))
            matrix = self.costs.among(classes)
            risks, slack = probabilities @ matrix, _ROUNDING * np.abs(matrix).max()
            is_chosen = risks <= risks.min(axis=1, keepdims=True) + slack
        else:
            return np.asarray(probabilities.argmax(axis=1), dtype=np.int64)
        return np.asarray(is_chosen.argmax(axis=1), dtype=np.int64)


_NAMED: dict[str, dict[str, Any]] = {
    MODE: {},
    "median": {"quantile": 0.5},
    "balanced": {"quantile": 0.5, "is_balanced": True},
    "balanced-mode": {"is_balanced": True},
    "within-one": {"forgives_neighbours": True},
}


def is_mode(decision: Any) -> bool:
    """Whether a `decision` parameter has its default, which a wrapper leaves to its learner."""
    return isinstance(decision, str) and decision == MODE


def _balanced(probabilities: Floats, class_shares: Mapping[str, float] | None) -> Floats:
    """Divide by the classes' shares. One that had no row gets nothing, unless all lack support."""
    if class_shares is None:
        raise UsageError("This model did not record the sizes of its classes. Train it again.")
    shares = np.array([*class_shares.values()])
    lifts = np.divide(probabilities, shares, out=np.zeros_like(probabilities), where=shares > 0)
    totals = lifts.sum(axis=1, keepdims=True)
    return np.asarray(np.divide(lifts, totals, out=probabilities.copy(), where=totals > 0))
