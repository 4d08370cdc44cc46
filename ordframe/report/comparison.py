"""Where a comparison goes: to the terminal or to files, in the format that is asked for."""

from collections.abc import Callable
from pathlib import Path

from ordframe.errors import UsageError
from ordframe.evaluation.weka_export import per_fold
from ordframe.report import comparison_tables as tables
from ordframe.report import console
from ordframe.report.comparison_tables import View
from ordframe.runtime.files import atomic_write

_SUFFIXES = {".md": "markdown", ".tex": "latex", ".csv": "csv", ".json": "json", ".arff": "arff"}


def _json(view: View) -> str:
    return console.json_text(view.table.to_dict(view.metric, view.baseline, view.significance))


_TEXTS: dict[str, Callable[[View], str]] = {
    "markdown": tables.markdown,
    "latex": tables.latex,
    "csv": tables.csv,
    "json": _json,
}


def show(view: View, format: str) -> None:
    if format == "terminal":
        tables.show(view)
    else:
        print(_TEXTS[format](view), end="")


def paths_for(given: Path) -> list[Path]:
    """Return the file that was named, or one in each format in the folder that was named."""
    place = given.expanduser()
    if place.is_dir() or not (place.suffix or place.exists()):
        return [place / f"results{suffix}" for suffix in _SUFFIXES]
    if place.suffix.lower() not in _SUFFIXES:
        raise UsageError(
            f"Cannot tell the format of {given}. End its name in {', '.join(_SUFFIXES)}, "
            "or name a folder."
        )
    return [place]


def write(view: View, path: Path) -> None:
    format = _SUFFIXES[path.suffix.lower()]
    path.parent.mkdir(exist_ok=True)
    if format == "arff":
        per_fold(view.table, view.metric).write(path)
    else:
        with atomic_write(path) as file:
            file.write(_TEXTS[format](view).encode())
