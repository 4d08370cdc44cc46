"""Weka's ways to name columns: from 1, or as `first` and `last`."""

from ordframe.errors import UsageError


def column_at(word: str, n_columns: int, flag: str) -> int:
    """Return the position, from 0, of one column."""
    number = {"first": "1", "last": str(n_columns)}.get(word.strip().lower(), word.strip())
    if not (number.isdecimal() and len(number) < 20 and 1 <= int(number) <= n_columns):
        raise UsageError(
            f"{flag} takes columns from 1 to {n_columns}, first or last, not {word!r}."
        )
    return int(number) - 1


def columns_in(ranges: str, n_columns: int, flag: str) -> list[int]:
    """Return the positions in a list such as `1,3-last`, each once and in file order."""
    columns: set[int] = set()
    for stretch in ranges.split(","):
        ends = [column_at(end, n_columns, flag) for end in stretch.split("-", 1)]
        columns.update(range(min(ends), max(ends) + 1))
    return sorted(columns)
