"""Find the measure or learner that a name, a spec or "file.py:Class" stands for."""

import re
import sys
from inspect import isclass
from itertools import count, takewhile
from pathlib import Path
from types import ModuleType
from typing import Any

from ordframe import registry
from ordframe.errors import PLUGIN_FAULTS, UsageError, one_line, unknown_name
from ordframe.lsm import LSM
from ordframe.parameters import parse_call, split_outside_brackets

KINDS = ("measure", "learner")

_IN_FILE = re.compile(r"(?P<path>.+?\.py)(?:::?(?P<call>.*))?")


def load(subject: Any, kind: str | None = None) -> Any:
    """Return a measure or a learner from an instance, a class, a name, a spec or "file.py:Class".

    `kind` is "measure" or "learner". It is needed only for a name that both have.
    """
    if kind not in (*KINDS, None):
        raise unknown_name("kind", kind, KINDS)
    if isinstance(subject, str):
        subject = _from_text(subject.strip(), kind)
    elif isclass(subject):
        subject = _from_class(subject, {})
    if isinstance(subject, LSM) and kind != "learner":
        if subject.features not in ("numeric", "nominal"):
            raise unknown_name("kind of features", subject.features, ["numeric", "nominal"])
        return subject
    if kind == "measure" or not hasattr(subject, "fit"):
        wanted = {"measure": "ordframe.LSM", "learner": "ordframe.BaseLearner"}
        bases = wanted[kind] if kind else " or ".join(wanted.values())
        raise UsageError(f"{type(subject).__name__} must be a subclass of {bases}.")
    from ordframe.learner import check_all_params  # Slow to import, and measures do without it.

    learner = _as_learner(subject)
    check_all_params(learner)
    return learner


def _from_text(text: str, kind: str | None) -> Any:
    if in_file := _IN_FILE.fullmatch(text):
        return _from_file(Path(in_file["path"]).expanduser(), in_file["call"])
    calls = split_outside_brackets(text, ":")
    name = parse_call(calls[0])[0]
    measures = registry.measures.names() if kind != "learner" else []
    models = registry.learners.names() + registry.wrappers.names() if kind != "measure" else []
    if name in measures and name in models:
        raise UsageError(f"{name} is both a measure and a learner. Give the kind, with --kind.")
    if name in measures:
        return registry.measures.create(text)
    if name not in models and name in registry.metrics.names():
        raise UsageError(f"{name} is a metric. Only measures, learners and wrappers have checks.")
    if name not in models:
        raise unknown_name(kind or "measure or learner", name, measures + models)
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
