"""Test a given order, of all the classes or of some."""

from dataclasses import dataclass

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.detection.evidence import SURE, Evidence
from ordframe.detection.result import Label, OrderCheck, Violation
from ordframe.detection.triples import reordered, steps, triples, violations

_MOST_VIOLATIONS_LISTED = 1_000
# Among the many triples of many classes, a few are out of order in every resample by luck alone.
_TRIPLES_PER_FLUKE = 500


@dataclass(frozen=True, eq=False)
class Checker:
    """Checks orders against one matrix and its resamples."""

    labels: list[Label]
    matrix: Floats
    evidence: Evidence

    def check(self, order: Ints) -> OrderCheck:
        """Return how well an order fits."""
        matrix = reordered(self.matrix, order)
        amounts = violations(matrix)
        violated = np.flatnonzero(amounts)
        worst = violated[np.argsort(-amounts[violated], kind="stable")[:_MOST_VIOLATIONS_LISTED]]
        members = np.array([order[places[worst]] for places in triples(len(order))]).T
        holds_in = self._holds_in(order)
        by_luck = min(len(amounts) // _TRIPLES_PER_FLUKE, _MOST_VIOLATIONS_LISTED // 2)
        return OrderCheck(
            order=[self.labels[member] for member in order],
            is_arrangement=not len(violated),
            violation=float(amounts.sum()),
            n_violations=len(violated),
            violations=[
                Violation(self.labels[first], self.labels[middle], self.labels[last], amount)
                for (first, middle, last), amount in zip(
                    members.tolist(), amounts[worst].tolist(), strict=True
                )
            ],
            holds_in=holds_in,
            is_confirmed=self.evidence.is_enough and (holds_in or 0) >= SURE,
            is_refuted=self.evidence.is_enough and self._count_always_violated(members) > by_luck,
        )

    def _holds_in(self, order: Ints) -> float | None:
        places = self._places(order)
        if not len(self.evidence) or (places < 0).any():
            return None
        rises = steps(reordered(np.array(self.evidence.matrices), places))
        return float((rises > 0).all(axis=1).mean())

    def _count_always_violated(self, members: Ints) -> int:
        places = self._places(members)
        first, middle, last = places[(places >= 0).all(axis=1)].T
        is_violated = [
            np.maximum(matrix[first, middle], matrix[middle, last]) > matrix[first, last]
            for matrix in self.evidence.matrices
        ]
        return int(np.all(is_violated, axis=0).sum())

    def _places(self, members: Ints) -> Ints:
        """Return the classes' numbers in the resamples, or -1 for one that was too small."""
        places = np.full(len(self.matrix), -1)
        places[self.evidence.classes] = np.arange(len(self.evidence.classes))
        return places[members]
