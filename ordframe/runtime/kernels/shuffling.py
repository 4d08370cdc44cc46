"""Java's random numbers, and Weka's shuffle and folds on top of them.

A generator is its 48-bit state: each function takes the state and returns the next one.
"""

from ordframe.arrays import Ints
from ordframe.runtime.compiled import kernel, lean_routine

_MULTIPLIER = 0x5DEECE66D
_STATE_MASK = 2**48 - 1


def first_state(seed: int) -> int:
    return (int(seed) ^ _MULTIPLIER) & _STATE_MASK


def next_integer(state: int) -> tuple[int, int]:
    """Return any integer of 32 bits, and the next state."""
    state = (_MULTIPLIER * state + 11) & _STATE_MASK
    return ((state >> 16) ^ 2**31) - 2**31, state


@lean_routine
def draw_below(bound: int, state: int) -> tuple[int, int]:
    while True:
        state = (_MULTIPLIER * state + 11) & _STATE_MASK
        bits = state >> 17
        if bound & (bound - 1) == 0:
            return (bound * bits) >> 31, state
        value = bits % bound
        if bits - value + bound - 1 < 2**31:
            return value, state


@kernel
def one_below(bound: int, state: int) -> int:
    """Return a single draw, for Python, which cannot call a routine."""
    return draw_below(bound, state)[0]


@kernel
def shuffle(rows: Ints, state: int) -> int:
    for last in range(len(rows) - 1, 0, -1):
        other, state = draw_below(last + 1, state)
        rows[last], rows[other] = rows[other], rows[last]
    return state


@kernel
def group_by_class(rows: Ints, y: Ints) -> None:
    """Bring each class together, by the very exchanges that Weka makes."""
    grouped = 0
    while grouped < len(rows):
        label = y[rows[grouped]]
        for position in range(grouped, len(rows)):
            if y[rows[position]] == label:
                rows[grouped], rows[position] = rows[position], rows[grouped]
                grouped += 1


@kernel
def join_folds(grouped: Ints, n_folds: int, left_out: int, joined: Ints) -> int:
    """Fill `joined` with every fold but one, and return its length. Fold f is `[f::n_folds]`."""
    length = 0
    for fold in range(n_folds):
        if fold != left_out:
            for position in range(fold, len(grouped), n_folds):
                joined[length] = grouped[position]
                length += 1
    return length
