"""Record what real Weka's filters give, or compare with them on other files.

    python tests/filters/record_weka.py LAUNCHER
    python tests/filters/record_weka.py LAUNCHER FILE...

The class of each FILE must be its last column. Cases that Weka refuses are passed over.
"""

import contextlib
import io
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from weka_cases import FILES, HERE, LEARNERS, Bench, classifier_cases, digest

from ordframe.cli import main

DRIVER = HERE.parents[1] / "benchmarks" / "weka" / "ManyCommands.java"


def wekas_digests(launcher, bench, cases, folder):
    outputs = [(folder / f"{at}.arff", folder / f"{at}-second.arff") for at in range(len(cases))]
    lines = "".join(
        "\t".join(bench.words(*pair)) + "\n" for pair in zip(cases, outputs, strict=True)
    )
    printed = subprocess.check_output([launcher, DRIVER], input=lines, encoding="utf-8")
    return {
        case: digest(case, text, files)
        for case, text, files in zip(cases, printed.split("\f")[:-1], outputs, strict=True)
        if not text.startswith("Error")
    }


def own_digest(bench, case):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            main(["weka", *bench.words(case)])
        except SystemExit as stop:
            if stop.code:
                return stop.code
    return digest(case, printed.getvalue(), bench.outputs)


def record(launcher, folder):
    recorded = {}
    for name, (path, class_column) in FILES.items():
        bench = Bench(path, class_column, folder)
        cases = [case for case in bench.filter_cases() if name != "esl" or "-b -c" in case]
        # The two trees with seeds and thresholds notice the most.
        folds = [case for case in classifier_cases() if case.endswith(tuple(LEARNERS[:2]))]
        if name == "awkward":  # Under a wrapper, no seed is drawn from a row with free text.
            folds = [case for case in folds if " -S 4 " not in case]
        recorded[name] = wekas_digests(launcher, bench, cases + folds * (name != "esl"), folder)
    (HERE / "recorded.json").write_text(json.dumps(recorded, indent=0) + "\n")


def compare(launcher, path, folder):
    bench = Bench(path, "last", folder)
    for kind, cases in ("filters", bench.filter_cases()), ("classifiers", classifier_cases()):
        wanted = wekas_digests(launcher, bench, list(cases), folder)
        differing = [case for case in wanted if own_digest(bench, case) != wanted[case]]
        print(f"{path.name}: {len(wanted) - len(differing)} of {len(wanted)} {kind} agree")
        print(*(f"  {case}\n" for case in differing), sep="", end="", flush=True)


if __name__ == "__main__":
    launcher, *files = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        for file in files:
            compare(launcher, file, Path(scratch))
        if not files:
            record(launcher, Path(scratch))
