"""The names of Weka's classes."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches

from ordframe.errors import UsageError

_ALIKE_AS_A_MISSPELLING = 0.8


def short_name(name: str) -> str:
    return name.rpartition(".")[2]


def ending_like(name: str, supported: Collection[str]) -> str | None:
    """Return the first class whose name this is, in full or cut short from the left."""
    ending = "." + name.removeprefix(".")
    return next((full for full in supported if f".{full}".endswith(ending)), None)


def full_name(
    name: str, supported: Collection[str], nearest: Mapping[str, str] | None = None
) -> str:
    """Return the supported class that ends like `name`.

    The error suggests a class only if `nearest` has one for this short name, or if the name looks
    misspelt. Any other guess might turn the user's study into a different one.
    """
    if full := ending_like(name, supported):
        return full
    known = {**(nearest or {}), **{short_name(full): full for full in supported}}
    by_spelling = {short.lower(): full for short, full in known.items()}
    close = get_close_matches(short_name(name).lower(), by_spelling, 1, _ALIKE_AS_A_MISSPELLING)
    hint = f" The nearest is {by_spelling[close[0]]}." if close else ""
    raise UsageError(
        f"The class {name!r} is not supported.{hint} "
        f"Supported: {', '.join(map(short_name, supported))}."
    )
