"""Write numbers as Weka does."""

import math
from decimal import Decimal

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.decimals import half_up, plain_text

_MOST_EXACT_PLACES = 22  # No float holds a higher power of ten exactly.


def trimmed(value: float, places: int) -> str:
    """Round the exact binary value, and drop trailing zeros."""
    if not math.isfinite(value):
        return java_double(value)
    shortest = _shortest(value)
    nearest = half_up(shortest, places)
    if nearest != shortest:
        nearest = half_up(Decimal(value), places)
    return plain_text(nearest)


@np.errstate(over="ignore", invalid="ignore")
def rounded(values: Floats, places: int) -> Floats:
    """Return the numbers that `trimmed` would spell, for a whole array."""
    scaled = values * 10.0**places
    whole = np.rint(scaled)
    result = whole / 10.0**places
    # The product has itself been rounded, which matters near a half and for very long numbers.
    is_unsure = np.abs(scaled - whole) + np.abs(scaled) * 2.0**-51 >= 0.5
    if places > _MOST_EXACT_PLACES:
        is_unsure = ~np.isnan(values)
    is_whole = values == np.rint(values)
    np.copyto(result, values, where=is_whole)
    if (is_unsure := is_unsure & ~is_whole).any():
        distinct, positions = np.unique(values[is_unsure], return_inverse=True)
        exact = [float(trimmed(value, places)) for value in distinct.tolist()]
        result[is_unsure] = np.array(exact)[positions]
    return np.asarray(result)


def aligned(value: float, width: int, places: int) -> str:
    """Pad a trimmed number so that decimal points line up, unless it is too long for that."""
    text = trimmed(value, places)
    room = width - places - 1 if places else width
    padding = room - len(text.partition(".")[0])
    return text if padding < 0 else (" " * padding + text).ljust(width)


def fixed(value: float, places: int) -> str:
    """Round the shortest decimal form, and keep trailing zeros. NaN is `?`."""
    return "?" if math.isnan(value) else f"{half_up(_shortest(value), places):f}"


def java_double(value: float) -> str:
    """Write all the digits, as in `2.0`, `0.001` and `1.0E-4`."""
    if not math.isfinite(value):
        return str(Decimal(value))
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(float(value))
    mantissa, exponent = f"{_shortest(value).normalize():E}".split("E")
    return f"{mantissa if '.' in mantissa else mantissa + '.0'}E{int(exponent)}"


def _shortest(value: float) -> Decimal:
    return Decimal(repr(float(value)))
