"""Turn Weka's classes and their flags into estimators."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ordframe.errors import UsageError
from ordframe.registry import learners, wrappers
from ordframe.weka import classes
from ordframe.weka.flags import Flags

if TYPE_CHECKING:  # A mistyped flag is reported without waiting for scikit-learn to load.
    from ordframe.learner import BaseLearner

_MOST_NESTING = 20
_KERNELS = ("linear", "epanechnikov", "tricube", "inverse", "gaussian", "constant")
_SEARCHES = ("weka.core.neighboursearch.LinearNNSearch", "weka.core.neighboursearch.KDTree")
_DISTANCES = {
    "weka.core.EuclideanDistance": "euclidean",
    "weka.core.ManhattanDistance": "manhattan",
}
_J48_UNSUPPORTED = {
    "-R": f"For reduced-error pruning use {classes.REPTREE}.",
    "-N": f"For reduced-error pruning use {classes.REPTREE}.",
    "-Q": f"For reduced-error pruning use {classes.REPTREE}.",
    "-A": f"For smoothed leaves use {classes.REPTREE} -I 1.",
    "-B": "Nominal attributes split on all their values; leave it out.",
    "-S": "Pruning always raises subtrees; -U turns all pruning off.",
    "-O": "Trees are always collapsed; -U gives the largest tree.",
    "-J": "Numeric splits always carry the MDL correction; leave it out.",
    "-L": "Trees never keep their training rows; leave it out.",
    "-doNotMakeSplitPointActualValue": "Thresholds are always training values; leave it out.",
}


@dataclass(frozen=True)
class Style:
    """How a learner's flags ask for it to be shown."""

    decimals: int = 2
    by_class: bool = False


@dataclass(frozen=True)
class Scheme:
    """A model as Weka's flags describe it."""

    name: str
    """The learner's or wrapper's name in the registry."""
    params: dict[str, Any] = field(default_factory=dict)
    base: "Scheme | None" = None
    style: Style = field(default_factory=Style)

    @property
    def innermost(self) -> "Scheme":
        return self.base.innermost if self.base else self

    def estimator(self) -> "BaseLearner":
        registry = wrappers if self.base else learners
        base = {"learner": self.base.estimator()} if self.base else {}
        built: BaseLearner = registry.get(self.name)(**base, **self.params)
        return built


def is_scheme(text: str) -> bool:
    """Whether a model spec starts with a Weka class, supported or not, as `J48` or in full."""
    name = next(iter(text.split()), "")
    return name.startswith("weka.") or classes.is_known(name)


def parse_scheme(text: str) -> "BaseLearner":
    """Return the estimator for text such as `weka.classifiers.trees.REPTree -M 5`."""
    return read_scheme(*Flags.after_class(text)).estimator()


def read_scheme(name: str, flags: Flags, role: str = "") -> Scheme:
    """Take all the flags that are left, for the class `name`."""
    name = classes.full_name(name, _READERS, role)
    owner = classes.short_name(name)
    if flags.remaining.count("--") > _MOST_NESTING:
        raise UsageError(f"Classes may be nested at most {_MOST_NESTING} deep.")
    flags.refuse(owner, {"-output-debug-info": "There is no debugging output; leave it out."})
    scheme = _READERS[name](flags)
    # Neither changes a result in Weka.
    flags.integer("-batch-size")
    flags.switch("-do-not-check-capabilities")
    decimals = flags.decimals("-num-decimal-places")
    flags.finish(owner)
    if decimals is None or name == classes.WEIGHTS_WRAPPER:
        return scheme
    return replace(scheme, style=replace(scheme.style, decimals=decimals))


def _given(**params: Any) -> dict[str, Any]:
    return {name: value for name, value in params.items() if value is not None}


def _base(flags: Flags, owner: str, default: str) -> Scheme:
    name = flags.text("-W")
    if name is None:
        return read_scheme(default, flags.nested(), f", the default -W of {owner},")
    return read_scheme(name, flags.nested())


def _reptree(flags: Flags) -> Scheme:
    flags.number("-V")  # It acts on numeric classes alone.
    depth = flags.integer("-L")
    params = _given(
        min_leaf=flags.integer("-M"),
        folds=flags.integer("-N"),
        seed=flags.integer("-S"),
        prune=not flags.switch("-P"),
        max_depth=None if depth is None or depth < 0 else depth,
        pseudo_count=flags.number("-I"),
        spread_pseudo_count=flags.switch("-R"),
    )
    return Scheme("reptree", params)


def _j48(flags: Flags) -> Scheme:
    flags.refuse("J48", _J48_UNSUPPORTED)
    confidence, prune = flags.number("-C"), not flags.switch("-U")
    if confidence is not None and not prune:
        raise UsageError("J48 -C sets how much to prune, so it cannot go with -U.")
    return Scheme("j48", _given(confidence=confidence, min_leaf=flags.integer("-M"), prune=prune))


def _naive_bayes(flags: Flags) -> Scheme:
    flags.refuse("NaiveBayes", {"-D": "For attributes that are far from normal, use -K."})
    params, style = {"kernel": flags.switch("-K")}, Style(by_class=flags.switch("-O"))
    return Scheme("naive-bayes", params, style=style)


def _ordinal(flags: Flags) -> Scheme:
    rule = "differences" if flags.switch("-S") else "smoothed"
    return Scheme("frank-hall", {"rule": rule}, _base(flags, "OrdinalClassClassifier", classes.J48))


def _multi_class(flags: Flags) -> Scheme:
    if method := flags.integer("-M"):
        raise UsageError(
            f"MultiClassClassifier -M {method} is not supported. Use -M 0, one against all."
        )
    advice = "It belongs to methods other than -M 0, one against all; leave it out."
    flags.refuse("MultiClassClassifier", {"-P": advice, "-L": advice})
    # They act on random codes alone, yet Weka writes them into every scheme string.
    flags.number("-R")
    flags.integer("-S")
    default = "weka.classifiers.functions.Logistic"
    return Scheme("one-vs-all", {}, _base(flags, "MultiClassClassifier", default))


def _weights_wrapper(flags: Flags) -> Scheme:
    owner = classes.short_name(classes.WEIGHTS_WRAPPER)
    advice = "Every learner takes weights as they are; leave it out."
    flags.refuse(owner, {"-force-resample-with-weights": advice})
    flags.integer("-S")  # The seed for resampling, which no learner here needs.
    return _base(flags, owner, classes.ZERO_R)


def _lwl(flags: Flags) -> Scheme:
    k, kernel, search = flags.integer("-K") or 0, flags.integer("-U") or 0, flags.text("-A")
    if kernel not in range(len(_KERNELS)):
        choices = ", ".join(f"{number} ({name})" for number, name in enumerate(_KERNELS))
        raise UsageError(f"LWL -U {kernel} names no kernel. Choose from: {choices}.")
    params = {
        "k": k if k > 0 else None,
        "kernel": _KERNELS[kernel],
        "distance": "euclidean" if search is None else _search_distance(search),
    }
    base = _base(flags, "LWL", classes.STUMP)
    if base.name == "frank-hall":
        return Scheme("local", params | base.params, base.base)
    return Scheme("lwl", params, base)


def _search_distance(search: str) -> str:
    """Read a neighbour search, of which the distance alone decides the result."""
    name, flags = Flags.after_class(search)
    owner = classes.short_name(classes.full_name(name, _SEARCHES))
    distance = flags.text("-A")
    if owner == "KDTree":  # These shape the tree, which finds the same neighbours.
        flags.text("-S")
        flags.number("-W")
        flags.integer("-L")
        flags.switch("-N")
    flags.finish(owner)
    return "euclidean" if distance is None else _distance(distance)


def _distance(text: str) -> str:
    name, flags = Flags.after_class(text)
    name = classes.full_name(name, _DISTANCES)
    owner = classes.short_name(name)
    advice = "Distances cover all attributes, each scaled to its range."
    flags.refuse(owner, {"-D": advice, "-V": advice})
    if (columns := flags.text("-R")) not in (None, "first-last"):
        raise UsageError(f"{owner} -R {columns} is not supported. {advice} Use -R first-last.")
    flags.finish(owner)
    return _DISTANCES[name]


_READERS: dict[str, Callable[[Flags], Scheme]] = {
    classes.STUMP: lambda flags: Scheme("stump"),
    classes.REPTREE: _reptree,
    classes.J48: _j48,
    classes.NAIVE_BAYES: _naive_bayes,
    classes.ZERO_R: lambda flags: Scheme("zero-r"),
    classes.ORDINAL: _ordinal,
    classes.MULTI_CLASS: _multi_class,
    classes.LWL: _lwl,
    classes.WEIGHTS_WRAPPER: _weights_wrapper,
}
