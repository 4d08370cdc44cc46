"""Parameters: the checks for use in `_check_params`, and their text form, as in "local(k=30)"."""

import math
import re
from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any

from ordframe.errors import UsageError, unknown_name

_LARGEST_WHOLE = 2**63 - 1  # What a kernel can take.


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse anything but one of the choices."""
    if not (isinstance(value, str) and value in choices):
        raise unknown_name(name, value, choices)


def check_whole(
    name: str, value: object, lowest: int, *, or_none: bool = False, highest: int = _LARGEST_WHOLE
) -> None:
    """Refuse anything but a whole number from `lowest` to `highest`."""
    if or_none and value is None:
        return
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < lowest:
        also = ", or None" if or_none else ""
        raise UsageError(f"{name} must be a whole number from {lowest} up{also}, not {value!r}.")
    if int(value) > highest:
        raise UsageError(f"{name} is too large. The most is {highest}.")


def check_number(name: str, value: object) -> None:
    """Refuse anything but a finite number."""
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise UsageError(f"{name} must be a number, not {value!r}.")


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


_CALL = re.compile(r"\s*([^()]+\.py::?\w+|[^\s()]+)\s*(?:\((.*)\))?\s*", re.DOTALL)
_UNFINISHED_PATH = re.compile(r".*\.py::?.?|[A-Za-z]:[/\\]")
_INTEGER = re.compile(r"[+-]?\d{1,30}")
_DECIMAL = re.compile(r"[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|inf)", re.IGNORECASE)
_BARE_TEXT = re.compile(r"[\w.+-]+")
# A quote opens only where a value starts, so that "don't" is plain text.
_TOKEN = re.compile(r"""(?<!\w)(?:(?:"[^"]*")+|(?:'[^']*')+)|.""", re.DOTALL)
_CONSTANTS = {"true": True, "false": False, "none": None}
_CLOSERS = {"(": ")", "[": "]"}
_MAX_DEPTH = 20


def parse_call(text: str) -> tuple[str, dict[str, Any]]:
    """Return the name and the keyword arguments. Nothing in the text is ever executed.

    A value is a number, true, false, none, a [list], or text, which needs quotes only if it holds
    a comma or would read as something else. Inside quotes, a doubled quote stands for one.
    """
    call = _CALL.fullmatch(text)
    if not call:
        raise UsageError(f"Cannot read {text!r}. Write NAME or NAME(option=value, ...).")
    arguments: dict[str, Any] = {}
    for argument in _items(call[2] or ""):
        key, _, value = (part.strip() for part in argument.partition("="))
        key = key.replace("-", "_")
        if not (key.isidentifier() and value):
            raise UsageError(f"Cannot read {argument!r} in {text!r}. Write option=value.")
        if key in arguments:
            raise UsageError(f"{text!r} sets {key} twice. Keep one.")
        arguments[key] = _parse_value(value)
    return call[1], arguments


def format_call(name: str, arguments: Mapping[str, Any]) -> str:
    """Return the text that `parse_call` reads as this name and these arguments."""
    listed = ", ".join(f"{key}={format_value(value)}" for key, value in arguments.items())
    return f"{name}({listed})" if arguments else name


def format_value(value: Any) -> str:
    """Return one value as it is written in a call."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(format_value, value))}]"
    if isinstance(value, str) and not (
        _BARE_TEXT.fullmatch(value) and _parse_value(value) == value
    ):
        return '"{}"'.format(value.replace('"', '""'))
    return str(value)


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Split at each separator character that stands outside all brackets and quotes."""
    parts = [""]
    awaited: list[str] = []
    for token in _TOKEN.findall(text):
        if token in _CLOSERS:
            awaited.append(_CLOSERS[token])
        elif token in _CLOSERS.values() and (not awaited or awaited.pop() != token):
            raise UsageError(f"{text!r} has a {token!r} that closes nothing. Check the brackets.")
        if len(awaited) > _MAX_DEPTH:
            raise UsageError(f"Brackets nest more than {_MAX_DEPTH} deep. Remove some.")
        if token == separator and not awaited:
            parts.append("")
        else:
            parts[-1] += token
    if awaited:
        raise UsageError(f"{text!r} lacks a closing {awaited[-1]!r}. Check the brackets.")
    return [part.strip() for part in parts]


def layers_in(spec: str) -> list[str]:
    """Split WRAPPER:LEARNER at its colons, but not at those within C:\\folder\\file.py:Class."""
    layers: list[str] = []
    for part in split_outside_brackets(spec, ":"):
        if layers and _UNFINISHED_PATH.fullmatch(f"{layers[-1]}:{part[:1]}"):
            layers[-1] += f":{part}"
        else:
            layers.append(part)
    return layers


def _items(text: str) -> list[str]:
    *items, last = split_outside_brackets(text, ",")
    return [*items, last] if last else items


def _parse_value(text: str) -> Any:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1].replace(text[0] * 2, text[0])
    if text[:1] in _CLOSERS and text[-1] == _CLOSERS[text[0]]:
        return [_parse_value(item) for item in _items(text[1:-1])]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text):
        return float(text)
    return _CONSTANTS.get(text.lower(), text)
