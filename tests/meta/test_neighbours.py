from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import ordframe as of
from ordframe.meta.neighbours import NeighbourIndex

N_LABELS = [0, 3, 0, 0]


def brute_force_distances(X, query, power):
    sums = np.zeros(len(X))
    for column, value, n_labels in zip(X.T, query, N_LABELS, strict=True):
        if n_labels:
            sums += column != value
            continue
        known = column[~np.isnan(column)]
        low, extent = (known.min(), np.ptp(known)) if len(known) else (0, 0)
        rows, point = ((z - low) / extent if extent else 0 * z for z in (column, value))
        either = np.fmax(np.maximum(rows, 1 - rows), np.maximum(point, 1 - point))
        gaps = np.where(np.isnan(rows - point), np.nan_to_num(either, nan=1), abs(rows - point))
        sums += gaps**power
    return sums


def table(random, n_rows, decimals, missing_share):
    X = random.normal(size=(n_rows, len(N_LABELS))).round(decimals)
    X[:, 1] = random.integers(3, size=n_rows)
    X[random.random(X.shape) < missing_share] = np.nan
    return X


@given(
    seed=st.integers(0, 2**32),
    n_rows=st.sampled_from([1, 7, 200, 1025, 3000]),
    k=st.sampled_from([1, 5, 50, 300, None]),
    decimals=st.sampled_from([-1, 0, 5]),
    missing_share=st.sampled_from([0, 0.02, 0.6]),
    power=st.sampled_from([1, 2]),
)
def test_search_equals_brute_force(seed, n_rows, k, decimals, missing_share, power):
    random = np.random.default_rng(seed)
    X, queries = (table(random, n, decimals, missing_share) for n in (n_rows, 20))
    index = NeighbourIndex.of(
        X, of.Schema.plain(2, N_LABELS), ["manhattan", "euclidean"][power - 1]
    )
    (found,) = index.search(queries, k)
    for query, start, stop in zip(queries, found.starts, found.starts[1:], strict=False):
        sums = brute_force_distances(X, query, power)
        ranked = np.argsort(sums, kind="stable")
        expected = ranked[sums[ranked] <= sums[ranked[:k][-1]]]
        assert found.rows[start:stop].tolist() == expected.tolist()
        np.testing.assert_allclose(found.distances[start:stop], sums[expected] ** (1 / power))


def test_thousands_of_ties_come_in_bounded_runs():
    index = NeighbourIndex.of(np.repeat([[0.0], [1.0]], 20_000, axis=0), of.Schema.plain(2, [0]))
    runs = list(index.search(np.linspace(0, 0.4, 60)[:, None], 50))
    assert np.concatenate([np.diff(run.starts) for run in runs]).tolist() == [20_000] * 60
    assert max(len(run.rows) for run in runs) < 1_000_000


def test_dates_add_no_distance():
    schema = replace(of.Schema.plain(2, [0, 0]), is_date=np.array([True, False]))
    index = NeighbourIndex.of(np.array([[0.0, 0.0], [9e9, 1.0]]), schema)
    (found,) = index.search(np.array([[9e9, 0.25]]), 2)
    assert found.distances.tolist() == [0.25, 0.75]
