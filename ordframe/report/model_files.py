"""What `ordframe train` and `ordframe predict` print."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ordframe.data import Dataset
from ordframe.data.labels import label_text
from ordframe.data.spreadsheet_text import csv_text
from ordframe.errors import counted
from ordframe.evaluation.result import Evaluation
from ordframe.evaluation.strange_rows import StrangeRows
from ordframe.report.console import say, show_report, stderr
from ordframe.report.evaluation import answer_columns, table_rows
from ordframe.report.prose import classes_text

Carried = Mapping[str, list[Any]]
"""Columns of the new rows that go into the output as they are."""


def show_saved(saved: Mapping[str, Any]) -> None:
    classes = classes_text(saved["classes"], saved["has_order"])
    say(f"Saved {saved['model']} to {saved['out']}.")
    columns = counted(len(saved["features"]), "column")
    say(f"It predicts {saved['target']} ({classes}) from {columns}.")
    for note in saved["notes"]:
        say(note)


def show_notes(notes: Iterable[str]) -> None:
    """Print notes apart from the predictions, which may be on their way to a file."""
    for note in notes:
        say(note, console=stderr)


def carried_columns(data: Dataset, names: Iterable[str]) -> Carried:
    """Return some columns as text, with None for a missing value."""
    columns = {data.attributes[data.index(name)].name: data.column(name) for name in names}
    return {
        name: [None if cell is None else label_text(cell) for cell in cells]
        for name, cells in columns.items()
    }


def predicted_rows(result: Evaluation, carried: Carried) -> Iterator[Iterable[object]]:
    """Yield a header, and then the rows, counted from 1."""
    taken = {"row", "predicted", *(() if result.in_range is None else ("low", "high"))}
    own = {f"{name} (given)" if name in taken else name: each for name, each in carried.items()}
    return table_rows(result, own)


def predicted_values(result: Evaluation, carried: Carried, strange: StrangeRows) -> dict[str, Any]:
    return {
        "classes": result.classes,
        **answer_columns(result),
        "probabilities": result.probabilities,
        "carried": carried,
        "empty_rows": strange.empty,
        "far_rows": strange.far,
        "notes": [*result.notes, *strange.notes],
    }


def show_predictions(rows: Iterable[Iterable[object]]) -> None:
    """Print CSV. Only a terminal gets control characters spelled out; a pipe needs the labels."""
    text = csv_text(rows)
    if sys.stdout.isatty():
        show_report(text)
    else:
        print(text, end="")
