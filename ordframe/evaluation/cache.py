"""Finished runs on disk, so that an interrupted experiment resumes."""

import errno
import json
import logging
import os
import zlib
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import joblib
import numpy as np
from platformdirs import user_cache_path

from ordframe.errors import UsageError
from ordframe.evaluation.code import Code, Unverifiable, modules_in
from ordframe.evaluation.fold_scores import FoldScores
from ordframe.evaluation.folds import Dealer
from ordframe.evaluation.study import Study
from ordframe.learner import BaseLearner, layers
from ordframe.metric import Metric
from ordframe.runtime.files import FilePath
from ordframe.specs import describe

FORMAT_VERSION = 1

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


@dataclass(frozen=True)
class Journal:
    """One model's runs on one data set: for each, a line with a checksum and then JSON.

    Lines are only ever added, so experiments may share a journal. A line that a kill cut short
    fails its checksum, and that run is done again.
    """

    path: Path
    code: Code

    def read(self, seeds: Container[int]) -> dict[int, FoldScores]:
        """Return the intact runs with these seeds."""
        try:
            lines = self.path.read_bytes().split(b"\n") if self.path.is_file() else []
        except OSError:
            return {}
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
        if fault.errno in _DISK_FULL:  # The name is not at fault, and the first write will warn.
            return path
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


class Cache:
    """A folder of journals, each named by a digest of the data, the model and their code."""

    def __init__(
        self, folder: FilePath, dealers: Mapping[Study, Dealer], metrics: Mapping[str, Metric]
    ) -> None:
        self.folder = open_folder(folder)
        self._dealers, self._metrics = dealers, metrics
        self._studies: dict[Study, str] = {}
        self._code = cache(Code.of)
        self._warnings: set[str] = set()

    def journal(self, study: Study, model: BaseLearner) -> Journal | None:
        """Return a model's journal, or None if there is no telling what code it would run."""
        recipe = (layers(model), self._metrics)
        try:
            code = self._code(modules_in(recipe))
        except Unverifiable as reason:
            self._warn(f"The runs of {describe(model)} are not kept: {reason}.")
            return None
        if study not in self._studies:
            rows = study.rows
            content = rows.X, rows.y, rows.weights, rows.schema, rows.groups, rows.classes.labels
            aside = rows.set_aside and (rows.set_aside.values, rows.set_aside.contents)
            protocol = study.reported.labels, self._dealers[study]
            self._studies[study] = joblib.hash((content, aside, protocol), "sha1")
        digest = joblib.hash((self._studies[study], recipe, code.digest), "sha1")
        return Journal(self.folder / digest, code)

    def keep(self, journal: Journal, seed: int, scores: FoldScores, *, is_vouched: bool) -> None:
        """Save a run if possible. The experiment goes on in any case."""
        if not is_vouched:
            self._warn("Some runs are not kept: their code was edited, or differs on a worker.")
            return
        try:
            journal.write(seed, scores)
        except OSError as fault:
            self._warn(f"Some runs are not kept in {self.folder} ({fault.strerror}).")

    def _warn(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            logging.getLogger("ordframe").warning("%s", message)
