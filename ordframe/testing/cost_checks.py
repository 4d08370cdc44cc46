"""The rule that a measure's time and memory do not explode with the size of the data.

The data grows in small steps and the cost is projected from them, so that finding an explosion
does not set it off.
"""

import math
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass

from ordframe.arrays import Floats
from ordframe.lsm import LSM
from ordframe.testing.check import Violation

_STEPS_PER_DOUBLING = 2
# Doubling the data at most doubles a linear cost. The rest is room for noise in the timing.
_STEEP_GROWTH = 3


@dataclass(frozen=True)
class _Resource:
    unit: str
    limit: float
    telling: float
    """A smaller cost says too little about the growth to fail a measure."""
    ample: float
    """Past this cost the data stops growing, unless the measure is heading for the limit."""


_TIME = _Resource("seconds", limit=20, telling=1, ample=0.03)
_MEMORY = _Resource("MB", limit=2_000, telling=100, ample=30)


def largest_affordable(
    measure: LSM, classes_of: Callable[[int], list[Floats]], sizes: range, needed: int, what: str
) -> list[Floats]:
    """Return the largest classes that the measure scores quickly, within a range of sizes.

    Raise `Violation` if it cannot afford those of the `needed` size.
    """
    history: dict[_Resource, list[float]] = {_TIME: [], _MEMORY: []}
    for step in range(int(_STEPS_PER_DOUBLING * math.log2(sizes.stop / sizes.start)) + 1):
        size = round(sizes.start * 2 ** (step / _STEPS_PER_DOUBLING))
        classes = classes_of(size)
        history[_TIME].append(_seconds(measure, classes))
        # Tracing is slow, and a slow measure is judged by its time.
        is_slow = history[_TIME][-1] > _TIME.telling / 4
        history[_MEMORY].append(0 if is_slow else _megabytes(measure, classes))
        if step < _STEPS_PER_DOUBLING:
            continue
        is_ample = is_in_doubt = False
        for resource, costs in history.items():
            growth = costs[-1] / max(costs[-1 - _STEPS_PER_DOUBLING], resource.ample / 100)
            projected = costs[-1] * growth ** max(math.log2(needed / size), 0)
            explodes = growth > _STEEP_GROWTH and projected > resource.limit
            if explodes and costs[-1] > resource.telling:
                raise Violation(
                    f"With {size:,} {what} it took {costs[-1]:,.0f} {resource.unit}, which is "
                    f"{growth:.0f} times as much as with half. With {needed:,} it would take more "
                    f"than {resource.limit:,} {resource.unit}.\nWork on blocks of rows or on one "
                    "column at a time, and leave the loops to NumPy or SciPy."
                )
            is_ample |= costs[-1] > resource.ample
            is_in_doubt |= explodes
        if is_ample and not is_in_doubt:
            break
    return classes


def _seconds(measure: LSM, classes: list[Floats]) -> float:
    start = time.process_time()  # Unlike the clock on the wall, this ignores a busy machine.
    measure.matrix(classes)
    return time.process_time() - start


def _megabytes(measure: LSM, classes: list[Floats]) -> float:
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before = tracemalloc.get_traced_memory()[0]
        measure.matrix(classes)
        return (tracemalloc.get_traced_memory()[1] - before) / 1e6
    finally:
        if not was_tracing:
            tracemalloc.stop()
