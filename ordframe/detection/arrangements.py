"""All the ordinal arrangements of a matrix, exactly and in polynomial time.

An order is an arrangement just when each ball, the classes within some score of one class, is an
unbroken run of it. The orders that keep given sets unbroken form a PQ-tree, which is built here by
refining partitions. Sets of classes are the bits of an integer.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from operator import or_

import numpy as np

from ordframe.arrays import Floats
from ordframe.detection.nearest import oriented


@dataclass(frozen=True)
class Block:
    """An unbroken run of classes, whose parts come in any order, or in this one or its reverse."""

    classes: list[int]
    parts: list["Block"]
    any_order: bool = False

    def freedoms(self) -> Iterator["Block"]:
        """Yield the blocks whose parts can move, other than by reversing the whole order."""
        if self.any_order and len(self.parts) > 2:
            yield self
        for part in self.parts:
            yield from part._branches()

    def _branches(self) -> Iterator["Block"]:
        if self.parts:
            yield self
        for part in self.parts:
            yield from part._branches()


class _NoArrangementError(Exception):
    pass


def arrangements(matrix: Floats) -> Block | None:
    """Return the arrangements, laid out to follow the numbering, or None. Ties must be exact."""
    balls = sorted(set(_balls(matrix)), key=int.bit_count, reverse=True)
    try:
        return _arrange(2 ** len(matrix) - 1, balls)
    except _NoArrangementError:
        return None


def _balls(matrix: Floats) -> Iterator[int]:
    for scores in matrix:
        outwards = np.argsort(scores)
        reached = list(accumulate((1 << other for other in outwards.tolist()), or_))
        yield from (reached[step] for step in np.flatnonzero(np.diff(scores[outwards])))


def _arrange(classes: int, runs: list[int]) -> Block:
    """Arrange some classes, given the sets to keep unbroken, largest first."""
    if classes.bit_count() == 1:
        return Block([classes.bit_length() - 1], [])
    runs = [run for run in runs if run & classes == run != classes]
    parts = []
    while runs:
        cells = _forced_cells(runs)
        parts.append(_joined([_arrange(cell, runs) for cell in cells], any_order=False))
        classes -= sum(cells)
        runs = [run for run in runs if run & classes]
    parts += [Block([loose], []) for loose in range(classes.bit_length()) if classes >> loose & 1]
    return _joined(parts, any_order=True)


def _forced_cells(runs: list[int]) -> list[int]:
    """Return the sequence of cells that the largest run forces, with all that overlap it."""
    cells = runs[:1]
    while True:
        before = len(cells)
        runs = [run for run in runs if not _absorbed(run, cells)]
        if len(cells) == before:
            return cells


def _absorbed(run: int, cells: list[int]) -> bool:
    """Split the cells so that the run is a stretch of them, unless it has no bearing on them."""
    touched = [place for place, cell in enumerate(cells) if cell & run]
    outside = run & ~sum(cells)
    if len(touched) + bool(outside) < 2:
        return False
    first, last = touched[0], touched[-1]
    if outside and last == len(cells) - 1 and not sum(cells[first + 1 :]) & ~run:
        cells.append(outside)
        last += 1
    elif outside:
        cells.insert(0, outside)
        first, last = 0, last + 1
    if sum(cells[first + 1 : last]) & ~run:
        raise _NoArrangementError
    cells[last : last + 1] = filter(None, [cells[last] & run, cells[last] & ~run])
    cells[first : first + 1] = filter(None, [cells[first] & ~run, cells[first] & run])
    return True


def _joined(parts: list[Block], *, any_order: bool) -> Block:
    if len(parts) == 1:
        return parts[0]
    centres = np.array([np.mean(part.classes) for part in parts])
    rising = np.argsort(centres, kind="stable")
    ranks = np.argsort(rising)
    parts = [
        parts[place] for place in rising[np.arange(len(parts)) if any_order else oriented(ranks)]
    ]
    return Block([member for part in parts for member in part.classes], parts, any_order)
