"""The decorators behind every Numba kernel."""

import logging
import pickle
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import caching, event, serialize
from numba.core.runtime import rtsys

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
    compiled = njit(function, nogil=True, **_OPTIONS)
    with suppress(RuntimeError):  # No folder is writable.
        compiled._cache = _OptionalCache(function)  # Where `cache=True` puts Numba's own.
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


class _OptionalCache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's cache, except that a damaged file or a full disk only means compiling again."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba's own would first import all of the compiler, which finished code does not need.
        rtsys.initialize(target_context)
        with suppress(OSError):
            return self._load_overload(sig, target_context)
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


class _CheckedFiles(caching.IndexDataCacheFile):  # type: ignore[misc]
    """Keeps machine code with a checksum, since running damaged code would crash the process."""

    def save(self, key: Any, data: Any) -> None:
        # The index is written first, so after a failed write it may point at another entry's file.
        content = serialize.dumps((key, self._source_stamp, self._version, data))
        super().save(key, (zlib.crc32(content), content))

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # Unpickling damaged bytes may raise anything.
            checksum, content = super().load(key)
            if checksum == zlib.crc32(content):
                *owner, data = pickle.loads(content)
                return data if owner == [key, self._source_stamp, self._version] else None
        return None

    def _load_index(self) -> Any:
        with suppress(Exception):
            return super()._load_index()
        return {}


class _FirstCompilation(event.Listener):  # type: ignore[misc]
    """Does something once, when a kernel turns out not to be in the cache."""

    def __init__(self, action: Callable[[], object]) -> None:
        self._actions = [action]

    def on_start(self, started: Any) -> None:
        if self._actions and started.data["dispatcher"].py_func.__module__.startswith("ordframe"):
            self._actions.pop()()

    def on_end(self, ended: Any) -> None:
        pass


def when_compiling_starts(action: Callable[[], object]) -> AbstractContextManager[object]:
    """Return a context in which the first compilation calls `action`."""
    context: AbstractContextManager[object] = event.install_listener(
        "numba:compile", _FirstCompilation(action)
    )
    return context


def _give_notice() -> None:
    logging.getLogger("ordframe").info("Compiling for this machine; later runs skip this.")


event.register("numba:compile", _FirstCompilation(_give_notice))
