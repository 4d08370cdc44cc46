"""Read and carry out the command line of one of Weka's filters."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ordframe.arrays import Bools, Floats
from ordframe.data import Dataset
from ordframe.errors import UsageError
from ordframe.runtime.threads import blocks, thread_map
from ordframe.weka.filters import Columns, WekaFilter, read_filter
from ordframe.weka.flags import Flags, column_at
from ordframe.weka.numbers import rounded
from ordframe.weka.tables import labels_by_first_appearance, mention, read_table

_WEKA_DECIMALS = 6
_BLOCK_CELLS = 50_000


class Route(NamedTuple):
    """Where rows come from and where they go. None is standard input, or standard output."""

    source: Path | None
    destination: Path | None


@dataclass(frozen=True)
class FilterCommand:
    declaration: WekaFilter
    routes: list[Route]
    """The filter learns from the first. The batch form has a second."""
    class_column: str | None
    decimals: int | None

    @property
    def inputs(self) -> list[Path]:
        return [route.source for route in self.routes if route.source]

    @property
    def outputs(self) -> list[Path]:
        return [route.destination for route in self.routes if route.destination]


def read_filter_command(words: Sequence[str]) -> FilterCommand:
    """Read a filter's class name and the flags that follow it."""
    name, *rest = words
    flags = Flags(rest)
    is_batch = flags.switch("-b")
    first, second = (Route(*map(flags.path, pair)) for pair in [("-i", "-o"), ("-r", "-s")])
    class_column, decimals = flags.text("-c"), flags.decimals("-decimal")
    declaration = read_filter(name, flags)
    if not is_batch and any(second):
        raise UsageError("-r and -s belong to the batch form. Add -b.")
    if is_batch and not (first.source and second.source):
        raise UsageError("-b needs two files: -i to learn from, and -r to treat in the same way.")
    if first.source is None and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("Name the file to filter with -i, or pipe ARFF into the command.")
    routes = [first, second] if is_batch else [first]
    command = FilterCommand(declaration, routes, class_column, decimals)
    if len({path.expanduser().resolve() for path in command.outputs}) < len(command.outputs):
        raise UsageError("-o and -s name the same file. Give each its own.")
    return command


def filtered_tables(command: FilterCommand) -> list[Dataset]:
    """Return the result for each route. Notes on the data go to the log."""
    declaration = command.declaration
    first = labels_by_first_appearance(read_table(command.routes[0].source, []))
    place = column_at(command.class_column or "last", len(first.attributes), "-c")
    target = first.attributes[place]
    columns = Columns(first.attributes, target if command.class_column else None)
    fitted = declaration.filter_for(columns).fit(first.with_target(target.name))
    expected = [each for each in first.attributes if each.can_be_feature]
    tables = [first, *(read_table(route.source, expected) for route in command.routes[1:])]
    results = []
    for table in tables:
        resample = table is first or declaration.resamples_second_file
        result = _rounded(fitted.transform(table, resample=resample), table, command.decimals)
        mention(result.remarks)
        results.append(replace(result, relation=declaration.relation_after(first.relation)))
    return results


def _rounded(result: Dataset, source: Dataset, decimals: int | None) -> Dataset:
    """Round as Weka writes. By default, a column that came with more digits keeps them all."""
    places = _WEKA_DECIMALS if decimals is None else decimals
    weights = rounded(result.weights, places)
    if decimals is None and _have_more_digits(source.weights[:, np.newaxis]).any():
        weights = result.weights
    is_fine = _have_more_digits(source.values) & (decimals is None)
    fine = {each.name for each, keeps in zip(source.attributes, is_fine, strict=True) if keeps}
    is_rounded = np.array([each.name not in fine for each in result.attributes])
    # In place, since fresh memory costs more than the arithmetic.
    values = np.require(result.values, requirements="W")

    def round_rows(rows: slice) -> None:
        np.copyto(values[rows], rounded(values[rows], places), where=is_rounded)

    thread_map(round_rows, _row_blocks(values))
    return replace(result, cells=values, weights=weights)


def _have_more_digits(values: Floats) -> Bools:
    """Return which columns hold a number that Weka's six decimals cannot."""

    def check(rows: slice) -> Bools:
        with np.errstate(over="ignore", invalid="ignore"):
            change = np.abs(values[rows].round(_WEKA_DECIMALS) - values[rows])
        return np.asarray((change > 0).any(axis=0))

    found = thread_map(check, _row_blocks(values))
    return np.asarray(np.any([np.zeros(values.shape[1], dtype=bool), *found], axis=0))


def _row_blocks(values: Floats) -> list[slice]:
    """Cut a table into parts that fit the processor's cache."""
    return blocks(len(values), _BLOCK_CELLS // values.shape[1])
