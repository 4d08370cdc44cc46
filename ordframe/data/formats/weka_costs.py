"""Read costs as Weka writes them: in a cost file, or on one line."""

import math
from pathlib import Path

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.formats.text import read_text
from ordframe.errors import DataError, at_line, counted, excerpt


def parse_cost_line(text: str) -> Floats:
    """Read a matrix on one line, such as `[0 1; 5 0]`."""
    rows = text.strip().removeprefix("[").removesuffix("]").split(";")
    return np.array([_row_of_costs(row.split(), len(rows)) for row in rows])


def read_cost_file(path: Path, n_classes: int | None = None) -> Floats:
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
