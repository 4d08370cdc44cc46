"""Read options the way Weka does, and the columns that they name."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self, TypeVar

from ordframe.errors import UsageError

Value = TypeVar("Value")

MOST_DECIMALS = 100
_WORD = re.compile(r'"((?:\\.|[^"\\])*)"|(\S+)', re.DOTALL)


class Flags:
    """Options that are taken one by one, in any order, from before the first `--`."""

    def __init__(self, words: Sequence[str]) -> None:
        end = words.index("--") if "--" in words else len(words)
        self._words = list(words[:end])
        self._nested = list(words[end + 1 :])
        self._known: list[str] = []

    @classmethod
    def after_class(cls, text: str) -> tuple[str, Self]:
        """Split text such as `Class -A "Other -R 1"` into the class name and its flags."""
        words = []
        for quoted, bare in _WORD.findall(text):
            if bare.startswith('"'):
                raise UsageError(f"A double quote is never closed in {text!r}.")
            words.append(bare or re.sub(r'\\(["\'\\])', r"\1", quoted))
        if not words:
            raise UsageError("A Weka class name is missing.")
        return words[0], cls(words[1:])

    @property
    def remaining(self) -> list[str]:
        """The words not yet taken."""
        return [*self._words, "--", *self._nested] if self._nested else list(self._words)

    def switch(self, flag: str) -> bool:
        """Take a flag that has no value, and return whether it was there."""
        self._known.append(flag)
        if flag not in self._words:
            return False
        self._words.remove(flag)
        return True

    def text(self, flag: str) -> str | None:
        """Take a flag, and return the word after it."""
        self._known.append(flag)
        if flag not in self._words:
            return None
        position = self._words.index(flag)
        if position + 1 == len(self._words):
            raise UsageError(f"{flag} needs a value.")
        del self._words[position]
        return self._words.pop(position)

    def path(self, flag: str) -> Path | None:
        return self._converted(flag, Path, "a file")

    def integer(self, flag: str) -> int | None:
        return self._converted(flag, _java_int, "a whole number within 32 bits")

    def number(self, flag: str) -> float | None:
        return self._converted(flag, _finite, "a number")

    def decimals(self, flag: str) -> int | None:
        return self._converted(flag, _places, f"a whole number from 0 to {MOST_DECIMALS}")

    def nested(self) -> Self:
        """Take the flags that follow `--`."""
        words, self._nested = self._nested, []
        return type(self)(words)

    def refuse(self, owner: str, unsupported: Mapping[str, str]) -> None:
        """Stop at any flag of Weka's that ordframe lacks, with the advice given for it."""
        for flag, advice in unsupported.items():
            if flag in self._words:
                raise UsageError(f"{owner} {flag} is not supported. {advice}")

    def only(self, owner: str, flag: str, supported: float, reason: str) -> None:
        """Take a flag that Weka writes into its schemes, of which one value is supported."""
        if (value := self.number(flag)) not in (None, supported):
            raise UsageError(
                f"{owner} {flag} {value:g} is not supported. {reason} Use {flag} {supported:g}."
            )

    def refuse_repeats(self) -> None:
        """Stop if a flag that has been taken is there once more."""
        for flag in self._known:
            if flag in self._words:
                raise UsageError(f"{flag} is given twice. Leave one out, or move it after '--'.")

    def finish(self, owner: str) -> None:
        """Stop if any word has not been taken."""
        self.refuse_repeats()
        if self._words:
            advice = " Flags for the -W class go after '--'." if "-W" in self._known else ""
            raise UsageError(
                f"{owner} does not take {self._words[0]!r}.{advice} "
                f"It takes: {' '.join(self._known) or 'no flags'}."
            )
        if self._nested:
            raise UsageError(
                f"{owner} has no -W class to take the flags after '--': {self._nested[0]!r}."
            )

    def _converted(self, flag: str, convert: Callable[[str], Value], kind: str) -> Value | None:
        word = self.text(flag)
        try:
            return None if word is None else convert(word)
        except ValueError:
            raise UsageError(f"{flag} needs {kind}, not {word!r}.") from None


def _java_int(word: str) -> int:
    if not -(2**31) <= int(word) < 2**31:
        raise ValueError(word)
    return int(word)


def _finite(word: str) -> float:
    value = float(word)
    if not math.isfinite(value):
        raise ValueError(word)
    return value


def _places(word: str) -> int:
    if not 0 <= int(word) <= MOST_DECIMALS:
        raise ValueError(word)
    return int(word)


def column_at(word: str, n_columns: int, flag: str, kind: str = "columns") -> int:
    """Return the position, from 0, of one column, or of one of another `kind` of thing."""
    number = {"first": "1", "last": str(n_columns)}.get(word.strip().lower(), word.strip())
    if not (number.isdecimal() and len(number) < 20 and 1 <= int(number) <= n_columns):
        raise UsageError(f"{flag} takes {kind} from 1 to {n_columns}, first or last, not {word!r}.")
    return int(number) - 1


def stretches_in(ranges: str, n_columns: int, flag: str, kind: str = "columns") -> list[range]:
    """Return the positions in a list such as `1,last-3`, as they are written."""
    stretches = []
    for stretch in ranges.split(","):
        ends = [column_at(end, n_columns, flag, kind) for end in stretch.split("-", 1)]
        step = 1 if ends[0] <= ends[-1] else -1
        stretches.append(range(ends[0], ends[-1] + step, step))
    return stretches


def columns_in(ranges: str, n_columns: int, flag: str, kind: str = "columns") -> list[int]:
    """Return the positions in a list such as `1,3-last`, each once and in file order."""
    return sorted(set().union(*stretches_in(ranges, n_columns, flag, kind)))
