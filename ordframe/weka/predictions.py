"""Lay out predictions, a row to a line, as plain text or CSV."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ordframe.data import Attribute, Dataset
from ordframe.data.dates import DateFormat
from ordframe.data.formats.arff.tokens import MISSING, quote
from ordframe.data.spreadsheet_text import csv_text
from ordframe.data.table import Table
from ordframe.errors import UsageError
from ordframe.evaluation.result import Evaluation
from ordframe.weka import printers
from ordframe.weka.flags import columns_in
from ordframe.weka.numbers import trimmed
from ordframe.weka.printers import Printer


@dataclass(frozen=True)
class _Line:
    number: str
    actual: str
    predicted: str
    is_wrong: bool
    probabilities: list[str]
    values: list[str]


def predictions_text(result: Evaluation, data: Dataset, printer: Printer, target: str) -> str:
    """Return the predictions for the rows of `data`, fold after fold."""
    columns = _appended_columns(data, printer.columns, target)
    if printer.class_name == printers.NULL:
        return ""
    names = [data.attributes[column].name for column in columns]
    lines = _lines(result, data, printer, columns)
    if printer.class_name == printers.CSV:
        rows = _csv_rows(lines, printer, names, len(result.classes))
        return "".join(printer.delimiter.join(row) + "\n" for row in rows)
    return "".join(_plain_lines(lines, printer, names))


def _appended_columns(data: Dataset, ranges: str | None, target: str) -> list[int]:
    if ranges is None:
        return []
    class_column = data.find(target)
    return [each for each in columns_in(ranges, len(data.attributes), "-p") if each != class_column]


def _lines(
    result: Evaluation, data: Dataset, printer: Printer, columns: list[int]
) -> Iterator[_Line]:
    actuals = [f"{code}:{quote(label)}" for code, label in enumerate(result.classes, 1)] + ["1:?"]
    writers = [value_writer(data, data.attributes[column]) for column in columns]
    rows = np.concatenate(result.folds)
    numbers = (number for fold in result.folds for number in range(1, len(fold) + 1))
    for number, actual, predicted, probabilities, values in zip(
        numbers,
        result.actual[rows].tolist(),
        result.predicted[rows].tolist(),
        result.probabilities[rows].tolist(),
        data.values[:, columns][rows].tolist(),
        strict=True,
    ):
        yield _Line(
            number=str(number),
            actual=actuals[actual],
            predicted=f"{predicted + 1}:{result.classes[predicted]}",
            is_wrong=actual not in (predicted, -1),
            probabilities=_shown(probabilities, predicted, printer),
            values=[
                MISSING if math.isnan(value) else write(value)
                for write, value in zip(writers, values, strict=True)
            ],
        )


def _shown(probabilities: list[float], predicted: int, printer: Printer) -> list[str]:
    if not printer.distribution:
        return [trimmed(probabilities[predicted], printer.decimals)]
    texts = [trimmed(probability, printer.decimals) for probability in probabilities]
    texts[predicted] = f"*{texts[predicted]}"
    return texts


def value_writer(data: Table, attribute: Attribute) -> Callable[[float], str]:
    """Return what turns one of an attribute's stored values into text."""
    if attribute.type == "numeric":
        return lambda value: trimmed(value, 6)
    if attribute.type == "date":
        dates = DateFormat(attribute.date_format)
        return lambda value: quote(dates.format(value))
    if attribute.type == "relational":
        raise UsageError(f"-p cannot show the nested rows of {attribute.name!r}. Leave it out.")
    texts = data.contents_of(attribute)
    return lambda value: quote(texts[int(value)])


def _heading(printer: Printer) -> str:
    return "distribution" if printer.distribution else "prediction"


def _plain_lines(lines: Iterator[_Line], printer: Printer, names: list[str]) -> Iterator[str]:
    appended = "" if printer.columns is None else f" ({','.join(names)})"
    yield f"    inst#     actual  predicted error {_heading(printer)}{appended}\n"
    width = 7 + printer.decimals
    for line in lines:
        values = f"({','.join(line.values)})" if names else ""
        yield (
            f"{line.number:>9} {line.actual:>{width}} {line.predicted:>{width}} "
            f"{'+' if line.is_wrong else '':^5} {','.join(line.probabilities)} {values}\n"
        )


def _csv_rows(
    lines: Iterator[_Line], printer: Printer, names: list[str], n_classes: int
) -> Iterator[list[str]]:
    @lru_cache(maxsize=4096)
    def cell(text: str) -> str:
        """Keep the user's text one cell, and no formula. Weka's own marks stay as they are."""
        return csv_text([[text]], printer.delimiter).removesuffix("\n")

    unnamed = [""] * (n_classes - 1 if printer.distribution else 0)
    # A range that holds only the class still adds a column.
    spare = [""] if printer.columns is not None and not names else []
    start = ["inst#", "actual", "predicted", "error", _heading(printer)]
    yield [*start, *unnamed, *map(cell, names), *spare]
    for line in lines:
        start = [line.number, cell(line.actual), cell(line.predicted), "+" if line.is_wrong else ""]
        yield [*start, *line.probabilities, *map(cell, line.values), *spare]
