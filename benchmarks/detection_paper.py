"""Tables 4 and 6 of Bellmann et al. (2022): which data sets are ordinal, in raw units.

The folder holds ARFF files and an expected.csv with the columns dataset, paper_dr, paper_svm_acc,
dr, svm_acc and dr_order. The last three come from a direct computation.
"""

import argparse
import csv
import sys
from pathlib import Path

import ordframe as of


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    rows = list(csv.DictReader((folder / "expected.csv").read_text().splitlines()))
    print(f"{'data set':10} {'dr':8} {'paper':8} {'svm-acc':8} {'paper':8} order by dr")
    as_paper = as_computed = 0
    for row in rows:
        data = of.read(folder / f"{row['dataset']}.arff")
        (dr, order), (svm, _) = published(data, "dr"), published(data, "svm-acc")
        print(
            f"{row['dataset']:10} {dr:8} {row['paper_dr']:8} {svm:8} {row['paper_svm_acc']:8}",
            "<".join(order),
        )
        as_paper += (dr == row["paper_dr"]) + (svm == row["paper_svm_acc"])
        is_same_order = row["dr_order"] in ("<".join(order), "<".join(order[::-1]))
        as_computed += is_same_order and (dr, svm) == (row["dr"], row["svm_acc"])
    print(f"\n{as_paper} of {2 * len(rows)} verdicts are the paper's.")
    print(f"{as_computed} of {len(rows)} sets agree in full with the direct computation.")
    sys.exit(as_computed < len(rows))


def published(data, measure):
    found = of.detect(data, measure=measure, scale="none", resamples=0)
    return ("ordinal", found.order) if found.verdict == "ordinal" else ("no", [])


if __name__ == "__main__":
    main()
