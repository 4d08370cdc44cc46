"""The names of Weka's classes."""

from collections.abc import Collection
from difflib import get_close_matches

from ordframe.errors import UsageError

STUMP = "weka.classifiers.trees.DecisionStump"
REPTREE = "weka.classifiers.trees.REPTree"
J48 = "weka.classifiers.trees.J48"
NAIVE_BAYES = "weka.classifiers.bayes.NaiveBayes"
ZERO_R = "weka.classifiers.rules.ZeroR"
ORDINAL = "weka.classifiers.meta.OrdinalClassClassifier"
MULTI_CLASS = "weka.classifiers.meta.MultiClassClassifier"
WEIGHTS_WRAPPER = "weka.classifiers.meta.WeightedInstancesHandlerWrapper"
LWL = "weka.classifiers.lazy.LWL"

REGISTRY_NAMES = {
    STUMP: ("stump",),
    REPTREE: ("reptree",),
    J48: ("j48",),
    NAIVE_BAYES: ("naive-bayes",),
    ZERO_R: ("zero-r",),
    ORDINAL: ("frank-hall",),
    MULTI_CLASS: ("one-vs-all",),
    LWL: ("lwl", "local"),
    WEIGHTS_WRAPPER: (),
}
"""The learners and wrappers that each supported class stands for."""

_FOREST = f"{REPTREE}, or `ordframe evaluate FILE --model forest`"
_NEAREST = {
    "Logistic": f"{NAIVE_BAYES}, or `ordframe evaluate FILE --model one-vs-all:logistic`",
    "SimpleLogistic": f"{NAIVE_BAYES}, or `ordframe evaluate FILE --model logistic`",
    "SMO": f"{NAIVE_BAYES}, or `ordframe evaluate FILE --model logistic`",
    "RandomForest": _FOREST,
    "RandomSubSpace": _FOREST,
    "Bagging": _FOREST,
    "RandomTree": f"{REPTREE} -P",
    "IBk": f"{LWL} -K 5 -U 5 -W {ZERO_R}",
    "KStar": LWL,
    "OneR": STUMP,
    "BayesNet": NAIVE_BAYES,
    "PART": J48,
    "JRip": J48,
    "LMT": J48,
}


def short_name(name: str) -> str:
    return name.rpartition(".")[2]


def is_known(name: str) -> bool:
    """Whether a name ends in that of a supported class, or of another that is widely used."""
    return short_name(name) in {*map(short_name, REGISTRY_NAMES), *_NEAREST}


def full_name(name: str, supported: Collection[str], role: str = "") -> str:
    """Return the supported class that ends like `name`, or else name the nearest one."""
    for full in supported:
        if f".{full}".endswith("." + name.removeprefix(".")):
            return full
    by_short_name = {short_name(full).lower(): full for full in supported}
    [closest] = get_close_matches(short_name(name).lower(), by_short_name, n=1, cutoff=0)
    nearest = _NEAREST.get(short_name(name), by_short_name[closest])
    raise UsageError(
        f"The class {name!r}{role} is not supported. The nearest is {nearest}. "
        f"Supported: {', '.join(map(short_name, supported))}."
    )
