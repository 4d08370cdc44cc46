"""Show naive Bayes's estimates in Weka's style: as one table, or class by class."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from ordframe.arrays import Floats
from ordframe.data import Attribute
from ordframe.weka.numbers import java_double, trimmed

Rows = list[tuple[str, list[str]]]
"""For each estimate of an attribute, its name and a cell for each class."""


def table_text(bayes: Any, features: Sequence[Attribute], classes: Sequence[str]) -> str:
    priors = [f"({trimmed(prior, 2)})" for prior in _priors(bayes)]
    blocks = {feature.name: _rows(bayes, at, feature) for at, feature in enumerate(features)}
    rows = [row for block in blocks.values() for row in block]
    indent = 3 + max(12, *map(len, blocks), *(len(name) for name, _ in rows), 0)
    width = 1 + max(map(len, [*classes, *priors, *(cell for _, cells in rows for cell in cells)]))

    def line(name: str, cells: Iterable[str], start: int) -> str:
        return name.ljust(start) + "".join(cell.rjust(width) for cell in cells)

    heads = [("", ["Class"]), ("Attribute", list(classes)), ("", priors)]
    lines = [line(name, cells, indent - 1) for name, cells in heads]
    lines.append("=" * (indent + width * len(classes)))
    for feature, block in blocks.items():
        lines += [feature, *(line(f"  {name}", cells, indent) for name, cells in block), ""]
    return "Naive Bayes Classifier\n\n" + "\n".join(lines) + "\n"


def by_class_text(bayes: Any, features: Sequence[Attribute], classes: Sequence[str]) -> str:
    blocks = {feature.name: _rows(bayes, at, feature) for at, feature in enumerate(features)}
    lines = ["Naive Bayes Classifier"]
    for code, (label, prior) in enumerate(zip(classes, _priors(bayes), strict=True)):
        lines += ["", f"Class {label}: Prior probability = {trimmed(prior, 2)}", ""]
        for feature, block in blocks.items():
            estimates = (f"{name} = {cells[code]}" for name, cells in block if cells[code] != "--")
            lines.append(f"{feature}:  {', '.join(estimates)}")
    return "\n".join(lines) + "\n"


def _priors(bayes: Any) -> Floats:
    counts = bayes.class_counts + (bayes.class_counts > 0)
    priors: Floats = counts / counts.sum()
    return priors


def _rows(bayes: Any, at: int, feature: Attribute) -> Rows:
    if feature.type == "nominal":
        counts = bayes.label_counts[bayes.label_starts[at] : bayes.label_starts[at + 1]] + 1
        named = zip([*feature.labels, "[total]"], [*counts, counts.sum(axis=0)], strict=True)
        return [(name, [java_double(round(count, 4)) for count in row]) for name, row in named]
    step, weight_sums = bayes.steps[at], ("weight sum", _cells(bayes.known_counts[at]))
    if step == 0:  # An attribute that never varies has no estimates, and plays no part.
        return [weight_sums]
    deviations = _cells(bayes.deviations[at] * step)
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
