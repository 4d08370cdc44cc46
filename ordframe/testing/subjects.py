"""Find the plugin that a name, a spec or "file.py:Class" stands for."""

import re
import sys
from inspect import isclass
from itertools import chain, count, takewhile
from pathlib import Path
from types import ModuleType
from typing import Any

from ordframe import registry
from ordframe.errors import PLUGIN_FAULTS, UsageError, one_line, unknown_name
from ordframe.filter import Filter
from ordframe.lsm import LSM
from ordframe.metric import Metric
from ordframe.parameters import parse_call, split_outside_brackets

_BASES = {"measure": "LSM", "learner": "BaseLearner", "filter": "Filter", "metric": "Metric"}
_REGISTRIES = {
    "measure": [registry.measures],
    "learner": [registry.learners, registry.wrappers],
    "filter": [registry.filters],
    "metric": [registry.metrics],
}
KINDS = tuple(_BASES)

_IN_FILE = re.compile(r"(?P<path>.+?\.py)(?:::?(?P<call>.*))?")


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
    if in_file := _IN_FILE.fullmatch(text):
        return _from_file(Path(in_file["path"]).expanduser(), in_file["call"])
    calls = split_outside_brackets(text, ":")
    name = parse_call(calls[0])[0]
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


def _from_file(path: Path, call: str | None) -> Any:
    module = _import_file(path)
    classes = {name: value for name, value in vars(module).items() if isclass(value)}
    own = [name for name, cls in classes.items() if cls.__module__ == module.__name__]
    if not own and not call:
        raise UsageError(f"{path} defines no class. Write a subclass of LSM or BaseLearner in it.")
    if not call and len(own) > 1:
        raise UsageError(f"Name a class, as in {path}:{own[0]}. Choose from: {', '.join(own)}.")
    name, arguments = parse_call(call or own[0])
    if name not in classes:
        raise unknown_name("class", name, own)
    return _from_class(classes[name], arguments)


def _from_class(cls: type, arguments: dict[str, Any]) -> Any:
    if missing := sorted(getattr(cls, "__abstractmethods__", ())):
        raise UsageError(f"{cls.__name__} must define {' and '.join(missing)}.")
    return registry.instantiate(cls, cls.__name__, arguments)


def _import_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise UsageError(f"There is no file {path}. Check the path.")
    # A name of its own, so that a file called random.py displaces no module.
    name = next(name for n in count() if (name := f"_{path.stem}_{n}") not in sys.modules)
    sys.modules[name] = module = ModuleType(name)
    module.__file__ = str(path.resolve())
    # It may import its neighbours, and the package that it lies in.
    folders = path.resolve().parents
    packages = list(takewhile(lambda folder: (folder / "__init__.py").is_file(), folders))
    module.__package__ = ".".join(folder.name for folder in reversed(packages))
    sys.path += [str(folders[0]), str(folders[len(packages)])]
    try:
        exec(compile(path.read_bytes(), module.__file__, "exec"), vars(module))
    except PLUGIN_FAULTS as fault:
        raise UsageError(f"{path} failed to load ({one_line(fault)}).") from fault
    return module
