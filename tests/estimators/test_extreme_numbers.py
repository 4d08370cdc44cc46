"""Wild cells, empty columns, and weights in any unit."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier

import ordframe as of

TREES = ["forest(n_estimators=10)", "boosting(max_iter=10)"]
STANDARDISING = [*TREES, "auto", "logistic", "ordinal-logistic"]

# The first column, from 0 to 100, decides the class.
X, NEW = np.random.default_rng(0).uniform(0, 100, (2, 300, 2))
y, NEW_Y = (X[:, 0] // 25).astype(int), (NEW[:, 0] // 25).astype(int)
WEIGHTS = np.tile([0.5, 1.5], 150)


def weighted(weights):
    data = of.Dataset.from_pandas(pd.DataFrame(X).add_prefix("x").assign(y=y), target="y")
    return replace(data, weights=weights)


@pytest.mark.parametrize("spec", STANDARDISING)
@pytest.mark.parametrize("wild", [[999999999], [-1e308, 1e308], [9999] * 10])
def test_wild_cells_do_not_erase_their_column(spec, wild):
    rows = X.copy()
    rows[: len(wild), 0] = wild
    assert of.model(spec).fit(rows, y).score(NEW, NEW_Y) > 0.92


@pytest.mark.parametrize("spec", TREES)
def test_trees_keep_small_gaps_however_many_values_are_far(spec):
    rows = X.copy()
    rows[:180, 0] = 1e20
    assert of.model(spec).fit(rows, y).score(NEW, NEW_Y) > 0.9


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("spec", [*STANDARDISING, "naive-bayes", "local:stump"])
def test_a_column_may_span_all_floats(spec):
    rows, new = (X - 50) * 3.5e306, (NEW - 50) * 3.5e306
    assert of.model(spec).fit(rows, y).score(new, NEW_Y) > 0.92


@pytest.mark.parametrize("spec", TREES)
def test_a_column_without_training_values_is_passed_over(spec):
    rows = np.column_stack([X, np.full(len(X), np.nan)])
    assert of.model(spec).fit(rows, y).score(np.column_stack([NEW, NEW[:, 1]]), NEW_Y) > 0.92


@pytest.mark.parametrize("spec", ["reptree", "j48", "naive-bayes", "local:stump", "logistic"])
@pytest.mark.parametrize("unit", [1 / 300, 0.001, 1e-300, 1e300])
def test_sample_weights_that_cannot_be_counts_act_as_weights_of_mean_1(spec, unit):
    expected = of.model(spec).fit(weighted(WEIGHTS)).predict_proba(NEW)
    found = of.model(spec).fit(X, y, sample_weight=WEIGHTS * unit).predict_proba(NEW)
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_counts_and_the_weights_of_a_dataset_are_not_rescaled():
    counts = np.bincount(y)
    by_sample_weight = of.model("zero-r").fit(X, y, sample_weight=np.full(300, 3))
    assert by_sample_weight.predict_proba(X)[0] == pytest.approx((1 + 3 * counts) / (4 + 900))
    by_dataset = of.model("zero-r").fit(weighted(np.full(300, 0.01)))
    assert by_dataset.predict_proba(X)[0] == pytest.approx((1 + counts / 100) / (4 + 3))


def test_a_datasets_weights_pass_unchanged_through_a_learners_own_fit():
    class OwnFit(type(of.model("zero-r"))):
        def fit(self, X, y, sample_weight=None):
            return super().fit(X, y, sample_weight)

    data = weighted(np.full(300, 0.01))
    found = of.evaluate(OwnFit(), data, data).probabilities[0]
    assert found == pytest.approx((1 + np.bincount(y) / 100) / (4 + 3))


@pytest.mark.parametrize("ensemble", [AdaBoostClassifier, BaggingClassifier])
@pytest.mark.parametrize("weights", [None, WEIGHTS / 300])
def test_trees_learn_inside_ensembles(ensemble, weights):
    model = ensemble(of.model("j48"), n_estimators=3, random_state=0)
    assert model.fit(X, y, sample_weight=weights).score(NEW, NEW_Y) > 0.92


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("spec", "unit"),
    [("local:stump", 1e-300)]
    + [(spec, 1e300) for spec in ("local:stump", "reptree", "naive-bayes", *TREES)],
)
def test_a_dataset_may_have_extreme_weights(spec, unit):
    result = of.cross_validate(spec, weighted(WEIGHTS * unit), folds=3)
    assert min(result.accuracy, result.kappa, result.score("kendall_tau")) > 0.85


def test_too_many_coefficients_are_refused_before_any_copy():
    rows, size = np.broadcast_to(0.0, (10_001, 10_001)), 10_001
    tracemalloc.start()
    try:
        with pytest.raises(of.DataError, match="there are 10,001"):
            of.model("ordinal-logistic")._fit(
                rows, np.arange(size) % 3, np.ones(size), of.Schema.plain(3, [0] * size)
            )
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()
