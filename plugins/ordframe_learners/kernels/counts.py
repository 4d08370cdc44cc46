"""Arithmetic on weighted class counts. A table of them has a row for each branch."""

import math

import numpy as np

from ordframe.arrays import Floats, Ints, Rows
from ordframe.runtime.compiled import lean_routine

LN_2 = math.log(2)
_X_LOG_X = np.array([0.0] + [x * math.log(x) for x in range(1, 1024)])


@lean_routine
def total(counts: Floats) -> float:
    result = 0.0
    for index in range(len(counts)):
        result += counts[index]
    return result


@lean_routine
def first_largest(counts: Floats) -> int:
    largest = 0
    for index in range(1, len(counts)):
        if counts[index] > counts[largest]:
            largest = index
    return largest


@lean_routine
def copy_counts(source: Floats, target: Floats) -> None:
    for label in range(len(source)):
        target[label] = source[label]


@lean_routine
def copy_table(source: Floats, target: Floats) -> None:
    for branch in range(len(source)):
        copy_counts(source[branch], target[branch])


@lean_routine
def clear_table(table: Floats) -> None:
    for branch in range(table.shape[0]):
        for label in range(table.shape[1]):
            table[branch, label] = 0.0


@lean_routine
def tally(rows: Rows, y: Ints, weights: Floats, counts: Floats) -> None:
    if len(counts) != 2:
        for index in range(len(rows)):
            row = np.uint32(rows[index])
            counts[np.uint64(y[row])] += weights[row]
        return
    # Two counts fit in registers, and adding 0 to the other one changes no bit of it.
    negative, positive = counts[0], counts[1]
    for index in range(len(rows)):
        row = np.uint32(rows[index])
        negative += weights[row] * (1 - y[row])
        positive += weights[row] * y[row]
    counts[0], counts[1] = negative, positive


@lean_routine
def normalise(counts: Floats) -> None:
    """Turn counts into shares. Rounding can leave a count just under 0, which counts as 0."""
    for label in range(len(counts)):
        counts[label] = max(counts[label], 0.0)
    weight = total(counts)
    for label in range(len(counts)):
        counts[label] /= weight


@lean_routine
def x_log_x(x: float) -> float:
    if 0 <= x < len(_X_LOG_X) and x == int(x):
        return float(_X_LOG_X[np.uint64(x)])
    return x * math.log(x) if x > 0 else 0.0


@lean_routine
def conditional_entropy(table: Floats) -> float:
    """Return the entropy of the class once the branch is known, in bits."""
    running_sum = weight = 0.0
    for branch in range(table.shape[0]):
        branch_weight = 0.0
        for label in range(table.shape[1]):
            running_sum += x_log_x(table[branch, label])
            branch_weight += table[branch, label]
        running_sum -= x_log_x(branch_weight)
        weight += branch_weight
    return -running_sum / (weight * LN_2) if weight > 0 else 0.0


@lean_routine
def prior_entropy(table: Floats) -> float:
    """Return the entropy of the class over all branches together, in bits."""
    running_sum = weight = 0.0
    for label in range(table.shape[1]):
        class_weight = 0.0
        for branch in range(table.shape[0]):
            class_weight += table[branch, label]
        running_sum -= x_log_x(class_weight)
        weight += class_weight
    return (running_sum + x_log_x(weight)) / (weight * LN_2) if weight > 0 else 0.0
