"""The metrics over class labels: as a function, and as scikit-learn scorers."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import MetadataRequest

from ordframe.arrays import Floats, Ints
from ordframe.data.classes import Classes, detects, listed_in
from ordframe.data.labels import BOOLEANS
from ordframe.data.observations import read_classes
from ordframe.errors import DataError, UsageError, counted, listing
from ordframe.evaluation.aims import load_costs
from ordframe.evaluation.metrics import Cost
from ordframe.evaluation.plugin import COST, find_metric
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
    costs: Any = None,
) -> float:
    """Return a metric of predicted labels, or of probabilities with their columns in rank order.

    `order` may be left out if `y_true` is an ordered Categorical, or the labels are consecutive
    whole numbers. `costs` is for the metric "cost".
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
    actual, weights = read_classes(None, y_true, sample_weight, n_rows, _listed_order(order))
    if (stated := _stated_order(order, actual, y_true)) is not None:
        actual = actual.in_order(stated)
    else:
        actual = _with_all_classes(found, actual, [] if y_pred is None else y_pred)
        if found.uses_order and not _are_consecutive(actual):
            raise UsageError(
                f"Classes may lie between the labels {listing(actual.labels)}. {_GIVE_ORDER}"
            )
    if probabilities is not None:
        probabilities = np.asarray(probabilities, dtype=np.float64)
        if probabilities.shape != (n_rows, len(actual)):
            raise DataError(
                f"probabilities has the shape {probabilities.shape}, but there are {n_rows} rows "
                f"and the classes {listing(actual.labels)}. {_GIVE_ORDER}"
            )
    return _score(_with_costs(found, costs, actual), actual, weights, y_pred, probabilities)


def scorer(metric: str, order: Any = None, *, costs: Any = None) -> "Scorer":
    """Return a metric for scikit-learn's `scoring=`, negated if lower is better.

    `order` may be left out if the estimator has one, or the labels are numbers or an ordered
    Categorical.
    """
    _listed_order(order)
    return Scorer(find_metric(metric), metric, order, None if costs is None else load_costs(costs))


@dataclass(eq=False, repr=False)
class Scorer:
    """Unlike `make_scorer`'s, it sees the estimator's classes, of which a fold may lack some."""

    metric: Metric
    name: str
    order: Any
    costs: Any = None
    weight_request: bool | str | None = True

    def __call__(self, estimator: Any, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        predicted = estimator.predict(X)
        known = getattr(estimator, "classes_", predicted)
        listed = _listed_order(self.order) or list(known)
        actual, weights = read_classes(X, y, sample_weight, len(predicted), listed)
        order = _stated_order(self.order, actual, y) or _own_order(estimator)
        actual = actual.in_order(order) if order else _with_all_classes(self.metric, actual, known)
        probabilities = None
        if self.metric.uses_probabilities:
            probabilities = np.zeros((len(predicted), len(actual)))
            probabilities[:, _ranks_of(known, actual)] = estimator.predict_proba(X)
        value = _score(
            _with_costs(self.metric, self.costs, actual), actual, weights, predicted, probabilities
        )
        return value if self.metric.higher_is_better else -value

    def __repr__(self) -> str:
        return f"scorer({self.name!r}, order={self.order!r})"

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Say whether metadata routing is to pass the weights, or under which name."""
        self.weight_request = sample_weight
        return self

    def get_metadata_routing(self) -> Any:
        """Ask for the weights. Metadata routing passes none to a scorer that does not."""
        request = MetadataRequest(owner=repr(self))
        request.score.add_request(param="sample_weight", alias=self.weight_request)
        return request

    def _accept_sample_weight(self) -> bool:
        """A search with several scorers asks each of them this."""
        return True


def _score(
    metric: Metric, actual: Classes, weights: Floats, predicted: Any, probabilities: Floats | None
) -> float:
    if probabilities is None:
        ranks = _ranks_of(predicted, actual)
        probabilities = np.eye(len(actual))[ranks]
    else:
        ranks = probabilities.argmax(axis=1) if predicted is None else _ranks_of(predicted, actual)
    scored = Predictions(actual.codes, ranks, probabilities, weights).scored
    if not len(scored):
        raise DataError("No row has both a class and a weight above zero. Label some rows.")
    return metric.score(scored)


def _with_costs(metric: Metric, costs: Any, actual: Classes) -> Metric:
    if costs is None or not isinstance(metric, Cost):
        return metric
    return find_metric(COST, costs=load_costs(costs).for_classes(actual.attribute).matrix)


def _listed_order(order: Any) -> list[Any]:
    if detects(order):
        raise UsageError(f"A metric cannot detect an order. {_GIVE_ORDER}")
    return listed_in(order)


def _stated_order(order: Any, actual: Classes, y: Any) -> list[Any] | None:
    """Return the order that is given or declared. Numbers that merely occur may have gaps."""
    is_declared = y is None or getattr(getattr(y, "dtype", None), "ordered", False)
    return _listed_order(order) or (actual.labels if is_declared and actual.has_order else None)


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


def _with_all_classes(metric: Metric, actual: Classes, others: Any) -> Classes:
    """Add the labels that only the model has, and put them all in ascending order."""
    found = Classes.of(others, actual.labels).labels if len(others) else []
    added = [label for label, at in zip(found, actual.places_of(found), strict=True) if at < 0]
    together = Classes.of([*actual.labels, *added], actual.labels)
    if metric.uses_order and not together.has_order:
        raise DataError(f"The classes {listing(together.labels)} have no order. {_GIVE_ORDER}")
    return actual.in_order(together.labels)


def _are_consecutive(classes: Classes) -> bool:
    return classes.labels == BOOLEANS or bool((np.diff([*map(float, classes.labels)]) == 1).all())


def _ranks_of(values: Any, classes: Classes) -> Ints:
    found = Classes.of(values, classes.labels)
    if (found.codes < 0).any():
        raise DataError("A predicted label is missing. Give one for each row.")
    places = classes.places_of(found.labels)
    if strays := [found.labels[code] for code in found.used() if places[code] < 0]:
        raise DataError(
            f"The order {listing(classes.labels)} leaves out {listing(strays)}. {_GIVE_ORDER}"
        )
    return places[found.codes]
