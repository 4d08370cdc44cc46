"""Naive Bayes. Numeric values are rounded to a grid, and counted in steps of that grid."""

import math
import sys
from typing import Any, NamedTuple

import numpy as np

from ordframe.arrays import Floats, Ints, Rows, check_array, check_indexes
from ordframe.runtime.compiled import kernel, lean_routine, routine
from ordframe_learners.kernels.counts import clear_table, first_largest, normalise, tally, total
from ordframe_learners.kernels.tables import SortedTable

_MIN_DEVIATION = 1 / 6
_STEP_WITHOUT_GAPS = 0.01
_FAR = 20.0  # In deviations.
_LEAST_PRODUCT = 1e-200
_TINY, _HUGE = sys.float_info.min, sys.float_info.max
_ROOT_HALF = math.sqrt(0.5)
_DENSITY_AT_MEAN = 1 / math.sqrt(2 * math.pi)
_NEGLIGIBLE_SHARE = 0.01


class Settings(NamedTuple):
    use_kernels: bool


class Bayes(NamedTuple):
    """The estimates. Arrays of two axes have a column for each class."""

    class_counts: Floats
    column_weights: Floats
    known_counts: Floats
    """Per attribute, the weight of the rows that have a value."""
    label_starts: Ints
    """Attribute `a` has the rows `label_starts[a]` to `label_starts[a + 1]` of `label_counts`."""
    label_counts: Floats
    steps: Floats
    """Per attribute, the mean gap between distinct values; 0 if nominal."""
    means: Floats
    """In steps."""
    deviations: Floats
    """In steps; the width of the kernels, if those are used."""
    point_spans: Ints
    """Per attribute and class, where its kernels start and stop in `points`."""
    points: Floats
    """The kernels' centres, in steps, and under them their weights. Empty without kernels."""


def restore(stored: dict[str, Any], n_columns: int, n_classes: int) -> Bayes:
    model = Bayes(**stored)
    check_array(model.class_counts, np.float64, n_classes)
    for by_column in model.column_weights, model.steps:
        check_array(by_column, np.float64, n_columns)
    for by_column_and_class in model.known_counts, model.means, model.deviations:
        check_array(by_column_and_class, np.float64, n_columns, n_classes)
    check_array(model.label_counts, np.float64, None, n_classes)
    check_array(model.label_starts, np.int64, n_columns + 1)
    check_indexes(model.label_starts, len(model.label_counts) + 1)
    check_array(model.points, np.float64, 2, None)
    check_array(model.point_spans, np.int64, n_columns, n_classes, 2)
    check_indexes(model.point_spans, model.points.shape[1] + 1)
    return model


@kernel
def fit(table: SortedTable, y: Ints, n_classes: int, settings: Settings) -> Bayes:
    model = _blank_model(table, n_classes, settings.use_kernels)
    tally(table.lists[0], y, table.weights, model.class_counts)
    rounded, sums, n_points = np.empty(len(y)), np.empty((2, n_classes)), 0
    for attribute in range(len(table.n_labels)):
        if table.n_labels[attribute] > 0:
            _count_labels(model, table, y, attribute)
            continue
        values, rows = table.values[attribute], table.lists[table.list_of[attribute]]
        step = model.steps[attribute] = _mean_gap(values, rows)
        for row in range(len(y)):
            rounded[row] = np.rint(values[row] / step)
        _fit_normals(model, attribute, rounded, y, table.weights, sums)
        if settings.use_kernels:
            n_points = _fit_kernels(model, attribute, rounded, rows, y, table.weights, n_points)
    return model


@kernel
def predict(model: Bayes, queries: Floats, probabilities: Floats) -> None:
    logs = np.empty(len(model.class_counts))
    for query in range(len(queries)):
        _predict_row(model, queries[query], probabilities[query], logs)


@routine
def _blank_model(table: SortedTable, n_classes: int, use_kernels: bool) -> Bayes:
    width = len(table.n_labels)
    label_starts = np.zeros(width + 1, np.int64)
    for attribute in range(width):
        label_starts[attribute + 1] = label_starts[attribute] + table.n_labels[attribute]
    estimates = np.zeros((3, width, n_classes))
    # A row is a point of its own class, and perhaps one of the estimate for all classes.
    n_points = 2 * table.lists[1:].size if use_kernels else 0
    return Bayes(
        np.zeros(n_classes),
        table.column_weights,
        estimates[0],
        label_starts,
        np.zeros((label_starts[width], n_classes)),
        np.zeros(width),
        estimates[1],
        estimates[2],
        np.zeros((width, n_classes, 2), np.int64),
        np.zeros((2, n_points)),
    )


@lean_routine
def _count_labels(model: Bayes, table: SortedTable, y: Ints, attribute: int) -> None:
    values, start = table.values[attribute], model.label_starts[attribute]
    for row in range(len(y)):
        if not np.isnan(values[row]):
            model.label_counts[start + int(values[row]), y[row]] += table.weights[row]
            model.known_counts[attribute, y[row]] += table.weights[row]


@lean_routine
def _mean_gap(values: Floats, sorted_rows: Rows) -> float:
    """Add the gaps one by one: the last bit of their sum decides how some values round."""
    gap_sum, n_gaps = 0.0, 0  # It sums halves, which cannot overflow.
    for index in range(1, len(sorted_rows)):
        high, low = values[np.uint32(sorted_rows[index])], values[np.uint32(sorted_rows[index - 1])]
        gap = high * 0.5 - low * 0.5
        is_gap = (gap > 0) & (gap < np.inf)
        gap_sum += gap if is_gap else 0.0
        n_gaps += is_gap
    return min(2 * (gap_sum / n_gaps), _HUGE) if n_gaps > 0 else _STEP_WITHOUT_GAPS


@lean_routine
def _fit_normals(
    model: Bayes, attribute: int, rounded: Floats, y: Ints, weights: Floats, sums: Floats
) -> None:
    """Set each class's mean and deviation. A class without values gets those of all classes."""
    known, means = model.known_counts[attribute], model.means[attribute]
    clear_table(sums)
    offsets, squares = sums[0], sums[1]
    for row in range(len(y)):
        value, label, weight = rounded[row], y[row], weights[row]
        if np.isfinite(value):
            if known[label] == 0:  # Sums around a value of the class lose nothing to an offset.
                means[label] = value
            known[label] += weight
            offsets[label] += weight * (value - means[label])
            squares[label] += weight * (value - means[label]) * (value - means[label])

    all_known = overall_mean = overall_squares = 0.0
    for label in range(len(known)):
        if known[label] > 0:
            means[label] += offsets[label] / known[label]
            squares[label] = abs(squares[label] - offsets[label] * offsets[label] / known[label])
            gap, share = means[label] - overall_mean, known[label] / (all_known + known[label])
            overall_mean += gap * share
            overall_squares += squares[label] + gap * share * all_known * gap
            all_known += known[label]
    for label in range(len(known)):
        variance = squares[label] / known[label] if known[label] else overall_squares / all_known
        means[label] = means[label] if known[label] else overall_mean
        model.deviations[attribute, label] = max(math.sqrt(variance), _MIN_DEVIATION)


@lean_routine
def _fit_kernels(
    model: Bayes, attribute: int, rounded: Floats, rows: Rows, y: Ints, weights: Floats, stop: int
) -> int:
    """Append each class's distinct values to `model.points`, and return their new number."""
    centres, masses = model.points[0], model.points[1]
    known, spans, pooled = model.known_counts[attribute], model.point_spans[attribute], -1
    for label in range(len(known)):
        takes_all = known[label] == 0
        if takes_all and pooled >= 0:
            spans[label, 0], spans[label, 1] = spans[pooled, 0], spans[pooled, 1]
            model.deviations[attribute, label] = model.deviations[attribute, pooled]
            continue
        start = stop
        for row in rows:
            if np.isfinite(rounded[row]) and (takes_all or y[row] == label):
                if stop == start or rounded[row] != centres[stop - 1]:
                    stop += 1
                centres[stop - 1] = rounded[row]
                masses[stop - 1] += weights[row]
        spans[label, 0], spans[label, 1], pooled = start, stop, label if takes_all else pooled
        if stop > start:
            width = (centres[stop - 1] - centres[start]) / math.sqrt(total(masses[start:stop]))
            model.deviations[attribute, label] = max(width, _MIN_DEVIATION)
    return stop


@lean_routine
def _predict_row(model: Bayes, row: Floats, products: Floats, logs: Floats) -> None:
    """Each class's score is `products * exp(logs)`, so that only tiny ones cost a logarithm."""
    for label in range(len(products)):
        products[label] = model.class_counts[label] + 1 if model.class_counts[label] > 0 else 0.0
        logs[label] = 0.0
    normalise(products)
    seen = first_largest(products)  # Any class with rows will do.
    for attribute in range(len(model.steps)):
        start, step = model.label_starts[attribute], model.steps[attribute]
        n_labels = model.label_starts[attribute + 1] - start
        exponent, value = model.column_weights[attribute], row[attribute]
        is_known = 0 <= value < n_labels if n_labels > 0 else np.isfinite(value)
        if not is_known or total(model.known_counts[attribute]) == 0:
            continue
        if n_labels == 0:
            value = np.rint(value / step)
            offset = abs(value - model.means[attribute, seen])
            if offset > _FAR * model.deviations[attribute, seen]:
                value = _within_reach(model, attribute, value)
        for label in range(len(products)):
            if model.class_counts[label] == 0:
                continue
            if n_labels > 0:
                count = model.label_counts[start + int(value), label]
                factor, log = (1 + count) / (n_labels + model.known_counts[attribute, label]), 0.0
            elif model.points.shape[1] == 0:
                offset = value - model.means[attribute, label]
                factor, log = _bin_probability(offset, model.deviations[attribute, label])
            else:
                factor, log = _kernel_likelihood(model, attribute, label, value)
            product = products[label] * factor
            if (log == 0) & (exponent == 1) & (product > _LEAST_PRODUCT):
                products[label] = product
            else:
                log += math.log(max(factor, _TINY))
                logs[label] += math.log(products[label]) + exponent * log
                products[label] = 1.0
    if total(logs) != 0:
        _fold_in(logs, products)
    normalise(products)


@lean_routine
def _fold_in(logs: Floats, products: Floats) -> None:
    """Multiply the products by exp(logs), and scale them so that the largest is 1."""
    for label in range(len(products)):
        logs[label] += math.log(products[label]) if products[label] > 0 else -np.inf
    largest = logs[first_largest(logs)]
    for label in range(len(products)):
        products[label] = math.exp(logs[label] - largest)


@lean_routine
def _within_reach(model: Bayes, attribute: int, value: float) -> float:
    """Bring a value that lies far beyond all classes back to the edge of the one nearest to it.

    Farther out, the class that happens to be a little wider would win, on whichever side it lies.
    """
    lowest, highest = np.inf, -np.inf
    for label in range(len(model.class_counts)):
        if model.class_counts[label] > 0:
            first = last = model.means[attribute, label]
            start = model.point_spans[attribute, label, 0]
            stop = model.point_spans[attribute, label, 1]
            if stop > start:
                first, last = model.points[0, start], model.points[0, stop - 1]
            reach = _FAR * model.deviations[attribute, label] + 0.5
            lowest, highest = min(lowest, first - reach), max(highest, last + reach)
    return min(max(value, lowest), highest)


@lean_routine
def _kernel_likelihood(
    model: Bayes, attribute: int, label: int, value: float
) -> tuple[float, float]:
    """Return the probability of the value's bin, as a factor and the logarithm of another."""
    deviation = model.deviations[attribute, label]
    start, stop = model.point_spans[attribute, label, 0], model.point_spans[attribute, label, 1]
    centres, masses = model.points[0, start:stop], model.points[1, start:stop]
    return _kernel_bin_probability(value, centres, masses, deviation)


@lean_routine
def _bin_probability(offset: float, deviation: float) -> tuple[float, float]:
    """Return the probability of the bin centred `offset` from the mean, as factor * exp(log)."""
    width = 1 / deviation
    z = abs(offset) * width
    near, far = z - width / 2, z + width / 2
    if near > _FAR:
        inner = _mills_ratio(near) - math.exp(-z * width) * _mills_ratio(far)
        return _DENSITY_AT_MEAN * inner, -near * near / 2
    if width * (z + 1) < 0.02:
        # For so narrow a bin the series is good to 1e-9, and several times as fast.
        bend = 1 + width * width * (z * z - 1) / 24
        return _DENSITY_AT_MEAN * math.exp(-z * z / 2) * width * bend, 0.0
    return (math.erfc(near * _ROOT_HALF) - math.erfc(far * _ROOT_HALF)) / 2, 0.0


@lean_routine
def _mills_ratio(z: float) -> float:
    """Return the normal tail beyond `z` over the density there. From 20 up it is good to 1e-10."""
    step = 1 / (z * z)
    return (1 - step * (1 - 3 * step * (1 - 5 * step * (1 - 7 * step)))) / z


@lean_routine
def _kernel_bin_probability(
    value: float, centres: Floats, masses: Floats, width: float
) -> tuple[float, float]:
    """Sum the kernels upward from `value` and then downward, each way until the rest is slight."""
    above = 0
    while above < len(centres) and centres[above] < value:
        above += 1
    before, after = centres[max(above - 1, 0)], centres[min(above, len(centres) - 1)]
    # Terms are counted in a unit in which that of the nearest kernel does not underflow.
    gap = min(abs(before - value), abs(after - value))
    log_unit = _bin_probability(gap, width)[1] if gap > _FAR * width else 0.0
    weight = total(masses)
    result = visited = 0.0
    for start, stop, direction in ((above, len(centres), 1), (above - 1, -1, -1)):
        for point in range(start, stop, direction):
            term, log = _bin_probability(centres[point] - value, width)
            if log != log_unit:
                term *= math.exp(log - log_unit)
            result += term * masses[point]
            visited += masses[point]
            if term * (weight - visited) < _NEGLIGIBLE_SHARE * result:
                break
    return result / weight, log_unit
