"""Checks for the parameters of estimators, for use in `_check_params`."""

import math
from collections.abc import Collection
from numbers import Integral, Real

from ordframe.errors import UsageError, unknown_name

_LARGEST_WHOLE = 2**63 - 1  # What a kernel can take.


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse anything but one of the choices."""
    if not (isinstance(value, str) and value in choices):
        raise unknown_name(name, value, choices)


def check_whole(name: str, value: object, lowest: int, *, or_none: bool = False) -> None:
    """Refuse anything but a whole number from `lowest` up."""
    if or_none and value is None:
        return
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < lowest:
        also = ", or None" if or_none else ""
        raise UsageError(f"{name} must be a whole number from {lowest} up{also}, not {value!r}.")
    if int(value) > _LARGEST_WHOLE:
        raise UsageError(f"{name} is too large. The most is {_LARGEST_WHOLE}.")


def check_positive(name: str, value: object) -> None:
    """Refuse anything but a finite number above 0."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise UsageError(f"{name} must be a number above 0, not {value!r}.")


def check_not_negative(name: str, value: object) -> None:
    """Refuse anything but a finite number from 0 up."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise UsageError(f"{name} must be a number from 0 up, not {value!r}.")


def check_flag(name: str, value: object) -> None:
    """Refuse anything but True or False."""
    if value not in (True, False):
        raise UsageError(f"{name} must be True or False, not {value!r}.")
