"""Which types a model file may hold, beyond the arrays and estimators that skops trusts."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import is_dataclass

from ordframe.errors import UsageError
from ordframe.learner import BaseLearner
from ordframe.registry import learners, wrappers

# skops leaves these out because damaged nodes would crash it. The file's checksum rules that out.
_SCIKIT_LEARN_TREES = {
    "sklearn.tree._tree.Tree",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
}


def refused_types(names: Iterable[str]) -> list[str]:
    """Return those of the dotted names that may not be loaded. No name causes an import."""
    homes = _learner_modules()
    return [name for name in names if not (name in _SCIKIT_LEARN_TREES or _is_own(name, homes))]


def _learner_modules() -> set[str]:
    """Import every registered learner and wrapper, and return the modules that define them."""
    modules = set()
    for registry in (learners, wrappers):
        for name in registry.names():
            with suppress(UsageError):  # A broken plugin matters only to the models that use it.
                modules.add(registry.get(name).__module__)
    return modules


def _is_own(name: str, homes: set[str]) -> bool:
    """Whether it names a learner, a class beside a registered one, or a record in its package."""
    module, _, class_name = name.rpartition(".")
    found = vars(sys.modules[module]).get(class_name) if sys.modules.get(module) else None
    if not isinstance(found, type) or found.__module__ != module:
        return False
    if issubclass(found, BaseLearner) or module in homes:
        return True
    is_record = is_dataclass(found) or (issubclass(found, tuple) and hasattr(found, "_fields"))
    return is_record and _package(module) in map(_package, homes)


def _package(module: str) -> str:
    return module.partition(".")[0]
