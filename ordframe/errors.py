"""The errors that are meant for the user, and the way in which messages quote the user's text.

Each error names its cause and, where it can, the remedy.
"""

from collections.abc import Iterable, Sequence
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


# A plugin may even call sys.exit, but Ctrl-C must get through.
PLUGIN_FAULTS = (Exception, SystemExit)


def one_line(fault: BaseException) -> str:
    """Return an exception's type and message on one line."""
    return " ".join(f"{type(fault).__name__}: {fault}".split()).removesuffix(":")


_LONGEST_EXCERPT = 80


def excerpt(text: str) -> str:
    """Quote a user's text for a message: on one line, short, and with no control characters."""
    return repr(text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "...")


def listing(texts: Sequence[str], most: int = 12) -> str:
    """Quote the first few of `texts`, and count the rest."""
    shown = ", ".join(map(excerpt, texts[:most]))
    others = len(texts) - most
    return f"{shown} and {others:,} more" if others > 0 else shown


def counted(count: int, noun: str) -> str:
    """Return '1 row' or '2 rows'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def at_line(number: int, problem: object) -> DataError:
    """Return the error for a fault on a line. `read` puts the file's name in front."""
    return DataError(f"line {number}: {problem}")
