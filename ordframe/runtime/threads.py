"""The one budget of threads: for ordframe's own, and for those of BLAS, OpenMP and Arrow."""

import hashlib
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, lru_cache, partial
from math import inf
from time import perf_counter, process_time
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from ordframe.errors import UsageError

Item = TypeVar("Item")
Result = TypeVar("Result")

# joblib sets the second in its worker processes, so that they share the cores.
_THREAD_LIMITS = ("ORDFRAME_THREADS", "NUMBA_NUM_THREADS")
_CELLS_WORTH_THREADS = {"blas": 2**16, "openmp": 2**14}
_BYTES_WORTH_THREADS = 2**20
_SECONDS_TO_PROBE = 0.01
_SECONDS_BETWEEN_PROBES = 0.25

_this_thread = threading.local()
_changing_limits = threading.Lock()


def thread_count() -> int:
    """Return the environment's limit, or else the number of cores; 1 inside a worker."""
    if getattr(_this_thread, "is_worker", False):
        return 1
    return _limit_in_environment() or _core_count()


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


def as_worker(function: Callable[[Item], Result], item: Item) -> Result:
    """Call a function on one core, since other workers have the rest."""
    was_worker, _this_thread.is_worker = getattr(_this_thread, "is_worker", False), True
    try:
        with library_threads():
            return function(item)
    finally:
        _this_thread.is_worker = was_worker


@contextmanager
def library_threads(n_cells: int = 0, only: str | None = None) -> Iterator[None]:
    """Hold BLAS and OpenMP to the cores that are free, or to one for a small table.

    Their threads spin while they wait for each other, so one that lacks a core costs more than
    all of them gain. A lower limit that is already in force stays. `only` is "blas" or "openmp".
    """
    libraries = _libraries(len(sys.modules))
    limits = {
        each: _free_cores() if n_cells >= _CELLS_WORTH_THREADS.get(each.user_api, inf) else 1
        for each in libraries.lib_controllers
        if only in (None, each.user_api)
    }
    with ExitStack() as restoring:
        # Each caller restores only what it has lowered, so that callers on other threads cannot
        # take its limit for the user's own.
        with _changing_limits:
            if above := [each for each in limits if (each.num_threads or 1) > limits[each]]:
                chosen = libraries.select(filepath=[each.filepath for each in above])
                lower = {each.prefix: limits[each] for each in above}
                restoring.enter_context(chosen.limit(limits=lower))
        yield


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread, whatever the size of the work.

    A loop that calls on both NumPy's and SciPy's needs this. Each has its own pool, whose idle
    threads spin while the other works, and that can cost ten times the time of a single thread.
    """
    with library_threads(only="blas"):
        yield


@contextmanager
def arrow_threads(n_bytes: int) -> Iterator[None]:
    """Hold Arrow to the budget. Its idle threads sleep, so a busy machine needs no lower limit."""
    import pyarrow

    limit = thread_count() if n_bytes >= _BYTES_WORTH_THREADS else 1
    with ExitStack() as restoring:
        with _changing_limits:
            if (before := pyarrow.cpu_count()) > limit:
                restoring.callback(pyarrow.set_cpu_count, before)
                pyarrow.set_cpu_count(limit)
        yield


def prepare_process() -> None:
    """Set what the libraries read only as they load. This is for a process that is all ours."""
    # OpenBLAS starts its threads on import, and by default they spin for a tenth of a second.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    if limit := _limit_in_environment():
        os.environ.setdefault("OMP_NUM_THREADS", str(limit))  # BLAS and Arrow follow it too.


def _on_threads(function: Callable[[Item], Result], items: list[Item]) -> list[Result]:
    pool = ThreadPoolExecutor(thread_count(), "ordframe-worker")
    try:
        with library_threads():  # BLAS has one limit for the process, and OpenMP one a thread.
            return list(pool.map(partial(as_worker, function), items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _limit_in_environment() -> int | None:
    for name in _THREAD_LIMITS:
        if setting := os.environ.get(name):
            if not setting.isdecimal() or int(setting) < 1:
                raise UsageError(f"{name} must be a whole number above 0, not {setting!r}.")
            return int(setting)
    return None


@cache
def _core_count() -> int:
    from joblib import cpu_count  # It knows of affinity and of a container's quota.

    return int(cpu_count())


@lru_cache(maxsize=1)
def _libraries(n_modules: int) -> Any:
    """Return the libraries that are loaded. The search is slow, and only an import adds one."""
    return ThreadpoolController()


def _free_cores() -> int:
    budget = thread_count()
    return budget if budget == 1 else _probe(budget, perf_counter() // _SECONDS_BETWEEN_PROBES)


@lru_cache(maxsize=1)
def _probe(n_threads: int, period: float) -> int:
    """Return how many cores some busy threads really get. A load average lags by a minute."""
    start, used = perf_counter(), process_time()

    def spin(block: bytes) -> None:
        while perf_counter() - start < _SECONDS_TO_PROBE:
            hashlib.sha512(block)  # It releases the GIL.

    with ThreadPoolExecutor(n_threads) as pool:
        list(pool.map(spin, [bytes(2**18)] * n_threads))
    cores = (process_time() - used) / (perf_counter() - start)
    return min(max(int(cores + 0.4), 1), n_threads)
