"""Check where a command will write before it starts on long work."""

from collections.abc import Iterable
from pathlib import Path

from ordframe.errors import UsageError
from ordframe.runtime.files import check_writable

_NOT_CSV = (".arff", ".gz", ".json", ".parquet", ".tsv", ".xls", ".xlsx")


def check_output(path: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse a path that cannot be written, or one that the command reads."""
    check_writable(path)
    place = path.expanduser()
    sources = (each.expanduser() for each in inputs if each)
    if place.exists() and any(each.exists() and place.samefile(each) for each in sources):
        raise UsageError(f"Writing {path} would replace the data. Choose another name.")


def check_csv(path: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse what `check_output` does, and a name that promises another format."""
    check_output(path, inputs)
    if path.suffix.lower() in _NOT_CSV:
        raise UsageError(f"Cannot write {path}: the output is CSV. End its name in .csv.")


def check_plot(path: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse what `check_output` does, and a name that tells no image format."""
    from ordframe.report.plots import format_of

    check_output(path, inputs)
    format_of(path)
