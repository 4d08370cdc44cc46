"""Spread work that holds the GIL over processes, once it is slow enough to repay their start."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from pickle import PicklingError
from time import perf_counter
from typing import Any, TypeVar

from joblib import Parallel, delayed

from ordframe.registry import with_registered
from ordframe.runtime.threads import thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")

# A new process spends about half of this importing scikit-learn and Numba.
_SECONDS_TO_START = 4.0
# Handing work to processes that are already running costs about half of this.
_SECONDS_TO_SEND = 0.1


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
                sent = with_registered(function)
                if may_send := _can_be_sent(sent):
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
    except (PicklingError, BrokenExecutor):
        return False
    return True
