"""Read Weka's cost files: `K K`, then a row of costs for each actual class."""

import math
from pathlib import Path

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.text import read_text
from ordframe.data.wording import at_line, counted, excerpt
from ordframe.errors import DataError


def read_costs(path: Path, n_classes: int) -> Floats:
    if not path.is_file():
        raise DataError(f"There is no cost file {path}. Check the name and the folder.")
    try:
        return _parse(read_text(path), n_classes)
    except DataError as error:
        raise DataError(f"{path}: {error}") from None


def _parse(text: str, n_classes: int) -> Floats:
    lines = [
        (number, words)
        for number, line in enumerate(text.splitlines(), 1)
        if (words := line.partition("%")[0].replace(",", " ").split())
    ]
    size = [str(n_classes)] * 2
    (number, words), *rows = lines or [(1, [])]
    if words != size:
        raise at_line(
            number,
            f"the data has {n_classes} classes, so the costs must start with {' '.join(size)!r}, "
            f"not {excerpt(' '.join(words))}.",
        )
    if len(rows) != n_classes:
        raise DataError(f"it has {counted(len(rows), 'row')} of costs. Give one for each class.")
    return np.array([_row(number, words, n_classes) for number, words in rows])


def _row(number: int, words: list[str], n_classes: int) -> list[float]:
    try:
        costs = [float(word) for word in words]
    except ValueError:
        costs = []
    if len(costs) != n_classes or not all(map(math.isfinite, costs)):
        raise at_line(
            number,
            f"{excerpt(' '.join(words))} is not a row of costs. "
            f"Give {n_classes} numbers, with a point as the decimal mark.",
        )
    return costs
