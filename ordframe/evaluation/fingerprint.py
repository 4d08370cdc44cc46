"""Digests of everything that decides a run's scores: the data, the model and their code."""

import hashlib
import io
import pickle
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib

from ordframe.evaluation.runs import Protocol
from ordframe.evaluation.task import Task
from ordframe.learner import BaseLearner

# Too large to read through, and changed only by installing another version.
_LIBRARIES = {"numba": "numba", "numpy": "numpy", "scipy": "scipy", "sklearn": "scikit-learn"}


class Fingerprints:
    """Names the results of one protocol, reading each data set and package only once."""

    def __init__(self, protocol: Protocol) -> None:
        self._protocol = protocol
        self._tasks: dict[Task, str] = {}
        self._packages: dict[str, str | None] = {
            package: version(distribution) for package, distribution in _LIBRARIES.items()
        }

    def of(self, task: Task, model: BaseLearner) -> str | None:
        """Return a digest, or None for a model whose code cannot be read, as in a notebook."""
        recipe = (model._layers(), self._protocol)
        try:
            packages = sorted(_packages_in(recipe) | set(_LIBRARIES))
        except (pickle.PicklingError, AttributeError, TypeError):
            return None
        for package in packages:
            if package not in self._packages:
                self._packages[package] = _source_digest(package)
        code = [self._packages[package] for package in packages]
        if task not in self._tasks:
            content = task.X, task.y, task.weights, task.schema, task.ranked
            self._tasks[task] = joblib.hash(content, "sha1")
        return None if None in code else str(joblib.hash((self._tasks[task], recipe, code), "sha1"))


class _PackageFinder(pickle.Pickler):
    def __init__(self) -> None:
        super().__init__(io.BytesIO())
        self.packages: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        if module := getattr(value, "__module__", None):
            self.packages.add(module.partition(".")[0])
        return NotImplemented


def _packages_in(value: object) -> set[str]:
    """Return the packages that define the classes and functions within a value."""
    finder = _PackageFinder()
    finder.dump(value)
    return finder.packages - sys.stdlib_module_names


def _source_digest(package: str) -> str | None:
    module = sys.modules.get(package)
    paths = [path for top in getattr(module, "__path__", ()) for path in Path(top).rglob("*.py")]
    paths = paths or [Path(getattr(module, "__file__", None) or "")]
    if not all(path.is_file() for path in paths):
        return None
    return hashlib.sha1(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()
