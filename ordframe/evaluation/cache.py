"""Finished runs on disk, so that an interrupted experiment resumes."""

import hashlib
import io
import json
import logging
import os
import pickle
import sys
import zlib
from collections.abc import Container, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from platformdirs import user_cache_path

from ordframe.errors import UsageError
from ordframe.evaluation.comparison import FoldScores
from ordframe.evaluation.study import Study
from ordframe.learner import BaseLearner, layers
from ordframe.metric import Metric
from ordframe.runtime.files import FilePath

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Journal:
    """One model's runs on one data set: for each, a line with a checksum and then JSON.

    Lines are only ever added, so experiments may share a journal. A line that a kill cut short
    fails its checksum, and that run is done again.
    """

    path: Path

    def read(self, seeds: Container[int]) -> dict[int, FoldScores]:
        """Return the intact runs with these seeds."""
        lines = self.path.read_bytes().split(b"\n") if self.path.exists() else []
        runs = (json.loads(line[9:]) for line in lines if line[:9] == _checksum(line[9:]))
        return {
            run["seed"]: FoldScores(
                np.array(run["confusions"]),
                {name: np.array(scores) for name, scores in run["measured"].items()},
            )
            for run in runs
            if run["format_version"] == FORMAT_VERSION and run["seed"] in seeds
        }

    def write(self, seed: int, scores: FoldScores) -> None:
        run = {
            "format_version": FORMAT_VERSION,
            "seed": seed,
            "confusions": scores.confusions.tolist(),
            "measured": {name: values.tolist() for name, values in scores.measured.items()},
        }
        text = json.dumps(run, separators=(",", ":")).encode()
        with self.path.open("ab") as file:
            # Starting with the line break keeps this run apart from one that was cut short.
            file.write(b"\n" + _checksum(text) + text)


def open_folder(folder: FilePath) -> Path:
    """Create a folder for journals, or say why it cannot serve."""
    path = Path(folder).expanduser()
    try:
        path.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as fault:
        raise _unusable(path, str(fault.strerror)) from fault
    if not os.access(path, os.W_OK):
        raise _unusable(path, "it is read-only")
    return path


def default_folder() -> Path | None:
    """Return the folder in the user's cache, or None with a warning if it cannot be written."""
    try:
        return open_folder(user_cache_path("ordframe", appauthor=False) / "experiments")
    except UsageError as fault:
        logging.getLogger("ordframe").warning("%s This experiment cannot be resumed.", fault)
        return None


def _unusable(path: Path, reason: str) -> UsageError:
    return UsageError(f"Cannot keep finished runs in {path} ({reason}). Name another with --cache.")


def _checksum(text: bytes) -> bytes:
    return b"%08x " % zlib.crc32(text) if text else b"none"


# Too large to read through, and changed only by installing another version.
_LIBRARIES = {"numba": "numba", "numpy": "numpy", "scipy": "scipy", "sklearn": "scikit-learn"}


class Cache:
    """A folder of journals, each named by a digest of the data, the model and their code."""

    def __init__(self, folder: FilePath, n_folds: int, metrics: Mapping[str, Metric]) -> None:
        self.folder = open_folder(folder)
        self._protocol = n_folds, metrics
        self._studies: dict[Study, str] = {}
        self._packages: dict[str, str | None] = {
            package: version(distribution) for package, distribution in _LIBRARIES.items()
        }

    def journal(self, study: Study, model: BaseLearner) -> Journal | None:
        """Return a model's journal, or None if its code cannot be read, as in a notebook."""
        recipe = (layers(model), self._protocol)
        try:
            packages = sorted(_packages_in(recipe) | set(_LIBRARIES))
        except (pickle.PicklingError, AttributeError, TypeError):
            return None
        for package in packages:
            if package not in self._packages:
                self._packages[package] = _source_digest(package)
        code = [self._packages[package] for package in packages]
        if study not in self._studies:
            rows = study.rows
            content = rows.X, rows.y, rows.weights, rows.schema, rows.classes.labels
            self._studies[study] = joblib.hash((content, study.reported.labels), "sha1")
        digest = joblib.hash((self._studies[study], recipe, code), "sha1")
        return None if None in code else Journal(self.folder / digest)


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
