"""What `ordframe train` and `ordframe predict` print."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

from ordframe.data import csv_text
from ordframe.errors import counted
from ordframe.persistence.applying import Applied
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


def show_predictions(applied: Applied) -> None:
    """Print CSV. Only a terminal gets control characters spelled out; a pipe needs the labels."""
    text = csv_text(applied.rows())
    if sys.stdout.isatty():
        show_report(text)
    else:
        print(text, end="")
