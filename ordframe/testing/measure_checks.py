"""The rules for a separability measure, each as a function of the measure and some classes."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import combinations_with_replacement, pairwise
from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.data import Attribute, Dataset
from ordframe.detection.pipeline import detect
from ordframe.lsm import LSM, differ
from ordframe.testing.check import Case, Check, Demand, Stage, Suite, Violation, brief, presuming
from ordframe.testing.cost_checks import largest_affordable
from ordframe.testing.landmarks import noisy_classes, tied_classes
from ordframe.testing.scoring import (
    FarRounding,
    as_number,
    classes_for,
    excusing_offsets,
    score,
    square,
    surely_differ,
)
from ordframe.testing.search import unused_copy
from ordframe.testing.strategies import Features, class_samples
from ordframe.testing.unbiased_checks import follows_the_classes, ignores_class_sizes

_WIDE = 200
# Measures often cut or subsample a class of more than a thousand rows.
_LONG = 1030

_NAN_REPAIR = "Decide what 0/0 means, and what the spread of one row or a constant column is."
_WIDE_NAN_REPAIR = (
    "With many columns a determinant or a product leaves the range of floats, and a covariance is "
    "singular. Use np.linalg.slogdet or a sum of logarithms, and add a little to the diagonal."
)


@excusing_offsets
def never_negative(measure: LSM, a: Floats, b: Floats) -> None:
    for call, pair in {"a, b": (a, b), "a, a": (a, a)}.items():
        found = score(measure, *pair)
        if found < 0 and surely_differ(measure, found, 0, pair):
            raise Violation(
                f"separability({call}) is {found!r}.\n"
                "If it is an estimate that may dip below 0, return max(score, 0)."
            )


@excusing_offsets
def identical_classes_score_least(measure: LSM, a: Floats, b: Floats, c: Floats) -> None:
    pairs = {"a, a": (a, a), "c, c": (c, c), "a, b": (a, b)}
    scores = {call: score(measure, *pair) for call, pair in pairs.items()}
    same = max(["a, a", "c, c"], key=scores.__getitem__)
    other = min(scores, key=scores.__getitem__)
    if surely_differ(measure, scores[same], scores[other], pairs[same], pairs[other]):
        floor = f"{scores[same]:.6g}"
        has_one_floor = math.isclose(scores["a, a"], scores["c, c"])
        raise Violation(
            f"separability({same}) is {scores[same]!r}, "
            f"but separability({other}) is only {scores[other]!r}.\n"
            + (
                f"If it is like an accuracy, give it a floor: return max(score, {floor}). "
                "If it is a similarity, turn it round."
                if has_one_floor
                else "Subtract what each class scores against itself, or give the score a floor."
            )
        )


@excusing_offsets
def symmetric(measure: LSM, a: Floats, b: Floats) -> None:
    forward, backward = score(measure, a, b), score(measure, b, a)
    if surely_differ(measure, forward, backward, (a, b), (b, a)):
        raise Violation(
            f"separability(a, b) is {forward!r}, but separability(b, a) is {backward!r}.\n"
            "Treat the two classes alike, or return the mean of both directions."
        )


def not_constant(measure: LSM, a: Floats, b: Floats) -> None:
    apart = score(measure, a, b)
    if not differ(measure, apart, score(measure, a, a), (a, b)):
        raise Violation(f"separability(a, b) is {apart!r}, the same as separability(a, a).")


def deterministic(measure: LSM, a: Floats, b: Floats) -> None:
    first = score(unused_copy(measure), a, b)
    # A cache may go by the arrays' shapes or addresses, so these hold other classes first.
    reused = a[::-1] * 2 + 1, b * 2
    with presuming():
        measure.separability(*reused)
    for _ in range(2):
        reused[0][:], reused[1][:] = a, b
        with presuming():
            again = as_number(measure.separability(*reused), "separability", "")
        if not math.isclose(first, again, rel_tol=1e-12):
            raise Violation(
                f"separability(a, b) was {first!r}, and after other calls {again!r}.\n"
                "Keep nothing from call to call, and seed any generator within the call."
            )


def gives_a_number(measure: LSM, a: Floats, b: Floats) -> None:
    repair = _WIDE_NAN_REPAIR if a.shape[1] >= _WIDE else _NAN_REPAIR
    for call, other in {"a, b": b, "a, a": a}.items():
        try:
            found = measure.separability(a.copy(), other.copy())
        except np.linalg.LinAlgError as fault:
            raise Violation(
                f"separability({call}) raised LinAlgError: {fault}.\nA constant or repeated column "
                "makes a covariance singular. Use np.linalg.pinv, or add a little to the diagonal."
            ) from fault
        as_number(found, f"separability({call})", repair)


def leaves_inputs_unchanged(measure: LSM, a: Floats, b: Floats) -> None:
    X, y = _as_table([a, b])
    calls: list[tuple[str, Callable[..., object], list[Any]]] = [
        ("separability", lambda given: measure.separability(*given), [a, b]),
        ("matrix", measure.matrix, [a, b]),
        ("table_matrix", lambda given: measure.table_matrix(*given), [X, y]),
        ("unbiased_matrix", measure.unbiased_matrix, list(map(_two_rows_or_more, (a, b)))),
    ]
    for method, call, arrays in calls:
        if getattr(type(measure), method) is getattr(LSM, method):
            continue
        given = [array.copy() for array in arrays]
        with presuming():
            call(given)
        if len(given) != len(arrays):
            raise Violation(f"{method} changed the list of classes.")
        for before, after in zip(arrays, given, strict=True):
            if not np.array_equal(before, after):
                raise Violation(f"{method} turned {brief(before)} into {brief(after)}.")
            after.flags.writeable = after.dtype != np.float64
        try:
            call(given)
        except ValueError as refusal:
            raise Violation(f"{method} fails on read-only rows: {refusal}.") from refusal


@excusing_offsets
def batched_equals_pairwise(measure: LSM, a: Floats, b: Floats, c: Floats) -> None:
    _require_pairwise(measure, [a, b, c], "abc")


def copes_with_many_classes(measure: LSM, n_classes: int) -> None:
    classes = classes_for(measure, [3 + code * 5 % 7 for code in range(n_classes)], 2, gap=0.3)
    _require_pairwise(measure, classes, [f"classes[{code}]" for code in range(n_classes)])


def _require_pairwise(measure: LSM, classes: Sequence[Floats], names: Sequence[str]) -> None:
    matrices = {"table_matrix(X, y)": measure.table_matrix(*_as_table(classes))}
    if type(measure).matrix is not LSM.matrix:
        score(measure, classes[0], classes[1])  # It may well be built on the matrix.
        matrices["matrix(classes)"] = np.asarray(measure.matrix([rows.copy() for rows in classes]))
    for call, given in matrices.items():
        if given is None:
            continue
        matrix = square(given, len(classes), call)
        for i, j in combinations_with_replacement(range(len(classes)), 2):
            pair = classes[i], classes[j]
            expected = 0 if i == j else score(measure, *pair)
            for cell in [i, j], [j, i]:
                if surely_differ(measure, batched := float(matrix[*cell]), expected, pair):
                    truth = f"separability({names[i]}, {names[j]}) is {expected!r}"
                    raise Violation(
                        f"{call}{cell} is {batched!r}, but "
                        f"{'the diagonal must be 0' if i == j else truth}."
                    )


def copes_with_large_data(measure: LSM, n_rows: int, n_columns: int) -> None:
    def long(size: int) -> list[Floats]:
        a, b = classes_for(measure, [size, size], 4)
        return [a, b, a]  # Some searches end early only if the classes differ.

    def wide(size: int) -> list[Floats]:
        return classes_for(measure, [12, 12], size)

    with suppress(np.linalg.LinAlgError):  # The wide examples report it, with its repair.
        largest_affordable(measure, wide, range(4, n_columns), n_columns, "columns")
    # The square of 50,000 is too much for a 32-bit integer.
    a, b, _ = largest_affordable(measure, long, range(50, 51_200), n_rows, "rows a class")
    for test in gives_a_number, deterministic, never_negative, symmetric:
        try:
            test(measure, a, b[1:])
        except Violation as violation:
            with presuming():  # The long example has its own checks.
                test(measure, a[:_LONG], b[:150])
            seen = str(violation).splitlines()[0]
            raise Violation(
                f"With {len(a):,} rows a class, {seen}\n"
                "Look for an integer that overflows, or a subsample that is not seeded."
            ) from None


def runs_in_detect(measure: LSM, grouped: bool) -> None:
    X, y = _as_table(classes_for(measure, [24, 12, 16, 10], 3))
    labels = list("abc") if measure.features == "nominal" else []
    kind: Any = "nominal" if labels else "numeric"
    columns = [Attribute(name, kind, labels) for name in "xyz"]
    columns += [Attribute("group"), Attribute("class", "nominal", list("abcd"))]
    cells = np.column_stack([X, np.arange(len(y)) // 2, y])
    data = Dataset("drawn", columns, cells, np.ones(len(y)))
    data = data.with_group("group") if grouped else data.without(["group"])
    if not isinstance(measure.rows_per_resample, int | np.integer):
        raise Violation(f"rows_per_resample is {measure.rows_per_resample!r}, not a whole number.")
    detect(data, measure=measure, resamples=2)


def grows_with_separation(measure: LSM) -> None:
    def typical_score(gap: float) -> float:
        draws = (classes_for(measure, [40, 40], 2, gap=gap, seed=seed) for seed in range(5))
        return float(np.median([score(measure, *classes) for classes in draws]))

    gaps = 0, 1, 2, 4
    scores = list(map(typical_score, gaps))
    falls = any(
        later < earlier and not math.isclose(earlier, later) for earlier, later in pairwise(scores)
    )
    if falls or scores[-1] <= scores[0] or math.isclose(scores[-1], scores[0]):
        raise Violation(f"Classes {brief(gaps)} deviations apart score {brief(scores)}.")


def is_precise_far_from_zero(measure: LSM, a: Floats, b: Floats, c: Floats) -> None:
    try:
        never_negative(measure, a, b)
        symmetric(measure, a, b)
        identical_classes_score_least(measure, a, b, c)
        batched_equals_pairwise(measure, a, b, c)
    except FarRounding:
        digits = round(math.log10(np.abs(np.vstack([a, b, c])).max()))
        raise Violation(
            f"It fails on rounding at offsets of 1e{digits} that the default scale removes. "
            "That matters only with --scale none."
        ) from None


def _invariance(
    name: str, action: str, change: Callable[[Floats, Floats], Case], stages: Stage = Stage.PLAIN
) -> Check:
    def invariant(measure: LSM, a: Floats, b: Floats) -> None:
        before, after = score(measure, a, b), score(measure, **change(a, b))
        if surely_differ(measure, before, after, (a, b)):
            raise Violation(f"{action} took a score from {before:.6g} to {after:.6g}.")

    rule = f"{action} changes nothing."
    return Check(f"{name} invariant", rule, invariant, two_classes, stages, Demand.TRAIT)


def two_classes(classes: Sequence[Floats]) -> Case:
    return dict(zip("ab", classes, strict=False))


def three_classes(classes: Sequence[Floats]) -> Case:
    return dict(zip("abc", classes, strict=True))


def as_resampled(classes: Sequence[Floats]) -> Case:
    return three_classes(list(map(_two_rows_or_more, classes)))


def _two_rows_or_more(rows: Floats) -> Floats:
    return rows if len(rows) > 1 else rows.repeat(2, axis=0)


def _as_table(classes: Sequence[Floats]) -> tuple[Floats, Ints]:
    """Deal the classes into one table, the last first. Each keeps the order of its rows."""
    y = np.repeat(np.arange(len(classes)), [len(rows) for rows in classes])
    dealt = np.lexsort([-y, np.concatenate([np.arange(len(rows)) for rows in classes])])
    return np.vstack(classes)[dealt], y[dealt]


def _relabelled(a: Floats, b: Floats) -> Case:
    n_labels = max(a.max(), b.max()) + 1
    return {"a": (a + 1) % n_labels, "b": (b + 1) % n_labels}


_CHECKS = [
    Check("P0", "A score is never negative.", never_negative, two_classes, Stage.SHARED),
    Check(
        "P1",
        "Two classes made of the same points score no more than any other two of that width.",
        identical_classes_score_least,
        three_classes,
        Stage.SHARED,
    ),
    Check("P2", "Swapping the two classes changes nothing.", symmetric, two_classes, Stage.SHARED),
    Check(
        "not constant",
        "Some classes score more than others.",
        not_constant,
        two_classes,
        Stage.PLAIN,
        Demand.ONCE,
    ),
    Check(
        "deterministic",
        "The same classes always get the same score.",
        deterministic,
        two_classes,
        Stage.SHARED,
    ),
    Check(
        "never NaN",
        "Any two classes get a number: no NaN, no error.",
        gives_a_number,
        two_classes,
        Stage.SHARED,
    ),
    Check(
        "inputs unchanged",
        "The rows are only read.",
        leaves_inputs_unchanged,
        two_classes,
        Stage.SHARED,
    ),
    Check(
        "batched equals pairwise",
        "The matrix holds the score of each pair.",
        batched_equals_pairwise,
        three_classes,
        Stage.SHARED,
    ),
    Check(
        "many classes",
        "The matrix is right for any number of classes.",
        copes_with_many_classes,
        stages=Stage.OWN,
        examples=[{"n_classes": count} for count in (2, 4, 12)],
    ),
    Check(
        "unbiased follows the classes",
        "The unbiased matrix is symmetric with a zero diagonal, and moves with its classes.",
        follows_the_classes,
        as_resampled,
        Stage.SHARED,
    ),
    Check(
        "unbiased ignores sizes",
        "The mean of the unbiased matrix moves with the classes' separation, not with their sizes.",
        ignores_class_sizes,
        stages=Stage.OWN,
        examples=[
            {"small": 3, "large": 16, "width": 12, "gap": 0},
            {"small": 10, "large": 40, "width": 2, "gap": 0},
            {"small": 10, "large": 40, "width": 2, "gap": 2},
        ],
    ),
    Check(
        "large data",
        "Thousands of rows and hundreds of columns get a sound score, in modest time and memory.",
        copes_with_large_data,
        stages=Stage.OWN,
        examples=[{"n_rows": 2_000, "n_columns": _WIDE}],
    ),
    Check(
        "runs in detect",
        "Detection can use it, with and without groups.",
        runs_in_detect,
        stages=Stage.OWN,
        examples=[{"grouped": False}, {"grouped": True}],
    ),
    Check(
        "grows with separation",
        "Moving two classes apart raises their score.",
        grows_with_separation,
        stages=Stage.OWN,
        demand=Demand.TRAIT,
        examples=[{}],
    ),
    _invariance(
        "row order",
        "Reordering rows",
        lambda a, b: {"a": a[::-1], "b": np.roll(b, 1, 0)},
        Stage.PLAIN | Stage.LARGE,
    ),
    _invariance(
        "column order", "Reordering columns", lambda a, b: {"a": a[:, ::-1], "b": b[:, ::-1]}
    ),
]
_TRAITS = {
    "numeric": [
        _invariance("shift", "Adding 16 to all values", lambda a, b: {"a": a + 16, "b": b + 16}),
        _invariance("scale", "Dividing all values by 8", lambda a, b: {"a": a / 8, "b": b / 8}),
        Check(
            "precise far from zero",
            "The axioms hold even for unscaled values in the millions.",
            is_precise_far_from_zero,
            three_classes,
            Stage.EXTREME,
            Demand.TRAIT,
        ),
    ],
    "nominal": [_invariance("label", "Renumbering the labels", _relabelled)],
}


def _typed(*classes: list[list[float]]) -> list[Floats]:
    return [np.array(rows, dtype=np.float64) for rows in classes]


_UNEVEN = partial(tied_classes, sizes=(100, 2, 40), width=8)
_LARGE = [
    partial(noisy_classes, sizes=(30, 20, 2), width=_WIDE),
    partial(noisy_classes, sizes=(_LONG, 150, 2), width=2),
]
_LANDMARKS: dict[Features, dict[Stage, list[Any]]] = {
    "numeric": {
        Stage.PLAIN: [
            # The least hinge loss gets fewer than half of these rows right.
            _typed([[2, 0], [0, -1]], [[3, 2], [-2, 3], [0, -3]], [[0, 0]]),
            _typed([[0], [1], [2]], [[20], [21], [23]], [[0]]),
            # The second column repeats the first, and the third is constant.
            _typed([[0, 0, 1], [1, 1, 1], [3, 3, 1]], [[2, 2, 1], [5, 5, 1]], [[0, 0, 1]]),
            _UNEVEN,
            partial(noisy_classes, sizes=(20, 12, 7), width=3, gap=0),
        ],
        # In small units, a product over the columns underflows.
        Stage.LARGE: [*_LARGE, partial(noisy_classes, sizes=(12, 9, 2), width=_WIDE, unit=0.05)],
        Stage.EXTREME: [
            # The mean of three 0.1s is not 0.1.
            _typed([[0.1], [0.1], [0.1]], [[0.1], [0.1]], [[0]]),
            _typed([[0], [1]], [[1]], [[1e6], [1e6 + 1]]),
            _typed([[1e9]], [[1e9], [1e9], [1e9], [1e9], [1e9 - 1]], [[1e9], [1e9 + 3]]),
            partial(noisy_classes, sizes=(3, 2, 2), width=5, offset=1e7),
        ],
    },
    "nominal": {
        Stage.PLAIN: [_typed([[0], [0], [0], [1]], [[2], [2], [2], [1]], [[0], [1]]), _UNEVEN],
        Stage.LARGE: [
            *(partial(recipe, n_labels=3) for recipe in _LARGE),
            partial(noisy_classes, sizes=(200, 100, 2), width=2, n_labels=300),
        ],
    },
}


@cache
def measure_suite(features: Features) -> Suite:
    """Return the checks and examples for measures that take this kind of feature."""
    return Suite(
        kind="measure",
        checks=[*_CHECKS, *_TRAITS[features]],
        strategies={
            Stage.PLAIN: class_samples(3, features, extreme=False),
            Stage.EXTREME: class_samples(3, features),
        },
        landmarks=_LANDMARKS[features],
        n_examples=400,
        typical_call=lambda measure: measure.separability(*classes_for(measure, [6, 5], 2)),
    )
