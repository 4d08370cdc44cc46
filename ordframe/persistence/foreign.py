"""Other people's objects in a model file, such as scikit-learn's estimators, stored with skops."""

import sys
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from ordframe import registry
from ordframe.arrays import check_indexes
from ordframe.errors import DataError, UsageError, listing, one_line

_ALSO_TRUSTED = {"numpy.dtype", "sklearn.utils._bunch.Bunch"}
# The parts of scikit-learn that read or write files, import modules or fetch data.
_UNTRUSTED_PARTS = ("datasets", "experimental", "externals", "utils")
_PARTS_WITH_TRUSTED_FUNCTIONS = ("feature_selection", "metrics")


def dumps(value: Any) -> bytes:
    from skops import io  # Its import loads the whole of scikit-learn.

    return bytes(io.dumps(value))


def loads(
    content: bytes, trusted: Collection[str], allows: Callable[[str], bool] = lambda name: False
) -> Any:
    """Return a stored object, unless it holds a type that is neither trusted nor allowed."""
    from skops import io

    try:
        types = io.get_untrusted_types(data=content)
        refused = [name for name in refused_types(set(types) - set(trusted)) if not allows(name)]
        value = None if refused else io.loads(content, trusted=types)
    except Exception as fault:  # Such as a type that the installed libraries no longer have.
        raise DataError(
            f"its model cannot be rebuilt with the installed libraries ({one_line(fault)})."
        ) from fault
    if refused:
        raise DataError(
            f"it holds types that are not trusted: {listing(refused)}. Install the plugin that "
            "they belong to or, if you trust them, name them in save and load with trusted=[...]. "
            "A plugin can store them as plain values with _get_state."
        )
    return mapped(value, _checked)


def refused_types(names: Iterable[str]) -> list[str]:
    """Return those of the dotted names that may not be loaded. No name causes an import."""
    homes = _plugin_modules()
    return sorted(name for name in names if not (name in _ALSO_TRUSTED or _is_trusted(name, homes)))


def imported(name: str) -> Any:
    """Return what a dotted name stands for, if its module defines it and is imported already."""
    module, _, member = name.rpartition(".")
    found = vars(sys.modules[module]).get(member) if sys.modules.get(module) else None
    return found if getattr(found, "__module__", None) == module else None


def mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """Return a value with `change` applied to it and to its parts, the outermost first.

    A part that is replaced is not entered. Whatever holds it is copied, and nothing else is.
    """
    done: dict[int, tuple[Any, Any]] = {}

    def visit(part: Any) -> Any:
        if id(part) not in done:
            done[id(part)] = part, part  # This ends a cycle, and keeps the id in use.
            changed = change(part)
            done[id(part)] = part, entered(part) if changed is part else changed
        return done[id(part)][1]

    def entered(part: Any) -> Any:
        is_object = hasattr(part, "__dict__") and not callable(part)
        if isinstance(part, list | tuple):
            items = list(map(visit, part))
            if any(new is not old for new, old in zip(items, part, strict=True)):
                return type(part)(*items) if hasattr(part, "_fields") else type(part)(items)
        elif isinstance(part, np.ndarray) and part.dtype == object:
            items = part.ravel().tolist()
            if (changed := visit(items)) is not items:
                return np.fromiter(changed, object, part.size).reshape(part.shape)
        elif isinstance(part, dict):
            entries = {key: visit(item) for key, item in part.items()}
            if any(entries[key] is not item for key, item in part.items()):
                return entries if type(part) is dict else type(part)(**entries)
        elif is_object and (attributes := visit(vars(part))) is not vars(part):
            part = object.__new__(type(part))
            vars(part).update(attributes)
        return part

    return visit(value)


def _plugin_modules() -> set[str]:
    """Import the learners and wrappers of others' plugins, and return their modules."""
    modules = set()
    for names in (registry.learners, registry.wrappers):
        for entry in names.entries():
            if entry.origin != registry.BUILT_IN:
                with suppress(UsageError):  # A broken plugin matters only to its own models.
                    modules.add(names.get(entry.name).__module__)
    return modules


def _is_trusted(name: str, homes: set[str]) -> bool:
    """Whether it is part of scikit-learn, a class beside a plugin's learner, or a record.

    ordframe's learners and kernels are not: they must come by the way that checks their state.
    """
    found, (package, part, *_) = imported(name), f"{name}.".split(".")
    if package == "sklearn" and part not in _UNTRUSTED_PARTS:
        return isinstance(found, type) or (
            found is not None and part in _PARTS_WITH_TRUSTED_FUNCTIONS
        )
    if not isinstance(found, type):
        return False
    is_record = is_dataclass(found) or (issubclass(found, tuple) and hasattr(found, "_fields"))
    if package == "ordframe":
        return is_record and part in ("arrays", "data", "encoding", "metric")
    packages = {home.partition(".")[0] for home in homes}
    return found.__module__ in homes or (is_record and package in packages)


def _checked(part: Any) -> Any:
    """Check the indexes in scikit-learn's trees, which its compiled code follows blindly."""
    match type(part).__name__ if type(part).__module__.startswith("sklearn.") else None:
        case "Tree":
            nodes = part.__getstate__()["nodes"]
            is_split = nodes["left_child"] != -1
            _check_splits(is_split, nodes["left_child"], nodes["right_child"])
            check_indexes(nodes["feature"][is_split].astype(np.int64), part.n_features)
        case "TreePredictor":
            _check_splits(part.nodes["is_leaf"] == 0, part.nodes["left"], part.nodes["right"])
        case "KDTree" | "BallTree":
            rows, indexes, nodes, _ = part.get_arrays()
            check_indexes(indexes.astype(np.int64), len(rows))
            check_indexes(np.append(nodes["idx_start"], nodes["idx_end"]), len(indexes) + 1)
    return part


def _check_splits(is_split: Any, *children: Any) -> None:
    check_indexes(0, len(is_split))
    for side in children:
        after_parent = side[is_split].astype(np.int64) - np.flatnonzero(is_split) - 1
        check_indexes(after_parent, len(is_split))
        check_indexes(side[is_split].astype(np.int64), len(is_split))
