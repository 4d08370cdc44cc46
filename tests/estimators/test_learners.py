"""Ordinal logistic regression, auto, and the learners over scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

import ordframe as of
from ordframe.arrays import Schema
from ordframe.runtime.cumulative_link import CumulativeLink
from ordframe_learners.auto.forest import Bags, forest_probabilities, grow_forest
from ordframe_learners.auto.training import Training

SPECS = ["auto", "ordinal-logistic", "logistic", "forest(n_estimators=3)", "boosting(max_iter=3)"]


def by_formula(scores, cuts):
    return np.diff(expit(np.r_[-np.inf, cuts, np.inf] - scores[:, None]), axis=1)


def test_ordinal_logistic_minimises_its_stated_loss(ranked):
    X, y = scale(ranked[0]), ranked[1]

    def loss(parameters):
        coefficients, cuts = parameters[:3], np.sort(parameters[3:])
        likelihoods = by_formula(X @ coefficients, cuts)[np.arange(len(y)), y]
        return -np.log(likelihoods).sum() + coefficients @ coefficients / (2 * 0.3)

    best = minimize(loss, [0, 0, 0, -1, 0, 1], method="BFGS").x
    model = of.model("ordinal-logistic(C=0.3)").fit(X, y)
    np.testing.assert_allclose(np.r_[model.coef_, model.cut_points_], best, atol=1e-4)


@pytest.mark.parametrize("width", [3, 80])
def test_with_two_classes_it_is_logistic_regression(width):
    X, y = scale(np.random.default_rng(0).normal(size=(40, width))), np.arange(40) % 2
    expected = LogisticRegression(tol=1e-12, solver="newton-cholesky").fit(X, y)
    model = of.model("ordinal-logistic").fit(X, y)
    np.testing.assert_allclose(model.coef_, expected.coef_[0], atol=1e-7)
    np.testing.assert_allclose(model.cut_points_, -expected.intercept_, atol=1e-7)


def test_the_summary_is_in_the_columns_own_units():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"km": rng.normal(500, 100, 9000), "road": rng.choice(["dry", "wet"], 9000)})
    latent = 0.02 * X["km"] + 1.5 * (X["road"] == "wet") + rng.logistic(size=9000)
    y = pd.cut(latent, [-np.inf, 9, 12, np.inf], labels=["low", "mid", "high"])
    model = of.model("ordinal-logistic").fit(X, y)
    found = model.summary()
    assert list(found.index) == ["km", "road=dry", "road=wet", "low | mid", "mid | high"]
    assert found.name == "log odds against road=dry"
    np.testing.assert_allclose(found, [0.02, 0, 1.5, 9, 12], rtol=0.06)
    for slopes, cuts in [(model.coef_, model.cut_points_), np.split(found.to_numpy(), [3])]:
        expected = by_formula(pd.get_dummies(X).to_numpy(float) @ slopes, cuts)
        np.testing.assert_allclose(model.predict_proba(X), expected[:, [2, 0, 1]], atol=1e-12)


def test_held_out_scores_are_close_to_those_of_refitting(ranked):
    X, y = ranked[0][:60], ranked[1][:60]
    X, penalties = np.c_[X, np.random.default_rng(1).normal(size=(60, 12))], np.full(15, 2.0)

    def fit(rows):
        link = CumulativeLink(X[rows], y[rows], np.ones(60)[rows])
        link.converge(penalties)
        return link

    exact = np.array([X[row] @ fit(np.arange(60) != row).coefficients for row in range(60)])
    link = fit(slice(None))
    optimism = np.abs(X @ link.coefficients - exact).mean()
    root = link.covariance_root(link.curvature(is_rough=True), penalties)
    assert np.abs(link.held_out_scores(root) - exact).mean() < 0.2 * optimism


@pytest.mark.parametrize("spec", SPECS)
@settings(max_examples=20)
@given(data=st.data())
def test_any_table_gives_sound_probabilities(spec, data):
    n_rows, n_labels = data.draw(st.integers(1, 12)), data.draw(st.sampled_from([[], [0], [0, 3]]))
    numbers = st.sampled_from([0, 0.1, 1, -7, 1e-200, 1e200, np.nan, np.inf, -np.inf])
    X = data.draw(arrays(float, (n_rows + 2, len(n_labels)), elements=numbers))
    X[:, 1:] = np.where(np.isnan(X[:, 1:]), np.nan, np.arange(len(X))[:, None] % 3)
    y = data.draw(arrays(np.int64, n_rows, elements=st.integers(0, 3)))
    weights = data.draw(arrays(float, n_rows, elements=st.sampled_from([1e-9, 0.5, 1, 1e6])))
    model = of.model(spec)._fitted(X[:n_rows], y, weights, Schema.plain(4, n_labels))
    probabilities = model._predict_proba(X)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert (probabilities >= 0).all()
    assert not np.delete(probabilities, y, axis=1).any()


@pytest.mark.parametrize("spec", SPECS)
def test_units_and_offsets_do_not_matter(ranked, spec):
    X, y = ranked
    other = X * [1e-12, 1, 1e60] + [0, 1000, 0]
    expected = of.model(spec).fit(X[:90], y[:90]).predict_proba(X[90:])
    found = of.model(spec).fit(other[:90], y[:90]).predict_proba(other[90:])
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize(
    "latent",
    [
        lambda X: X[:, 0] + X[:, 1],
        lambda X: np.cos(4 * X[:, 0]),
        lambda X: X[:, 0] * X[:, 1],
        lambda X: (X[:, 0] > 0.3) + 1.0 * (X[:, 1] > 0) * (X[:, 2] > 0) + X[:, 3] / 10,
    ],
    ids=["line", "curve", "interaction", "steps"],
)
def test_auto_finds_the_shape_by_itself(latent):
    X = np.random.default_rng(0).uniform(-1, 1, size=(900, 5))
    y = pd.qcut(latent(X), 3, labels=False)
    assert of.model("auto").fit(X[:500], y[:500]).score(X[500:], y[500:]) > 0.87


def test_auto_takes_more_columns_than_rows():
    rng = np.random.default_rng(0)
    y = np.arange(90) % 3
    X = rng.normal(size=(90, 700)) + 0.5 * y[:, None]
    assert of.model("auto").fit(X[:60], y[:60]).score(X[60:], y[60:]) > 0.9


def test_auto_trusts_the_forest_where_held_out_rows_favour_it(ranked):
    cells = np.random.default_rng(0).integers(6, size=(600, 2))
    chequered = of.model("auto").fit(cells, cells.sum(axis=1) % 3)
    assert chequered.forest_share_ > 0.5 > of.model("auto").fit(*ranked).forest_share_


def test_auto_follows_the_ratios_of_weights():
    X, y = np.arange(200)[:, None] // 2 % 2, np.arange(200) % 2
    weights = np.where(y == X[:, 0], 9.0, 1.0)
    expected = of.model("auto").fit(X, y, weights).predict_proba([[0], [1]])
    np.testing.assert_allclose(expected, [[0.9, 0.1], [0.1, 0.9]], atol=0.02)
    scaled = of.model("auto").fit(X, y, weights / 1e6).predict_proba([[0], [1]])
    np.testing.assert_allclose(scaled, expected)


def test_auto_does_not_depend_on_the_number_of_threads(monkeypatch):
    X = np.random.default_rng(0).normal(size=(1100, 2))
    y, results = (X[:, 0] > 0) * 1 + (X[:, 1] > 1), []
    for threads in "13":
        monkeypatch.setenv("ORDFRAME_THREADS", threads)
        results.append(of.model("auto").fit(X, y).predict_proba(X))
    np.testing.assert_array_equal(*results)


def test_trees_split_by_rank_distance():
    """Columns 0 and 1 each part two classes from two, but only column 1 parts low from high."""
    y = np.arange(80) % 4
    rows = np.column_stack([y % 2, y // 2, np.zeros((80, 2))]).astype(float)
    table = Training(rows, y, np.ones(80), 4, 4, np.arange(4))
    rng = np.random.default_rng(0)
    forest = grow_forest(table, Bags.draw(table, rng), rng)
    # Each column is tried half the time, so column 0 wins only when it alone is tried.
    assert np.mean(forest.nodes["attribute"][forest.roots] == 1) == pytest.approx(0.75, abs=0.12)
    np.testing.assert_array_equal(forest_probabilities(forest, rows), np.eye(4)[y])


def test_with_many_rows_auto_nears_the_true_probabilities_without_boosting():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2500, 2))
    y = np.digitize(2 * X[:, 0] + rng.logistic(size=2500), [-1, 1])
    model, truth = of.model("auto").fit(X, y), by_formula(2 * X[:200, 0], [-1, 1])
    assert np.abs(model.predict_proba(X[:200]) - truth).mean() < 0.04
    assert model.booster_share_ == 0


def test_auto_lets_a_column_favour_both_ends():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.integers(2, size=3000), rng.normal(size=(3000, 8))])
    truth = np.array([[0.15, 0.7, 0.15], [0.3, 0.4, 0.3]])[X[:, 0].astype(int)]
    y = (rng.random((3000, 1)) > truth.cumsum(axis=1)).sum(axis=1)
    model, new = of.model("auto").fit(X, y), rng.normal(size=(500, 8))
    found = [model.predict_proba(np.c_[np.full(500, x), new])[:, 1].mean() for x in (0, 1)]
    assert found == pytest.approx([0.7, 0.4], abs=0.04)


def test_auto_boosts_where_trees_find_much_and_saves_the_booster(tmp_path):
    X = np.random.default_rng(0).uniform(0, 6, size=(2500, 2))
    model = of.model("auto").fit(X, X.astype(int).sum(axis=1) % 3)
    assert model.booster_share_ > 0
    of.save(model, tmp_path / "model")
    loaded = of.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(X[:200]), model.predict_proba(X[:200]))


def test_with_many_rows_auto_still_predicts_rare_classes():
    X = np.r_[np.linspace(0, 1, 2000), np.repeat([5, 10, 15, 20], 5)][:, None]
    y = np.r_[np.zeros(2000), np.repeat([1, 2, 3, 4], 5)]
    assert of.model("auto").fit(X, y).score(X, y) == 1


def test_logistic_balances_its_errors_against_a_penalty_of_one_over_c():
    x = np.tile([-1.0, 1.0], 10)
    y = (x > 0).astype(int)
    p = of.model("logistic(C=0.05)").fit(x[:, None], y).predict_proba(x[:, None])[:, 1]
    slope = np.log(p[1] / (1 - p[1]))
    assert slope == pytest.approx(0.05 * x @ (y - p), rel=1e-2)
