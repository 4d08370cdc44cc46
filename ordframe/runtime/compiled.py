"""The decorators behind every Numba kernel."""

import logging
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Dividing by zero gives inf or NaN, as in Java, and spares a check in every hot loop.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_CORE_KERNELS = Path(__file__).parent / "kernels"


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk.

    It may call routines of its own folder and of `ordframe.runtime.kernels`.
    """
    # Numba's cache misses edits to callees in other files, so the entry's name covers those.
    folder = Path(function.__code__.co_filename).parent
    function.__qualname__ += f"_{_digest(folder)}{_digest(_CORE_KERNELS)}"
    try:
        compiled = njit(function, nogil=True, cache=True, **_OPTIONS)
    except RuntimeError:  # No folder is writable.
        compiled = njit(function, nogil=True, **_OPTIONS)
    return cast(Function, compiled)


def routine(function: Function) -> Function:
    """Compile a function that only compiled code may call."""
    return cast(Function, njit(function, no_cpython_wrapper=True, _nrt=True, **_OPTIONS))


def lean_routine(function: Function) -> Function:
    """Compile a routine that neither makes nor returns arrays, free of reference counting."""
    return cast(Function, njit(function, no_cpython_wrapper=True, _nrt=False, **_OPTIONS))


@cache
def _digest(folder: Path) -> str:
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))
    return f"{zlib.crc32(sources):08x}"


class _CompilationNotice(event.Listener):  # type: ignore[misc]
    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"].py_func.__module__.startswith("ordframe"):
            self.given = True
            logging.getLogger("ordframe").info("Compiling for this machine; later runs skip this.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompilationNotice())
