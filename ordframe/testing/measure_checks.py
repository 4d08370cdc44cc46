"""The rules for a separability measure, each as a function of the measure and some classes."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np

from ordframe.arrays import Floats
from ordframe.lsm import LSM
from ordframe.testing.check import Case, Check, Demand, Inconclusive, Suite, Violation, presuming
from ordframe.testing.strategies import Features, class_samples

# A square root turns an error of 1e-16 in a sum that should be 0 into one of 1e-8.
_ROUNDING = 1e-7
_ULPS_LOST_IN_A_MEAN = 64


def never_negative(measure: LSM, a: Floats, b: Floats) -> None:
    for call, pair in {"a, b": (a, b), "a, a": (a, a)}.items():
        score = _score(measure, *pair)
        if score < 0 and _differ(measure, score, 0, a, b):
            raise Violation(f"separability({call}) is {score!r}.")


def identical_classes_score_least(measure: LSM, a: Floats, b: Floats, c: Floats) -> None:
    pairs = {"a, a": (a, a), "c, c": (c, c), "a, b": (a, b)}
    scores = {call: _score(measure, *pair) for call, pair in pairs.items()}
    same = max(["a, a", "c, c"], key=scores.__getitem__)
    other = min(scores, key=scores.__getitem__)
    if _differ(measure, scores[same], scores[other], a, b, c):
        _presume_repeatable(measure, *pairs.values())
        raise Violation(
            f"separability({same}) is {scores[same]!r}, "
            f"but separability({other}) is only {scores[other]!r}."
        )


def symmetric(measure: LSM, a: Floats, b: Floats) -> None:
    forward, backward = _score(measure, a, b), _score(measure, b, a)
    if _differ(measure, forward, backward, a, b):
        _presume_repeatable(measure, (a, b), (b, a))
        raise Violation(
            f"separability(a, b) is {forward!r}, but separability(b, a) is {backward!r}."
        )


def not_constant(measure: LSM, a: Floats, b: Floats) -> None:
    apart = _score(measure, a, b)
    if not _differ(measure, apart, _score(measure, a, a), a, b):
        raise Violation(f"separability(a, b) is {apart!r}, the same as separability(a, a).")


def deterministic(measure: LSM, a: Floats, b: Floats) -> None:
    first = _score(measure, a, b)
    _score(measure, b, b)
    for _ in range(2):
        again = _score(measure, a, b)
        if not math.isclose(first, again, rel_tol=1e-12):
            raise Violation(f"separability(a, b) was {first!r}, and then {again!r}.")


def gives_a_number(measure: LSM, a: Floats, b: Floats) -> None:
    _number(measure, a, b, "separability(a, b)")
    _number(measure, a, a, "separability(a, a)")


def leaves_inputs_unchanged(measure: LSM, a: Floats, b: Floats) -> None:
    calls: dict[str, Callable[[Floats, Floats], object]] = {
        "separability": measure.separability,
        "matrix": lambda *classes: measure.matrix(classes),
    }
    for method, call in calls.items():
        given = a.copy(), b.copy()
        with presuming():
            call(*given)
        for name, before, after in zip("ab", (a, b), given, strict=True):
            if not np.array_equal(before, after):
                raise Violation(f"{method} turned {name} into {after.tolist()}.")
            after.flags.writeable = False
        try:
            call(*given)
        except ValueError as refusal:
            raise Violation(f"{method} fails on read-only rows: {refusal}.") from refusal


def batched_equals_pairwise(measure: LSM, a: Floats, b: Floats, c: Floats) -> None:
    classes = a, b, c
    if type(measure).matrix is not LSM.matrix:
        matrix = measure.matrix([rows.copy() for rows in classes])
        _require_pairwise(measure, classes, np.asarray(matrix), "matrix([a, b, c])")
    y = np.repeat(np.arange(3), [len(rows) for rows in classes])
    if (from_table := measure.table_matrix(np.vstack(classes), y)) is not None:
        _require_pairwise(measure, classes, np.asarray(from_table), "table_matrix(X, y)")


def _require_pairwise(measure: LSM, classes: Sequence[Floats], matrix: Floats, call: str) -> None:
    if matrix.shape != (3, 3) or matrix.diagonal().any():
        raise Violation(f"{call} is {matrix.tolist()}, not 3 by 3 with a zero diagonal.")
    for i, j in combinations(range(3), 2):
        score = _score(measure, classes[i], classes[j])
        for cell in [i, j], [j, i]:
            if _differ(measure, batched := float(matrix[*cell]), score, *classes):
                _presume_repeatable(measure, (classes[i], classes[j]))
                raise Violation(
                    f"{call}{cell} is {batched!r}, "
                    f"but separability({'abc'[i]}, {'abc'[j]}) is {score!r}."
                )


def _invariance(name: str, action: str, change: Callable[[Floats, Floats], Case]) -> Check:
    def invariant(measure: LSM, a: Floats, b: Floats) -> None:
        before, after = _score(measure, a, b), _score(measure, **change(a, b))
        if _differ(measure, before, after, a, b):
            _presume_repeatable(measure, (a, b))
            raise Violation(f"{action} took a score from {before:.6g} to {after:.6g}.")

    return Check(f"{name} invariant", f"{action} changes nothing.", invariant, _two, Demand.TRAIT)


def _number(measure: LSM, a: Floats, b: Floats, call: str = "separability") -> float:
    score = measure.separability(a.copy(), b.copy())
    if isinstance(score, np.ndarray):
        score = score[()]  # np.where gives a number as an array of no dimensions.
    if not isinstance(score, Real | np.bool_):
        raise Violation(f"{call} is {score!r}, which is not a number.")
    if math.isnan(score):
        raise Violation(f"{call} is NaN.")
    return float(score)


def _score(measure: LSM, a: Floats, b: Floats) -> float:
    with presuming():
        return _number(measure, a, b)


def _presume_repeatable(measure: LSM, *pairs: tuple[Floats, Floats]) -> None:
    for pair in pairs:
        if len({_score(measure, *pair) for _ in range(3)}) > 1:
            raise Inconclusive("the scores are not repeatable")


def _differ(measure: LSM, first: float, second: float, *classes: Floats) -> bool:
    """Say whether two scores of these classes are further apart than rounding explains."""
    if first == second or not math.isfinite(first - second):
        return first != second
    values = np.unique(np.concatenate(classes))
    # Far from 0, fewer digits are left for the differences between the values.
    precision = np.spacing(np.abs(values).max()) / np.diff(values).min(initial=np.inf)
    tolerance = _ROUNDING + _ULPS_LOST_IN_A_MEAN * precision
    gap = abs(first - second)
    if gap <= tolerance * max(abs(first), abs(second)):
        return False
    # A score near 0 is often a difference of larger terms, and carries their rounding error.
    return bool(gap > tolerance * _usual_score(measure, classes[0].shape[1], np.ptp(values)))


def _usual_score(measure: LSM, width: int, spread: float) -> float:
    """Return the size of the measure's score for two overlapping classes of this spread."""
    a, b = np.tile([[[0.0], [0], [1], [0], [1]], [[1], [1], [0], [1], [1]]], width)
    unit = max(spread, 1) if measure.features == "numeric" else 1
    with suppress(Inconclusive):
        if math.isfinite(score := _score(measure, a * unit, b * unit)):
            return abs(score)
    return 1


def _two(classes: tuple[Floats, ...]) -> Case:
    return dict(zip("ab", classes, strict=False))


def _three(classes: tuple[Floats, ...]) -> Case:
    return dict(zip("abc", classes, strict=True))


def _relabelled(a: Floats, b: Floats) -> Case:
    n_labels = max(a.max(), b.max()) + 1
    return {"a": (a + 1) % n_labels, "b": (b + 1) % n_labels}


_CHECKS = [
    Check("P0", "A score is never negative.", never_negative, _two),
    Check(
        "P1",
        "Two classes made of the same points score no more than any other two of that width.",
        identical_classes_score_least,
        _three,
    ),
    Check("P2", "Swapping the two classes changes nothing.", symmetric, _two),
    Check("not constant", "Some classes score more than others.", not_constant, _two, Demand.ONCE),
    Check("deterministic", "The same classes always get the same score.", deterministic, _two),
    Check("never NaN", "Any two classes get a number: no NaN, no error.", gives_a_number, _two),
    Check("inputs unchanged", "The rows are only read.", leaves_inputs_unchanged, _two),
    Check(
        "batched equals pairwise",
        "The matrix holds the score of each pair.",
        batched_equals_pairwise,
        _three,
    ),
    _invariance("row order", "Reordering rows", lambda a, b: {"a": a[::-1], "b": np.roll(b, 1, 0)}),
]
_TRAITS = {
    "numeric": [
        _invariance("shift", "Adding 16 to all values", lambda a, b: {"a": a + 16, "b": b + 16}),
        _invariance("scale", "Dividing all values by 8", lambda a, b: {"a": a / 8, "b": b / 8}),
    ],
    "nominal": [_invariance("label", "Renumbering the labels", _relabelled)],
}
_UNEVEN = [(np.arange(n * 8) % 3).reshape(n, 8) for n in (100, 2, 40)]
# Measures often cut or subsample a class of more than a thousand rows.
_LONG = [np.random.default_rng(0).integers(5, size=(n, 1)) for n in (1030, 3, 2)]
_PLAIN_LANDMARKS: dict[Features, list[Any]] = {
    "numeric": [
        # The least hinge loss gets fewer than half of these rows right.
        ([[2, 0], [0, -1]], [[3, 2], [-2, 3], [0, -3]], [[0, 0]]),
        _UNEVEN,
        ([[0], [1], [2]], [[20], [21], [23]], [[0]]),
    ],
    "nominal": [_UNEVEN, ([[0], [0], [0], [1]], [[2], [2], [2], [1]], [[0], [1]])],
}
_EXTREME_LANDMARKS: dict[Features, list[Any]] = {
    "numeric": [
        # The mean of three 0.1s is not 0.1.
        ([[0.1], [0.1], [0.1]], [[0.1], [0.1]], [[0]]),
        ([[0], [1]], [[1]], [[1e6], [1e6 + 1]]),
        ([[1e9]], [[1e9], [1e9], [1e9], [1e9], [1e9 - 1]], [[1e9], [1e9 + 3]]),
        _LONG,
    ],
    "nominal": [_LONG],
}


@cache
def measure_suite(features: Features) -> Suite:
    """Return the checks and examples for measures that take this kind of feature."""
    return Suite(
        kind="measure",
        checks=[*_CHECKS, *_TRAITS[features]],
        plain=class_samples(3, features, extreme=False),
        extreme=class_samples(3, features),
        n_examples=400,
        plain_landmarks=_as_arrays(_PLAIN_LANDMARKS[features]),
        extreme_landmarks=_as_arrays(_EXTREME_LANDMARKS[features]),
    )


def _as_arrays(examples: list[Any]) -> list[list[Floats]]:
    return [[np.array(rows, dtype=np.float64) for rows in classes] for classes in examples]
