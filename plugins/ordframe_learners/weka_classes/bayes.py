"""NaiveBayes, whose estimates are shown as one table, or class by class."""

import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

import numpy as np

from ordframe.arrays import Floats
from ordframe.data import Attribute
from ordframe.weka.declarations import ModelView, Scheme, WekaClassifier
from ordframe.weka.flags import Flags
from ordframe.weka.numbers import java_double, trimmed
from ordframe_learners.weka_classes.rules import zero_r_text

if TYPE_CHECKING:
    from ordframe_learners import weka_learners
    from ordframe_learners.kernels.naive_bayes import Bayes

Rows = list[tuple[str, list[str]]]
"""For each estimate of an attribute, its name and a cell for each class."""


class NaiveBayes(WekaClassifier):
    """Naive Bayes.

    -K                    kernel densities instead of normal curves
    -O                    show the model class by class
    """

    models = ("naive-bayes",)
    nearest_to = ("BayesNet", "NaiveBayesUpdateable")

    def read(self, flags: Flags) -> Scheme:
        flags.refuse("NaiveBayes", {"-D": "For attributes that are far from normal, use -K."})
        params, style = {"kernel": flags.switch("-K")}, {"by_class": flags.switch("-O")}
        return Scheme("naive-bayes", params, style=style)

    def text(self, model: "weka_learners.NaiveBayes", view: ModelView) -> str:
        if not view.features:
            return zero_r_text(model, view)
        layout = _by_class_text if view.style.get("by_class") else _table_text
        return layout(model.model_, view.features, view.labels)


def _table_text(bayes: "Bayes", features: Sequence[Attribute], classes: Sequence[str]) -> str:
    priors = [f"({trimmed(prior, 2)})" for prior in _priors(bayes)]
    blocks = {feature.name: _rows(bayes, at, feature) for at, feature in enumerate(features)}
    rows = [row for block in blocks.values() for row in block]
    indent = 3 + max([12, *map(len, blocks), *(2 + len(name) for name, _ in rows)])
    needs = (_room(bayes, at, feature) for at, feature in enumerate(features))
    width = 1 + max([*map(len, [*classes, *priors]), *needs])

    def line(name: str, cells: Iterable[str], start: int) -> str:
        first, *others = cells  # A long cell stays apart from the last, though not in Weka.
        apart = (f" {cell}".rjust(width) for cell in others)
        return name.ljust(start) + first.rjust(width) + "".join(apart)

    heads = [("", ["Class"]), ("Attribute", list(classes)), ("", priors)]
    lines = [line(name, cells, indent - 1) for name, cells in heads]
    lines.append("=" * (indent + width * len(classes)))
    for feature, block in blocks.items():
        lines += [feature, *(line(f"  {name}", cells, indent) for name, cells in block), ""]
    return "Naive Bayes Classifier\n\n" + "\n".join(lines) + "\n"


def _room(bayes: "Bayes", at: int, feature: Attribute) -> int:
    """Return the width of an attribute's cells. Weka judges a normal curve's by mean and step."""
    if feature.type == "nominal" or bayes.points.size:
        return max(len(cell) for _, cells in _rows(bayes, at, feature) for cell in cells)
    sizes = np.maximum(np.abs(bayes.means[at]), 1) * bayes.steps[at]
    return 6 + max(int(math.log10(size)) if size >= 1 else 1 for size in sizes)


def _by_class_text(bayes: "Bayes", features: Sequence[Attribute], classes: Sequence[str]) -> str:
    blocks = {feature.name: _rows(bayes, at, feature) for at, feature in enumerate(features)}
    lines = ["Naive Bayes Classifier"]
    for code, (label, prior) in enumerate(zip(classes, _priors(bayes), strict=True)):
        lines += ["", f"Class {label}: Prior probability = {trimmed(prior, 2)}", ""]
        for feature, block in blocks.items():
            estimates = (f"{name} = {cells[code]}" for name, cells in block if cells[code] != "--")
            lines.append(f"{feature}:  {', '.join(estimates)}")
    return "\n".join(lines) + "\n"


def _priors(bayes: "Bayes") -> Floats:
    counts = bayes.class_counts + (bayes.class_counts > 0)
    priors: Floats = counts / counts.sum()
    return priors


def _rows(bayes: "Bayes", at: int, feature: Attribute) -> Rows:
    if feature.type == "nominal":
        counts = bayes.label_counts[bayes.label_starts[at] : bayes.label_starts[at + 1]] + 1
        named = zip([*feature.labels, "[total]"], [*counts, counts.sum(axis=0)], strict=True)
        return [(name, [java_double(round(count, 4)) for count in row]) for name, row in named]
    step, weight_sums = bayes.steps[at], ("weight sum", _cells(bayes.known_counts[at]))
    if step == 0:  # An attribute that never varies has no estimates, and plays no part.
        return [weight_sums]
    # An attribute without any value has no deviation, and Weka shows the least that it allows.
    deviations = _cells(np.nan_to_num(bayes.deviations[at], nan=1 / 6) * step)
    steps = [trimmed(step, 4)] * len(deviations)
    if not bayes.points.size:
        means = _cells(bayes.means[at] * step)
        return [("mean", means), ("std. dev.", deviations), weight_sums, ("precision", steps)]
    kernels = [_kernels(bayes.points[:, start:stop], step) for start, stop in bayes.point_spans[at]]
    ranks = enumerate(zip_longest(*kernels, fillvalue="--"), 1)
    return [
        ("[# kernels]", [str(len(each)) for each in kernels]),
        ("[std. dev]", deviations),
        ("[precision]", steps),
        *((f"K{rank}: mean (weight)", list(cells)) for rank, cells in ranks),
    ]


def _kernels(points: Floats, step: float) -> list[str]:
    return [f"{trimmed(centre * step, 4)} ({trimmed(weight, 1)})" for centre, weight in points.T]


def _cells(values: Floats) -> list[str]:
    return [trimmed(value, 4) for value in values]
