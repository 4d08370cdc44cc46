"""The command lines on which filters are compared with Weka, and digests of their results."""

import hashlib
import re
import shlex
from dataclasses import replace
from pathlib import Path

import ordframe as of

HERE = Path(__file__).parent
SAMPLES = HERE.parents[1] / "arff_samples"
FILES = {
    "mixed": (SAMPLES / "mixed.arff", "last"),
    "esl": (SAMPLES / "esl.arff", "last"),
    "awkward": (HERE / "awkward.arff", "3"),
}
"""Each file with the column of its class."""

COLUMNS = "weka.filters.unsupervised.attribute"
ROWS = "weka.filters.unsupervised.instance"
SUPERVISED = "weka.filters.supervised"
UNSET = "-unset-class-temporarily"
# NUMERIC and NOMINAL stand for the first feature of that type.
SETTINGS = {
    f"{COLUMNS}.Remove": ["-R 1", "-R last,2", "-V -R last,3-1"],
    f"{COLUMNS}.Reorder": ["-R last-first", "-R 3,1"],
    f"{COLUMNS}.Discretize": [
        "",
        "-B 3 -F",
        "-B 7 -F -R 2 -V -precision 3",
        f"-B 4 -Y -M -1.0 {UNSET}",
        "-B 3 -D",
    ],
    f"{SUPERVISED}.attribute.Discretize": ["", "-E -Y -R 1 -V", "-D -precision 2"],
    f"{COLUMNS}.NumericToNominal": ["", "-R 1-2 -V"],
    f"{COLUMNS}.StringToNominal": ["", "-R first-last"],
    f"{COLUMNS}.NominalToBinary": ["", "-A -R 2-last", "-N -R 1 -V"],
    f"{SUPERVISED}.attribute.NominalToBinary": ["", "-N -A"],
    f"{COLUMNS}.OrdinalToNumeric": ["", f"-R 3-last {UNSET}"],
    f"{COLUMNS}.ReplaceMissingValues": ["", UNSET],
    f"{COLUMNS}.Normalize": ["", "-S 2 -T -1"],
    f"{COLUMNS}.Standardize": ["", "-do-not-check-capabilities -decimal 2"],
    f"{COLUMNS}.MergeManyValues": ["-C NOMINAL", f"-C CLASS -R first,last -L ends {UNSET}"],
    f"{COLUMNS}.SwapValues": ["-C NOMINAL", "-C CLASS -F 1 -S 2"],
    f"{ROWS}.RemoveWithValues": [
        "-C NUMERIC -S 3",
        "-C NUMERIC -S 30 -V -M -F",
        "-C NOMINAL -L 1",
        "-C NOMINAL -L 2 -M -H",
        "-C CLASS -L 1,last -V -H",
    ],
    f"{ROWS}.Randomize": ["", "-S -7"],
    f"{SUPERVISED}.instance.StratifiedRemoveFolds": ["", "-N 3 -F 2 -V -S 5"],
    f"{SUPERVISED}.instance.ClassBalancer": [""],
}

FILTERED = "weka.classifiers.meta.FilteredClassifier"
MULTI_CLASS = "weka.classifiers.meta.MultiClassClassifier"
PRINTER = "weka.classifiers.evaluation.output.prediction.PlainText"
PREDICTIONS = ["-x", "5", "-classifications", f"{PRINTER} -distribution -decimals 7"]
LEARNERS = [
    "weka.classifiers.trees.J48",
    "weka.classifiers.trees.REPTree",
    "weka.classifiers.trees.DecisionStump",
    "weka.classifiers.bayes.NaiveBayes",
    "weka.classifiers.rules.ZeroR",
]
FOLD_FILTERS = [
    f"{SUPERVISED}.attribute.Discretize",
    f"{COLUMNS}.Discretize -B 4 -F",
    f"{COLUMNS}.Remove -R 1",
    f"{COLUMNS}.Reorder -R last-2",
    f"{COLUMNS}.Standardize",
    f"{COLUMNS}.Normalize",
    f"{COLUMNS}.ReplaceMissingValues",
    f"{COLUMNS}.NominalToBinary",
    f"{COLUMNS}.NumericToNominal",
    f"{COLUMNS}.OrdinalToNumeric",
    f"{ROWS}.Randomize",
    f"{ROWS}.RemoveWithValues -C CLASS -L 1 -F",
    f"{SUPERVISED}.instance.StratifiedRemoveFolds -V -N 4",
    f"{SUPERVISED}.instance.ClassBalancer",
]


class Bench:
    """One file, and a folder for its two halves and for the results."""

    def __init__(self, path, class_column, folder):
        self.path, self.class_column = path, class_column
        self.outputs = folder / "out.arff", folder / "second-out.arff"
        self.halves = folder / "first.arff", folder / "second.arff"
        data = of.read(path)
        for start, half in enumerate(self.halves):
            data.with_rows(slice(start, None, 2)).write(half)
        # Weka's FilteredClassifier would draw weighted attributes at random.
        self.training = folder / "training.arff"
        plain = [replace(each, weight=1.0) for each in data.attributes]
        replace(data, attributes=plain).write(self.training)
        target = len(data.attributes) if class_column == "last" else int(class_column)
        self.numbers = {"CLASS": str(target)}
        for number, attribute in enumerate(data.attributes, 1):
            if number != target:
                self.numbers.setdefault(attribute.type.upper(), str(number))

    def filter_cases(self):
        """Yield each filter's command line, in which CLASS stands for the column of the class."""
        for name, settings in SETTINGS.items():
            for flags in settings:
                if {"NUMERIC", "NOMINAL"}.intersection(flags.split()) <= self.numbers.keys():
                    for form in "", "-c CLASS", "-b", "-b -c CLASS":
                        yield " ".join(f"{name} {flags} {form}".split())

    def words(self, case, outputs=None):
        """Return the whole command line of a case."""
        for word, number in self.numbers.items():
            case = case.replace(word, number)
        name, *flags = shlex.split(case)
        first, second = outputs or self.outputs
        if name.startswith("weka.classifiers"):
            files = ["-t", self.training, "-c", self.class_column, *PREDICTIONS]
        elif "-b" in flags:
            files = ["-i", self.halves[0], "-o", first, "-r", self.halves[1], "-s", second]
        else:
            files = ["-i", self.path, "-o", first]
        return [name, *map(str, files), *flags]


def classifier_cases():
    for text in FOLD_FILTERS:
        for learner in LEARNERS:
            yield f'{FILTERED} -F "{text}" -W {learner}'
    for text in FOLD_FILTERS[:4]:
        yield f'{MULTI_CLASS} -W {FILTERED} -- -F "{text}" -W {LEARNERS[0]}'
        yield f'{MULTI_CLASS} -W {FILTERED} -- -S 4 -F "{text}" -W {LEARNERS[1]}'
        yield f'{FILTERED} -F "{text}" -W {MULTI_CLASS} -- -W {LEARNERS[1]}'
        yield f'{FILTERED} -F "{FOLD_FILTERS[2]}" -W {FILTERED} -- -F "{text}" -W {LEARNERS[1]}'


def digest(case, printed, outputs):
    """Return a short text that changes with any prediction, name, label, value or weight."""
    if case.startswith("weka.classifiers"):
        # Weka's REPTree can give a probability just below 0.
        content = re.sub(r"(?<=[ ,])-(?=0[ ,])", "", printed).split()
    else:
        content = [_content(of.read(path)) for path in outputs[: 1 + ("-b" in case.split())]]
    return hashlib.sha256(repr(content).encode()).hexdigest()[:10]


def _content(data):
    declared = [(each.name, each.type, each.labels, each.weight) for each in data.attributes]
    return data.relation, declared, data.rows(), data.weights.tolist()
