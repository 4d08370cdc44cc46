"""Write a counterexample as Python that can be pasted and run."""

from dataclasses import fields, is_dataclass
from inspect import isclass
from typing import Any

import numpy as np

from ordframe import registry
from ordframe.testing.check import Check
from ordframe.testing.search import Counterexample


def assignments(check: Check, found: Counterexample) -> list[str]:
    """Return a line of code for each argument, or several for a task."""
    if found.recipe:
        arguments = ", ".join(f"{name}={value!r}" for name, value in found.recipe.keywords.items())
        return [f"case = {check.select.__name__}({found.recipe.func.__name__}({arguments}))"]
    lines = (f"{name} = {_source(value)}" for name, value in found.case.items())
    return "\n".join(lines).splitlines()


def plain(value: Any) -> Any:
    """Return a case as dictionaries, lists and numbers."""
    if is_dataclass(value):
        value = _fields(value)
    if isinstance(value, dict):
        return {name: plain(part) for name, part in value.items()}
    return np.asarray(value).tolist()


def script(subject: Any, kind: str, check: Check, found: Counterexample) -> str:
    """Return a script that fails as the check did."""
    needed: list[Any]
    if found.recipe:
        needed, arguments = [check.select, found.recipe.func], ["**case"]
    else:
        needed = [type(value) for value in found.case.values() if is_dataclass(value)]
        arguments = list(found.case)
    imports, expression = _construction(subject, kind)
    imports |= {_import(named) for named in [check.test, *needed]}
    call = f"{check.test.__name__}({', '.join([kind, *arguments])})"
    lines = ["import numpy as np", *sorted(imports), "", f"{kind} = {expression}"]
    return "\n".join([*lines, *assignments(check, found), call])


def _construction(subject: Any, kind: str) -> tuple[set[str], str]:
    """Return the imports and the expression that build the subject anew."""
    if isinstance(subject, str):
        return {"from ordframe.testing import load"}, f"load({subject!r}, {kind!r})"
    imports: set[str] = set()
    expression = f"{_name(subject, imports)}()" if isclass(subject) else _call(subject, imports)
    if kind == "learner" and not hasattr(subject, "_fit"):
        return imports | {"from ordframe.testing import load"}, f"load({expression})"
    return imports, expression


def _call(instance: Any, imports: set[str]) -> str:
    arguments = []
    for name, parameter in registry.parameters_of(type(instance)).items():
        value = getattr(instance, name, parameter.default)
        if value is not parameter.default:
            arguments.append(f"{name}={_argument(value, imports)}")
    return f"{_name(type(instance), imports)}({', '.join(arguments)})"


def _argument(value: Any, imports: set[str]) -> str:
    if getattr(value, "__qualname__", "").rpartition(".")[2].isidentifier():
        return _name(value, imports)
    is_plugin = any(hasattr(value, method) for method in ("fit", "separability", "score"))
    return _call(value, imports) if is_plugin else repr(value)


def _name(named: Any, imports: set[str]) -> str:
    # What a notebook or a function defines is taken to be in scope where the script is pasted.
    if named.__module__ != "__main__" and named.__qualname__ == named.__name__:
        imports.add(_import(named))
    return str(named.__name__)


def _import(named: Any) -> str:
    return f"from {named.__module__} import {named.__name__}"


def _source(value: Any) -> str:
    if is_dataclass(value):
        parts = (f"    {name}={_source(part)},\n" for name, part in _fields(value).items())
        return f"{type(value).__name__}(\n{''.join(parts)})"
    if isinstance(value, np.ndarray):
        return f"np.array({_source(value.tolist())})"
    if isinstance(value, list):
        return f"[{', '.join(map(_source, value))}]"
    return "np.nan" if value != value else repr(value)


def _fields(record: Any) -> dict[str, Any]:
    parts = {each.name: getattr(record, each.name) for each in fields(record)}
    return {name: part for name, part in parts.items() if part is not None}
