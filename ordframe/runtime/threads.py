"""Run work that releases the GIL on all cores."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from ordframe.errors import UsageError

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORKER_NAME = "ordframe-worker"
# joblib sets the second in its worker processes, so that they share the cores.
_THREAD_LIMITS = ("ORDFRAME_THREADS", "NUMBA_NUM_THREADS")


def thread_count() -> int:
    """Return the environment's limit, or else the number of cores; 1 inside a worker thread."""
    if threading.current_thread().name.startswith(_WORKER_NAME):
        return 1
    for name in _THREAD_LIMITS:
        if setting := os.environ.get(name):
            if not setting.isdecimal() or int(setting) < 1:
                raise UsageError(f"{name} must be a whole number above 0, not {setting!r}.")
            return int(setting)
    return _core_count()


def thread_map(
    function: Callable[[Item], Result], items: Iterable[Item], *, worthwhile: bool = True
) -> list[Result]:
    """Map over threads, keeping the order. An error or Ctrl-C drops the items not yet begun."""
    work = list(items)
    if not worthwhile or len(work) < 2 or thread_count() == 1:
        return [function(item) for item in work]
    return _on_threads(function, work)


def interruptibly(function: Callable[[], Result]) -> Result:
    """Call a function on another thread, so that Ctrl-C need not wait for a long kernel."""
    return _on_threads(lambda _: function(), [None])[0]


def blocks(length: int, size: int) -> list[slice]:
    """Cut `range(length)` into slices of at most `size`."""
    size = max(size, 1)
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def _on_threads(function: Callable[[Item], Result], items: list[Item]) -> list[Result]:
    pool = ThreadPoolExecutor(thread_count(), _WORKER_NAME)
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@cache
def _core_count() -> int:
    from joblib import cpu_count  # It knows of affinity and of a container's quota.

    return int(cpu_count())
