"""Find the columns that flags name: by number from 1, as `first` and `last`, or by name."""

import math

from ordframe.data import Dataset
from ordframe.data.labels import matches
from ordframe.errors import UsageError


def column_at(word: str, n_columns: int, flag: str) -> int:
    """Return the position, from 0, of one column."""
    number = {"first": "1", "last": str(n_columns)}.get(word.strip().lower(), word.strip())
    if not (number.isdecimal() and len(number) < 20 and 1 <= int(number) <= n_columns):
        raise UsageError(
            f"{flag} takes columns from 1 to {n_columns}, first or last, not {word!r}."
        )
    return int(number) - 1


def column_named(data: Dataset, name: str) -> int | None:
    """Return the position of the column that `Dataset.aligned_to` would take for a name."""
    [position] = matches([name], [attribute.name for attribute in data.attributes])
    return None if math.isnan(position) else int(position)


def columns_in(ranges: str, n_columns: int, flag: str) -> list[int]:
    """Return the positions in a list such as `1,3-last`, each once and in file order."""
    columns: set[int] = set()
    for stretch in ranges.split(","):
        ends = [column_at(end, n_columns, flag) for end in stretch.split("-", 1)]
        columns.update(range(min(ends), max(ends) + 1))
    return sorted(columns)
