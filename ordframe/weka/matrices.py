"""Weka's matrices: reading costs, and laying out the costs and the confusion matrix."""

import math
from collections.abc import Sequence
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.formats.text import read_text
from ordframe.errors import DataError, at_line, counted, excerpt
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


def parse_cost_line(text: str) -> Floats:
    """Read a matrix on one line, such as `[0 1; 5 0]`."""
    rows = text.strip().removeprefix("[").removesuffix("]").split(";")
    return np.array([_row_of_costs(row.split(), len(rows)) for row in rows])


def read_costs(path: Path, n_classes: int | None = None) -> Floats:
    """Read a cost file: of any size, if the number of classes is not yet known."""
    if not path.is_file():
        raise DataError(f"There is no cost file {path}. Check the name and the folder.")
    try:
        return _parse_costs(read_text(path), n_classes)
    except DataError as error:
        raise DataError(f"{path}: {error}") from None


def _parse_costs(text: str, n_classes: int | None) -> Floats:
    lines = [
        (number, words)
        for number, line in enumerate(text.splitlines(), 1)
        if (words := line.partition("%")[0].replace(",", " ").split())
    ]
    (number, words), *rows = lines or [(1, [])]
    if not (rows or n_classes):
        raise DataError("it has no rows of costs. Give the size, as in '2 2', and then the rows.")
    size = n_classes or len(rows)
    if words != [str(size)] * 2:
        reason = f"the data has {size} classes" if n_classes else f"{len(rows)} rows follow"
        raise at_line(
            number,
            f"{reason}, so the costs must start with '{size} {size}', "
            f"not {excerpt(' '.join(words))}.",
        )
    if len(rows) != size:
        raise DataError(f"it has {counted(len(rows), 'row')} of costs. Give one for each class.")
    return np.array([_row_of_costs(words, size, number) for number, words in rows])


def _row_of_costs(words: list[str], n_classes: int, line: int | None = None) -> list[float]:
    try:
        costs = [float(word) for word in words]
    except ValueError:
        costs = []
    if len(costs) != n_classes or not all(map(math.isfinite, costs)):
        problem = (
            f"{excerpt(' '.join(words))} is not a row of costs. "
            f"Give {counted(n_classes, 'number')}, with a point as the decimal mark."
        )
        raise DataError(problem) if line is None else at_line(line, problem)
    return costs
