"""Test a given order, and find the longest chains of classes that are strictly in order."""

from dataclasses import dataclass

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.detection.evidence import SURE, Evidence
from ordframe.detection.nearest import oriented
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


_MOST_LISTED = 10
# This holds every chain of up to 16 classes. Beyond, the chains with most room to grow are kept.
_CELLS_IN_SEARCH = 7_000_000


def longest_chains(matrix: Floats) -> list[Ints]:
    """Return the longest chains of three classes or more, clearest first. Ties must be exact."""
    n_classes = len(matrix)
    # is_between[j, i, k]: whether j lies between i and k.
    is_between = (matrix > matrix[:, :, None]) & (matrix > matrix[:, None, :])
    is_between[np.arange(n_classes), :, np.arange(n_classes)] = False
    chains = np.arange(n_classes)[:, None]
    may_follow = ~np.eye(n_classes, dtype=bool)
    # may_end[c, j, k]: whether chain c can go on with j and later with k.
    beyond = may_end = np.ascontiguousarray(is_between.transpose(1, 0, 2))
    while may_follow.any():
        parents, added = np.nonzero(may_follow)
        followers = may_follow[parents] & may_end[parents, added]
        kept = np.argsort(-followers.sum(axis=1), kind="stable")[: _CELLS_IN_SEARCH // matrix.size]
        parents, added, may_follow = parents[kept], added[kept], followers[kept]
        chains = np.column_stack([chains[parents], added])
        may_end = may_end[parents] & beyond[added]
    if chains.shape[1] < 3:
        return []
    distinct = np.unique([oriented(chain) for chain in chains], axis=0)
    return sorted(distinct, key=lambda chain: -steps(reordered(matrix, chain)).min())[:_MOST_LISTED]
