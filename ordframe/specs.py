"""Model specs such as "local(k=30):reptree(max_depth=3)", and the estimators that they name."""

from typing import Any

from sklearn.base import clone

from ordframe import registry
from ordframe.data.classes import DETECT
from ordframe.errors import UsageError
from ordframe.learner import BaseLearner, check_all_params, layers, requested_order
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
    uses_order = [layer.uses_order for layer in layers(built)]
    if any(uses_order) and requested_order(built) is None:
        parameter = "learner__" * uses_order.index(True) + "order"
        if parameter not in built.get_params():
            raise UsageError(f"{describe(spec)} cannot detect an order. List the classes.")
        built.set_params(**{parameter: DETECT})
    return built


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


def _call(name: str, estimator: BaseLearner) -> str:
    settings = {
        key: value.tolist() if hasattr(value, "tolist") else value
        for key, value in estimator.get_params(deep=False).items()
    }
    changed = {
        key: settings[key]
        for key, parameter in registry.parameters_of(type(estimator)).items()
        if key != "learner" and settings[key] != parameter.default
    }
    return format_call(name, changed)
