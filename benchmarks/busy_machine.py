"""The CPU time of `detect` and `boosting` beside busy processes, against that of one thread."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

TARGET = 1.3
N_BUSY = 4
LIMITS = ("ORDFRAME_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
# It ends by itself too, in case this script is killed.
SPIN = "import time\nend = time.time() + 120\nwhile time.time() < end: pass"
CALL = """
import sys, time, sklearn.ensemble, ordframe as of
data, model = of.read(sys.argv[1]), of.model("boosting(max_iter=30)")
for work in (lambda: of.detect(data), lambda: model.fit(data)):
    start = time.process_time()
    work()
    print(time.process_time() - start)
"""


def main():
    with tempfile.TemporaryDirectory() as folder:
        for n_rows in (1_000, 20_000):
            path = write_table(Path(folder, "table.arff"), n_rows)
            with busy_processes():
                default, single = (measure(path, limit) for limit in ("", "1"))
            for work, seconds in default.items():
                print(
                    f"{work}, {n_rows:,} by 20: {seconds:.2f} s of CPU; one thread: "
                    f"{single[work]:.2f} s; {seconds / single[work]:.2f} times (target {TARGET})",
                    flush=True,
                )


def write_table(path, n_rows):
    random = np.random.default_rng(0)
    X = random.normal(size=(n_rows, 20))
    y = np.digitize(X[:, :3].sum(axis=1) + random.normal(size=n_rows), [-1.5, 0, 1.5])
    columns = [f"@attribute x{column} numeric" for column in range(20)]
    header = "\n".join(["@relation table", *columns, "@attribute class {0,1,2,3}", "@data"])
    np.savetxt(path, np.column_stack([X, y]), "%.6g", ",", header=header, comments="")
    return path


@contextmanager
def busy_processes():
    with ExitStack() as running:
        for _ in range(N_BUSY):
            process = running.enter_context(subprocess.Popen([sys.executable, "-c", SPIN]))
            running.callback(process.kill)
        yield


def measure(path, limit):
    """Return the CPU seconds of each call and of each whole command."""
    environment = {name: value for name, value in os.environ.items() if name not in LIMITS}
    environment |= dict.fromkeys(LIMITS if limit else (), limit)

    def run(*words):
        return subprocess.check_output([sys.executable, *words], env=environment, text=True)

    def command(*words):
        before = os.times()
        run("-m", "ordframe", *words)
        after = os.times()
        user = after.children_user - before.children_user
        return user + after.children_system - before.children_system

    detect, fit = map(float, run("-c", CALL, path).split())
    train = "train", path, "--model", "boosting(max_iter=30)", "--out", path.with_suffix(".model")
    return {
        "of.detect": detect,
        "boosting.fit": fit,
        "ordframe detect": command("detect", path),
        "ordframe train": command(*train),
    }


if __name__ == "__main__":
    main()
