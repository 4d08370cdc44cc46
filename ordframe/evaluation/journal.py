"""Finished runs on disk, so that an interrupted experiment resumes."""

import json
import logging
import os
import zlib
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ordframe.errors import UsageError
from ordframe.evaluation.scores import FoldScores
from ordframe.files import FilePath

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
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    try:
        return open_folder(cache / "ordframe" / "experiments")
    except UsageError as fault:
        logging.getLogger("ordframe").warning("%s This experiment cannot be resumed.", fault)
        return None


def _unusable(path: Path, reason: str) -> UsageError:
    return UsageError(f"Cannot keep finished runs in {path} ({reason}). Name another with --cache.")


def _checksum(text: bytes) -> bytes:
    return b"%08x " % zlib.crc32(text) if text else b"none"
