"""The built-in measures against the paper, arithmetic and other libraries."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.covariance import ledoit_wolf
from sklearn.datasets import load_iris
from sklearn.svm import SVC

from ordframe.detection.scaling import SCALES
from ordframe.registry import measures
from ordframe_measures.svm import decision_values

seeds = st.integers(0, 10**6)


def score(name, a, b):
    return measures.create(name).separability(np.array(a, dtype=float), np.array(b, dtype=float))


@pytest.fixture(scope="module")
def iris():
    """The UCI copy that the paper used, which differs from Fisher's table in two rows."""
    X, y = load_iris(return_X_y=True)
    X[[34, 37]] = [4.9, 3.1, 1.5, 0.1]
    return [X[y == each] for each in range(3)]


@pytest.mark.parametrize(
    ("name", "expected"), [("dr", [18.4873, 31.5434, 2.9700]), ("svm-acc", [1, 1, 0.99])]
)
def test_iris_scores(iris, name, expected):
    assert [score(name, a, b) for a, b in combinations(iris, 2)] == pytest.approx(
        expected, abs=5e-5
    )


def test_dr_without_variance():
    assert score("dr", [[0.1]] * 3, [[0.1]] * 2) == 0
    assert score("dr", [[0.1]] * 3, [[0.2]]) == np.inf
    assert score("dr", [[0], [2]], [[4]]) == 9 / 2


def test_dr_survives_a_large_offset():
    a, b = np.array([[0], [1], [3]]), np.array([[5], [6], [6]])
    assert score("dr", a + 1e15, b + 1e15) == pytest.approx((13 / 3) ** 2 / (7 / 3 + 1 / 3))


def test_dr_of_large_classes_is_equation_12():
    a, b = np.random.default_rng(0).normal([[[0]], [[1]]], size=(2, 30_000, 20))
    spread = sum(np.linalg.norm(rows.var(axis=0, ddof=1)) for rows in (a, b))
    assert score("dr", a, b) == pytest.approx(np.sum((a.mean(0) - b.mean(0)) ** 2) / spread)


def test_categorical_dr_on_the_papers_table_2():
    authors = [[0, 0, 0], [1, 0, 1], [0, 1, 1]]  # Mode (0, 0, 1), variance (1, 1, 1) / 2.
    assert score("categorical-dr", authors, [[1, 1, 1]]) == pytest.approx(2 / 4 / np.sqrt(3 / 4))


def test_categorical_dr_with_tied_modes():
    tied = [[0], [1]]
    assert score("categorical-dr", tied, tied) == 0
    assert score("categorical-dr", tied, [[0], [0]]) == (1 / 2 / 2) ** 2 / 1


def test_centroid_is_the_squared_distance():
    assert score("centroid", [[0, 0], [2, 0]], [[4, 4]]) == 25


@given(seeds)
def test_energy_is_scipys_squared(seed):
    a, b = np.split(np.random.default_rng(seed).integers(6, size=(20, 1)), [7])
    assert score("energy", a, b) == pytest.approx(stats.energy_distance(a[:, 0], b[:, 0]) ** 2)


@pytest.mark.parametrize("name", ["centroid", "energy"])
def test_unbiased_scores_average_to_zero_over_all_labellings(name):
    rows = np.random.default_rng(0).normal(size=(7, 3))
    scores = [
        measures.create(name).unbiased_matrix([rows[list(a)], np.delete(rows, a, axis=0)])[0, 1]
        for a in combinations(range(7), 2)
    ]
    assert np.mean(scores) == pytest.approx(0, abs=1e-12)


def test_energy_of_thinned_classes_stays_close():
    a, b = np.random.default_rng(0).normal([[[0]], [[2]]], size=(2, 3_000, 1))
    exact = stats.energy_distance(a[:, 0], b[:, 0]) ** 2
    assert score("energy(max_rows=1000)", a, b) == pytest.approx(exact, rel=0.1)
    assert score("energy(max_rows=1000)", a, a[::-1]) == 0


def test_the_same_rows_in_another_order_score_zero():
    rows = np.random.default_rng(0).normal(size=(50, 3))
    assert [score(name, rows, rows[::-1]) for name in ("centroid", "dr", "energy")] == [0, 0, 0]


def test_svm_accuracy_is_floored():
    assert score("svm-acc", [[2, 0], [0, -1]], [[3, 2], [-2, 3], [0, -3]]) >= 0.5
    assert score("svm-acc", [[1], [2]], [[2], [1]]) == 0.5


@pytest.mark.parametrize(("n_rows", "n_columns"), [(200, 2), (120, 15), (20, 60), (1500, 12)])
def test_svm_equals_a_tightly_converged_libsvm(n_rows, n_columns):
    random = np.random.default_rng(0)
    signs = random.choice([-1.0, 1.0], n_rows)
    X = random.normal(size=(n_rows, n_columns)) + signs[:, None] / 3
    costs = random.integers(1, 4, n_rows).astype(float)
    expected = SVC(kernel="linear", tol=1e-9).fit(X, signs, costs).decision_function(X)
    assert decision_values(X, signs, costs) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("share", "gap"), [(0.5, 0.1), (0.5, 3), (0.1, 0.1), (0.01, 1)])
@pytest.mark.parametrize("decimals", [0, 3])
def test_svm_loses_nothing_by_merging_far_rows(seed, share, gap, decimals, monkeypatch):
    random = np.random.default_rng(seed)
    signs = random.choice([-1.0, 1.0], 2_000, p=[share, 1 - share])
    X = (random.standard_t(2, size=(2_000, 20)) + gap * signs[:, None]).round(decimals)
    costs = random.uniform(0.1, 3, 2_000)
    merged = decision_values(X, signs, costs)
    monkeypatch.setattr("ordframe.runtime.linear_svm._ROWS_WORTH_MERGING", np.inf)
    assert merged == pytest.approx(decision_values(X, signs, costs), rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("unit", [1e3, 1e8, 1e12])
def test_svm_separates_in_large_units(iris, unit):
    assert score("svm-acc", iris[0] * unit, iris[1] * unit) == 1


@pytest.mark.parametrize("unit", [1e3, 1e9])
def test_svm_copes_with_large_columns_that_repeat(unit):
    a, b = np.array([[0], [1], [2], [8]]) * unit, np.array([[3], [7], [9], [10]]) * unit
    assert score("svm-acc", np.tile(a, 3), np.tile(b, 3)) == 6 / 8


@pytest.mark.parametrize(("n_rows", "n_columns"), [(60, 5), (12, 40)])
def test_whitening_undoes_scikit_learns_shrunk_covariance(n_rows, n_columns):
    random = np.random.default_rng(0)
    X = random.normal(size=(n_rows, n_columns)) + 2 * random.normal(size=(n_rows, 1))
    classes = [rows + shift for shift, rows in enumerate(np.split(X, 3))]
    residuals = np.vstack([rows - rows.mean(axis=0) for rows in classes])
    units = residuals.std(axis=0)
    variances, vectors = np.linalg.eigh(ledoit_wolf(residuals / units)[0])
    expected = (X - classes[0][0]) / units @ (vectors / np.sqrt(variances)) @ vectors.T
    assert SCALES["whiten"](classes)(X) == pytest.approx(expected)
