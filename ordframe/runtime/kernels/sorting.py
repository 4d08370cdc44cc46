"""A stable sort for use inside kernels, several times as fast as Numba's own."""

import numpy as np

from ordframe.arrays import Floats, Rows
from ordframe.runtime.compiled import lean_routine, routine

_FEW = 96
_SIGN = np.uint64(2**63)
_ALL_BITS = np.uint64(2**64 - 1)


@routine
def sort_positions(values: Floats, order: Rows) -> None:
    """Fill `order` with the positions of `values`, ascending, NaN last, equals left in order."""
    if len(values) <= _FEW:
        _sort_by_counting(values, order)
    else:
        _sort_by_bytes(values, order)


@lean_routine
def _sort_by_counting(values: Floats, order: Rows) -> None:
    """Place each value by how many go before it: quadratic, but the processor's vectors do it."""
    first_missing = len(values)
    for position in range(len(values) - 1, -1, -1):
        value, place = values[position], 0
        for other in range(len(values)):
            place += (values[other] < value) | ((values[other] == value) & (other < position))
        if np.isnan(value):
            place = first_missing = first_missing - 1
        order[place] = position


@routine
def _sort_by_bytes(values: Floats, order: Rows) -> None:
    """Radix sort, on integer keys that rise with the values."""
    n = len(values)
    keys, next_keys = np.empty(n, np.uint64), np.empty(n, np.uint64)
    places = np.zeros((8, 256), np.uint32)
    for position in range(n):
        bits = np.float64(values[position] + 0.0).view(np.uint64)  # Adding 0 turns -0 into 0.
        key = ~bits if bits & _SIGN else bits | _SIGN
        keys[position] = _ALL_BITS if np.isnan(values[position]) else key
        order[position] = position
        for byte in range(8):
            places[byte, _byte_of(keys[position], byte)] += 1

    current, following = order, np.empty(n, np.int32)
    for byte in range(8):
        place = places[byte]
        if place[_byte_of(keys[0], byte)] == n:
            continue
        total = 0
        for bucket in range(256):
            place[bucket], total = total, total + place[bucket]
        for position in range(n):
            digit = _byte_of(keys[position], byte)
            target = place[digit]
            next_keys[target], following[target] = keys[position], current[position]
            place[digit] = target + 1
        keys, next_keys, current, following = next_keys, keys, following, current
    for position in range(n):
        order[position] = current[position]


@lean_routine
def _byte_of(key: np.uint64, byte: int) -> np.uint64:
    return (key >> np.uint64(8 * byte)) & np.uint64(255)
