"""Cases that Weka gets wrong, or fails on."""

import numpy as np
import pytest
from numpy import inf, nan
from scipy.special import log_ndtr, softmax

import ordframe as of

SPREAD = [0, 1, 2, 4, 3, 5, 6, 7], [0, 0, 0, 0, 1, 1, 1, 1]


def probabilities(spec, X, y, queries, weights=None, n_classes=None):
    X, queries = (np.column_stack([np.array(rows, dtype=float)]) for rows in (X, queries))
    schema = of.Schema.plain(n_classes or max(y) + 1, [0] * X.shape[1])
    weights = np.ones(len(y)) if weights is None else np.array(weights)
    return of.model(spec)._fitted(X, np.array(y), weights, schema)._predict_proba(queries)


def test_predicting_leaves_frank_hall_over_a_stump_unchanged():
    rows = [(0, 1), (0, 1), (1, 1), (1, 0)]
    found = probabilities("frank-hall:stump", rows, [1, 0, 1, 2], [(0, 0), (0, 1)])
    assert found[1].tolist() == [0.5, 0.5, 0]


def test_a_query_does_not_widen_the_ranges():
    found = probabilities("lwl(k=1):stump", [(0, 0), (10, 1)], [0, 1], [(1000, 0), (8, 0.3)])
    assert found[1].tolist() == [0, 1]


@pytest.mark.parametrize("spec", ["naive-bayes", "naive-bayes(kernel=True)"])
class TestNaiveBayes:
    def test_a_class_without_rows_is_impossible(self, spec):
        rows = [(value, value) for value in range(6)]
        assert probabilities(spec, rows, [0, 0, 1, 1, 0, 1], [(0, 0)], n_classes=3)[0, 2] == 0

    def test_a_class_without_values_takes_the_estimate_of_all(self, spec):
        found = probabilities(spec, [1, 2, 4, nan, nan, nan], [0, 0, 0, 1, 2, 2], [0, 3])
        np.testing.assert_allclose(found, [[4 / 9, 2 / 9, 3 / 9]] * 2)

    def test_both_tails_keep_their_side(self, spec):
        found = probabilities(spec, range(6), [0, 0, 0, 1, 1, 1], [-10, 12, 15])
        np.testing.assert_allclose(found, [[1, 0], [0, 1], [0, 1]], atol=1e-6)

    def test_a_far_value_belongs_to_the_class_on_its_side(self, spec):
        y = np.arange(3).repeat(100)
        values = np.random.default_rng(0).normal(10 * y)
        found = probabilities(spec, values, y, [39, 1e3, 1e9, 1.7e308, -19, -1e3, -1.7e308])
        np.testing.assert_allclose(found, np.eye(3)[[2, 2, 2, 2, 0, 0, 0]], atol=1e-6)

    def test_a_value_between_far_classes_belongs_to_the_nearer(self, spec):
        values = np.r_[np.arange(500), 100_000 + np.arange(500)]
        found = probabilities(spec, values, [0] * 500 + [1] * 500, [45_000, 55_000])
        np.testing.assert_allclose(found, np.eye(2), atol=1e-6)

    @pytest.mark.parametrize(("scale", "shift"), [(1e-12, 0), (1e80, 0), (1, 1e9)])
    def test_units_do_not_matter(self, spec, scale, shift):
        values, y = np.array(SPREAD[0]), SPREAD[1]
        moved = probabilities(spec, values * scale + shift, y, [3 * scale + shift])
        np.testing.assert_allclose(moved, probabilities(spec, values, y, [3]), atol=1e-6)

    def test_a_huge_constant_column_changes_nothing(self, spec):
        values, y = SPREAD
        weights = np.linspace(0.1, 3, len(y))
        found = probabilities(
            spec, [(value, 1.7e12) for value in values], y, [(3, 1.7e12)], weights
        )
        np.testing.assert_allclose(found, probabilities(spec, values, y, [3], weights))


def test_naive_bayes_weighs_tails_that_are_too_small_for_a_float():
    # The step is 1. Each column all but rules out one class, and the two nearly cancel.
    rows = np.column_stack([np.arange(100.0)] * 2)
    y = np.arange(2).repeat(50)
    weights = np.r_[1, 1, 1, np.full(94, 1e-12), 1, 1, 1.001]
    logs = []
    for label in (0, 1):
        own, own_weights = rows[y == label, 0], weights[y == label]
        mean = np.average(own, weights=own_weights)
        deviation = np.average((own - mean) ** 2, weights=own_weights) ** 0.5
        near, far = (log_ndtr(-(abs([1, 98] - mean) + edge) / deviation) for edge in (-0.5, 0.5))
        logs.append(np.log(1 + own_weights.sum()) + (near + np.log1p(-np.exp(far - near))).sum())
    found = probabilities("naive-bayes", rows, y, [(1, 98)], weights)[0]
    np.testing.assert_allclose(found, softmax(logs), atol=1e-6)


def test_naive_bayes_gives_wekas_figure_in_plain_units():
    assert probabilities("naive-bayes", *SPREAD, [3])[0, 0] == pytest.approx(0.68, abs=0.005)


def test_a_stump_without_a_split_treats_known_values_alike():
    found = probabilities("stump", [-5, -5, nan], [0, 0, 1], [-5, 5, nan])
    assert found.tolist() == [[1, 0], [1, 0], [0, 1]]


def test_rounded_weights_give_no_negative_probability():
    assert probabilities("stump", [1, 2, 3], [0, 0, 1], [3], [0.3, 0.6, 1]).tolist() == [[0, 1]]


@pytest.mark.parametrize("spec", ["stump", "reptree(prune=False)", "j48"])
@pytest.mark.parametrize(
    "pair", [(1 + 2**-52, 1 + 2**-51), (1, 1 + 2**-52), (-inf, inf), (0, inf), (1e308, 1.7e308)]
)
def test_any_two_distinct_values_can_be_told_apart(spec, pair):
    found = probabilities(spec, np.repeat(pair, 3), [0, 0, 0, 1, 1, 1], pair)
    assert found.tolist() == [[1, 0], [0, 1]]


def test_too_few_rows_to_prune_make_a_leaf():
    found = probabilities("reptree(min_leaf=1)", [1, 2], [0, 1], [1], [1.0, 3.0])
    assert found.tolist() == [[0.25, 0.75]]


@pytest.mark.parametrize("spec", ["stump", "reptree", "naive-bayes", "j48", "lwl:stump"])
def test_without_features_a_learner_is_zero_r(spec):
    found = probabilities(spec, [()] * 4, [0, 1, 1, 1], [()])
    np.testing.assert_allclose(found, [[2 / 6, 4 / 6]])
