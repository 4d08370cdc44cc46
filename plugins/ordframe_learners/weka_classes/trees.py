"""The stump and the trees."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from ordframe.data import Attribute
from ordframe.errors import UsageError
from ordframe.weka.declarations import ModelView, Scheme, WekaClassifier, given
from ordframe.weka.flags import Flags
from ordframe.weka.numbers import java_double, trimmed
from ordframe_learners.weka_classes.rules import zero_r_text

if TYPE_CHECKING:
    from ordframe.runtime.kernels.trees import Nodes
    from ordframe_learners import reptree, weka_learners
    from ordframe_learners.kernels.stump import Stump
    from ordframe_learners.kernels.tree import Tree
    from ordframe_learners.weka_forest import WekaForest

_J48_MIN_GAP = 1e-5
_J48_UNSUPPORTED = {
    **dict.fromkeys(["-R", "-N", "-Q"], "For reduced-error pruning use REPTree."),
    "-A": "For smoothed leaves use REPTree -I 1.",
    "-B": "Nominal attributes split on all their values; leave it out.",
    "-S": "Pruning always raises subtrees; -U turns all pruning off.",
    "-O": "Trees are always collapsed; -U gives the largest tree.",
    "-J": "Numeric splits always carry the MDL correction; leave it out.",
    "-L": "Trees never keep their training rows; leave it out.",
    "-doNotMakeSplitPointActualValue": "Thresholds are always training values; leave it out.",
}
_FOREST_UNSUPPORTED = {
    **dict.fromkeys(
        ["-O", "-store-out-of-bag-predictions", "-output-out-of-bag-complexity-statistics"],
        "Cross-validation estimates the same error; leave it out.",
    ),
    **dict.fromkeys(["-print", "-attribute-importance"], "The trees are not shown; leave it out."),
    "-U": "Every row gets a class; leave it out.",
    "-B": "Ties go to the earlier attribute; leave it out.",
}


class DecisionStump(WekaClassifier):
    """A tree of one test."""

    models = ("stump",)
    nearest_to = ("OneR",)

    def read(self, flags: Flags) -> Scheme:
        return Scheme("stump")

    def text(self, model: "weka_learners.DecisionStump", view: ModelView) -> str:
        if not view.features:
            return zero_r_text(model, view)
        stump: Stump = model.model_
        feature, classes = view.features[stump.attribute], view.labels
        if stump.is_nominal:
            value, signs = feature.labels[int(stump.split)], ("=", "!=")
        else:
            value, signs = java_double(stump.split), ("<=", ">")
        tests = [f"{feature.name} {sign} {value}" for sign in signs]
        branches = list(
            zip([*tests, f"{feature.name} is missing"], stump.probabilities, strict=True)
        )
        lines = ["Decision Stump", "", "Classifications", ""]
        lines += [f"{test} : {classes[shares.argmax()]}" for test, shares in branches]
        lines += ["", "Class distributions", ""]
        for test, shares in branches:
            lines += [test, "\t".join(classes) + "\t", "\t".join(map(java_double, shares)) + "\t"]
        return "\n".join(lines) + "\n"


class REPTree(WekaClassifier):
    """A tree with reduced-error pruning.

    -M N                  the least weight in a branch (2)
    -N FOLDS              one of this many folds prunes the tree (3)
    -S SEED               the seed of those folds (1)
    -P                    no pruning
    -L DEPTH              the greatest depth; negative for no limit (-1)
    -I COUNT              a pseudo-count for each class (0)
    -R                    divide that count among the classes
    -num-decimal-places N of the thresholds shown (2)
    """

    models = ("reptree",)
    nearest_to = ("RandomTree",)

    def read(self, flags: Flags) -> Scheme:
        flags.number("-V")  # It acts on numeric classes alone.
        depth = flags.integer("-L")
        params = given(
            min_leaf=flags.integer("-M"),
            folds=flags.integer("-N"),
            seed=flags.integer("-S"),
            prune=not flags.switch("-P"),
            max_depth=None if depth is None or depth < 0 else depth,
            pseudo_count=flags.number("-I"),
            spread_pseudo_count=flags.switch("-R"),
        )
        return Scheme("reptree", params)

    def text(self, model: "reptree.REPTree", view: ModelView) -> str:
        if not view.features:
            return zero_r_text(model, view)
        tree: Tree = model.model_

        def leaf(node: int) -> str:
            favourite = tree.probabilities[node].argmax()
            grown, held_out = (
                f"{trimmed(counts.sum(), 2)}/{trimmed(counts.sum() - counts[favourite], 2)}"
                for counts in (tree.counts[node], tree.held_out[node])
            )
            return f" : {view.labels[favourite]} ({grown}) [{held_out}]"

        decimals = view.style.get("decimals", 2)
        outline = "".join(_outline(tree.nodes, view.features, ("<", ">="), decimals, leaf))
        return f"\nREPTree\n============\n{outline}\n\nSize of the tree : {len(tree.nodes)}"


class J48(WekaClassifier):
    """The C4.5 tree.

    -C CONFIDENCE         smaller values prune more (0.25)
    -M N                  the least weight in a branch (2)
    -U                    no pruning
    """

    models = ("j48",)
    nearest_to = ("PART", "JRip", "LMT")

    def read(self, flags: Flags) -> Scheme:
        flags.refuse("J48", _J48_UNSUPPORTED)
        confidence, prune = flags.number("-C"), not flags.switch("-U")
        if confidence is not None and not prune:
            raise UsageError("J48 -C sets how much to prune, so it cannot go with -U.")
        params = given(confidence=confidence, min_leaf=flags.integer("-M"), prune=prune)
        return Scheme("j48", params | {"min_gap": _J48_MIN_GAP})

    def text(self, model: "weka_learners.J48", view: ModelView) -> str:
        if not view.features:
            return zero_r_text(model, view)
        tree: Tree = model.model_

        def leaf(node: int) -> str:
            favourite, total = tree.probabilities[node].argmax(), tree.counts[node].sum()
            wrong = total - tree.counts[node, favourite]
            figures = [total, wrong] if wrong > 1e-6 else [total]
            rounded = (java_double(float(trimmed(figure, 2))) for figure in figures)
            return f": {view.labels[favourite]} ({'/'.join(rounded)})"

        outline = "".join(_outline(tree.nodes, view.features, ("<=", ">"), 6, leaf))
        return (
            f"J48 {'pruned' if model.prune else 'unpruned'} tree\n------------------\n{outline}\n\n"
            f"Number of Leaves  : \t{(tree.nodes['n_children'] == 0).sum()}\n\n"
            f"Size of the tree : \t{len(tree.nodes)}\n"
        )


class RandomForest(WekaClassifier):
    """A random forest. Its random choices are not Weka's, so it agrees on average.

    -I N                  trees (100)
    -K N                  attributes tried at each split; 0 for 1 + log2 of their number (0)
    -depth N              the greatest depth; 0 for no limit (0)
    -M N                  nodes with under twice this many rows are not split (1)
    -S SEED               the seed of the random choices (1)
    """

    models = ("weka-forest",)
    nearest_to = ("Bagging", "RandomSubSpace", "RandomCommittee")

    def read(self, flags: Flags) -> Scheme:
        flags.refuse("RandomForest", _FOREST_UNSUPPORTED)
        flags.only("RandomForest", "-P", 100, "Each bag is as large as the training set.")
        flags.only("RandomForest", "-N", 0, "The trees are not backfitted.")
        flags.integer("-num-slots")  # The number of threads changes no result.
        flags.number("-V")  # It acts on numeric classes alone.
        params = given(
            n_trees=flags.integer("-I"),
            n_tried=max(flags.integer("-K") or 0, 0) or None,
            max_depth=max(flags.integer("-depth") or 0, 0) or None,
            min_leaf=flags.number("-M"),
            seed=flags.integer("-S"),
        )
        return Scheme("weka-forest", params)

    def text(self, model: "WekaForest", view: ModelView) -> str:
        depth = f" -depth {model.max_depth}" if model.max_depth else ""
        return (
            f"RandomForest\n\nBagging with {model.n_trees} iterations and base learner\n\n"
            f"weka.classifiers.trees.RandomTree -K {model.n_tried or 0} "
            f"-M {java_double(model.min_leaf)} -V 0.001 -S {model.seed}{depth} "
            "-do-not-check-capabilities"
        )


def _outline(
    nodes: "Nodes",
    features: Sequence[Attribute],
    signs: tuple[str, str],
    decimals: int,
    leaf: Callable[[int], str],
) -> Iterator[str]:
    """Yield a line for each branch, depth first. A tree may be too deep for recursion."""
    waiting = [(0, 0, "")]
    while waiting:
        node, depth, line = waiting.pop()
        if not nodes[node]["n_children"]:
            yield line + leaf(node)
            continue
        yield line
        feature, threshold = features[nodes[node]["attribute"]], nodes[node]["threshold"]
        if math.isnan(threshold):
            tests = [f"= {label}" for label in feature.labels]
        else:
            tests = [f"{sign} {trimmed(threshold, decimals)}" for sign in signs]
        for child, test in reversed(list(enumerate(tests, nodes[node]["first_child"]))):
            waiting.append((child, depth + 1, f"\n{'|   ' * depth}{feature.name} {test}"))
