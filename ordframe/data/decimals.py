"""Round decimal numbers as Weka does: halves go up, where Python rounds them to even."""

from decimal import ROUND_HALF_UP, Context, Decimal

# Room for the 309 digits of the largest float, and the most decimals that a flag may ask for.
_WIDE = Context(prec=500, rounding=ROUND_HALF_UP)


def half_up(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), context=_WIDE)


def plain_text(value: Decimal) -> str:
    """Return the digits with no exponent and no trailing zeros."""
    return f"{value.normalize(_WIDE):f}"
