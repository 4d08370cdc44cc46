"""Write a counterexample as Python that can be pasted and run."""

import math
from dataclasses import fields, is_dataclass
from inspect import isclass
from typing import Any

import numpy as np

from ordframe import registry
from ordframe.testing.check import Case, Check


def assignments(case: Case) -> list[str]:
    """Return a line of code for each argument, or several for a task."""
    return "\n".join(f"{name} = {_source(value)}" for name, value in case.items()).splitlines()


def plain(value: Any) -> Any:
    """Return a case as dictionaries, lists and numbers."""
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        return {name: plain(part) for name, part in value.items()}
    return np.asarray(value).tolist()


def script(subject: Any, kind: str, check: Check, case: Case) -> str:
    """Return a script that fails as the check did."""
    types = [type(value) for value in case.values() if is_dataclass(value)]
    imports, expression = _recipe(subject, kind)
    imports |= {_import(named) for named in [check.test, *types]}
    call = f"{check.test.__name__}({', '.join([kind, *case])})"
    lines = ["import numpy as np", *sorted(imports), "", f"{kind} = {expression}"]
    return "\n".join([*lines, *assignments(case), call])


def _recipe(subject: Any, kind: str) -> tuple[set[str], str]:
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
    is_plugin = hasattr(value, "fit") or hasattr(value, "separability")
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
        parts = (f"    {f.name}={_source(getattr(value, f.name))},\n" for f in fields(value))
        return f"{type(value).__name__}(\n{''.join(parts)})"
    if isinstance(value, np.ndarray):
        return f"np.array({_source(value.tolist())})"
    if isinstance(value, list):
        return f"[{', '.join(map(_source, value))}]"
    return "np.nan" if math.isnan(value) else repr(value)
