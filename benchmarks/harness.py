"""What the benchmarks share: running Weka and ordframe, and timing."""

import json
import os
import subprocess
import sys
import time


def run_weka(launcher, *words):
    """Return what Weka prints. The launcher runs a Java class with Weka on the class path."""
    command = [str(word) for word in (launcher, *words)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def run_ordframe(*words, **environment):
    """Return what a whole ordframe process prints."""
    command = [sys.executable, "-m", "ordframe", *map(str, words)]
    return subprocess.check_output(command, text=True, env=os.environ | environment)


def weka_peer(launcher, *words):
    """Return the answer of a `WekaPeer` command, whose seconds leave out the JVM's start."""
    return json.loads(run_weka(launcher, "WekaPeer", *words))


def best_seconds(work, repeats=3):
    """Return the shortest of several wall-clock times, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def real_tasks(folder):
    """Yield each Parquet file in a folder with its folds: three, or one above 4,000 rows."""
    from sklearn.model_selection import StratifiedKFold

    import ordframe as of

    for path in sorted(folder.glob("*.parquet")):
        data = of.read(path)
        folds = list(StratifiedKFold(3, shuffle=True, random_state=0).split(data.X, data.y))
        yield data, folds[: 1 if len(data) > 4000 else 3]
