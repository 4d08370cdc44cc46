"""What `ordframe train` and `ordframe predict` print."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ordframe.data.spreadsheet_text import csv_text
from ordframe.errors import counted
from ordframe.evaluation.result import Evaluation
from ordframe.report.console import say, show_report, stderr


def show_saved(saved: Mapping[str, Any]) -> None:
    classes = (" < " if saved["has_order"] else ", ").join(saved["classes"])
    say(f"Saved {saved['model']} to {saved['out']}.")
    columns = counted(len(saved["features"]), "column")
    say(f"It predicts {saved['target']} ({classes}) from {columns}.")
    for note in saved["notes"]:
        say(note)


def show_notes(notes: Iterable[str]) -> None:
    """Print notes apart from the predictions, which may be on their way to a file."""
    for note in notes:
        say(note, console=stderr)


def predicted_rows(result: Evaluation) -> Iterator[list[object]]:
    """Yield a header, and then the rows, counted from 1."""
    yield ["row", "predicted", *(f"p({label})" for label in result.classes)]
    for row, code in enumerate(result.predicted.tolist()):
        yield [row + 1, result.classes[code], *result.probabilities[row].tolist()]


def predicted_values(result: Evaluation) -> dict[str, Any]:
    return {
        "classes": result.classes,
        "predicted": [result.classes[code] for code in result.predicted.tolist()],
        "probabilities": result.probabilities,
        "notes": result.notes,
    }


def show_predictions(result: Evaluation) -> None:
    """Print CSV. Only a terminal gets control characters spelled out; a pipe needs the labels."""
    text = csv_text(predicted_rows(result))
    if sys.stdout.isatty():
        show_report(text)
    else:
        print(text, end="")
