"""The `ordframe` process."""

import gc
import io
import os
import sys
from contextlib import suppress

from ordframe.cli import main
from ordframe.errors import UsageError
from ordframe.runtime.threads import prepare_process

_INTERRUPTED = 130


def run() -> None:
    # Importing scikit-learn and Numba makes objects by the million and next to no garbage.
    gc.set_threshold(200_000)
    with suppress(UsageError):  # A command that needs the limit reports a bad one.
        prepare_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout = _dependable(sys.stdout)
    try:
        main()
    except SystemExit as stop:
        if stop.code == _INTERRUPTED:
            os._exit(_INTERRUPTED)  # A normal exit would wait for threads that are in a kernel.
        raise
    finally:
        gc.freeze()


def _dependable(output: io.TextIOWrapper) -> io.TextIOWrapper:
    """Return standard output in a form that gives a file or a pipe all of the text, as UTF-8."""
    if output.isatty():
        output.reconfigure(errors="backslashreplace")  # For labels that its encoding lacks.
        return output
    if isinstance(output.buffer, io.RawIOBase):
        # Under PYTHONUNBUFFERED, Python ignores a write that is cut short. A buffer reports it.
        output = io.TextIOWrapper(io.BufferedWriter(output.buffer), "utf-8", line_buffering=True)
    output.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    return output


if __name__ == "__main__":
    run()
