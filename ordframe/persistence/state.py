"""A model as JSON and plain arrays, and back again.

A learner is stored under its registry name, with its parameters, a state version and its state.
A filter is stored likewise, and its state is its other attributes.
A value that JSON lacks becomes an object whose first key says what it is, as in {"tuple": [1, 2]}.
"""

import io
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from importlib import import_module
from typing import Any

import numpy as np

from ordframe import registry
from ordframe.arrays import Schema
from ordframe.data import Attribute
from ordframe.data.attribute import DeclaredSchema
from ordframe.data.classes import Classes
from ordframe.encoding import Encoding, Standardised
from ordframe.errors import DataError, UsageError
from ordframe.filter import Filter, new_filter
from ordframe.learner import BaseLearner, check_all_params, learned_in, record_columns
from ordframe.meta.adapter import ScikitLearner
from ordframe.persistence import foreign
from ordframe.runtime.kernels.trees import Ensemble
from ordframe.runtime.source_files import IN_FILE
from ordframe.specs import as_learner, describe, plain_parameter

# These names, and the names of the classes' fields, are part of the format.
_RECORDS: dict[str, type] = {
    "attribute": Attribute,
    "declared_schema": DeclaredSchema,
    "encoding": Encoding,
    "ensemble": Ensemble,
    "schema": Schema,
    "standardised": Standardised,
}
_RECORD_NAMES = {cls: name for name, cls in _RECORDS.items()}
_REGISTRIES: dict[type, Sequence[registry.Registry]] = {
    BaseLearner: (registry.learners, registry.wrappers),
    Filter: (registry.filters,),
}
_NOT_INSTALLED = registry.UNPACKAGED, registry.SOURCE_FILE
_PLACE = "\0ordframe part "
"""With a number, the text that stands for one of ordframe's objects inside a foreign one."""
_DEFAULT_ATTRIBUTE = vars(Attribute(""))


def summary(model: BaseLearner) -> dict[str, Any]:
    """Return what a fitted model is, needs and predicts, as plain values."""
    return {
        "model": describe(model),
        "target": model.target_.name,
        "classes": list(model.target_.labels),
        "has_order": model.order_ is not None,
        "features": list(map(_declaration, model.features_)),
    }


def _declaration(attribute: Attribute) -> dict[str, Any]:
    """Return an attribute's name and type, and whatever else is not as it is by default."""
    declared = {"name": attribute.name, "type": attribute.type}
    if vars(attribute) == _DEFAULT_ATTRIBUTE | declared:
        return declared
    changed = {
        key: value for key, value in vars(attribute).items() if value != _DEFAULT_ATTRIBUTE[key]
    }
    return declared | changed


class Writer:
    """Turns a model into JSON, and gathers the arrays that the JSON names."""

    def __init__(self) -> None:
        self.members: dict[str, bytes] = {}
        self.has_foreign_parts = False
        """Whether anything in the model is not ordframe's own, and so might not load."""

    def model(self, model: BaseLearner) -> dict[str, Any]:
        is_fitted = model.__sklearn_is_fitted__()
        stored = summary(model) if is_fitted else {}
        stored |= self._identity(type(model), BaseLearner)
        given = model.get_params(deep=False).items()
        parameters = {name: _without_file_names(name, value) for name, value in given}
        stored["parameters"] = self._named(parameters, _listed)
        if is_fitted or learned_in(model, vars(model)):
            stored["state_version"] = model.state_version
            stored["state"] = self._named(model._get_state())
        if is_fitted:
            stored["class_values"] = self.value(model.classes_[np.argsort(model.class_codes_)])
            stored["class_shares"] = self.value(model.class_shares_)
            stored["feature_ranges"] = self.value(model.feature_ranges_)
            stored["target_attribute"] = _declaration(model.target_)
            stored["n_input_columns"] = getattr(model, "n_features_in_", None)
            stored["input_columns"] = self.value(getattr(model, "feature_names_in_", None))
        return stored

    def value(self, value: Any) -> Any:
        kind = type(value)
        if isinstance(value, np.generic) and kind in (np.bool_, np.int64, np.float64, np.str_):
            return self.value(value.item())
        if kind is float and not math.isfinite(value):
            return {"float": str(value)}
        if value is None or kind in (bool, int, float, str):
            return value
        if kind is list:
            return list(map(self.value, value))
        if kind is tuple:
            return {"tuple": list(map(self.value, value))}
        if kind is dict:
            return {"dict": [list(map(self.value, item)) for item in value.items()]}
        if kind is bytes:
            return {"bytes": self._member("bin", value)}
        if kind is np.ndarray and not value.dtype.hasobject:
            return {"array": self._array(value)}
        if kind is np.ndarray and value.dtype == object:
            return {"objects": self.value(value.ravel().tolist()), "shape": value.shape}
        if isinstance(value, np.generic):
            return {"scalar": self._array(np.asarray(value))}
        if _is_of_pandas(value, "Interval"):
            return {"interval": self.value([value.left, value.right, value.closed])}
        if _is_of_pandas(value, "Timestamp", "Timedelta"):
            return {kind.__name__.lower(): value.isoformat()}
        if kind in _RECORD_NAMES:
            parts = {each.name: getattr(value, each.name) for each in fields(value) if each.init}
            return {"record": _RECORD_NAMES[kind], "fields": self._named(parts)}
        if isinstance(value, BaseLearner):
            return {"model": self.model(value)}
        if isinstance(value, Filter):
            return {"filter": self._filter(value)}
        return self._foreign(value)

    def _filter(self, given: Filter) -> dict[str, Any]:
        parameters = given.get_parameters()
        state = {name: part for name, part in vars(given).items() if name not in parameters}
        parts = {"parameters": self._named(parameters, _listed), "state": self._named(state)}
        return self._identity(type(given), Filter) | parts

    def _identity(self, cls: type, base: type) -> dict[str, str]:
        if cls is ScikitLearner:
            return {"adapter": "scikit-learn"}
        for names in _REGISTRIES[base]:
            if entry := names.entry_of(cls):
                self.has_foreign_parts |= entry.origin != registry.BUILT_IN
                # Another script may import the class without registering it.
                hint = {"class": cls.__name__} if entry.origin in _NOT_INSTALLED else {}
                return {names.kind: entry.name, **hint}
        self.has_foreign_parts = True
        return {"class": cls.__name__, "module": cls.__module__}

    def _named(
        self, parts: Mapping[str, Any], prepare: Callable[[Any], Any] = lambda part: part
    ) -> dict[str, Any]:
        return {name: self.value(prepare(part)) for name, part in parts.items()}

    def _array(self, array: Any) -> str:
        content = io.BytesIO()
        # The view drops any metadata from the type, which NumPy would warn of.
        np.save(content, array.view(np.lib.format.drop_metadata(array.dtype)), allow_pickle=False)
        return self._member("npy", content.getvalue())

    def _foreign(self, value: Any) -> dict[str, Any]:
        """Store an object with skops, but whatever it holds of ordframe's in the usual way."""
        self.has_foreign_parts = True
        own: list[Any] = []

        def set_aside(part: Any) -> Any:
            if not (isinstance(part, BaseLearner | Filter) or type(part) in _RECORD_NAMES):
                return part
            own.append(self.value(part))
            return f"{_PLACE}{len(own) - 1}"

        content = foreign.dumps(foreign.mapped(value, set_aside))
        return {"skops": self._member("skops", content), "parts": own}

    def _member(self, ending: str, content: bytes) -> str:
        name = f"state/{len(self.members)}.{ending}"
        self.members[name] = content
        return name


class Reader:
    """Undoes `Writer`. It makes only registered or imported learners and filters."""

    def __init__(self, members: Mapping[str, bytes], trusted: Sequence[str]) -> None:
        self._members, self._trusted = members, trusted

    def model(self, stored: Mapping[str, Any]) -> BaseLearner:
        model: BaseLearner = _class_of(stored, BaseLearner)(**self._named(stored["parameters"]))
        check_all_params(model)
        if "state" in stored:
            restore_state(model, self._named(stored["state"]), stored["state_version"])
        if "class_values" in stored:
            target, values = (
                Attribute(**stored["target_attribute"]),
                self.value(stored["class_values"]),
            )
            features = [Attribute(**declared) for declared in stored["features"]]
            record_columns(model, features, Classes(target, np.empty(0, np.int64), values))
            model.class_shares_ = self.value(stored["class_shares"])
            model.feature_ranges_ = self.value(stored["feature_ranges"])
            model.n_features_in_ = stored["n_input_columns"]
            if stored["input_columns"] is not None:
                model.feature_names_in_ = self.value(stored["input_columns"])
        return model

    def value(self, stored: Any) -> Any:
        match stored:
            case list():
                return list(map(self.value, stored))
            case {"float": text}:
                return float(text)
            case {"tuple": items}:
                return tuple(map(self.value, items))
            case {"dict": items}:
                return dict(map(self.value, items))
            case {"bytes": name}:
                return self._members[name]
            case {"array": name} | {"scalar": name}:
                array = np.lib.format.read_array(
                    io.BytesIO(self._members[name]), allow_pickle=False
                )
                return array if "array" in stored else array[()]
            case {"objects": items, "shape": shape}:
                return np.fromiter(map(self.value, items), object, len(items)).reshape(shape)
            case {"interval": parts}:
                return _pandas().Interval(*self.value(parts))
            case {"timestamp": text}:
                return _pandas().Timestamp(text)
            case {"timedelta": text}:
                return _pandas().Timedelta(text)
            case {"record": name, "fields": parts}:
                return _RECORDS[name](**self._named(parts))
            case {"model": model}:
                return self.model(model)
            case {"filter": parts}:
                return self._filter(parts)
            case {"skops": name, "parts": parts}:
                own = {f"{_PLACE}{at}": part for at, part in enumerate(self.value(parts))}
                value = foreign.loads(self._members[name], self._trusted)
                return foreign.mapped(
                    value, lambda part: own.get(part, part) if type(part) is str else part
                )
            case dict():
                raise ValueError(f"an unknown kind of value, {list(stored)}")
        return stored

    def _filter(self, stored: Mapping[str, Any]) -> Filter:
        restored: Filter = _class_of(stored, Filter)(**self._named(stored["parameters"]))
        _check_no_method_in(stored["state"], type(restored))
        vars(restored).update(self._named(stored["state"]))
        restored._check_params()
        return restored

    def _named(self, parts: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self.value(part) for name, part in parts.items()}


def restore_state(model: BaseLearner, state: dict[str, Any], version: int) -> None:
    """Hand a learner its stored state, which may replace no parameter and no method."""
    cls = type(model)
    if version > cls.state_version:
        raise DataError(
            f"it holds version {version} of the state of {cls.__name__}, and the installed one "
            f"reads up to version {cls.state_version}. Upgrade the package that provides it."
        )
    _check_no_method_in(state, cls)
    model._set_state(state, version)
    check_all_params(model)


def _check_no_method_in(state: Mapping[str, Any], cls: type) -> None:
    if any(callable(getattr(cls, name, None)) for name in state):
        raise ValueError("the state replaces a method")


def _without_file_names(name: str, parameter: Any) -> Any:
    """Return a spec with "file.py:Class" as its object, since loading runs no file."""
    if name in ("learner", "filter") and isinstance(parameter, str) and IN_FILE.search(parameter):
        return new_filter(parameter) if name == "filter" else as_learner(parameter)
    return parameter


def _pandas() -> Any:
    """Import pandas only for a model that needs it, since that is slow."""
    return import_module("pandas")


def _is_of_pandas(value: Any, *kinds: str) -> bool:
    return type(value).__module__.startswith("pandas") and type(value).__name__ in kinds


def _listed(parameter: Any) -> Any:
    """Return an `order` that is a range or of pandas, or a frame of costs, as a list."""
    is_of_pandas = type(parameter).__module__.startswith("pandas")
    return plain_parameter(parameter) if is_of_pandas or type(parameter) is range else parameter


def _class_of(stored: Mapping[str, Any], base: type) -> Any:
    if "adapter" in stored and base is BaseLearner:
        return ScikitLearner
    registries = _REGISTRIES[base]
    for names in registries:
        if stored.get(names.kind) in names.names():
            try:
                return names.get(stored[names.kind])
            except UsageError as fault:
                raise DataError(str(fault)) from fault
        for entry in names.entries():  # The user has named its file in this process.
            if entry.name == stored.get(names.kind):
                return entry.target
    found = {
        cls
        for cls in _descendants(base)
        if cls.__name__ == stored.get("class")
        and stored.get("module") in (None, cls.__module__)
        and getattr(sys.modules.get(cls.__module__), cls.__name__, None) is cls
    }
    if len(found) != 1:
        named = [stored[names.kind] for names in registries if names.kind in stored]
        raise DataError(
            f"it holds the {registries[0].kind} {named[0] if named else stored['class']!r}, which "
            "is not known here. Install the plugin that provides it, or name its file with "
            "--plugin FILE.py. In Python, import the module that defines it."
        )
    return found.pop()


def _descendants(cls: type) -> list[type]:
    children: list[type] = cls.__subclasses__()
    return [each for child in children for each in (child, *_descendants(child))]
