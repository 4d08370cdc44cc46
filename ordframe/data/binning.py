"""Cut numbers into bins, with the cuts and labels of Weka's unsupervised Discretize."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import pairwise

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.attribute import Attribute
from ordframe.data.decimals import half_up, plain_text
from ordframe.data.labels import number_text
from ordframe.errors import DataError, UsageError, excerpt, unknown_name

MAX_BINS = 1000


def binned(
    attribute: Attribute, column: Floats, weights: Floats, bins: int, method: str
) -> tuple[Attribute, Floats]:
    """Return a numeric column as a nominal one whose labels are its bins."""
    if method not in METHODS:
        raise unknown_name("binning", method, METHODS)
    if not 2 <= bins <= MAX_BINS:
        raise UsageError(f"--bins must be from 2 to {MAX_BINS}, not {bins}.")
    if attribute.type != "numeric":
        raise UsageError(
            f"The target {excerpt(attribute.name)} is {attribute.type}, and only numbers can be "
            "binned. Leave out --bins, or name a numeric column with --target."
        )
    if not np.isfinite(column).any():
        raise DataError(
            f"The target {excerpt(attribute.name)} is empty. Name another column with --target."
        )
    cuts = bin_cuts(column, weights, bins, method)
    nominal = Attribute(attribute.name, "nominal", bin_labels(cuts), attribute.weight, cuts=cuts)
    return nominal, bin_codes(column, cuts)


def bin_cuts(column: Floats, weights: Floats, bins: int, method: str) -> list[float]:
    """Return where to cut a column into at most this many bins."""
    known = np.isfinite(column)  # Infinities cannot place a cut; they fall into the outer bins.
    if bins < 2 or not known.any():
        return []
    return METHODS[method](column[known], weights[known], bins)


def bin_codes(column: Floats, cuts: Sequence[float]) -> Floats:
    """Return each value's bin. A value on a cut goes to the lower bin."""
    return np.where(np.isnan(column), np.nan, np.searchsorted(cuts, column))


def bin_labels(cuts: Sequence[float], decimals: int = 6) -> list[str]:
    """Return Weka's labels, whose quotes are part of the text."""
    if not cuts:
        return ["'All'"]
    edges = [plain_text(half_up(Decimal(cut), decimals)) for cut in cuts]
    if len(set(edges[:-1])) < len(edges[:-1]):  # Weka gives up on cuts this close.
        edges = [number_text(cut) for cut in cuts]
    closed = [f"'({low}-{high}]'" for low, high in pairwise(["-inf", *edges])]
    return [*closed, f"'({edges[-1]}-inf)'"]


def _equal_width(values: Floats, weights: Floats, bins: int) -> list[float]:
    lowest, highest = float(values.min()), float(values.max())
    width = (highest - lowest) / bins
    if np.isinf(width):
        raise DataError("The range is too wide for equal bins. Use --binning frequency.")
    return sorted({lowest + width * step for step in range(1, bins)}) if width > 0 else []


def _equal_frequency(values: Floats, weights: Floats, bins: int) -> list[float]:
    distinct, positions = np.unique(values, return_inverse=True)
    gaps, steps = distinct[:-1] / 2 + distinct[1:] / 2, np.bincount(positions, weights)[:-1]
    above = np.subtract.accumulate(np.append(weights.sum(), steps))
    wanted = above[0] / bins
    cuts: list[float] = []
    count, place = 0.0, 0
    spare: tuple[float, float] | None = None  # The last gap passed over, and the count below it.
    while True:
        counts = np.append(count, steps[place:]).cumsum()[1:]
        if n_short := int(np.searchsorted(counts, wanted)):
            spare = float(gaps[place + n_short - 1]), counts[n_short - 1]
        if n_short == len(counts):
            return [*cuts, spare[0]] if spare else cuts
        gap, count = float(gaps[place + n_short]), counts[n_short]
        place += n_short + 1
        if spare and wanted - spare[1] < count - wanted:
            cuts.append(spare[0])
            count -= spare[1]
            spare = gap, count
        else:
            cuts.append(gap)
            count, spare = 0.0, None
        if len(cuts) == bins - 1:
            return cuts
        wanted = (above[place] + count) / (bins - len(cuts))


METHODS: dict[str, Callable[[Floats, Floats, int], list[float]]] = {
    "width": _equal_width,
    "frequency": _equal_frequency,
}
