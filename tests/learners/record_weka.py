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

if __name__ == "__main__":
    files = [str(HERE.parents[1] / "arff_samples" / f"{name}.arff") for name in SAMPLES]
    answers = {}
    for spec, scheme in SCHEMES.items():
        command = [sys.argv[1], "WekaPeer", "probabilities", scheme, *files]
        lines = subprocess.check_output(command, text=True).splitlines()
        for name, line in zip(SAMPLES, lines, strict=True):
            answers[f"{name} {spec}"] = np.array(json.loads(line), dtype=np.float32)
    np.savez_compressed(HERE / "weka_probabilities.npz", **answers)
