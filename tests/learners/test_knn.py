import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import ordframe as of

# Eighths of the range 0 to 8 are exact, so that ties are the same here as in the search.
ROWS = st.lists(
    st.tuples(st.integers(0, 8), st.integers(0, 8), st.integers(0, 2), st.integers(1, 3)),
    max_size=15,
).map(lambda rows: np.array([(0, 0, 0, 1), (8, 8, 1, 1), (4, 4, 2, 1), *rows]))


def votes(rows, query, k, n_rows):
    squares = ((rows[:, :2] - query) ** 2).sum(axis=1)
    near = rows[squares <= np.sort(squares)[min(k, len(rows)) - 1]]
    return np.bincount(near[:, 2], near[:, 3], 3) + 1 / n_rows


def fitted(spec, rows):
    return of.model(spec).fit(rows[:, :2], rows[:, 2], sample_weight=rows[:, 3])


@given(ROWS, st.integers(1, 20), st.tuples(st.integers(-4, 12), st.integers(0, 8)))
def test_the_votes_are_those_of_a_plain_search(rows, k, query):
    expected = votes(rows, query, k, len(rows))
    found = fitted(f"knn(k={k})", rows).predict_proba([query])[0]
    np.testing.assert_allclose(found, expected / expected.sum())


@given(ROWS, st.integers(1, 20))
def test_the_chosen_k_errs_least_when_each_row_is_left_out(rows, most):
    def errors(k):
        return sum(
            votes(np.delete(rows, at, axis=0), row[:2], k, len(rows)).argmax() != row[2]
            for at, row in enumerate(rows)
        )

    assert fitted(f"knn(k={most}, choose_k=True)", rows).k_ == min(range(1, most + 1), key=errors)


def test_a_far_query_gives_no_negative_vote():
    model = of.model("knn(k=2, weighting=similarity)").fit([[0], [1]], ["a", "b"])
    assert model.predict_proba([[50]]).tolist() == [[0.5, 0.5]]
