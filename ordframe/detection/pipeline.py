"""Detection from end to end."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints, Schema
from ordframe.detection import axis, features
from ordframe.detection.arrangements import arrangements
from ordframe.detection.axis import trends
from ordframe.detection.checks import Checker, longest_chains
from ordframe.detection.evidence import Evidence
from ordframe.detection.method import DEFAULT_MEASURE, DEFAULT_SCALE, Method
from ordframe.detection.nearest import nearest_order, oriented
from ordframe.detection.resampling import DEFAULT_RESAMPLES, Resampler
from ordframe.detection.result import Detection, Label, OrderCheck, Swap, Verdict
from ordframe.detection.samples import Samples
from ordframe.detection.task import Task, check_class_limit
from ordframe.detection.triples import comparable, reordered, violation_share
from ordframe.lsm import LSM
from ordframe.parameters import check_whole


def detect(
    data: Any,
    y: Any = None,
    *,
    measure: str | LSM | type[LSM] = DEFAULT_MEASURE,
    scale: str = DEFAULT_SCALE,
    resamples: int = DEFAULT_RESAMPLES,
    seed: int = 1,
    propose: Sequence[Label] | None = None,
    feature_bins: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Detection:
    """Find the order of the classes, and how far to trust it.

    `detect(X, y, measure="dr", scale="none", resamples=0)` is the published method exactly.

    Args:
        data: A `Dataset` or the path of a file, or else the features as an array or a DataFrame.
        y: The class of each row, if `data` holds only the features.
        measure: The name of a separability measure, or an `LSM`.
        scale: "whiten", "standard" or "none". Only "none" depends on the units of the columns.
        resamples: The most to draw; fewer if the answer is settled sooner. 0 skips the evidence.
        seed: Of the resampling.
        propose: An order to test, of three classes or more.
        feature_bins: For a nominal measure, into how many bins to cut the numeric features.
        progress: Called with the resamples done and their total.
    """
    check_whole("resamples", resamples, 0)
    check_whole("seed", seed, 0)
    check_whole("feature_bins", feature_bins, 2, or_none=True)
    method = Method.of(measure, scale)
    task = Task.of(data, y).usable()
    proposal = None if propose is None else task.codes_of(propose)
    coded = features.coded(task, method, feature_bins)
    samples = Samples(coded.X, task.y, task.weights)
    matrix = method.matrix(samples)
    scores = comparable(matrix)
    verdict, order, swaps = _arranged(scores, task.labels)

    resampler = Resampler(samples, method)
    evidence = resampler.test(order, resamples, seed, progress)
    conclusion = evidence.conclusion(scores)
    checker = Checker(task.labels, scores, evidence)
    fit = checker.check(order)
    positions = axis.positions(scores, order)
    return Detection(
        conclusion=conclusion,
        reliable=conclusion == "ordered",
        support=evidence.support(),
        order=fit.order,
        uncertain=_uncertain(order, evidence, task.labels),
        too_small=[
            task.labels[each] for each in order if resamples and each not in evidence.classes
        ],
        positions=positions[order],
        position_intervals=axis.intervals(positions, evidence)[order],
        verdict=verdict,
        classes=task.labels,
        counts=samples.counts.tolist(),
        matrix=matrix,
        violation=fit.violation,
        violation_share=violation_share(reordered(scores, order)),
        n_violations=fit.n_violations,
        violations=fit.violations,
        swaps=swaps,
        declared=checker.check(np.arange(len(order))) if task.target.has_order else None,
        proposed=None if proposal is None else checker.check(proposal),
        chains=[fit] if verdict == "ordinal" else _chains(checker),
        features=trends(samples, order, coded.names, method),
        measure=method.name,
        scale=method.scale,
        resamples=len(evidence),
        seed=int(seed),
        notes=[*task.notes, *coded.notes, *samples.notes(), *resampler.notes(evidence)],
    )


def detect_ranks(X: Floats, y: Ints, weights: Floats, schema: Schema) -> Ints:
    """Return every class code, in the order that `detect` finds by default, without resampling.

    A class with no rows keeps its place, and so do all if fewer than three have rows.
    """
    ranked = np.arange(schema.n_classes)
    is_usable = (y >= 0) & (weights > 0)
    X, y, weights = X[is_usable], y[is_usable], weights[is_usable]
    present = np.unique(y)
    check_class_limit(len(present))
    values = features.numbers(X, weights, schema)[0] if len(present) >= 3 else X[:, :0]
    if values.size:
        samples = Samples(values, np.searchsorted(present, y), weights)
        matrix = Method.of(DEFAULT_MEASURE, DEFAULT_SCALE).matrix(samples)
        ranked[present] = present[_arranged(comparable(matrix), present.tolist())[1]]
    return ranked


def _arranged(scores: Floats, labels: list[Label]) -> tuple[Verdict, Ints, list[Swap]]:
    tree = arrangements(scores)
    if tree is None:
        return "not-ordinal", oriented(nearest_order(scores)), []
    swaps = [
        Swap([[labels[each] for each in part.classes] for part in block.parts], block.any_order)
        for block in tree.freedoms()
    ]
    return "ambiguous" if swaps else "ordinal", np.array(tree.classes), swaps


def _uncertain(order: Ints, evidence: Evidence, labels: list[Label]) -> list[tuple[Label, Label]]:
    tested = zip(pairwise(evidence.classes.tolist()), evidence.sure_cuts(), strict=True)
    sure = {pair for pair, is_sure in tested if is_sure}
    return [(labels[a], labels[b]) for a, b in pairwise(order.tolist()) if (a, b) not in sure]


def _chains(checker: Checker) -> list[OrderCheck]:
    checks = map(checker.check, longest_chains(checker.matrix))
    return sorted(checks, key=lambda check: -(check.holds_in or 0))
