"""Model specs such as "local(k=30):reptree(max_depth=3)", and the estimators that they name."""

from typing import Any

import numpy as np
from sklearn.base import clone

from ordframe import registry
from ordframe.data import Dataset
from ordframe.errors import UsageError, excerpt, listing
from ordframe.inputs.classes import Classes, detects
from ordframe.learner import BaseLearner
from ordframe.meta.adapter import ScikitLearner
from ordframe.parameters import format_call, parse_call, split_outside_brackets
from ordframe.reordered import Reordered


def model(spec: Any) -> BaseLearner:
    """Return a new estimator from LEARNER, WRAPPER:LEARNER, a Weka scheme or another estimator."""
    built = _parse(spec) if isinstance(spec, str) else clone(as_learner(spec))
    built._check_all_params()
    return built


def as_learner(spec: Any) -> BaseLearner:
    """Return a learner as it is, build one from a spec, or adapt a scikit-learn classifier."""
    if isinstance(spec, BaseLearner):
        return spec
    if isinstance(spec, str):
        return _parse(spec)
    if isinstance(spec, type):
        raise UsageError(f"A model must be an instance: write {spec.__name__}(), with brackets.")
    if not (hasattr(spec, "get_params") and hasattr(spec, "predict_proba")):
        raise UsageError(
            f"{type(spec).__name__} cannot serve as a model. Give "
            'a spec such as "reptree", or a scikit-learn classifier that has predict_proba. '
            "CalibratedClassifierCV adds that to any classifier."
        )
    return ScikitLearner(spec)


def array_model(spec: Any, data: Dataset) -> BaseLearner:
    """Return a checked model whose private methods take `data.y` and follow `data.classes`."""
    learner = model(spec)
    ranked = learner._order_classes(Classes.declared_in(data))
    if detects(learner._requested_order()):
        return Reordered(learner, None)
    codes = ranked.places_among(data.classes)
    if (codes < 0).any():
        raise UsageError(
            f"The order of {describe(learner)} names classes that {excerpt(data.name)} does not "
            f"declare. Use only {listing(data.classes)}."
        )
    is_declared_order = np.array_equal(codes, np.arange(len(data.classes)))
    return learner if is_declared_order else Reordered(learner, codes)


def describe(estimator: Any) -> str:
    """Return the spec of an estimator, leaving out the parameters that have their default."""
    if isinstance(estimator, str):
        return estimator
    if isinstance(estimator, Reordered):
        return describe(estimator.learner)
    if isinstance(estimator, ScikitLearner):
        return describe(estimator.estimator)
    cls = type(estimator)
    if name := registry.wrappers.name_of(cls):
        return f"{_call(name, estimator)}:{describe(estimator.learner)}"
    if name := registry.learners.name_of(cls):
        return _call(name, estimator)
    return " ".join(repr(estimator).split())


def _parse(spec: str) -> BaseLearner:
    from ordframe.weka.schemes import is_scheme, parse_scheme

    if is_scheme(spec):
        return parse_scheme(spec)
    *outer, innermost = calls = split_outside_brackets(spec, ":")
    if not all(calls):
        raise UsageError(f"Cannot read the model {spec!r}. Write LEARNER or WRAPPER:LEARNER.")
    name = parse_call(innermost)[0]
    if name in registry.wrappers.names() and name not in registry.learners.names():
        raise UsageError(f"{name} wraps a learner. Name one, as in {innermost}:reptree.")
    built: BaseLearner = registry.learners.create(innermost)
    for call in reversed(outer):
        built = registry.wrappers.create(call, learner=built)
    return built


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
