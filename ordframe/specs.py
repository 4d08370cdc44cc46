"""Model specs such as "local(k=30):reptree(max_depth=3)", and the estimators that they name."""

from copy import copy
from typing import Any

from sklearn.base import clone

from ordframe import registry
from ordframe.data.classes import DETECT
from ordframe.data.columns import is_frame
from ordframe.data.costs import Costs
from ordframe.data.decisions import is_mode
from ordframe.errors import UsageError
from ordframe.learner import (
    BaseLearner,
    check_all_params,
    has_chosen_decision,
    layers,
    needs_order,
    requested_order,
    uses_order,
)
from ordframe.parameters import format_call


def model(spec: Any) -> BaseLearner:
    """Return a new estimator from LEARNER, WRAPPER:LEARNER, a Weka scheme or another estimator."""
    built: BaseLearner = as_learner(spec) if isinstance(spec, str) else clone(as_learner(spec))
    check_all_params(built)
    return built


def as_learner(spec: Any) -> BaseLearner:
    """Return a learner as it is, build one from a spec, or adapt a scikit-learn classifier."""
    learner: BaseLearner = spec if isinstance(spec, BaseLearner) else registry.create_model(spec)
    return learner


def detecting_model(spec: Any) -> BaseLearner:
    """Return a new estimator that, if it needs an order and names none, detects it in each fit."""
    built = model(spec)
    if not needs_order(built) or requested_order(built) is not None:
        return built
    depth, layer = next(each for each in enumerate(layers(built)) if uses_order(each[1]))
    if (parameter := "learner__" * depth + "order") in built.get_params():
        return built.set_params(**{parameter: DETECT})
    if layer.uses_order:
        raise UsageError(f"{describe(spec)} cannot detect an order. List the classes.")
    return _wrapped_to_decide(built, order=DETECT, decision=layer.decision)


def with_decision(estimator: BaseLearner, decision: Any) -> BaseLearner:
    """Return a model that picks its classes by `decision`, unless it was given one of its own."""
    if is_mode(decision) or has_chosen_decision(estimator):
        return estimator
    if "decision" in estimator.get_params(deep=False):
        return copy(estimator).set_params(decision=decision)
    return _wrapped_to_decide(estimator, decision=decision)


def _wrapped_to_decide(estimator: BaseLearner, **params: Any) -> BaseLearner:
    wrapped: BaseLearner = registry.wrappers.create(registry.DECIDE, learner=estimator, **params)
    return wrapped


def describe(estimator: Any) -> str:
    """Return the spec of an estimator, leaving out the parameters that have their default."""
    if isinstance(estimator, str):
        return estimator
    cls = type(estimator)
    if name := registry.wrappers.name_of(cls):
        return f"{_call(name, estimator)}:{describe(estimator.learner)}"
    if name := registry.learners.name_of(cls):
        return _call(name, estimator)
    return " ".join(repr(getattr(estimator, "adapted", estimator)).split())


def plain_parameter(value: Any) -> Any:
    """Return a range, an array or a frame of costs as lists, and anything else as it is."""
    if is_frame(value):
        return Costs.of(value).as_lists()
    if isinstance(value, range):
        return list(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _call(name: str, estimator: BaseLearner) -> str:
    settings = {
        key: plain_parameter(value) for key, value in estimator.get_params(deep=False).items()
    }
    changed = {
        key: settings[key]
        for key, parameter in registry.parameters_of(type(estimator)).items()
        if key != "learner" and settings[key] != parameter.default
    }
    return format_call(name, changed)
