"""The terminal: text that stays literal, one style of table, a progress bar, and JSON."""

import json
import logging
import math
import re
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import accumulate
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ordframe.report.prose import Section

stdout = Console(markup=False, emoji=False, highlight=False)
stderr = Console(markup=False, emoji=False, highlight=False, stderr=True)

# Control codes, line separators, changes of writing direction, and code points that are no text.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def literal(value: object) -> str:
    r"""Return the value as one line of text, with control characters spelled out, as in `\x1b`."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(value))


def say(sentence: object = "", style: str = "", console: Console = stdout) -> None:
    """Print literal text, wrapped on a terminal and as one line in a file or pipe."""
    console.print(Text(literal(sentence), style), soft_wrap=not console.is_terminal)


def table(headers: Sequence[object], rows: Iterable[Sequence[object]] = (), left: int = 1) -> Table:
    """Return a table whose first `left` columns hold text and the others numbers.

    Cells are made literal, except `Text` objects. A long cell folds and is never cut.
    """
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="bold")
    for position, header in enumerate(headers):
        grid.add_column(
            _cell(header), justify="left" if position < left else "right", overflow="fold"
        )
    for row in rows:
        grid.add_row(*map(_cell, row))
    return grid


def table_parts(
    headers: Sequence[object],
    rows: Iterable[Sequence[object]],
    left: int = 1,
    *,
    tight: bool = False,
) -> Iterator[Table]:
    """Yield a wide table in parts that fit the terminal, since a folded number is misread.

    Each part repeats the `left` columns of text. A `tight` one has less room between its columns.
    """
    gap = 2 if tight else 3
    columns = list(zip(headers, *rows, strict=True))
    widths = [gap + max(_cell(value).cell_len for value in column) for column in columns]
    room = stdout.width + gap - min(sum(widths[:left]), stdout.width // 2)
    start = left
    while start < len(columns):
        stop = start + max(bisect_right(list(accumulate(widths[start:])), room), 1)
        header, *body = zip(*columns[:left], *columns[start:stop], strict=True)
        part = table(header, body, left)
        part.collapse_padding = tight
        yield part
        start = stop


def show_section(section: Section) -> None:
    """Print a question, its answer and the evidence."""
    say()
    say(section.title, "bold cyan")
    say(section.answer, "bold")
    for sentence in section.sentences:
        say(sentence)
    if section.table:
        header, *rows = section.table
        grid = table(header, rows, left=section.text_columns)
        for place in section.marked:
            grid.rows[place].style = "bold"
        say()
        stdout.print(grid)
    if section.notes:
        say()
    for note in section.notes:
        say(note, "dim")


def _cell(value: object) -> Text:
    return value if isinstance(value, Text) else Text(literal(value))


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a `progress(done, total)` callback. The bar shows only on a terminal, then vanishes."""
    if not stderr.is_terminal:
        yield lambda done, total: None
        return
    from rich import progress

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    bar = progress.Progress(*columns, console=stderr, transient=True, redirect_stdout=False)
    with bar, _logging_above_the_bar():
        task = bar.add_task(literal(description), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def _logging_above_the_bar() -> Iterator[None]:
    """Log to Rich's stand-in for `sys.stderr`, since handlers hold the stream under the bar."""
    streams = (each for each in logging.root.handlers if isinstance(each, logging.StreamHandler))
    with ExitStack() as restoring:
        for handler in (each for each in streams if each.stream is stderr.file):
            restoring.callback(handler.setStream, handler.setStream(sys.stderr))
        yield


def print_json(value: object) -> None:
    print(json_text(value), end="")


def json_text(value: object) -> str:
    """Return strict JSON: NaN becomes null, and infinities the strings "Infinity", "-Infinity"."""
    return json.dumps(_plain(value), indent=2, allow_nan=False) + "\n"


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # A NumPy array or scalar.
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else json.dumps(value)
    return value


def show_report(report: str) -> None:
    """Print a report with its tabs and line ends, and other control characters spelled out."""
    print(re.sub(r"[^\t\n]+", lambda text: literal(text[0]), report), end="")


def show_flags() -> None:
    from ordframe.weka.command import help_text

    print(help_text(), end="")
