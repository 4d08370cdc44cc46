"""The screened search for splits, against trying every one."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import entr

import ordframe as of


def entropy_mass(y, weights):
    counts = np.bincount(y, weights)
    return entr(counts).sum() - entr(counts.sum())


def split_cost(column, threshold, y, weights):
    branches = column <= threshold, column > threshold, np.isnan(column)
    return sum(entropy_mass(y[rows], weights[rows]) for rows in branches)


@given(st.integers(0, 2**32), st.integers(8, 200), st.integers(2, 5), st.sampled_from([0, 0.2]))
def test_no_split_beats_the_stumps(seed, n_rows, n_classes, missing_share):
    random = np.random.default_rng(seed)
    y = random.integers(n_classes, size=n_rows)
    X = (random.normal(size=(n_rows, 4)) + y[:, None] * [0, 0.1, 0.3, 0.3]).round(1)
    X[:, 1:3][random.random((n_rows, 2)) < missing_share] = np.nan
    weights = 10 ** random.uniform(-4, 1, n_rows)
    stump = of.model("stump")._fitted(X, y, weights, of.Schema.plain(n_classes, [0] * 4)).model_
    least = min(
        split_cost(column, threshold, y, weights)
        for column in X.T
        for threshold in np.unique(column[~np.isnan(column)])[:-1]
    )
    assert split_cost(X[:, stump.attribute], stump.split, y, weights) <= least + 1e-9


def test_a_tree_that_peels_off_a_stripe_at_a_time_counts_every_row_in_its_leaf():
    x = np.arange(3_000)
    y = x // 6 % 3
    tree = of.model("reptree").fit(x[:, None], y).model_
    splits = tree.nodes["n_children"] > 0
    leaves = np.searchsorted(np.sort(tree.nodes["threshold"][splits]), x, side="right")
    expected = np.zeros((splits.sum() + 1, 3))
    np.add.at(expected, (leaves, y), 1)
    assert len(expected) > 400
    assert sorted((tree.counts + tree.held_out)[~splits].tolist()) == sorted(expected.tolist())
