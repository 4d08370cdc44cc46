"""The costs and the confusion matrix, laid out as in Weka's report."""

import math
from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np

from ordframe.arrays import Floats
from ordframe.weka.numbers import aligned


def confusion_text(confusion: Floats, classes: Sequence[str]) -> str:
    has_fractions = _shows(confusion - np.rint(confusion))
    width = max(_cell_width(confusion.max(), has_fractions), 1 + _log(len(classes), 26))
    marks = [_letters(code).rjust(width) for code in range(len(classes))]
    heads = [mark[3:] + "   " for mark in marks] if has_fractions else marks
    lines = [f" {' '.join(heads)}   <-- classified as"]
    for counts, mark, label in zip(confusion, marks, classes, strict=True):
        lines.append(f"{_row(counts, width, has_fractions)} | {mark} = {label}")
    return "=== Confusion Matrix ===\n\n" + "\n".join(lines) + "\n"


def costs_text(costs: Floats) -> str:
    return f"=== Evaluation Cost Matrix ===\n\n{cost_rows(costs)}"


def cost_rows(costs: Floats) -> str:
    sizes = np.where(costs < 0, -11 * costs, costs)  # One more digit makes room for the sign.
    has_fractions = _shows(np.abs(sizes - np.rint(sizes)))
    width = _cell_width(sizes.max(), has_fractions)
    return "".join(_row(row, width, has_fractions) + "\n" for row in costs)


def _shows(fractions: Floats) -> bool:
    return bool((fractions >= 0.01).any())


def _cell_width(largest: float, has_fractions: bool) -> int:
    return int(math.log(largest, 10) + (4 if has_fractions else 1)) if largest > 0 else 1


def _log(value: int, base: int) -> int:
    return int(math.log(value, base))


def _row(values: Floats, width: int, has_fractions: bool) -> str:
    return "".join(" " + aligned(value, width, 2 if has_fractions else 0) for value in values)


def _letters(code: int) -> str:
    """Count a, b, ... z, aa, ab, ..."""
    rest, last = divmod(code, 26)
    return (_letters(rest - 1) if rest else "") + ascii_lowercase[last]
