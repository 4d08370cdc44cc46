"""Seeded, stratified resampling of the scaling, the measure and the search for an order.

A resample scores half the rows of each class, drawn without replacement. Half-samples vary about
the data as the data vary about the truth, and unlike the bootstrap they repeat no row, which
would make a small class look tighter than it is. Where rows come in groups, it scores half the
groups.
"""

from collections.abc import Callable

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.detection.class_rows import ClassRows
from ordframe.detection.evidence import Evidence
from ordframe.detection.groups import Groups
from ordframe.detection.method import Method
from ordframe.detection.nearest import oriented, quick_order
from ordframe.detection.triples import comparable, reordered

DEFAULT_RESAMPLES = 200
LEAST_CASES = 4
"""Half of a class with fewer rows, or fewer groups, cannot show how much they vary."""

_MOST_CELLS = 1_000_000
_ROWS_ALWAYS_ALLOWED = 25
# The cost of a resample grows with the cube of the classes, and of the columns or rows.
_MOST_STEPS = 2 * 10**10
_STEPS_PER_TRIPLE = 1_000
_RESAMPLES_ALWAYS_ALLOWED = 40


class Resampler:
    """Draws and scores half-samples."""

    def __init__(self, by_class: ClassRows, method: Method) -> None:
        self._by_class = by_class
        self._method = method
        self._capacities = by_class.capacities()
        self._cases = self._capacities if by_class.groups is None else by_class.groups.counts
        budget = min(method.measure.rows_per_resample, _MOST_CELLS // by_class.rows.X.shape[1])
        self._most_rows = max(budget // len(by_class.counts), _ROWS_ALWAYS_ALLOWED)
        self._sizes = np.minimum(self._capacities // 2, self._most_rows)

    def test(
        self, order: Ints, resamples: int, seed: int, progress: Callable[[int, int], None] | None
    ) -> Evidence:
        """Test an order, less its smallest classes, until the answer is settled."""
        classes = order[self._cases[order] >= LEAST_CASES]
        evidence = Evidence(classes, self._cases[classes])
        if not resamples or len(evidence.classes) < 3:
            return evidence
        random = np.random.default_rng(seed)
        total = min(resamples, max(_MOST_STEPS // self._steps(), _RESAMPLES_ALWAYS_ALLOWED))
        while len(evidence) < total:
            matrix = self._matrix(evidence.classes, random)
            evidence.add(matrix, _unprejudiced_order(matrix, random))
            total = len(evidence) if evidence.is_settled() else total
            if progress:
                progress(len(evidence), total)
        return evidence

    def notes(self, evidence: Evidence) -> list[str]:
        """Say so if the resamples drew groups, or left rows unused."""
        notes = []
        if len(evidence) and (groups := self._by_class.groups):
            notes.append(
                f"The rows come in {len(groups):,} groups. Each resample drew whole groups, so the "
                "evidence counts groups and not rows."
            )
        if len(evidence) and self._capacities.max() // 2 > self._most_rows:
            notes.append(
                f"Each resample scored a fresh draw of at most {self._most_rows:,} rows a class."
            )
        return notes

    def _steps(self) -> int:
        n_rows, n_columns = int(self._sizes.sum()), self._by_class.rows.X.shape[1]
        scaling: int = n_rows * n_columns * min(n_rows, n_columns)
        return scaling + _STEPS_PER_TRIPLE * len(self._sizes) ** 3

    def _matrix(self, classes: Ints, random: np.random.Generator) -> Floats:
        if groups := self._by_class.groups:
            return self._matrix_of_groups(groups, classes, random)
        drawn = [self._by_class.draw(each, 2 * self._sizes[each], random) for each in classes]
        halves = [rows[: len(rows) // 2] for rows in drawn]
        others = [rows[len(rows) // 2 :] for rows in drawn]
        return comparable(self._method.fair_matrix(halves, others))

    def _matrix_of_groups(
        self, groups: Groups, classes: Ints, random: np.random.Generator
    ) -> Floats:
        """Score one quarter of the groups against another, and fit the scaling to the rest."""

        def drawn(part: list[Ints], most: int) -> list[Floats]:
            return [self._by_class.draw_among(rows, most, random) for rows in part]

        first, second, *rest = groups.quarters(classes, random)
        others = [np.concatenate(rows) for rows in zip(*rest, strict=True)]
        if groups.are_within_classes:
            # Near copies of a few rows would pass for a well-known correlation.
            others = [groups.one_row_each(rows, random) for rows in others]
        most = self._most_rows
        samples = drawn(first, most // 2), drawn(second, most // 2), drawn(others, most)
        return comparable(self._method.crossed_matrix(*samples))


def _unprejudiced_order(matrix: Floats, random: np.random.Generator) -> Ints:
    """Search with the classes shuffled, so that ties do not fall to the order under test."""
    shuffled = random.permutation(len(matrix))
    lifted = matrix - matrix.min() * (1 - np.eye(len(matrix)))
    return oriented(shuffled[quick_order(reordered(lifted, shuffled))])
