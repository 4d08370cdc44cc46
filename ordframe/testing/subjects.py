"""Find the plugin that a name, a spec or "file.py:Class" stands for."""

from inspect import isclass
from itertools import chain
from typing import Any

from ordframe import registry
from ordframe.errors import UsageError, unknown_name
from ordframe.filter import Filter
from ordframe.lsm import LSM
from ordframe.metric import Metric
from ordframe.parameters import layers_in, parse_call
from ordframe.runtime.source_files import IN_FILE, class_in

_BASES = {"measure": "LSM", "learner": "BaseLearner", "filter": "Filter", "metric": "Metric"}
_REGISTRIES = {
    "measure": [registry.measures],
    "learner": [registry.learners, registry.wrappers],
    "filter": [registry.filters],
    "metric": [registry.metrics],
}
KINDS = tuple(_BASES)


def load(subject: Any, kind: str | None = None) -> Any:
    """Return a plugin from an instance, a class, a name, a spec or "file.py:Class".

    `kind` is one of `KINDS`. It is needed only for a name that two kinds have.
    """
    if kind not in (*KINDS, None):
        raise unknown_name("kind", kind, KINDS)
    if isinstance(subject, str):
        subject = _from_text(subject.strip(), kind)
    elif isclass(subject):
        subject = _from_class(subject, {})
    found = _kind_of(subject)
    if found is None or kind not in (found, None):
        bases = " or ".join(f"ordframe.{_BASES[each]}" for each in ([kind] if kind else KINDS))
        raise UsageError(f"{type(subject).__name__} must be a subclass of {bases}.")
    if found == "measure" and subject.features not in ("numeric", "nominal"):
        raise unknown_name("kind of features", subject.features, ["numeric", "nominal"])
    if found == "filter":
        subject._check_params()
    if found != "learner":
        return subject
    from ordframe.learner import check_all_params  # Slow to import, and measures do without it.

    learner = _as_learner(subject)
    check_all_params(learner)
    return learner


def _kind_of(subject: Any) -> str | None:
    for kind, base in {"measure": LSM, "filter": Filter, "metric": Metric}.items():
        if isinstance(subject, base):
            return kind
    return "learner" if hasattr(subject, "fit") else None


def _from_text(text: str, kind: str | None) -> Any:
    if text.endswith(".py"):
        return _from_class(class_in(text, None), {})
    calls = layers_in(text)
    name, arguments = parse_call(calls[0])
    if in_file := IN_FILE.fullmatch(name):
        if len(calls) > 1:
            return _as_learner(text)
        return _from_class(class_in(in_file["path"], in_file["name"]), arguments)
    names = {
        each: [name for source in _REGISTRIES[each] for name in source.names()]
        for each in ([kind] if kind else KINDS)
    }
    kinds = [each for each in names if name in names[each]]
    if not kinds:
        raise unknown_name(kind or "plugin", name, chain(*names.values()))
    if len(kinds) > 1:
        raise UsageError(f"{name} is a {' and a '.join(kinds)}. Give the kind, with --kind.")
    if kinds != ["learner"]:
        return _REGISTRIES[kinds[0]][0].create(text)
    is_bare_wrapper = len(calls) == 1 and name not in registry.learners.names()
    return _as_learner(f"{text}:stump" if is_bare_wrapper else text)


def _as_learner(spec: Any) -> Any:
    from ordframe.specs import as_learner

    return as_learner(spec)


def _from_class(cls: type, arguments: dict[str, Any]) -> Any:
    if missing := sorted(getattr(cls, "__abstractmethods__", ())):
        raise UsageError(f"{cls.__name__} must define {' and '.join(missing)}.")
    return registry.instantiate(cls, cls.__name__, arguments)
