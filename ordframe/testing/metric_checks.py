"""The rules for a metric, each as a function of the metric and some predictions."""

import math
from collections.abc import Callable
from copy import copy, deepcopy
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.data.decisions import Decision
from ordframe.evaluation.metrics import Cost
from ordframe.evaluation.study import in_places
from ordframe.metric import ConfusionMetric, Metric, Predictions, RowMetric
from ordframe.testing.check import (
    Case,
    Check,
    Demand,
    Inconclusive,
    Stage,
    Suite,
    Violation,
    brief,
    presuming,
)
from ordframe.testing.fitting import ROUNDING
from ordframe.testing.landmarks import noisy_predictions
from ordframe.testing.scoring import as_number
from ordframe.testing.search import unused_copy
from ordframe.testing.strategies import scored_predictions

_ARRAYS = ("actual", "predicted", "probabilities", "weights")
_NEXT_TO_NOTHING = 1e-12
_REPAIR = "Decide what one class, an absent class and a probability of 0 are to score."


def gives_a_number(metric: Metric, predictions: Predictions) -> None:
    found = _ready(metric, predictions).score(deepcopy(predictions))
    if math.isinf(as_number(found, "The score", _REPAIR)):
        raise Violation(f"The score is {found}, of which no mean can be taken.\n{_REPAIR}")


def stays_within_limits(metric: Metric, predictions: Predictions) -> None:
    low, high = limits = _ready(metric, predictions).limits
    for name, rows in {
        "score": predictions,
        "score of perfect predictions": _perfect(predictions),
    }.items():
        found = _score(metric, rows)
        if not _is_close(found, min(max(found, low), high)) or low > high:
            raise Violation(f"The {name} is {found!r}, but its limits are {limits}.")


def prefers_perfect_predictions(metric: Metric, predictions: Predictions) -> None:
    found, perfect = _score(metric, predictions), _score(metric, _perfect(predictions))
    if _is_better(metric, found, perfect):
        _presume_repeatable(metric, predictions)
        raise Violation(
            f"These predictions score {found:.6g} and perfect ones {perfect:.6g}, but "
            f"higher_is_better is {metric.higher_is_better}."
        )


def not_constant(metric: Metric, predictions: Predictions) -> None:
    if _is_close(found := _score(metric, predictions), _score(metric, _perfect(predictions))):
        raise Violation(f"These predictions score {found!r}, the same as perfect ones.")


def deterministic(metric: Metric, predictions: Predictions) -> None:
    first, classes = _score(unused_copy(metric), predictions), np.arange(predictions.n_classes)
    # One instance scores every data set of an experiment, whatever its classes.
    for new_class in classes[::-1], classes + 1:
        used = unused_copy(metric)
        _score(used, _renumbered(_perfect(predictions), new_class))
        again = _ready(used, predictions).score(deepcopy(predictions))
        if not _is_close(first, again):
            raise Violation(f"The score was {first!r}, and after another call {again!r}.")


def leaves_inputs_unchanged(metric: Metric, predictions: Predictions) -> None:
    given, ready = deepcopy(predictions), _ready(metric, predictions)
    confusions = given.confusion[np.newaxis]
    with presuming():
        ready.score(given)
        ready.score_folds(given, np.array([0, len(given)]))
        if isinstance(ready, ConfusionMetric):
            ready.from_confusions(confusions)
    for name in _ARRAYS:
        if not np.array_equal(after := getattr(given, name), getattr(predictions, name)):
            raise Violation(f"It turned {name} into {brief(after)}.")
    if not np.array_equal(confusions[0], predictions.confusion):
        raise Violation(f"from_confusions turned the matrix into {brief(confusions[0])}.")


def ignores_row_order(metric: Metric, predictions: Predictions) -> None:
    rows = np.arange(len(predictions))
    for order in rows[::-1], np.roll(rows, 1):
        _require_same("Reordering the rows", metric, predictions, predictions[order])


def counts_weights_as_rows(metric: Metric, predictions: Predictions) -> None:
    # The copy stands beside its row, so that the order of the rows is not to blame.
    twice = predictions[np.r_[0, np.arange(len(predictions))]]
    halved = replace(twice, weights=twice.weights / np.r_[2, 2, np.ones(len(predictions) - 1)])
    _require_same("Halving the first row into two of half its weight", metric, predictions, halved)


def declares_its_use_of_order(metric: Metric, predictions: Predictions) -> None:
    if metric.uses_order:
        return
    # Ties between classes must be broken somehow, and that is no use of the order.
    votes = predictions.probabilities + np.sqrt(np.arange(2, 2 + predictions.n_classes)) / 1000
    untied = replace(predictions, probabilities=votes / votes.sum(axis=1, keepdims=True))
    classes = np.arange(predictions.n_classes)
    for new_class in np.roll(classes, 1), np.r_[1, 0, classes[2:]]:
        action = f"Although uses_order is False, renumbering the classes as {brief(new_class)}"
        _require_same(action, metric, untied, _renumbered(untied, new_class))


def declares_its_use_of_probabilities(metric: Metric, predictions: Predictions) -> None:
    if not metric.uses_probabilities:
        certain = np.eye(predictions.n_classes)[predictions.predicted]
        action = "Although uses_probabilities is False, making the predicted classes certain"
        _require_same(action, metric, predictions, replace(predictions, probabilities=certain))


def is_a_mean_if_it_says_so(metric: Metric, predictions: Predictions) -> None:
    if len(predictions) < 2 or not (metric.is_row_mean or isinstance(metric, RowMetric)):
        return
    power = 1 if metric.is_row_mean else getattr(metric, "power", 1)
    whole = _score(metric, predictions)
    for cut in {1, len(predictions) // 2}:
        parts = predictions[:cut], predictions[cut:]
        scores = np.array([_score(metric, part) for part in parts])
        mean = np.average(scores**power, weights=[part.weights.sum() for part in parts])
        if not _is_close(whole**power, mean):
            _presume_repeatable(metric, predictions)
            raise Violation(
                f"The rows before and from row {cut} score {brief(scores)}, but all together "
                f"{whole:.6g}, which is not their weighted mean.\n"
                "Heed the weights. If it is no mean over rows, leave is_row_mean False."
            )


def folds_equal_the_loop(metric: Metric, predictions: Predictions) -> None:
    size, ready = len(predictions), _ready(metric, predictions)
    starts = np.array([0, size // 3, size // 3, size - size // 3, size, size])
    folds = [predictions[start:stop] for start, stop in pairwise(starts)]
    looped = np.array([_score(metric, fold) if len(fold) else np.nan for fold in folds])
    batched = {"score_folds": (ready.score_folds(deepcopy(predictions), starts), looped)}
    if isinstance(ready, ConfusionMetric):
        has_rows = np.diff(starts) > 0
        stack = predictions.confusions(starts)[has_rows]
        batched["from_confusions"] = ready.from_confusions(stack), looped[has_rows]
    for method, (found, expected) in batched.items():
        if np.shape(found) != expected.shape or not _is_close(found, expected):
            _presume_repeatable(metric, predictions)
            raise Violation(
                f"For folds that start at {brief(starts)}, {method} gave {brief(found)}, but one "
                f"at a time they score {brief(expected)}."
            )


def keeps_the_place_of_absent_classes(metric: Metric, predictions: Predictions) -> None:
    """Take three classes as the ranks 0, 1, 3 and as 0, 2, 3, and then as perfect predictions."""
    low, high = (_renumbered(predictions, np.array([0, middle, 3])) for middle in (1, 2))
    filled = [Predictions.joined([each, _trace_of_every_class(4)]) for each in (low, high)]
    sees_the_gap = not _is_close(*(_score(metric, each) for each in filled))
    if sees_the_gap and _is_close(found := _score(metric, low), _score(metric, high)):
        raise Violation(
            f"It scores {found:.6g} whether the three classes have the ranks 0, 1, 3 or 0, 2, 3, "
            "although it heeds distances when every class has a row.\n"
            "Count the classes by predictions.n_classes: for scikit-learn, pass labels=."
        )
    full, gapped = (_score(metric, _perfect(each)) for each in (predictions, low))
    if _is_better(metric, full, gapped) and _is_better(
        metric, full, _score(metric, _perfect(high))
    ):
        raise Violation(
            f"Perfect predictions score {full:.6g}, but {gapped:.6g} if a class has no rows.\n"
            "Average over the classes that have rows."
        )


def names_a_decision(metric: Metric) -> None:
    Decision.of(metric.decision)


def _ready(metric: Metric, predictions: Predictions) -> Metric:
    """Return the metric, with costs if it waits for the user's."""
    if isinstance(metric, Cost) and metric.costs is None:
        metric = copy(metric)
        metric.use(2 - 2 * np.eye(predictions.n_classes))
    return metric


def _score(metric: Metric, predictions: Predictions) -> float:
    with presuming():
        found = as_number(_ready(metric, predictions).score(deepcopy(predictions)), "The score", "")
    if math.isinf(found):
        raise Inconclusive("the score is infinite")
    return found


def _is_close(first: float | Floats, second: float | Floats) -> bool:
    return np.allclose(first, second, rtol=ROUNDING, atol=ROUNDING, equal_nan=True)


def _is_better(metric: Metric, first: float, second: float) -> bool:
    return not _is_close(first, second) and (first > second) == bool(metric.higher_is_better)


def _presume_repeatable(metric: Metric, predictions: Predictions) -> None:
    if len({_score(metric, predictions) for _ in range(4)}) > 1:
        raise Inconclusive("the scores are not repeatable")


def _require_same(action: str, metric: Metric, plain: Predictions, altered: Predictions) -> None:
    before, after = _score(metric, plain), _score(metric, altered)
    if not _is_close(before, after):
        _presume_repeatable(metric, plain)
        raise Violation(f"{action} took the score from {before:.6g} to {after:.6g}.")


def _perfect(predictions: Predictions) -> Predictions:
    certain = np.eye(predictions.n_classes)[predictions.actual]
    return replace(predictions, predicted=predictions.actual, probabilities=certain)


def _renumbered(predictions: Predictions, new_class: Ints) -> Predictions:
    probabilities = in_places(predictions.probabilities, new_class, new_class.max() + 1)
    actual, predicted = new_class[predictions.actual], new_class[predictions.predicted]
    return Predictions(actual, predicted, probabilities, predictions.weights)


def _trace_of_every_class(n_classes: int) -> Predictions:
    classes = np.arange(n_classes)
    return Predictions(classes, classes, np.eye(n_classes), np.full(n_classes, _NEXT_TO_NOTHING))


def as_drawn(predictions: Predictions) -> Case:
    return {"predictions": predictions}


def _check(name: str, rule: str, test: Callable[..., None]) -> Check:
    return Check(name, rule, test, as_drawn, Stage.SHARED)


_ORDINARY = partial(noisy_predictions, n_rows=40, n_classes=3)
_CHECKS = [
    _check("never NaN", "Any rows get a finite number, even rows of one class.", gives_a_number),
    _check("within limits", "No score lies beyond its limits.", stays_within_limits),
    _check(
        "direction",
        "No predictions beat perfect ones, by higher_is_better.",
        prefers_perfect_predictions,
    ),
    Check(
        "not constant",
        "Some predictions score less well than perfect ones.",
        not_constant,
        as_drawn,
        Stage.PLAIN,
        Demand.ONCE,
    ),
    _check("deterministic", "The same rows always get the same score.", deterministic),
    _check("inputs unchanged", "The predictions are only read.", leaves_inputs_unchanged),
    _check("row order", "Reordering the rows changes nothing.", ignores_row_order),
    _check("weights as counts", "A row of weight 2 counts as two rows.", counts_weights_as_rows),
    _check(
        "order declared",
        "Unless uses_order is set, the numbering of the classes changes nothing.",
        declares_its_use_of_order,
    ),
    _check(
        "probabilities declared",
        "Unless uses_probabilities is set, they change nothing.",
        declares_its_use_of_probabilities,
    ),
    _check(
        "row mean",
        "With is_row_mean, the score is the weighted mean of its parts' scores.",
        is_a_mean_if_it_says_so,
    ),
    _check(
        "batched equals looped",
        "Folds score the same together as one at a time, and an empty one scores NaN.",
        folds_equal_the_loop,
    ),
    Check(
        "absent class",
        "A class with no rows keeps its rank, and costs nothing.",
        keeps_the_place_of_absent_classes,
        as_drawn,
        Stage.OWN,
        examples=[_ORDINARY],
    ),
    Check(
        "known decision",
        "Its decision is one that models can follow.",
        names_a_decision,
        stages=Stage.OWN,
        examples=[{}],
    ),
]


@cache
def metric_suite() -> Suite:
    """Return the checks and examples for metrics."""
    return Suite(
        kind="metric",
        checks=_CHECKS,
        strategies=dict.fromkeys(Stage.DRAWN, scored_predictions()),
        landmarks={
            Stage.PLAIN: [_ORDINARY],
            Stage.LARGE: [partial(noisy_predictions, n_rows=3_000, n_classes=20)],
        },
        n_examples=200,
        typical_call=lambda metric: _score(metric, _ORDINARY()),
    )
