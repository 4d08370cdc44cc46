"""The classifiers that look up each query's neighbours."""

from typing import TYPE_CHECKING

from ordframe.errors import UsageError
from ordframe.weka.classes import full_name, short_name
from ordframe.weka.declarations import ModelView, Scheme, WekaClassifier, class_of, given
from ordframe.weka.flags import Flags
from ordframe.weka.schemes import classifier_named, read_base

if TYPE_CHECKING:
    from ordframe.meta.local import LocallyWeightedClassifier
    from ordframe_learners.knn import NearestNeighbours

_KERNELS = ("linear", "epanechnikov", "tricube", "inverse", "gaussian", "constant")
_SEARCHES = ("weka.core.neighboursearch.LinearNNSearch", "weka.core.neighboursearch.KDTree")
_DISTANCES = {
    "weka.core.EuclideanDistance": "euclidean",
    "weka.core.ManhattanDistance": "manhattan",
}


class IBk(WekaClassifier):
    """The votes of the nearest rows.

    -K N                  neighbours (1)
    -I, -F                weight the votes by 1/distance, or by 1 - distance
    -X                    choose the number of neighbours, up to -K, by leaving one row out
    -A "SEARCH"           as for LWL
    """

    models = ("knn",)
    nearest_to = ("IB1", "KStar")

    def read(self, flags: Flags) -> Scheme:
        flags.only("IBk", "-W", 0, "All training rows are kept.")
        flags.switch("-E")  # It acts on numeric classes alone.
        is_inverse, is_similarity = flags.switch("-I"), flags.switch("-F")
        if is_inverse and is_similarity:
            raise UsageError("IBk -I cannot go with -F. Leave one of them out.")
        params = given(
            k=flags.integer("-K"),
            weighting="inverse" if is_inverse else "similarity" if is_similarity else "equal",
            distance=_search(flags),
            choose_k=flags.switch("-X"),
        )
        return Scheme("knn", params)

    def text(self, model: "NearestNeighbours", view: ModelView) -> str:
        kinds = {"inverse": "inverse-distance-weighted ", "similarity": "similarity-weighted "}
        return (
            f"IB1 instance-based classifier\nusing {model.k_} {kinds.get(model.weighting, '')}"
            "nearest neighbour(s) for classification\n"
        )


class LWL(WekaClassifier):
    """A model for each query, fitted to its neighbours.

    -W CLASS              the base learner (DecisionStump)
    -K N                  neighbours (all)
    -U KERNEL             0 linear, 1 Epanechnikov, 2 tricube, 3 inverse, 4 Gaussian, 5 constant (0)
    -A "SEARCH"           LinearNNSearch or KDTree, with -A EuclideanDistance or ManhattanDistance
    """

    models = ("lwl", "local")

    def read(self, flags: Flags) -> Scheme:
        k, kernel = flags.integer("-K") or 0, flags.integer("-U") or 0
        if kernel not in range(len(_KERNELS)):
            choices = ", ".join(f"{number} ({name})" for number, name in enumerate(_KERNELS))
            raise UsageError(f"LWL -U {kernel} names no kernel. Choose from: {choices}.")
        params = {"k": k if k > 0 else None, "kernel": _KERNELS[kernel], "distance": _search(flags)}
        base = read_base(flags, "trees.DecisionStump")
        if base.name == "frank-hall":
            return Scheme("local", params | base.params, base.base)
        return Scheme("lwl", params, base)

    def text(self, model: "LocallyWeightedClassifier", view: ModelView) -> str:
        from ordframe.specs import as_learner, describe

        base = as_learner(model.learner)
        name = class_of(base) or describe(base)
        if model.uses_order:
            name = f"{classifier_named('meta.OrdinalClassClassifier')} -W {name}"
        kernel = "inverse-distance" if model.kernel == "inverse" else model.kernel
        return (
            f"Locally weighted learning\n===========================\nUsing classifier: {name}\n"
            f"Using {kernel} weighting kernels\nUsing {model.k or 'all'} neighbours"
        )


def _search(outer: Flags) -> str:
    """Take the neighbour search, and return its distance, which alone decides the result."""
    if (search := outer.text("-A")) is None:
        return "euclidean"
    name, flags = Flags.after_class(search)
    owner = short_name(full_name(name, _SEARCHES))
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
    name = full_name(name, _DISTANCES)
    owner = short_name(name)
    advice = "Distances cover all attributes, each scaled to its range."
    flags.refuse(owner, {"-D": advice, "-V": advice})
    if (columns := flags.text("-R")) not in (None, "first-last"):
        raise UsageError(f"{owner} -R {columns} is not supported. {advice} Use -R first-last.")
    flags.finish(owner)
    return _DISTANCES[name]
