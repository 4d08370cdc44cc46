"""Write numbers as Weka does. It rounds halves up, where Python rounds them to even."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

# Room for the 309 digits of the largest float, and the most decimals that a flag may ask for.
_WIDE = Context(prec=500, rounding=ROUND_HALF_UP)


def trimmed(value: float, places: int) -> str:
    """Round the exact binary value, and drop trailing zeros."""
    if not math.isfinite(value):
        return java_double(value)
    shortest = _shortest(value)
    rounded = _rounded(shortest, places)
    if rounded != shortest:
        rounded = _rounded(Decimal(value), places)
    return f"{rounded.normalize(_WIDE):f}"


def aligned(value: float, width: int, places: int) -> str:
    """Pad a trimmed number so that decimal points line up, unless it is too long for that."""
    text = trimmed(value, places)
    room = width - places - 1 if places else width
    padding = room - len(text.partition(".")[0])
    return text if padding < 0 else (" " * padding + text).ljust(width)


def fixed(value: float, places: int) -> str:
    """Round the shortest decimal form, and keep trailing zeros. NaN is `?`."""
    return "?" if math.isnan(value) else f"{_rounded(_shortest(value), places):f}"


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


def _rounded(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), context=_WIDE)
