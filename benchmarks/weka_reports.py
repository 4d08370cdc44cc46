"""Compare `ordframe weka` with real Weka, line by line from the first statistics heading on.

    python benchmarks/weka_reports.py FOLDER --weka LAUNCHER [--transcripts FOLDER]

FOLDER holds ARFF files with a nominal class in the last column; the command lines take them in
turn. Transcripts are Weka's recorded output, each starting with its `$ weka ...` command line.
Weka's jar lacks the ordinal wrapper, so that and LWL over it are checked through `WekaPeer`.
"""

import argparse
import contextlib
import json
import logging
import re
import shlex
import sys
import tempfile
from difflib import unified_diff
from itertools import cycle
from pathlib import Path

import numpy as np

import ordframe as of
from harness import run_weka, weka_peer
from ordframe.weka.classes import short_name
from ordframe.weka.command import read_command
from ordframe.weka.declarations import classifiers
from ordframe.weka.run import run

NAMES = {short_name(name): name for name in classifiers()}
ORDINAL = NAMES["OrdinalClassClassifier"]
CSV = "weka.classifiers.evaluation.output.prediction.CSV"
PLAIN = "weka.classifiers.evaluation.output.prediction.PlainText"
COMMANDS = f"""
ZeroR -t FILE
DecisionStump -t FILE
REPTree -t FILE
J48 -t FILE
NaiveBayes -t FILE
REPTree -t FILE -M 5 -N 4 -S 7 -x 5 -s 3
REPTree -t FILE -P -L 3 -o
REPTree -t FILE -I 1 -R -v -V 0.01 -batch-size 50
REPTree -t TRAIN -T TEST -I 0.5 -num-decimal-places 4
NaiveBayes -t FILE -K -x 3
J48 -t FILE -C 0.1 -M 5
J48 -t FILE -U -split-percentage 66
J48 -t TRAIN -T TEST -p 0
DecisionStump -t FILE -no-cv
DecisionStump -t FILE -split-percentage 75.5 -preserve-order
DecisionStump -t TRAIN -T TEST -v -o -do-not-output-per-class-statistics
DecisionStump -t FILE -m COSTS -c last
REPTree -t TRAIN -T TEST -m COSTS
ZeroR -t FILE -m COSTS -split-percentage 50 -s 42 -p 0
REPTree -t FILE -p 0
REPTree -t FILE -p 1,2 -distribution -x 4
REPTree -t FILE -p first-last -no-cv -v
DecisionStump -t FILE -p 2-last -split-percentage 90 -s -5
REPTree -t FILE -classifications "{CSV} -distribution -decimals 5"
DecisionStump -t TRAIN -T TEST -classifications "{CSV} -p 1,3 -use-tab"
ZeroR -t FILE -x 2 -classifications "{PLAIN} -decimals 8 -p first"
REPTree -t TRAIN -d MODEL -no-cv
REPTree -l MODEL -T TEST
REPTree -l MODEL -T TEST -p 0 -distribution
MultiClassClassifier -t FILE -W DecisionStump
MultiClassClassifier -t FILE -M 0 -R 2.0 -S 1 -W REPTree -- -M 3 -S 2
MultiClassClassifier -t FILE -x 5 -W NaiveBayes
MultiClassClassifier -t FILE -p 0 -distribution -W REPTree -- -P
MultiClassClassifier -t FILE -split-percentage 60 -W J48 -- -M 4
NaiveBayes -t FILE -p 0 -distribution -split-percentage 70
NaiveBayes -t FILE -O -force-batch-training -x 2 -s 0
LWL -t FILE -K 30 -no-cv
LWL -t FILE -K 25 -U 4 -no-cv -p 0 -W ZeroR
LWL -t FILE -K 40 -U 2 -no-cv -p 0 -W WeightedInstancesHandlerWrapper -- -W DecisionStump
REPTree -t WEIGHTED -x 5
""".strip().splitlines()
ORDINAL_BASES = ["DecisionStump", "REPTree -M 5", "NaiveBayes", "J48"]
SCHEMES = [
    "IBk",
    "IBk -K 9 -X -I",
    "Logistic",
    "Logistic -R 1",
    "SMO",
    "SMO -M",
    'SMO -K "weka.classifiers.functions.supportVector.RBFKernel -G 0.5"',
    "RandomForest",
    "CostSensitiveClassifier -C costs.txt -W J48",
    "CostSensitiveClassifier -C costs.txt -M -W REPTree",
]


def in_full(line):
    return [NAMES.get(word, word) for word in shlex.split(line)]


def comparable(report):
    """Return the lines from the first heading of statistics or predictions on, without times."""
    start = re.search(r"^=== (Error on|Stratified|Predictions)", report, re.MULTILINE).start()
    return [line for line in report[start:].splitlines() if not line.startswith("Time taken")]


def agrees(title, expected, words):
    found = run(read_command(words))
    lines = unified_diff(comparable(expected), comparable(found), n=0, lineterm="")
    differences = [line for line in lines if re.match(r"[-+](?![-+])", line)]
    print("differs" if differences else "same   ", title)
    for line in differences[:3] + differences[3:][-3:]:
        print("       ", line)
    return not differences


def side_files(path):
    """Write the files that the command lines name into the current folder."""
    data = of.read(path)
    data.take(slice(0, None, 2)).write("train.arff")
    data.take(slice(1, None, 2)).write("test.arff")
    weighted = data.take(np.arange(len(data)))
    weighted.weights[:] = 1 + np.arange(len(data)) % 3 / 2
    weighted.write("weighted.arff")
    ranks = np.arange(len(data.classes))
    size = f"{len(ranks)} {len(ranks)}"
    np.savetxt("costs.txt", 1.5 * abs(ranks[:, None] - ranks), "%g", header=size, comments="")
    names = {"TRAIN": "train.arff", "TEST": "test.arff", "WEIGHTED": "weighted.arff"}
    return names | {"FILE": str(path), "COSTS": "costs.txt"}


def check_commands(launcher, paths):
    turns, outcomes = cycle(paths), []
    for line in COMMANDS:
        if " -l " not in line:  # A model is loaded for the data that it was saved from.
            path = next(turns)
            files = side_files(path)
        theirs, ours = (
            [(files | {"MODEL": model}).get(word, word) for word in in_full(line)]
            for model in ("weka.model", "ordframe.model")
        )
        outcomes.append(agrees(f"{path.stem}: {line}", run_weka(launcher, *theirs), ours))
    return outcomes


def check_transcript(path, folder):
    command, _, report = path.read_text().partition("\n")
    words = [str(folder / w) if w.endswith(".arff") else w for w in shlex.split(command)[2:]]
    return agrees(path.name, report, words)


def check_ordinal(launcher, paths):
    for base in ORDINAL_BASES:
        name, *flags = in_full(base)
        theirs = run_weka(
            launcher, "WekaPeer", "probabilities", f"frank-hall:{' '.join([name, *flags])}", *paths
        )
        scheme = " ".join([ORDINAL, "-W", name, "--", *flags])
        gaps = np.concatenate(
            [
                abs(of.cross_validate(scheme, path).probabilities - json.loads(line)).max(axis=1)
                for path, line in zip(paths, theirs.splitlines(), strict=True)
            ]
        )
        print(f"ordinal over {base}: {(gaps < 1e-6).mean():.2%} of {len(gaps)} rows within 1e-6")


def check_schemes(launcher, paths):
    """Compare cross-validated probabilities, with all the files' rows together."""
    for line in SCHEMES:
        scheme = " ".join(f'"{word}"' if " " in word else word for word in in_full(line))
        gaps, is_same, gains = [], [], []
        for path in paths:
            side_files(path)
            theirs = np.array(weka_peer(launcher, "probabilities", scheme, path))
            ours = of.cross_validate(scheme, path)
            gaps.extend(abs(ours.probabilities - theirs).max(axis=1))
            is_same.extend(ours.predicted == theirs.argmax(axis=1))
            gains.append(ours.accuracy - (theirs.argmax(axis=1) == ours.actual).mean())
        print(
            f"{line}: Weka's class on {np.mean(is_same):.2%} of rows, "
            f"{np.mean(np.less(gaps, 1e-6)):.2%} within 1e-6, "
            f"mean accuracy {100 * np.mean(gains):+.2f} points"
        )


def check_local(launcher, paths):
    for base in ("DecisionStump", "REPTree", "NaiveBayes"):
        answer = weka_peer(launcher, "cv", f"local:{NAMES[base]}", 1, *paths)
        theirs = np.mean([accuracy for accuracy, _ in answer["accuracy_and_error"].values()])
        scheme = f"LWL -K 50 -W WeightedInstancesHandlerWrapper -- -W {ORDINAL} -- -W {base}"
        ours = np.mean([100 * of.cross_validate(scheme, path).accuracy for path in paths])
        print(f"LWL over ordinal over {base}: mean accuracy {ours:.2f}, Weka {theirs:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--weka", type=Path, required=True, help="the launcher of Weka's classes")
    parser.add_argument("--transcripts", type=Path, help="a folder of Weka's recorded output")
    arguments = parser.parse_args()
    folder, launcher = arguments.folder.resolve(), arguments.weka.resolve()
    paths = sorted(folder.glob("*.arff"))
    logging.disable()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        outcomes = check_commands(launcher, paths)
        check_schemes(launcher, paths)
    print(f"{sum(outcomes)} of {len(outcomes)} command lines give Weka's report")
    if arguments.transcripts:
        outcomes += [check_transcript(p, folder) for p in sorted(arguments.transcripts.iterdir())]
    sys.stdout.flush()
    check_ordinal(launcher, paths)
    check_local(launcher, paths)


if __name__ == "__main__":
    main()
