"""Targets of bare codes, which may be ranks or scikit-learn's places in the alphabet."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import VotingClassifier
from sklearn.model_selection import KFold, cross_val_predict

import ordframe as of


def ordinal(**params):
    return of.model("ordinal-logistic").set_params(**params)


@pytest.mark.parametrize("rows", [slice(None), np.arange(0, 240, 2)])
def test_a_datasets_own_codes_keep_its_order(mixed, rows):
    X, y = mixed.X[rows], mixed.y[rows]
    expected = ordinal().fit(X, y.tolist()).predict_proba(X)
    np.testing.assert_array_equal(ordinal(order=mixed.classes).fit(X, y).predict_proba(X), expected)
    assert ordinal(order=["best", *mixed.classes[::-1]]).fit(X, y).order_.tolist() == [
        4,
        3,
        2,
        1,
        0,
    ]


def test_other_rank_codes_stop_the_fit_with_both_readings(mixed):
    readings = r"are 'excellent', 'fair', 'good', 'poor'\. As ranks.* 'poor', 'fair', 'good', 'exc"
    with pytest.raises(of.DataError, match=readings):
        ordinal(order=mixed.classes).fit(mixed.X, np.array(mixed.y.tolist()))


def test_codes_are_read_as_scikit_learns_where_the_rows_say_nothing():
    X, y = np.random.default_rng(0).normal(size=(90, 3)), np.arange(90) % 3
    assert ordinal(order=["low", "mid", "high"]).fit(X, y).order_.tolist() == [1, 2, 0]


TOOLS = {
    "voting": lambda m, X, y: (
        VotingClassifier([("m", m)], voting="soft").fit(X, y).predict_proba(X)
    ),
    "cross_val_predict": lambda m, X, y: cross_val_predict(
        m, X, y, cv=KFold(3), method="predict_proba"
    ),
}


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_an_order_that_scikit_learn_erases_is_found_again_in_the_rows(mixed, tool):
    y = pd.Series(pd.Categorical.from_codes(mixed.y, mixed.classes, ordered=True))
    with pytest.warns(UserWarning, match="Give the model order="):
        found = tool(ordinal(), mixed.X, y)
    np.testing.assert_allclose(found, tool(ordinal(order=mixed.classes), mixed.X, y), atol=1e-9)


@pytest.mark.filterwarnings("error")
def test_a_users_own_whole_numbers_stay_ascending(ranked):
    X, ranks = ranked
    assert ordinal().fit(X, np.array([2, 0, 3, 1])[ranks]).order_.tolist() == [0, 1, 2, 3]
    expected = ordinal().fit(X, ranks).predict_proba(X)
    np.testing.assert_allclose(TOOLS["voting"](ordinal(), X, ranks), expected)
