"""On the first run ever, a second process compiles half of the kernels that an analysis needs.

Numba compiles on one core. An analysis starts with `reptree`, which takes as long as the rest.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import numpy as np

from ordframe import specs
from ordframe.arrays import Batch, Schema
from ordframe.runtime.compiled import when_compiling_starts
from ordframe.runtime.threads import thread_count

_OTHERS = ("auto", "zero-r", "local:stump", "naive-bayes")


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """If anything must be compiled within this block, compile the other kernels meanwhile."""
    helpers: list[subprocess.Popen[bytes]] = []

    def start() -> None:
        quiet = subprocess.DEVNULL
        with suppress(OSError):  # This process then compiles them when it needs them.
            command = [sys.executable, "-P", "-m", __name__]
            helpers.append(subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet))
            stack.callback(helpers[0].kill)

    with ExitStack() as stack:
        if thread_count() > 1:
            stack.enter_context(when_compiling_starts(start))
        yield
        for helper in helpers:
            helper.wait()


def _compile_others() -> None:
    X, y = np.arange(24.0).reshape(12, 2), np.arange(12) % 3
    batch = Batch.of(X, y, np.ones(len(y)), Schema.plain(3, [0, 0]), [np.arange(len(y))], [X])
    for spec in _OTHERS:
        specs.model(spec)._predict_batch(batch)


if __name__ == "__main__":
    _compile_others()
