"""Detection from end to end."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from os import PathLike
from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.data import Dataset, read
from ordframe.data.observations import Observations
from ordframe.detection import axis
from ordframe.detection.arrangements import arrangements
from ordframe.detection.checks import Checker, longest_chains
from ordframe.detection.class_rows import ClassRows
from ordframe.detection.evidence import Evidence
from ordframe.detection.inputs import coded_for, proposed_codes
from ordframe.detection.method import DEFAULT_MEASURE, DEFAULT_SCALE, Method
from ordframe.detection.nearest import nearest_order, oriented
from ordframe.detection.resampling import DEFAULT_RESAMPLES, Resampler
from ordframe.detection.result import Detection, Label, OrderCheck, Swap, Verdict
from ordframe.detection.triples import comparable, reordered, violation_share
from ordframe.errors import DataError, UsageError, excerpt
from ordframe.lsm import LSM
from ordframe.parameters import check_whole
from ordframe.runtime.threads import library_threads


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
    given = _observations(data, y)
    with library_threads(given.X.size):
        return _detection(given, method, resamples, seed, propose, feature_bins, progress)


def _detection(
    given: Observations,
    method: Method,
    resamples: int,
    seed: int,
    propose: Sequence[Label] | None,
    feature_bins: int | None,
    progress: Callable[[int, int], None] | None,
) -> Detection:
    rows = coded_for(method, given, feature_bins)
    _check_enough(rows)
    labels = rows.classes.values.tolist()
    proposal = None if propose is None else proposed_codes(propose, given.classes, rows.classes)
    by_class = ClassRows(rows)
    matrix = method.matrix(by_class)
    scores = comparable(matrix)
    verdict, order, swaps = _arranged(scores, labels)
    resampler = Resampler(by_class, method)
    evidence = resampler.test(order, resamples, seed, progress)
    conclusion = evidence.conclusion(scores)
    checker = Checker(labels, scores, evidence)
    fit = checker.check(order)
    positions = axis.positions(scores, order)
    uncertain = _uncertain(order, evidence, labels)
    apart = evidence.class_apart() if conclusion in ("no-evidence", "not-ordered") else None
    return Detection(
        conclusion=conclusion,
        reliable=conclusion == "ordered",
        support=evidence.support(),
        order=fit.order,
        tiers=[list(fit.order)] if conclusion == "not-ordered" else _tiers(fit.order, uncertain),
        stands_apart=None if apart is None else labels[apart],
        uncertain=uncertain,
        too_small=[labels[each] for each in order if resamples and each not in evidence.classes],
        positions=positions[order],
        position_intervals=axis.intervals(positions, evidence)[order],
        verdict=verdict,
        classes=labels,
        counts=by_class.counts.tolist(),
        group_counts=None if by_class.groups is None else by_class.groups.counts.tolist(),
        matrix=matrix,
        violation=fit.violation,
        violation_share=violation_share(reordered(scores, order)),
        n_violations=fit.n_violations,
        violations=fit.violations,
        swaps=swaps,
        declared=checker.check(np.arange(len(order))) if given.classes.has_order else None,
        proposed=None if proposal is None else checker.check(proposal),
        chains=[fit] if verdict == "ordinal" else _chains(checker),
        features=axis.trends(rows, order, are_labels=method.measure.features == "nominal"),
        measure=method.name,
        scale=method.scale,
        resamples=len(evidence),
        seed=int(seed),
        notes=[*rows.notes, *by_class.notes(), *resampler.notes(evidence)],
    )


def detected_order(rows: Observations) -> list[str]:
    """Return every class, in the order that `detect` finds by default, without resampling.

    A class with no usable rows keeps its place, and so do all if fewer than three have any.
    """
    method = Method.of(DEFAULT_MEASURE, DEFAULT_SCALE)
    with library_threads(rows.X.size):
        present = coded_for(method, rows)
        order, labels = list(rows.classes.labels), present.classes.labels
        if len(labels) >= 3 and present.features:
            ranked = _arranged(comparable(method.matrix(ClassRows(present))), labels)[1]
            for place, code in zip(rows.classes.places_of(labels), ranked, strict=True):
                order[place] = labels[code]
    return order


def _observations(data: Any, y: Any) -> Observations:
    if isinstance(data, Observations):
        return data
    if isinstance(data, str | PathLike):
        data = read(data)
    if isinstance(data, Dataset) and y is not None:
        raise UsageError("A Dataset holds its own classes. Call detect(data), without y.")
    if not isinstance(data, Dataset) and y is None:
        raise UsageError("detect needs the classes: call detect(X, y), or pass a Dataset.")
    return Observations.of(data.without_row_ids() if isinstance(data, Dataset) else data, y)


def _check_enough(rows: Observations) -> None:
    if len(rows.classes) < 3:
        raise DataError(
            "Detection needs at least three classes with rows, and "
            f"{excerpt(rows.classes.attribute.name)} has {len(rows.classes)}. "
            "Name another column with --target, or use more --bins."
        )
    if not rows.features:
        raise DataError("Detection needs a numeric or nominal feature with values. Add one.")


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


def _tiers(order: list[Label], uncertain: list[tuple[Label, Label]]) -> list[list[Label]]:
    tiers = [order[:1]]
    for before, label in pairwise(order):
        if (before, label) not in uncertain:
            tiers.append([])
        tiers[-1].append(label)
    return tiers


def _chains(checker: Checker) -> list[OrderCheck]:
    checks = map(checker.check, longest_chains(checker.matrix))
    return sorted(checks, key=lambda check: -(check.holds_in or 0))
