"""The measures, learners, wrappers, filters and metrics that are known by name.

Each registry has `names()`, `get(name)` for the class, `create("name(k=3)")` for an instance,
and `register(name, cls)`.
"""

import inspect
import logging
import re
import sys
import threading
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import Any, TypeVar

from ordframe.errors import PLUGIN_FAULTS, UsageError, one_line, unknown_name
from ordframe.parameters import layers_in, parse_call
from ordframe.runtime.discovery import MODEL_HOOK, Offer, Problem, discover
from ordframe.runtime.imports import witness_imports
from ordframe.runtime.source_files import IN_FILE, class_in

Result = TypeVar("Result")

BUILT_IN = "ordframe"
"""The origin of ordframe's own plugins."""
UNPACKAGED = "this process"
"""The origin of a class that was given to `register`."""
SOURCE_FILE = "a file"
"""The origin of a class that was named as "file.py:Class"."""
DECIDE = "decide"
"""The wrapper that gives a `decision` to a learner without that parameter."""

_NAME = re.compile(r"[A-Za-z0-9][\w.-]*")


@dataclass
class Entry:
    """A name, who gave it, and its class or the "module:Class" text that leads to it."""

    name: str
    origin: str
    target: Any
    is_checked: bool = False


class Registry:
    """The classes of one kind, by name. Plugins load on first use, and classes when asked for."""

    def __init__(self, kind: str, base: str, plural: str = "") -> None:
        self.kind = kind
        self.plural = plural or f"{kind}s"
        """The word in the name of its hook."""
        self._base = base
        self._entries: dict[str, Entry] = {}

    def names(self) -> list[str]:
        """Return the names in alphabetical order, importing no class."""
        return [entry.name for entry in self.entries() if entry.origin != SOURCE_FILE]

    def entries(self) -> list[Entry]:
        """Return the entries in alphabetical order, importing no class."""
        _plugins.load()
        return [self._entries[name] for name in sorted(self._entries)]

    def get(self, name: str) -> type[Any]:
        """Return the class of that name, or the one that "file.py:Class" leads to."""
        _plugins.load()
        if in_file := IN_FILE.fullmatch(name):
            return self._take_from_file(name, class_in(in_file["path"], in_file["name"]))
        if name not in self._entries:
            raise unknown_name(self.kind, name, self.names())
        entry = self._entries[name]
        try:
            return self._load(entry)
        except UsageError as fault:
            raise UsageError(str(Problem(entry.origin, str(fault)))) from fault

    def create(self, call: str, **fixed: Any) -> Any:
        """Return an instance from text such as "reptree(max_depth=3)", and further arguments."""
        name, arguments = parse_call(call)
        return instantiate(self.get(name), name, arguments | fixed)

    def entry_of(self, cls: type) -> Entry | None:
        """Return the entry of a class if it has one, importing no other class."""
        forms = cls, path_of(cls)
        return next((entry for entry in self.entries() if entry.target in forms), None)

    def name_of(self, cls: type) -> str | None:
        """Return the name of a class if it has one."""
        entry = self.entry_of(cls)
        return entry.name if entry else None

    def register(self, name: str, cls: type) -> None:
        """Name a class without packaging it. A taken name is refused.

        The one exception is a new definition of the same class, as when a notebook cell runs again.
        """
        _plugins.load()
        entry = Entry(name, UNPACKAGED, cls)
        self._load(entry)
        holder = self._entries.get(name)
        if holder and holder.origin == UNPACKAGED and path_of(holder.target) == path_of(cls):
            self.unregister(name)
        self._add(entry)

    def unregister(self, name: str) -> None:
        """Forget a name that was given to `register`."""
        if name not in self._entries or self._entries[name].origin != UNPACKAGED:
            raise UsageError(f"No {self.kind} was registered as {name!r} in this process.")
        del self._entries[name]

    def _take_from_file(self, name: str, cls: type) -> type[Any]:
        """Keep the name for as long as the process runs, so that reports can show it."""
        self._load(entry := Entry(name, SOURCE_FILE, cls))
        self._entries[name] = entry
        return cls

    def _add(self, entry: Entry) -> None:
        if not (isinstance(entry.name, str) and _NAME.fullmatch(entry.name)):
            raise UsageError(
                f"The {self.kind} name {entry.name!r} cannot be typed in a model spec. "
                "Use letters, digits and hyphens."
            )
        if entry.name in self._entries:
            raise UsageError(
                f"The {self.kind} name {entry.name!r} is taken by "
                f"{self._entries[entry.name].origin}, which keeps it. Choose another name."
            )
        if not isinstance(entry.target, str):
            self._load(entry)
        self._entries[entry.name] = entry

    def _load(self, entry: Entry) -> type[Any]:
        cls: type[Any] = entry.target
        if entry.is_checked:
            return cls
        subject = f"The {self.kind} {entry.name!r}"
        if isinstance(entry.target, str):
            try:
                cls = resolve_name(entry.target)
            except PLUGIN_FAULTS as fault:
                raise UsageError(
                    f"{subject} failed to load from {entry.target} ({one_line(fault)})."
                ) from fault
        if flaw := self._flaw_in(cls):
            raise UsageError(f"{subject} {flaw}.")
        entry.target, entry.is_checked = cls, True
        return cls

    def _flaw_in(self, cls: object) -> str | None:
        """Say what keeps something from being a class of this kind, if anything does."""
        base = resolve_name(self._base)
        if not isinstance(cls, type):
            return f"must be a class, not an object of type {type(cls).__name__}"
        if not issubclass(cls, base):
            return f"must be a subclass of ordframe.{base.__name__}, and {cls.__name__} is not"
        if inspect.isabstract(cls):
            return f"must define {' and '.join(sorted(vars(cls)['__abstractmethods__']))}"
        if self is wrappers and "learner" not in parameters_of(cls):
            return "must take a `learner` parameter"
        return None


class _Plugins:
    """Fills the registries from the installed plugins, once."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.model_hooks: list[Any] = []
        self._has_begun = False
        # Re-entrant, because a plugin may look up a built-in while it is being imported.
        self._lock = threading.RLock()

    def load(self, *, warn: bool = True) -> None:
        with self._lock:
            if self._has_begun:
                return
            self._has_begun = True
            try:
                with redirect_stdout(sys.stderr):  # A plugin that prints must not spoil JSON.
                    for found in discover():
                        self._take(found)
            except KeyboardInterrupt:  # A notebook lives on, and must not keep half the names.
                self._forget()
                raise
        for problem in self.problems if warn else []:
            logging.getLogger("ordframe").warning("%s", problem)

    def _forget(self) -> None:
        self._has_begun = False
        self.problems.clear()
        self.model_hooks.clear()
        for registry in REGISTRIES:
            registry._entries.clear()

    def _take(self, found: Offer | Problem) -> None:
        if isinstance(found, Problem):
            self.problems.append(found)
            return
        if found.hook == MODEL_HOOK:
            self.model_hooks.append(found.target)
            return
        try:
            _BY_HOOK[found.hook]._add(Entry(found.name, found.origin, found.target))
        except UsageError as fault:
            self.problems.append(Problem(found.origin, str(fault)))


measures = Registry("measure", "ordframe.lsm:LSM")
learners = Registry("learner", "ordframe.learner:BaseLearner")
wrappers = Registry("wrapper", "ordframe.learner:BaseLearner")
filters = Registry("filter", "ordframe.filter:Filter")
metrics = Registry("metric", "ordframe.metric:Metric")
weka_classes = Registry("Weka class", "ordframe.weka.declarations:WekaClass", "weka_classes")
REGISTRIES = (measures, learners, wrappers, filters, metrics, weka_classes)

_BY_HOOK = {f"ordframe_{registry.plural}": registry for registry in REGISTRIES}
_plugins = _Plugins()
witness_imports()  # Saved runs must know which version of a plugin's files was imported.


def create_model(spec: Any) -> Any:
    """Return a learner from LEARNER or WRAPPER:LEARNER, or from any form that a plugin can read."""
    _plugins.load()
    first_name = _NAME.match(spec.strip()) if isinstance(spec, str) else None
    if not (first_name and first_name[0] in (*learners.names(), *wrappers.names())):
        for hook in _plugins.model_hooks:
            if (model := hook(spec=spec)) is not None:
                return model
    if isinstance(spec, str):
        return _create_from_text(spec)
    if isinstance(spec, type):
        raise UsageError(f"A model must be an instance: write {spec.__name__}(), with brackets.")
    raise UsageError(
        f"{type(spec).__name__} cannot serve as a model. Give "
        'a spec such as "reptree", or a scikit-learn classifier that has predict_proba. '
        "CalibratedClassifierCV adds that to any classifier."
    )


def _create_from_text(spec: str) -> Any:
    *outer, innermost = calls = layers_in(spec)
    if not all(calls):
        raise UsageError(f"Cannot read the model {spec!r}. Write LEARNER or WRAPPER:LEARNER.")
    name = parse_call(innermost)[0]
    if name in wrappers.names() and name not in learners.names():
        raise UsageError(f"{name} wraps a learner. Name one, as in {innermost}:reptree.")
    model = _create_layer(learners, innermost)
    for call in reversed(outer):
        model = _create_layer(wrappers, call, learner=model)
    return model


def _create_layer(registry: Registry, call: str, **fixed: Any) -> Any:
    """Return a learner or a wrapper. Any takes `decision`, if need be by way of a wrapper."""
    name, arguments = parse_call(call)
    cls = registry.get(name)
    if "decision" not in arguments or "decision" in parameters_of(cls):
        return instantiate(cls, name, arguments | fixed)
    decision = arguments.pop("decision")
    return wrappers.create(
        DECIDE, learner=instantiate(cls, name, arguments | fixed), decision=decision
    )


def problems() -> list[Problem]:
    """Return what is wrong with the installed plugins. This imports every class."""
    _plugins.load(warn=False)
    found = list(_plugins.problems)
    for registry in REGISTRIES:
        for entry in registry.entries():
            try:
                registry._load(entry)
            except UsageError as fault:
                found.append(Problem(entry.origin, str(fault)))
    return found


def with_registered(function: Callable[..., Result]) -> Callable[..., Result]:
    """Wrap a function so that it knows this process's registered classes in a worker process."""
    registered = [
        (hook, entry)
        for hook, registry in _BY_HOOK.items()
        for entry in registry.entries()
        if entry.origin == UNPACKAGED
    ]
    return partial(_call_with, registered, function)


def path_of(cls: type) -> str:
    """Return the "module:Class" text of a class."""
    return f"{cls.__module__}:{cls.__qualname__}"


def parameters_of(cls: type) -> dict[str, inspect.Parameter]:
    """Return the parameters that a class takes by name."""
    parameters = inspect.signature(cls).parameters.values()
    return {p.name: p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}


def instantiate(cls: type[Result], name: str, arguments: dict[str, Any]) -> Result:
    """Call a class, and explain an unknown or missing argument in the user's terms."""
    parameters = parameters_of(cls)
    try:
        inspect.signature(cls).bind(**arguments)
    except TypeError as mismatch:
        if not parameters:
            raise UsageError(f"{name} takes no options. Remove the brackets.") from None
        for key in arguments.keys() - parameters.keys():
            raise unknown_name(f"{name} option", key, parameters) from None
        raise UsageError(f"{name} is {mismatch}. Write {name}(option=value).") from None
    return cls(**arguments)


def _call_with(
    registered: list[tuple[str, Entry]], function: Callable[..., Result], /, *args: Any, **keys: Any
) -> Result:
    _plugins.load(warn=False)  # The process that sent the work has already warned.
    for hook, entry in registered:
        _BY_HOOK[hook]._entries[entry.name] = entry
    return function(*args, **keys)
