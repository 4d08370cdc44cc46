"""The order of labels that are or begin with a number, as "4 - Agree" and "5-9" do."""

import re
from collections.abc import Sequence

import numpy as np

from ordframe.arrays import Bools, Floats

_NUMBER = r"\d{1,3}(?:,\d{3})+|\d+(?:[.,]\d+)?|(?<=-)inf\b"
_BELOW = r"<=?|≤|under|below|less than|fewer than|up to"
_ABOVE = r">=?|≥|over|above|more than|at least"
_START = re.compile(
    rf"'?(?:(?P<below>{_BELOW})|(?P<above>{_ABOVE}))?[\s(\[]*(?P<minus>[-\u2212])?[$€£¥]?"
    rf"(?P<number>{_NUMBER})(?P<rest>.*)",
    re.DOTALL,
)
_LIST_MARK = re.compile(r"\s*[-\u2013\u2014.):=_]\s*[^\W\d_]")
_OPEN_END = re.compile(rf"{_BELOW}|{_ABOVE}|\b(to|or|and|plus|inf|more|less|up|\w+er)\b")
_MULTIPLE = re.compile(r"[kmb]\b")
_WORD = re.compile(r"[^\W\d_]+")
_SURVEY_CODE = re.compile(r"-\d+|9*[789]|9+\d|([678])\1+")
_WIDEST_STEP = 2


def are_far_off(numbers: Floats) -> Bools:
    """Return which of these ascending numbers lie far off an otherwise unbroken scale.

    Surveys mark "Don't know" with 9, 99 or -8. A scale with other gaps, as doses have, is a scale.
    """
    is_off = np.zeros(len(numbers), dtype=bool)
    if len(numbers) < 3 or not (np.isfinite(numbers) & (numbers == numbers.round())).all():
        return is_off
    # -1 may follow close on 1 to 5, but -2, -1, 1, 2 is one scale.
    is_sign_change = (
        (numbers[:-1] < 0) & (numbers[1:] > 0) & (2 * (numbers < 0).sum() < (numbers > 0).sum())
    )
    ends = np.flatnonzero((np.diff(numbers) > _WIDEST_STEP) | is_sign_change)
    runs = np.split(numbers, ends + 1)
    scale = min(runs, key=lambda run: (len(run) < 2, run[-1] < 0, abs(run[0]) > 1, -len(run)))
    if len(scale) < 2 or np.diff(scale).min() > 1:
        return is_off
    is_outside = ~np.isin(numbers, scale)
    gaps = np.maximum(scale[0] - numbers, numbers - scale[-1])
    is_distant = (len(scale) > 2) & (gaps > 10 * len(scale))
    is_code = np.array([bool(_SURVEY_CODE.fullmatch(f"{number:.0f}")) for number in numbers])
    return is_outside if (is_code | is_distant)[is_outside].all() else is_off


def numbering(labels: Sequence[str]) -> list[tuple[float, int]] | None:
    """Return keys that sort labels by their first numbers, or None if those cannot be compared.

    They can in a numbered list, and in bands of one unit. "2 days" and "1 week" are neither.
    """
    starts = []
    for label in labels:
        if not (start := _START.fullmatch(label.strip().casefold())):
            return None
        starts.append(start)
    numbers = list(map(_number, starts))
    rests = [start["rest"] for start in starts]
    units = {word.removesuffix("s") for rest in rests for word in _unit(rest)}
    if len({bool(_MULTIPLE.match(rest)) for rest in rests}) > 1:  # As in 500 and 1k.
        return None
    counts_up = sorted(numbers) == [min(numbers) + step for step in range(len(numbers))]
    if not (len(units) <= 1 or counts_up or all(map(_LIST_MARK.match, rests))):
        return None
    sides = [bool(start["above"]) - bool(start["below"]) for start in starts]
    return list(zip(numbers, sides, strict=True))


def _number(start: re.Match[str]) -> float:
    digits = re.sub(r",(?=\d{3}\b)", "", start["number"]).replace(",", ".")
    return -float(digits) if start["minus"] else float(digits)


def _unit(rest: str) -> list[str]:
    """Return the words of a band's unit as one text, if it has any."""
    words = dict.fromkeys(_WORD.findall(_OPEN_END.sub(" ", rest)))
    return [" ".join(words)] if words else []
