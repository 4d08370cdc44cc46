"""The metrics over class labels: as a function, and as scikit-learn scorers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from ordframe.arrays import Bools, Floats, Ints
from ordframe.errors import DataError, UsageError, counted, listing
from ordframe.evaluation.plugin import find_metric
from ordframe.inputs.classes import Classes, check_order, detects
from ordframe.inputs.training import read_target
from ordframe.metric import Metric, Predictions

_GIVE_ORDER = "List all the classes from lowest to highest with order=[...]."


def score(
    metric: str,
    y_true: Any,
    y_pred: Any = None,
    *,
    probabilities: Any = None,
    order: Any = None,
    sample_weight: Any = None,
) -> float:
    """Return a metric of predicted labels, or of probabilities with their columns in rank order.

    `order` may be left out if `y_true` is an ordered Categorical, or the labels are consecutive
    whole numbers.
    """
    found = find_metric(metric)
    if probabilities is None and (found.uses_probabilities or y_pred is None):
        needed = "probabilities=" if found.uses_probabilities else "y_pred"
        raise UsageError(f"The metric {metric!r} needs {needed}.")
    n_rows = len(probabilities if y_pred is None else y_pred)
    if len(y_true) != n_rows:
        raise DataError(
            f"There are {len(y_true)} actual classes but {counted(n_rows, 'prediction')}. "
            "Give one for each."
        )
    actual, weights = read_target(None, n_rows, y_true, sample_weight)
    labels = _stated_order(order, actual)
    if labels is None:
        labels = _all_labels(found, actual, [] if y_pred is None else np.unique(y_pred))
        if found.uses_order and (np.diff(np.array(labels, dtype=float)) != 1).any():
            raise UsageError(f"Classes may lie between the labels {_listed(labels)}. {_GIVE_ORDER}")
    if probabilities is not None:
        probabilities = np.asarray(probabilities, dtype=np.float64)
        if probabilities.shape != (n_rows, len(labels)):
            raise DataError(
                f"probabilities has the shape {probabilities.shape}, but there are {n_rows} rows "
                f"and the classes {_listed(labels)}. {_GIVE_ORDER}"
            )
    return _score(found, labels, actual, weights, y_pred, probabilities)


def scorer(metric: str, order: Any = None) -> "Scorer":
    """Return a metric for scikit-learn's `scoring=`, negated if lower is better.

    `order` may be left out if the estimator has one, or the labels are numbers or an ordered
    Categorical.
    """
    _check_listed(order)
    return Scorer(find_metric(metric), metric, order)


@dataclass(frozen=True, eq=False, repr=False)
class Scorer:
    """Unlike `make_scorer`'s, it sees the estimator's classes, of which a fold may lack some."""

    metric: Metric
    name: str
    order: Any

    def __call__(self, estimator: Any, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        predicted = estimator.predict(X)
        actual, weights = read_target(X, len(predicted), y, sample_weight)
        known = getattr(estimator, "classes_", predicted)
        labels = _stated_order(self.order, actual) or _own_order(estimator)
        labels = labels or _all_labels(self.metric, actual, np.unique(known))
        probabilities = None
        if self.metric.uses_probabilities:
            probabilities = np.zeros((len(predicted), len(labels)))
            probabilities[:, _ranks_of(known, labels)] = estimator.predict_proba(X)
        value = _score(self.metric, labels, actual, weights, predicted, probabilities)
        return value if self.metric.higher_is_better else -value

    def __repr__(self) -> str:
        return f"scorer({self.name!r}, order={self.order!r})"

    def _accept_sample_weight(self) -> bool:
        """A search with several scorers asks each of them this."""
        return True


def _score(
    metric: Metric,
    labels: list[Any],
    actual: Classes,
    weights: Floats,
    predicted: Any,
    probabilities: Floats | None,
) -> float:
    rows = weights > 0
    if probabilities is None:
        ranks = _ranks_of(predicted, labels)
        probabilities = np.eye(len(labels))[ranks]
    else:
        ranks = probabilities.argmax(axis=1) if predicted is None else _ranks_of(predicted, labels)
    actual_ranks = _ranks(actual, labels, rows)
    return metric.score(Predictions(actual_ranks, ranks[rows], probabilities[rows], weights[rows]))


def _check_listed(order: Any) -> None:
    if detects(order):
        raise UsageError(f"A metric cannot detect an order. {_GIVE_ORDER}")
    check_order(order)


def _stated_order(order: Any, actual: Classes) -> list[Any] | None:
    _check_listed(order)
    if order is not None:
        return list(order)
    return list(actual.labels) if actual.has_order and not actual.may_be_continuous else None


def _own_order(estimator: Any) -> list[Any] | None:
    """Return a fitted model's order, unless it is that of the numbers that it happened to see."""
    if isinstance(estimator, Pipeline):
        return _own_order(estimator[-1])
    if hasattr(estimator, "best_estimator_"):
        return _own_order(estimator.best_estimator_)
    order = getattr(estimator, "order_", None)
    if order is None or (order.dtype.kind in "biuf" and (order[1:] > order[:-1]).all()):
        return None
    return list(order)


def _all_labels(metric: Metric, actual: Classes, others: Any) -> list[Any]:
    together = Classes.found_in([*actual.labels, *others])
    if metric.uses_order and not together.has_order:
        raise DataError(f"The classes {_listed(together.labels)} have no order. {_GIVE_ORDER}")
    return list(together.labels)


def _ranks_of(values: Any, labels: list[Any]) -> Ints:
    found = Classes.found_in(values)
    if (found.codes < 0).any():
        raise DataError("A predicted label is missing. Give one for each row.")
    return _ranks(found, labels, slice(None))


def _ranks(classes: Classes, labels: list[Any], rows: Bools | slice) -> Ints:
    codes = classes.codes[rows]
    ranks = classes.places_among([str(label) for label in labels])[codes]
    if (ranks < 0).any():
        strays = _listed(classes.labels[np.unique(codes[ranks < 0])])
        raise DataError(f"The order {_listed(labels)} leaves out {strays}. {_GIVE_ORDER}")
    return ranks


def _listed(labels: Any) -> str:
    return listing([str(label) for label in labels])
