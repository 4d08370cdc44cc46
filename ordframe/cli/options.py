"""The arguments and options that commands share.

A command that reads data takes all the data options as one parameter:

    @with_data_options
    def info(file: DataFile, options: DataOptions, json: Json = False) -> None:
        data = options.load(file)
"""

import csv
import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ordframe.errors import UsageError

if TYPE_CHECKING:
    from ordframe.data import Dataset

DETECT = "detect"  # As in `ordframe.data.classes`, whose import would slow `--help` down.

DataFile = Annotated[
    Path,
    typer.Argument(metavar="FILE", help="An ARFF, CSV, TSV, Parquet, Excel, SPSS or Stata file."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
Html = Annotated[
    Path | None, typer.Option(metavar="REPORT", help="Write a self-contained HTML page.")
]
Plot = Annotated[
    Path | None, typer.Option(metavar="PNG", help="Draw the result to a PNG, SVG or PDF file.")
]
CostsFile = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="What each mistake costs: a row for each actual class, a column for each predicted.",
    ),
]


def _data(name: str, metavar: str, text: str, panel: str = "Data") -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel=panel)


def _study(name: str, text: str) -> Any:
    return _data(name, "NAME", text, "Design of the study")


def _table(name: str, metavar: str, text: str) -> Any:
    return _data(name, metavar, text, "Tables that are ambiguous")


@dataclass(frozen=True)
class TableOptions:
    """How a file is read. Enough for a command that needs no target."""

    delimiter: Annotated[
        str | None, _table("--delimiter", "CHAR", "What separates the cells; also tab or space.")
    ] = None
    decimal: Annotated[str | None, _table("--decimal", "CHAR", "The decimal mark: . or ,")] = None
    header: Annotated[
        int | None, _table("--header", "LINE", "The line of the column names; 0 for none.")
    ] = None
    sheet: Annotated[str | None, _table("--sheet", "NAME", "The sheet of a workbook.")] = None
    nominal: Annotated[
        list[str] | None, _table("--nominal", "A,B", "Columns to read as labels, exactly as typed.")
    ] = None

    def read(self, path: Path, **choices: Any) -> "Dataset":
        """Read a file as it is: a test file, say, that is then aligned to the training data."""
        from ordframe.data import read

        return read(
            path,
            delimiter=self.delimiter,
            decimal=self.decimal,
            header=self.header,
            sheet=self.sheet,
            nominal=all_items(self.nominal),
            **choices,
        )


@dataclass(frozen=True)
class DataOptions(TableOptions):
    """How a file is read, and what its classes and features are."""

    target: Annotated[
        str | None, _data("--target", "NAME", "The column of classes. Default: the last.")
    ] = None
    order: Annotated[
        str | None, _data("--order", "A,B,C|detect", "The classes, lowest first, or detect.")
    ] = None
    bins: Annotated[int | None, _data("--bins", "N", "Cut a numeric target into N classes.")] = None
    binning: Annotated[
        str, _data("--binning", "width|frequency", "What the bins have in equal measure.")
    ] = "width"
    ignore: Annotated[list[str] | None, _data("--ignore", "A,B", "Columns to leave out.")] = None
    keep: Annotated[
        list[str] | None, _data("--keep", "A,B", "Columns to use, even if they look like IDs.")
    ] = None
    ranked: Annotated[
        list[str] | None,
        _data("--ranked", "A,B", "Nominal features with ordered labels; or NAME=low,mid,high."),
    ] = None
    missing: Annotated[
        list[str] | None,
        _data("--missing", "A,B", "Codes for a missing value; or NAME=A,B for one column."),
    ] = None
    group: Annotated[
        str | None, _study("--group", "The column that tells which rows belong together.")
    ] = None
    counts: Annotated[
        str | None, _study("--counts", "The column of how many cases each row stands for.")
    ] = None
    weights: Annotated[
        str | None, _study("--weights", "The column of importance or sampling weights.")
    ] = None

    @property
    def detects_order(self) -> bool:
        """Whether the user gave `--order detect`, which `load` leaves to the command."""
        return self.order == DETECT

    def load(self, path: Path) -> "Dataset":
        """Read a file and apply every option. The command shows the result's `notes`."""
        return self.read(
            path,
            target=self.target,
            order=None if self.order is None or self.detects_order else items(self.order),
            bins=self.bins,
            binning=self.binning,
            ignore=all_items(self.ignore),
            keep=all_items(self.keep),
            ranked=_rankings(self.ranked or []),
            missing=_codes(self.missing or []),
            group=self.group,
            counts=self.counts,
            weights=self.weights,
        )

    def load_held_out(self, path: Path, training: "Dataset") -> "Dataset":
        """Read a test file, which has the training file's columns, its counts and its weights."""
        design = {"counts": self.counts, "weights": self.weights}
        return self.read(path, expected=[*training.features, training.target], **design)

    def load_ordered(self, path: Path) -> "Dataset":
        """Load a file and, for `--order detect`, put its classes in the order found on all rows."""
        data = self.load(path)
        if not self.detects_order:
            return data
        from ordframe.detection import detect

        found = detect(data)
        trust = "" if found.reliable else " The evidence for it is weak: see ordframe detect."
        remark = f"The order of the classes was detected; its reverse fits equally well.{trust}"
        return data.with_order(found.order).remarking(remark)


def with_data_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show a command's `options` parameter to Typer as one option for each field of its class."""
    signature = inspect.signature(command, eval_str=True)
    group = signature.parameters["options"].annotation
    fields = inspect.signature(group).parameters
    own = [each for each in signature.parameters.values() if each.name != "options"]
    # The options of the most derived class, which matter most, are listed first.
    shared = sorted(fields.values(), key=lambda each: each.name not in group.__annotations__)
    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *shared)]

    @wraps(command)
    def run(**arguments: Any) -> None:
        options = group(**{name: arguments.pop(name) for name in fields})
        command(options=options, **arguments)

    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def chosen_format(format: str, json: bool) -> str:
    """Return the format that `--format` and `--json` ask for together."""
    if json and format not in ("terminal", "json"):
        raise UsageError(f"--json and --format {format} contradict each other. Give one.")
    return "json" if json else format


def folds_from(text: str) -> int | str:
    """Return the value of `--folds`: a number, or "all"."""
    if text.casefold() == "all":
        return "all"
    try:
        return int(text)
    except ValueError:
        raise UsageError(f"--folds takes a number or all, not {text!r}.") from None


def items(text: str) -> list[str]:
    """Split a list at its commas. An item that holds a comma goes in double quotes."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [item.strip() for row in rows for item in row if item.strip()]


def as_item(text: str) -> str:
    """Return text as `items` reads it back."""
    return text if items(text) == [text] else '"{}"'.format(text.replace('"', '""'))


def all_items(texts: Iterable[str] | None) -> list[str]:
    """Return the items of an option that may be given several times."""
    return [item for text in texts or () for item in items(text)]


def _codes(texts: Iterable[str]) -> dict[str | None, list[str]]:
    codes: dict[str | None, list[str]] = {}
    for text in texts:
        name, equals, listed = text.partition("=")
        own = codes.setdefault(name.strip() if equals else None, [])
        own += items(listed if equals else text)
    return codes


def _rankings(texts: Iterable[str]) -> dict[str, list[str] | None]:
    rankings: dict[str, list[str] | None] = {}
    for text in texts:
        name, equals, order = text.partition("=")
        rankings |= {name.strip(): items(order)} if equals else dict.fromkeys(items(text))
    return rankings
