"""Other processes to send work to: on this machine, or behind a Dask scheduler."""

import logging
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from functools import partial
from pickle import PicklingError
from time import perf_counter
from typing import Any, TypeVar

from joblib import Parallel, delayed

import ordframe
from ordframe.errors import UsageError, one_line
from ordframe.registry import with_registered
from ordframe.runtime.threads import as_worker, thread_count

Shared = TypeVar("Shared", bound=Hashable)
Item = TypeVar("Item")
Result = TypeVar("Result")

# A new process spends about half of this importing scikit-learn and Numba.
_SECONDS_TO_START = 4.0
# Handing work to processes that are already running costs about half of this.
_SECONDS_TO_SEND = 0.1
_SECONDS_TO_CONNECT = 10


class Processes:
    """Maps functions in this process, until the time spent and still to come calls for more."""

    def __init__(self) -> None:
        self._seconds_spent = 0.0

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], n_items: int
    ) -> Iterator[Result]:
        """Yield the results in order. Items are drawn only a little ahead of them."""
        rest = iter(items)
        may_send = thread_count() > 1
        fastest = float("inf")
        for done, item in enumerate(rest, start=1):
            start = perf_counter()
            result = function(item)
            seconds = perf_counter() - start
            yield result
            self._seconds_spent += seconds
            fastest = min(fastest, seconds)
            if may_send and self._repays(done, n_items - done, fastest):
                sent = with_registered(partial(as_worker, function))
                if may_send := _can_be_sent(partial(sent, item)):
                    yield from _parallel()(delayed(sent)(item) for item in rest)

    def _repays(self, n_done: int, n_left: int, seconds_each: float) -> bool:
        seconds_left = n_left * seconds_each
        # The first item may also pay for imports and compiling, so it foretells little.
        in_all = self._seconds_spent + (seconds_left if n_done > 1 else 0)
        return n_left > 1 and seconds_left > _SECONDS_TO_SEND and in_all > _SECONDS_TO_START


def _parallel() -> Any:
    return Parallel(n_jobs=thread_count(), backend="loky", return_as="generator")


def _can_be_sent(function: object) -> bool:
    """Return False for a model that holds a lock, say, or whose module no worker can import."""
    try:
        list(_parallel()([delayed(callable)(function)]))
    except (PicklingError, BrokenExecutor, OSError):  # Starting workers needs room on disk.
        return False
    return True


def on_cluster(
    function: Callable[[Shared, Item], Result], work: Sequence[tuple[Shared, Item]], address: str
) -> Iterator[tuple[tuple[Shared, Item], Any]]:
    """Yield each pair of arguments with its result or its error, as the workers finish them.

    A first argument is sent only once. The scheduler gives a lost worker's calls to another.
    """
    distributed = _import_distributed()
    with _without_client_log(), _connect(distributed, address) as client:
        if not client.nthreads():
            logging.getLogger("ordframe").info("Waiting for a worker to join %s.", address)
        shared = {value: _share(client, value) for value in {value for value, _ in work}}
        call = with_registered(partial(_call_under, ordframe.__version__, function))
        futures = {
            client.submit(partial(call, item), shared[value], pure=False): (value, item)
            for value, item in work
        }
        for future in distributed.as_completed(futures, loop=client.loop):
            if future.cancelled():
                raise UsageError(f"Lost the scheduler at {address}. Start it, and run this again.")
            yield futures.pop(future), future.exception() or future.result()


def _call_under(version: str, function: Callable[..., Result], item: Any, shared: Any) -> Result:
    if version != ordframe.__version__:
        raise UsageError(f"A worker has ordframe {ordframe.__version__}. Install {version} on it.")
    return function(shared, item)


def _share(client: Any, value: object) -> Any:
    # Scattered data would die with the worker that holds it. This way the scheduler keeps a copy.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(lambda: value, pure=False)


@contextmanager
def _without_client_log() -> Iterator[None]:
    """Hide the tracebacks that Dask logs on losing its scheduler, which we report in one line."""
    log = logging.getLogger("distributed.client")
    was_disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was_disabled


def _import_distributed() -> Any:
    try:
        import distributed
    except ImportError:
        raise UsageError('A scheduler needs Dask: pip install "ordframe[dask]".') from None
    return distributed


def _connect(distributed: Any, address: str) -> Any:
    if not address:  # Dask would start a cluster of its own.
        raise UsageError("The scheduler's address is empty. Give it as tcp://HOST:PORT.")
    try:
        return distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError) as fault:
        raise UsageError(
            f"Cannot reach a Dask scheduler at {address} ({one_line(fault)}). "
            "Start one with `dask scheduler`, and give its address as tcp://HOST:PORT."
        ) from fault
