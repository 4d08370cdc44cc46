"""Record real Weka's cross-validated probabilities: `python record_weka.py WEKA_LAUNCHER`."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
SAMPLES = ["esl", "iris", "mixed"]
LEARNERS = ["stump", "reptree", "naive-bayes", "zero-r", "j48"]
TREES, BAYES = "weka.classifiers.trees", "weka.classifiers.bayes"
SCHEMES = {
    **{
        wrapper + name: wrapper + name
        for wrapper in ("", "frank-hall:", "one-vs-all:")
        for name in LEARNERS
    },
    "naive-bayes(kernel=True)": f"{BAYES}.NaiveBayes -K",
    "reptree(prune=False)": f"{TREES}.REPTree -P",
    "reptree(min_leaf=5, folds=4, seed=7)": f"{TREES}.REPTree -M 5 -N 4 -S 7",
    "reptree(max_depth=2, pseudo_count=1)": f"{TREES}.REPTree -L 2 -I 1",
    "reptree(pseudo_count=2, spread_pseudo_count=True)": f"{TREES}.REPTree -I 2 -R",
    "j48(prune=False)": f"{TREES}.J48 -U",
    "j48(confidence=0.1, min_leaf=4)": f"{TREES}.J48 -C 0.1 -M 4",
}
FUNCTIONS = "weka.classifiers.functions"
MATRIX = "[1 2 3 4; 2 0 1 2; 5 2 0 1; 9 3 1 0]"
COSTS = f'weka.classifiers.meta.CostSensitiveClassifier -cost-matrix "{MATRIX}"'
# These run as schemes on both sides, and on one sample.
ON_MIXED = [
    f"{COSTS} -W {TREES}.REPTree",
    f"{COSTS} -M -W {TREES}.J48",
    f"{FUNCTIONS}.Logistic",
    f"{FUNCTIONS}.Logistic -R 5",
    f"{FUNCTIONS}.SMO",
    f"{FUNCTIONS}.SMO -M",
    f'{FUNCTIONS}.SMO -N 1 -C 2 -K "{FUNCTIONS}.supportVector.RBFKernel -G 0.1"',
    f'{FUNCTIONS}.SMO -K "{FUNCTIONS}.supportVector.PolyKernel -E 2 -L"',
    f"weka.classifiers.meta.MultiClassClassifier -W {FUNCTIONS}.Logistic",
    f"{TREES}.RandomForest -I 300",
]


def probabilities(launcher, scheme, samples):
    files = [HERE.parents[1] / "arff_samples" / f"{name}.arff" for name in samples]
    lines = subprocess.check_output([launcher, "WekaPeer", "probabilities", scheme, *files])
    return [np.array(json.loads(line), dtype=np.float32) for line in lines.splitlines()]


if __name__ == "__main__":
    answers = {
        f"{name} {spec}": found
        for spec, scheme in SCHEMES.items()
        for name, found in zip(SAMPLES, probabilities(sys.argv[1], scheme, SAMPLES), strict=True)
    }
    np.savez_compressed(HERE / "weka_probabilities.npz", **answers)
    answers = {scheme: probabilities(sys.argv[1], scheme, ["mixed"])[0] for scheme in ON_MIXED}
    np.savez_compressed(HERE / "weka_schemes.npz", **answers)
