"""The kit blames each fault on the right check, and on no other."""

import itertools
import threading

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import ordframe as of
from literature import Formula, energy
from ordframe.testing import check_measure, verification, verify


def failures(measure, **options):
    return {failure.check.name for failure in verify(measure, shrink=False, **options).failures}


def gap(a, b):
    return np.linalg.norm(a.mean(axis=0) - b.mean(axis=0))


def spread(a, b):
    return a.var(axis=0).sum() + b.var(axis=0).sum()


def gap_of_sorted(a, b):
    a.sort(axis=0)
    return gap(a, b)


def gap_after_a_round_trip(a, b):
    a *= -1
    a *= -1
    return gap(a, b)


def gap_over_one_pass_deviation(a, b):
    both = np.sort(np.vstack([a, b]), axis=0)
    return gap(a, b) / (1 + np.sqrt(np.mean(both**2, axis=0) - np.mean(both, axis=0) ** 2).sum())


def mahalanobis(a, b):
    difference = a.mean(axis=0) - b.mean(axis=0)
    covariance = np.diag(a.var(axis=0) + b.var(axis=0))
    return difference @ np.linalg.inv(covariance) @ difference


def subsample(rows):
    return rows if len(rows) <= 1000 else noise.choice(rows, 1000)


calls = itertools.count()
noise = np.random.default_rng(0)

WRONG = {
    "just below zero": ("P0", lambda a, b: gap(a, b) - 1e-5),
    "a logarithm": ("P0", lambda a, b: np.log(gap(a, b) + 0.9)),
    "negative only when wide": ("P0", lambda a, b: gap(a, b) - (a.shape[1] > 4)),
    "floor falls with the rows": ("P1", lambda a, b: gap(a, b) + 1 / (len(a) + len(b))),
    "floor rises for many rows": ("P1", lambda a, b: gap(a, b) + 0.01 * (len(a) + len(b) > 80)),
    "floor follows the spread": ("P1", lambda a, b: cdist(a, b).mean()),
    "a similarity": ("P1", lambda a, b: np.exp(-gap(a, b))),
    "asymmetric for unequal sizes": ("P2", lambda a, b: gap(a, b) * (1 + 1e-4 * (len(a) > len(b)))),
    "asymmetric for one row": ("P2", lambda a, b: gap(a, b) * (1 + (len(a) == 1))),
    "asymmetric for many rows": ("P2", lambda a, b: gap(a, b) * (1 + (len(a) > 1000))),
    "a directed distance": ("P2", lambda a, b: cdist(a, b).min(axis=1).max()),
    "asymmetric and tiny": ("P2", lambda a, b: 1e-12 * gap(a, b) / (1 + a.var())),
    "constant": ("not constant", lambda a, b: 0.5),
    "constant for each width": ("not constant", lambda a, b: a.shape[1]),
    "jittered": ("deterministic", lambda a, b: gap(a, b) + 1e-3 * noise.random()),
    "subsamples many rows": ("deterministic", lambda a, b: gap(subsample(a), subsample(b))),
    "drifting": ("deterministic", lambda a, b: gap(a, b) * (1 + 1e-9 * next(calls))),
    "NaN without spread": ("never NaN", lambda a, b: gap(a, b) / spread(a, b)),
    "NaN for one row": (
        "never NaN",
        lambda a, b: gap(a, b) / (1 + a[:, 0].var(ddof=1) + b[:, 0].var(ddof=1)),
    ),
    "NaN by cancellation": ("never NaN", gap_over_one_pass_deviation),
    "raises for a constant column": ("never NaN", mahalanobis),
    "gives an array": ("never NaN", lambda a, b: np.abs(a.mean(axis=0) - b.mean(axis=0))),
    "overflows 32 bits": (
        "large data",
        lambda a, b: gap(a, b) * np.sqrt(np.int32(len(a)) * np.int32(len(b))),
    ),
    "cubic memory": (
        "large data",
        lambda a, b: gap(a, b) * np.ones((len(a), len(b), len(a) + len(b)))[0, 0, 0],
    ),
    "sorts in place": ("inputs unchanged", gap_of_sorted),
    "writes and restores": ("inputs unchanged", gap_after_a_round_trip),
}


@pytest.mark.parametrize("fault", WRONG)
def test_a_subtly_wrong_measure_fails_the_right_check(fault):
    check, function = WRONG[fault]
    assert failures(Formula(function), examples=120) == {check}


@pytest.mark.parametrize(
    "spoil",
    [np.square, np.triu, lambda scores: scores + np.eye(3), lambda scores: scores[:2]],
    ids=["squared", "half filled", "diagonal", "short"],
)
def test_a_wrong_batched_form_is_rejected(spoil):
    class Batched(Formula):
        def matrix(self, classes):
            scores = super().matrix(classes)
            return spoil(scores) if len(classes) == 3 else scores

    assert failures(Batched(gap), examples=20) == {"batched equals pairwise"}


def test_a_wrong_table_form_is_rejected():
    class Batched(Formula):
        def table_matrix(self, X, y):
            return self.matrix(np.split(X, np.bincount(y).cumsum()[:-1]))  # As if y were sorted.

    assert failures(Batched(gap), examples=20) == {"batched equals pairwise"}


def test_a_matrix_that_is_right_only_for_three_classes_is_rejected():
    class Condensed(Formula):
        def matrix(self, classes):
            scores = np.zeros((len(classes), len(classes)))
            pairs = itertools.combinations(classes, 2)
            scores[np.tril_indices(len(classes), -1)] = [gap(*pair) for pair in pairs]
            return scores + scores.T

    assert failures(Condensed(gap), examples=4) == {"many classes"}


def test_a_bandwidth_that_is_kept_from_the_first_call_is_rejected():
    class Remembers(of.LSM):
        def separability(self, a, b):
            vars(self).setdefault("bandwidth", 1 + spread(a, b))
            return gap(a, b) / self.bandwidth

    assert failures(Remembers(), examples=20) == {"deterministic"}


def test_a_row_limit_that_is_no_whole_number_is_rejected():
    measure = Formula(gap)
    measure.rows_per_resample = 1e4
    assert failures(measure, examples=2) == {"runs in detect"}


class Corrected(Formula):
    """The squared distance between the centroids, with any function as its unbiased form."""

    def __init__(self, unbiased):
        super().__init__(lambda a, b: gap(a, b) ** 2)
        self.unbiased = unbiased

    def unbiased_matrix(self, classes):
        return self.unbiased(classes)


def less_errors(classes, ddof=1):
    centroids = [rows.mean(axis=0) for rows in classes]
    errors = np.array([rows.var(axis=0, ddof=ddof).sum() / len(rows) for rows in classes])
    return (cdist(centroids, centroids, "sqeuclidean") - errors - errors[:, None]) * (
        1 - np.eye(len(classes))
    )


def places(classes):
    return np.abs(np.subtract.outer(*[np.arange(len(classes))] * 2))


def sizes(classes):
    return np.add.outer(*[list(map(len, classes))] * 2)


FOLLOWS, IGNORES = "unbiased follows the classes", "unbiased ignores sizes"
BIASED = {
    "the distance between places": (FOLLOWS, places),
    "only raises": (FOLLOWS, lambda classes: 1 / 0),
    "half filled": (FOLLOWS, lambda classes: np.triu(less_errors(classes))),
    "not corrected": (IGNORES, Formula(lambda a, b: gap(a, b) ** 2).matrix),
    "clipped": (IGNORES, lambda classes: np.maximum(less_errors(classes), 0)),
    "divides by n": (IGNORES, lambda classes: less_errors(classes, ddof=0)),
    "a test statistic": (IGNORES, lambda classes: less_errors(classes) * sizes(classes)),
    "upside down": (IGNORES, lambda classes: -less_errors(classes)),
    "all zeros": (IGNORES, lambda classes: 0 * places(classes)),
    "all NaN": (IGNORES, lambda classes: np.nan * places(classes)),
}


@pytest.mark.parametrize("fault", BIASED)
def test_a_wrong_unbiased_matrix_fails_the_right_check(fault):
    check, unbiased = BIASED[fault]
    assert failures(Corrected(unbiased), examples=4) == {check}


def test_a_right_unbiased_matrix_passes():
    assert failures(Corrected(less_errors), examples=20) == set()


def test_the_papers_literal_categorical_ratio_breaks_p1():
    def modes(rows):
        counts = [np.bincount(column.astype(int)) for column in rows.T]
        return [np.flatnonzero(count == count.max()) for count in counts]

    def variance(rows):
        return (rows != [tied[0] for tied in modes(rows)]).sum(axis=0) / max(len(rows) - 1, 1)

    def literal_ratio(a, b):
        # Equation 16: over all pairs of mode vectors, the mean of half the difference vector.
        halves = [np.mean(p[:, None] != q) / 2 for p, q in zip(modes(a), modes(b), strict=True)]
        numerator = np.square(halves).sum()
        return numerator and numerator / (np.linalg.norm(variance(a)) + np.linalg.norm(variance(b)))

    assert failures(Formula(literal_ratio, "nominal"), examples=20) == {"P1"}


def test_a_plain_svms_training_accuracy_breaks_p1_and_p2():
    def accuracy(a, b):
        X, y = np.vstack([a, b]), np.repeat([0, 1], [len(a), len(b)])
        return np.mean(SVC(kernel="linear", C=1).fit(X, y).predict(X) == y)

    result = verify(Formula(accuracy), examples=200, shrink=False)
    assert {failure.check.name for failure in result.failures} == {"P1", "P2"}
    assert "give it a floor: return max(score, 0.5)" in result.checks["P1"].observed


def test_a_measure_that_never_returns_is_reported(monkeypatch):
    monkeypatch.setattr(verification, "LEAST_PATIENCE", 0.2)
    release = threading.Event()

    def stuck_far_from_zero(a, b):
        if a.max() > 1e5:
            release.wait()
        return gap(a, b)

    with pytest.warns(RuntimeWarning, match="no answer"):
        result = check_measure(Formula(stuck_far_from_zero), examples=40)
    release.set()
    assert result.stall.counterexample["a"].max() > 1e5
    assert result.examples == 20


def between_class_scatter(a, b):
    centre = np.vstack([a, b]).mean(axis=0)
    return sum(len(rows) * np.square(rows.mean(axis=0) - centre).sum() for rows in (a, b))


SOUND = {
    "a floor above zero": lambda a, b: gap(a, b) + 3,
    "a floor that depends on the width": lambda a, b: gap(a, b) + a.shape[1],
    "infinite at times": lambda a, b: gap(a, b) and gap(a, b) / spread(a, b),
    "an array of no dimensions": lambda a, b: np.where(gap(a, b) > 0, gap(a, b), 0),
    "rounds in a difference": lambda a, b: energy(a, b[::-1]),
    "rounds under a root": lambda a, b: np.sqrt(abs(energy(a, b[::-1]))),
    "rounds with the class order": between_class_scatter,
    "rounds on a huge scale": lambda a, b: 1e15 * energy(a, b[::-1]),
}


@pytest.mark.parametrize("quirk", SOUND)
def test_a_sound_measure_raises_no_false_alarm(quirk):
    assert failures(Formula(SOUND[quirk]), examples=120) == set()


@pytest.mark.parametrize(
    ("function", "features", "lacking"),
    [
        (
            lambda a, b: np.mean(a[0] != b[0]),
            "numeric",
            {"row order invariant", "grows with separation"},
        ),
        (lambda a, b: gap(np.sign(a), np.sign(b)), "numeric", {"shift invariant"}),
        (gap, "numeric", {"scale invariant"}),
        (
            lambda a, b: gap(a[:, :1], b[:, :1]),
            "numeric",
            {"column order invariant", "scale invariant"},
        ),
        (gap, "nominal", {"label invariant"}),
        (lambda a, b: abs(len(a) - len(b)), "numeric", {"grows with separation"}),
    ],
)
def test_a_missing_invariance_is_a_trait_and_no_failure(function, features, lacking):
    traits = check_measure(Formula(function, features), examples=60).traits
    assert {name for name, trait in traits.items() if trait.status == "no"} == lacking


def test_the_assertion_names_only_the_broken_axiom():
    with pytest.raises(AssertionError, match="Formula fails P2") as caught:
        check_measure(Formula(WRONG["a directed distance"][1]), examples=20)
    assert "Swapping the two classes" in str(caught.value)
    assert "P0" not in str(caught.value)
    assert "P1" not in str(caught.value)


def test_a_counterexample_is_shrunk():
    [failure] = verify(Formula(WRONG["asymmetric for unequal sizes"][1]), examples=20).failures
    assert sorted(rows.shape for rows in failure.counterexample.values()) == [(1, 1), (2, 1)]
    assert sum(np.abs(rows).sum() for rows in failure.counterexample.values()) == 1


def test_checks_that_a_fault_blocks_are_skipped_and_not_passed():
    result = verify(Formula(lambda a, b: 1 / 0), examples=4)
    assert result.checks["P0"].status == "skipped"
    assert result.checks["never NaN"].observed == "It raised ZeroDivisionError: division by zero"


def test_a_large_counterexample_is_shown_as_the_call_that_makes_it():
    measure = Formula(WRONG["asymmetric for many rows"][1])
    [failure] = verify(measure, examples=2).failures
    assert len(failure.explain()) < 900
    assert len(str(failure.to_dict())) < 1100
    lines = [line for line in failure.code.splitlines() if "Formula" not in line]
    with pytest.raises(AssertionError, match="but separability"):
        exec("\n".join(lines), {"measure": measure})
