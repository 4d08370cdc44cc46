from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import metrics as scikit
from skordinal import metrics as skordinal

from ordframe.evaluation.plugin import BUILT_IN, find_metric
from ordframe.metric import Predictions


@st.composite
def predictions(draw):
    """Few rows and up to seven classes, so that classes are often absent."""
    random = np.random.default_rng(draw(st.integers(0, 10_000)))
    n_rows, n_classes = draw(st.integers(1, 25)), draw(st.integers(2, 7))
    actual, predicted = random.integers(n_classes, size=(2, n_rows))
    probabilities = random.dirichlet(np.ones(n_classes), n_rows)
    return Predictions(actual, predicted, probabilities, random.uniform(0.1, 3, n_rows))


def score(name, rows):
    return find_metric(name).score(rows)


@given(predictions())
@settings(max_examples=40)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_weighted_metrics_agree_with_skordinal_and_scikit_learn(rows):
    assume(len({*rows.actual, *rows.predicted}) > 1)
    pair, weighted = (rows.actual, rows.predicted), {"sample_weight": rows.weights}
    declared = weighted | {"labels": np.arange(rows.n_classes)}
    expected = {
        "accuracy": scikit.accuracy_score(*pair, **weighted),
        "kappa": scikit.cohen_kappa_score(*pair, **weighted),
        "mae": scikit.mean_absolute_error(*pair, **weighted),
        "minimum_sensitivity": skordinal.minimum_sensitivity(*pair, **weighted),
        "average_mae": skordinal.average_mean_absolute_error(*pair, **declared),
        "maximum_mae": skordinal.maximum_mean_absolute_error(*pair, **declared),
        "off_by_one_accuracy": skordinal.accuracy_off1_score(*pair, **declared),
        "linear_kappa": skordinal.weighted_kappa(*pair, **declared),
        "quadratic_kappa": scikit.cohen_kappa_score(*pair, weights="quadratic", **declared),
        "ranked_probability_score": skordinal.ranked_probability_score(
            rows.actual, rows.probabilities, **weighted
        ),
    }
    assert {name: score(name, rows) for name in expected} == pytest.approx(expected, abs=1e-12)


@given(predictions())
def test_correlations_agree_with_skordinal_on_repeated_rows(rows):
    rows = replace(rows, weights=np.ceil(rows.weights))
    pair = [ranks.repeat(rows.weights.astype(int)) for ranks in (rows.actual, rows.predicted)]
    assert score("kendall_tau", rows) == pytest.approx(skordinal.kendalls_tau(*pair), abs=1e-12)
    assert score("spearman_rho", rows) == pytest.approx(skordinal.spearmans_rho(*pair), abs=1e-12)


@given(predictions(), st.sampled_from(sorted(BUILT_IN)), st.integers(0, 25))
def test_scoring_all_folds_at_once_equals_scoring_each(rows, name, cut):
    cut = min(cut, len(rows))
    expected = [score(name, fold) if len(fold) else np.nan for fold in (rows[:cut], rows[cut:])]
    found = find_metric(name).score_folds(rows, np.array([0, cut, len(rows)]))
    assert found == pytest.approx(expected, nan_ok=True)


@given(predictions(), st.sampled_from(sorted(BUILT_IN)), st.sampled_from([1e-30, 1e30]))
def test_the_unit_of_the_weights_does_not_matter(rows, name, factor):
    scaled = replace(rows, weights=rows.weights * factor)
    assert score(name, scaled) == pytest.approx(score(name, rows), abs=1e-9)


def test_one_class_predicted_rightly_is_perfect_but_uncorrelated():
    ones = np.ones(3, dtype=np.int64)
    rows = Predictions(ones, ones, np.eye(3)[ones], np.full(3, 0.1))
    found = {name: score(name, rows) for name in BUILT_IN}
    assert {name for name, value in found.items() if value == 1} == {
        "accuracy",
        "kappa",
        "minimum_sensitivity",
        "off_by_one_accuracy",
        "linear_kappa",
        "quadratic_kappa",
    }
    assert set(found.values()) == {0, 1}


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_metric_knows_its_direction(name):
    actual, wrong = np.array([0, 1, 2, 3]), np.array([3, 1, 0, 0])
    good, bad = (Predictions(actual, p, np.eye(4)[p], np.ones(4)) for p in (actual, wrong))
    assert (score(name, good) > score(name, bad)) == find_metric(name).higher_is_better
