"""Tell whether a module's file still holds the code that this process imported from it."""

import os
import sys
import time
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

# A file's time is coarse, so it cannot tell an edit from an import in the same instant.
_CLOCK_SLACK = 2.0


class _Witness:
    """Finds modules as Python does, and keeps what a recently changed file first held."""

    def __init__(self) -> None:
        self.since = time.time() - _CLOCK_SLACK
        self.first_content: dict[str | None, bytes | None] = {}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin and spec.origin not in self.first_content:
            file, self.first_content[spec.origin] = Path(spec.origin), None
            with suppress(OSError):  # A module in a ZIP archive has no file.
                if name not in sys.modules and _changed_at(file) > self.since:
                    self.first_content[spec.origin] = file.read_bytes()
        return spec


_witness = _Witness()


def witness_imports() -> None:
    """Begin to note imports. Without that, only a file older than the process can be trusted."""
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _witness)


def is_as_imported(file: Path) -> bool:
    """Return whether a file is sure not to have changed since this process first read it."""
    content = _witness.first_content.get(str(file))
    return _changed_at(file) < _started_at() if content is None else content == file.read_bytes()


def _changed_at(file: Path) -> float:
    status = file.stat()
    # A copy may keep an old modification time. On Windows the other time is that of creation.
    return max(status.st_mtime, status.st_ctime) if sys.platform == "win32" else status.st_ctime


@cache
def _started_at() -> float:
    import psutil  # type: ignore[import-untyped]

    start: float = psutil.Process().create_time()
    if sys.platform == "linux":  # It rounds the boot down to a second, and the start to a tick.
        boot = time.time() - time.clock_gettime(time.CLOCK_BOOTTIME)
        start += boot - psutil.boot_time() + 1 / os.sysconf("SC_CLK_TCK")
    return start
