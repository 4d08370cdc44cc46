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
    packages = _learner_packages()
    return [name for name in names if not (name in _SCIKIT_LEARN_TREES or _is_own(name, packages))]


def _learner_packages() -> set[str]:
    """Import every registered learner and wrapper, and return the packages that they are in."""
    packages = set()
    for registry in (learners, wrappers):
        for name in registry.names():
            with suppress(UsageError):  # A broken plugin matters only to the models that use it.
                packages.add(_package(registry.get(name).__module__))
    return packages


def _is_own(name: str, packages: set[str]) -> bool:
    """Whether a name is that of a learner or a plain record, defined in one of the packages."""
    module, _, class_name = name.rpartition(".")
    if _package(module) not in packages or module not in sys.modules:
        return False
    found = vars(sys.modules[module]).get(class_name)
    if not isinstance(found, type) or found.__module__ != module:
        return False
    return issubclass(found, BaseLearner) or is_dataclass(found) or _is_named_tuple(found)


def _is_named_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and hasattr(cls, "_fields")


def _package(module: str) -> str:
    return module.partition(".")[0]
