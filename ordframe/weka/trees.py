"""Show fitted stumps and trees in Weka's style."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ordframe.data import Attribute
from ordframe.weka.numbers import java_double, trimmed


def stump_text(stump: Any, features: Sequence[Attribute], classes: Sequence[str]) -> str:
    feature = features[stump.attribute]
    if stump.is_nominal:
        value, signs = feature.labels[int(stump.split)], ("=", "!=")
    else:
        value, signs = java_double(stump.split), ("<=", ">")
    tests = [*(f"{feature.name} {sign} {value}" for sign in signs), f"{feature.name} is missing"]
    branches = list(zip(tests, stump.probabilities, strict=True))
    lines = ["Decision Stump", "", "Classifications", ""]
    lines += [f"{test} : {classes[shares.argmax()]}" for test, shares in branches]
    lines += ["", "Class distributions", ""]
    for test, shares in branches:
        lines += [test, "\t".join(classes) + "\t", "\t".join(map(java_double, shares)) + "\t"]
    return "\n".join(lines) + "\n"


def reptree_text(
    tree: Any, features: Sequence[Attribute], classes: Sequence[str], decimals: int
) -> str:
    def leaf(node: int) -> str:
        favourite = tree.probabilities[node].argmax()
        grown, held_out = (
            f"{trimmed(counts.sum(), 2)}/{trimmed(counts.sum() - counts[favourite], 2)}"
            for counts in (tree.counts[node], tree.held_out[node])
        )
        return f" : {classes[favourite]} ({grown}) [{held_out}]"

    outline = "".join(_outline(tree.nodes, features, ("<", ">="), decimals, leaf))
    return f"\nREPTree\n============\n{outline}\n\nSize of the tree : {len(tree.nodes)}"


def j48_text(
    tree: Any, features: Sequence[Attribute], classes: Sequence[str], *, is_pruned: bool
) -> str:
    def leaf(node: int) -> str:
        favourite, total = tree.probabilities[node].argmax(), tree.counts[node].sum()
        wrong = total - tree.counts[node, favourite]
        figures = [total, wrong] if wrong > 1e-6 else [total]
        rounded = (java_double(float(trimmed(figure, 2))) for figure in figures)
        return f": {classes[favourite]} ({'/'.join(rounded)})"

    outline = "".join(_outline(tree.nodes, features, ("<=", ">"), 6, leaf))
    return (
        f"J48 {'pruned' if is_pruned else 'unpruned'} tree\n------------------\n{outline}\n\n"
        f"Number of Leaves  : \t{(tree.nodes['n_children'] == 0).sum()}\n\n"
        f"Size of the tree : \t{len(tree.nodes)}\n"
    )


def _outline(
    nodes: Any,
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
