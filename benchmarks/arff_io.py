"""Time ARFF reading and writing beside Weka, liac-arff and SciPy, on generated files.

    python benchmarks/arff_io.py --weka PATH [--growth]

Every reading runs in a fresh process and is timed after the start of Python or Java. For ordframe
it includes importing PyArrow; laying out the dense `X` and `y` afterwards is shown beside it.
`--growth` adds a file ten times as large.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import arff
import numpy as np

from harness import best_seconds, weka_peer
from ordframe.data import Attribute, Dataset, read

PLAIN = ["lowest", "low", "middle", "high", "highest"]
QUOTED = ["very low", "rather low", "in between", "rather high", "very high"]


def table(features, labels):
    classes = np.random.default_rng(1).integers(len(labels), size=len(features))
    attributes = [Attribute(f"x{position}") for position in range(features.shape[1])]
    attributes.append(Attribute("class", "nominal", labels))
    return Dataset("benchmark", attributes, np.c_[features, classes], np.ones(len(features)))


def dense(n_rows, labels):
    return table(np.random.default_rng(0).normal(size=(n_rows, 20)).round(5), labels)


def sparse(n_rows, width=1000, per_row=50):
    random = np.random.default_rng(0)
    features = np.zeros((n_rows, width))
    places = random.integers(width, size=(n_rows, per_row))
    np.put_along_axis(features, places, random.random(places.shape).round(4), axis=1)
    return table(features, PLAIN)


def peak_bytes():
    # Linux's own figure, unlike getrusage, does not carry over the parent's peak.
    if (status := Path("/proc/self/status")).exists():
        return 1024 * int(status.read_text().split("VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def read_once(reader, path):
    """Read a file in this process, and print the seconds and the whole process's peak memory."""
    if reader == "SciPy":
        from scipy.io.arff import loadarff
    start, user_start = time.perf_counter(), os.times().user
    if reader == "ordframe":
        data = read(path)
    elif reader == "SciPy":
        loadarff(path)
    else:
        with path.open() as file:
            arff.load(file, return_type=arff.LOD if "sparse" in path.name else arff.DENSE)
    run = {"seconds": time.perf_counter() - start}
    if reader == "ordframe":
        assert len(data.X) == len(data.y)
        run |= {"with X": time.perf_counter() - start, "user": os.times().user - user_start}
    print(json.dumps(run | {"peak": peak_bytes()}))


def measure(reader, path, repeats=1):
    command = [sys.executable, __file__, "--once", reader, path]
    runs = [json.loads(subprocess.check_output(command)) for _ in range(repeats)]
    return min(runs, key=lambda run: run["seconds"])


def compare_reading(data, path, weka, is_sparse=False):
    data.write(path, sparse=is_sparse)
    ours = measure("ordframe", path, repeats=3)
    peers = {"liac-arff": measure("liac-arff", path)["seconds"]}
    if not is_sparse:  # SciPy has no sparse form.
        peers["SciPy"] = measure("SciPy", path)["seconds"]
    if weka:
        peers["Weka"] = min(weka_peer(weka, "read", path)["seconds"] for _ in range(3))
    print(f"read {path.stem}, {path.stat().st_size / 1e6:.0f} MB: {cost(ours, data)}")
    for name, seconds in peers.items():
        ratios = (
            f"{seconds / ours['seconds']:.1f} times as long ({seconds / ours['with X']:.1f} with X)"
        )
        print(f"    {name:10}{seconds:6.2f} s, {ratios}")
    return ours


def cost(run, data):
    share = run["peak"] / data.values.nbytes
    times = f"{run['seconds']:.2f} s ({run['with X']:.2f} with X)"
    return f"{times}, peak {run['peak'] / 1e6:.0f} MB ({share:.1f} times the array)"


def compare_writing(data, path):
    content = data.to_liac()

    def write_with_liac():
        with path.open("w") as file:
            arff.dump(content, file)

    ours, _ = best_seconds(lambda: data.write(path))
    theirs, _ = best_seconds(write_with_liac, repeats=1)
    print(f"write: {ours:.2f} s\n    liac-arff {theirs:6.2f} s, {theirs / ours:.1f} times as long")


def show_growth(data, path, small):
    data.write(path)
    large = measure("ordframe", path, repeats=2)
    print(f"read ten times the rows: {cost(large, data)}")
    # On a virtual machine, the first use of memory can cost more than the reading itself.
    for key, name in (
        ("seconds", "time"),
        ("user", "CPU time outside the kernel"),
        ("peak", "memory"),
    ):
        print(f"    {large[key] / small[key]:.1f} times the {name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weka", help="a launcher that runs a Java class with Weka and WekaPeer")
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--growth", action="store_true", help="also read ten times the rows")
    parser.add_argument("--once", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.once:
        read_once(options.once[0], Path(options.once[1]))
        return
    rows, weka = options.rows, options.weka
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small = compare_reading(dense(rows, PLAIN), folder / "plain labels.arff", weka)
        compare_reading(dense(rows, QUOTED), folder / "quoted labels.arff", weka)
        compare_reading(sparse(rows // 5), folder / "sparse.arff", weka, is_sparse=True)
        compare_writing(dense(rows, PLAIN), folder / "written.arff")
        if options.growth:
            show_growth(dense(10 * rows, PLAIN), folder / "large.arff", small)


if __name__ == "__main__":
    main()
