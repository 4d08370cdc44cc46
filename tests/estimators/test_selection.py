"""Instance selection for the local classifier."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import ordframe as of
from ordframe.arrays import Schema
from ordframe.evaluation.folds import weka_folds
from ordframe.meta.selection import select_rows


def select(method, x, y, weights=None):
    X = np.array(x, dtype=float).reshape(len(y), -1)
    weights = np.ones(len(y)) if weights is None else np.array(weights, dtype=float)
    return select_rows(method, X, np.array(y), weights, Schema.plain(4, [0] * X.shape[1]))


@given(st.data())
def test_editing_equals_brute_force(data):
    n_rows = data.draw(st.integers(12, 50))
    x = data.draw(arrays(int, n_rows, elements=st.integers(0, 16), fill=st.nothing()))
    x[:2] = 0, 16  # A range of 16 keeps the scaled distances exact.
    y = data.draw(arrays(int, n_rows, elements=st.integers(0, 3)))
    distances = np.abs(x[:, None] - x) + np.diag(np.full(n_rows, np.inf))
    is_near = distances <= np.sort(distances, axis=1)[:, [9]]
    is_backed = (is_near & (y[:, None] == y)).any(axis=1)
    expected = np.flatnonzero(is_backed | ~np.isin(y, y[is_backed]))
    np.testing.assert_array_equal(select("edit", x, y), expected)


@given(st.data())
def test_halving_keeps_half_of_what_editing_leaves_of_each_class(data):
    n_rows = data.draw(st.integers(1, 60))
    X = data.draw(arrays(float, (n_rows, 2), elements=st.sampled_from([0, 1, 2, 5, np.nan])))
    y = data.draw(arrays(int, n_rows, elements=st.integers(0, 3)))
    edited, halved = select("edit", X, y), select("halve", X, y)
    assert list(halved) == sorted(set(halved) & set(edited))
    assert set(y[halved]) == set(y)
    np.testing.assert_array_equal(np.bincount(y[halved]), (np.bincount(y[edited]) + 1) // 2)


def test_the_heavier_of_two_twins_is_kept():
    x = [0, 1, 10, 11, 20, 20, 30, 31]
    assert list(select("halve", x, [0] * 8, [1, 2, 2, 1, 1, 2, 1, 2])) == [1, 2, 5, 7]


def test_thousands_of_copies_keep_their_shares():
    x = np.arange(40_000) % 2
    assert list(np.bincount(x[select("halve", x, np.zeros(40_000, dtype=int))])) == [10_000] * 2


@pytest.mark.parametrize("method", ["edit", "halve"])
def test_the_local_model_uses_the_selected_rows_of_each_training_fold(mixed, method):
    found = of.cross_validate(f"local(selection={method}):naive-bayes", mixed, folds=3)
    for training, test in weka_folds(mixed.y, 3, 1):
        fold = mixed.take(training)
        kept = fold.take(select_rows(method, fold.X, fold.y, fold.weights, fold.schema))
        weights = np.full(len(kept), len(fold) / len(kept))
        model = of.model("local:naive-bayes").fit(kept, sample_weight=weights)
        expected = model.predict_proba(mixed.take(test))[:, np.argsort(model.class_codes_)]
        np.testing.assert_allclose(found.probabilities[test], expected)
