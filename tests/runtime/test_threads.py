import threading

import numpy as np
import pyarrow as pa
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import ordframe as of
from ordframe.runtime import threads

LARGE = 2**16


def counts():
    return {library["num_threads"] for library in threadpool_info()}


class Watching(of.BaseLearner):
    seen = frozenset()

    def _fit(self, X, y, weights, schema):
        Watching.seen |= counts()

    def _predict_proba(self, X):
        Watching.seen |= counts()
        return np.full((len(X), 3), 1 / 3)


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    """The user's own setting, on a machine whose cores are all free."""
    monkeypatch.setenv("ORDFRAME_THREADS", "4")
    monkeypatch.setattr(threads, "_probe", lambda n_threads, period: n_threads)
    monkeypatch.setattr(Watching, "seen", frozenset())
    with threadpool_limits(3):
        yield


@pytest.mark.parametrize(
    ("budget", "free", "n_cells", "expected"),
    [(4, 4, LARGE, 3), (2, 4, LARGE, 2), (1, 4, LARGE, 1), (4, 1, LARGE, 1), (4, 4, 60, 1)],
)
def test_a_model_gets_the_fewest_threads_that_any_limit_allows(
    monkeypatch, budget, free, n_cells, expected
):
    monkeypatch.setenv("ORDFRAME_THREADS", str(budget))
    monkeypatch.setattr(threads, "_probe", lambda n_threads, period: min(n_threads, free))
    X = np.random.default_rng(0).normal(size=(n_cells // 4, 4))
    Watching().fit(X, np.arange(len(X)) % 3).predict(X)
    assert (Watching.seen, counts()) == ({expected}, {3})


def test_small_folds_get_one_thread(samples):
    of.cross_validate(Watching(), samples / "iris.arff", folds=2)
    assert (Watching.seen, counts()) == ({1}, {3})


def test_a_worker_starts_no_threads_of_its_own():
    found = threads.thread_map(lambda _: (threads.thread_count(), counts()), range(2))
    assert (found, counts()) == ([(1, {1})] * 2, {3})


def test_an_error_leaves_the_settings_as_they_were():
    with pytest.raises(ZeroDivisionError), threads.library_threads():
        _ = 1 / 0
    assert counts() == {3}


def test_calls_that_overlap_leave_the_settings_as_they_were():
    has_begun, may_end = threading.Event(), threading.Event()

    def later_call():
        with threads.library_threads(only="blas"):
            has_begun.set()
            may_end.wait(30)

    other = threading.Thread(target=later_call)
    with threads.library_threads():
        other.start()
        has_begun.wait(30)
    may_end.set()
    other.join()
    assert counts() == {3}


def test_arrow_keeps_to_the_budget(monkeypatch):
    monkeypatch.setenv("ORDFRAME_THREADS", "1")
    before = pa.cpu_count()
    with threads.arrow_threads(2**30):
        assert pa.cpu_count() == 1
    assert pa.cpu_count() == before
