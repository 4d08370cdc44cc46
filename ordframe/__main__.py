"""The `ordframe` process."""

import gc
import io
import os
import sys

from ordframe.cli import main

_INTERRUPTED = 130


def run() -> None:
    # Importing scikit-learn and Numba makes objects by the million and next to no garbage.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # For labels that its encoding lacks.
    try:
        main(sys.argv[1:])
    except SystemExit as stop:
        if stop.code == _INTERRUPTED:
            os._exit(_INTERRUPTED)  # A normal exit would wait for threads that are in a kernel.
        raise
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
