"""Compare `regress` with R's `clm` and `nominal_test`: their answers, and their speed.

It needs R with the packages ordinal, sandwich and jsonlite.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np

import ordframe as of
from analyze_speed import write_large
from harness import best_seconds

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from clm_peer import ask_ordframe, ask_r, side_by_side

LINKS = ("logit", "probit", "cloglog")
WVS = {"target": "poverty", "order": ["Too Little", "About Right", "Too Much"]}
HOUSING = {"target": "Sat", "order": ["Low", "Medium", "High"], "counts": "Freq"}
SOUP = {"target": "SURENESS", "order": [1, 2, 3, 4, 5, 6]}
STUDIES = [
    ("WVS", "", WVS),
    ("WVS", "relaxed", WVS | {"relax": ["country"]}),
    ("housing", "counts", HOUSING),
    ("soup", "", SOUP | {"ignore": ["RESP"]}),
    ("soup", "redundant", SOUP | {"ignore": ["RESP"], "nominal": ["PRODID"]}),
    ("soup", "groups", SOUP | {"group": "RESP", "ignore": ["PRODID", "EASY", "AGEGROUP", "DAY"]}),
]


def agreement(folder):
    print("Largest relative difference from R")
    for name, variant, study in STUDIES:
        for link in LINKS:
            path = folder / f"{name}.csv"
            request = study | {"link": link, "ignore": ["rownames", *study.get("ignore", [])]}
            figures = side_by_side(ask_ordframe(path, request), ask_r(path, request))
            gaps = [
                f"{kind} {np.abs(np.divide(ours, theirs) - 1).max():.0e}"
                for kind, (ours, theirs) in figures.items()
            ]
            print(f"{name:<8}{variant:<10}{link:<8}", *gaps, sep="  ", flush=True)


def speed(path, link):
    data = of.read(path)
    # Only the logit link has its tests timed, since R takes a minute for them.
    request = {"target": "grade", "order": data.classes, "link": link, "tests": link == "logit"}
    answer = ask_r(path, request)
    timed = {"fit": (lambda: of.regress(data, link), answer["seconds"])}
    if request["tests"]:
        theirs = answer["seconds"] + answer["test_seconds"]
        timed["fit and tests"] = (lambda: of.regress(data, link).proportional_odds, theirs)
    for name, (work, theirs) in timed.items():
        ours, _ = best_seconds(work)
        print(f"{link:<8}{name:<14}{ours:6.2f} s, R {theirs:6.2f} s, {theirs / ours:.1f} times")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="Holds WVS.csv, housing.csv and soup.csv.")
    agreement(parser.parse_args().folder)
    print("\n100,000 rows, 20 features, 5 classes")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.csv")
        write_large(path, 100_000, 20, 5)
        for link in LINKS:
            speed(path, link)


if __name__ == "__main__":
    main()
