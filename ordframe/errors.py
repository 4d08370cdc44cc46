"""The errors that are meant for the user: each names its cause and, where it can, the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class UsageError(ValueError):
    """A request that cannot be met as it stands, such as an unknown name or a bad option."""


class DataError(UsageError):
    """A fault in the data. For a file it names the file, the line and the offending text."""


def unknown_name(kind: str, name: object, known: Iterable[str]) -> UsageError:
    """Return the error for a name that is not among the known ones."""
    names = list(known)
    guesses = get_close_matches(str(name).lower(), names, n=1)
    hint = f" Did you mean {guesses[0]!r}?" if guesses else ""
    return UsageError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(names)}.")
