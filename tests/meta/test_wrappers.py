import numpy as np
import pytest

import ordframe as of
from ordframe.evaluation.folds import weka_folds
from ordframe.meta import local


class Fixed(of.BaseLearner):
    """Gives the split with `n` positive rows the probability `answers[n - 1]`."""

    def __init__(self, answers=()):
        self.answers = answers

    def _fit(self, X, y, weights, schema):
        self.positive_ = self.answers[y.sum() - 1]

    def _predict_proba(self, X):
        return np.tile([1 - self.positive_, self.positive_], (len(X), 1))


class Shares(of.BaseLearner):
    def _fit(self, X, y, weights, schema):
        self.shares_ = np.bincount(y, weights, schema.n_classes) / weights.sum()

    def _predict_proba(self, X):
        return np.tile(self.shares_, (len(X), 1))


@pytest.mark.parametrize(
    ("rule", "scores"),
    [
        ("smoothed", [0.3, 0.0, 0.5, 0.2]),
        ("differences", [0.4, 0.0, 0.6, 0.2]),
        ("product", [0.4, 0.6 * 0.2, 0.8 * 0.8, 0.2]),
    ],
)
def test_frank_hall_rules_on_cuts_that_disagree(rule, scores):
    above_each_cut = (0.6, 0.8, 0.2)
    model = of.FrankHallClassifier(Fixed(above_each_cut[::-1]), rule=rule)
    found = model.fit(np.zeros((4, 1)), [0, 1, 2, 3]).predict_proba([[0]])
    np.testing.assert_allclose(found[0], np.divide(scores, sum(scores)), atol=1e-12)


@pytest.mark.parametrize("wrapper", [of.FrankHallClassifier, of.OneVsAllClassifier])
def test_a_wrapper_does_not_hide_a_learners_nan(wrapper):
    model = wrapper(Fixed((np.nan,) * 3)).fit(np.zeros((3, 1)), [0, 1, 2])
    with pytest.raises(of.UsageError, match="probability"):
        model.predict([[0]])


def test_one_vs_all_without_support_falls_back_on_the_smoothed_shares():
    model = of.OneVsAllClassifier(Fixed((0, 0, 0))).fit(np.zeros((5, 1)), [0, 1, 2, 2, 2])
    np.testing.assert_allclose(model.predict_proba([[0]]), [[2 / 8, 2 / 8, 4 / 8]])


@pytest.mark.parametrize(
    ("kernel", "weights"),
    [
        ("linear", [1.0001, 0.5001, 0.0001]),
        ("epanechnikov", [1.0001, 0.7501, 0.0001]),
        ("tricube", [1.0001**3, 0.8751**3, 0.0001**3]),
        ("inverse", [1, 2 / 3, 1 / 2]),
        ("gaussian", np.exp([0, -0.25, -1])),
        ("constant", [1, 1, 1]),
    ],
)
def test_neighbours_are_weighted_by_wekas_kernels(kernel, weights):
    model = of.LocalOrdinalClassifier(Shares(), k=3, kernel=kernel)
    model.fit([[0], [1], [2], [8]], [0, 1, 2, 3], sample_weight=[1, 2, 1, 1])
    expected = np.multiply([*weights, 0], [1, 2, 1, 1])
    np.testing.assert_allclose(model.predict_proba([[0]])[0], expected / expected.sum(), atol=1e-12)


@pytest.mark.parametrize("spec", ["local:reptree", "local(k=None):stump", "lwl:naive-bayes"])
@pytest.mark.parametrize("room", [2**23, 9000])
def test_shared_neighbourhoods_equal_a_fit_for_each_fold(spec, room, samples, monkeypatch):
    monkeypatch.setattr(local, "_NEIGHBOURS_WORTH_KEEPING", room)
    data = of.read(samples / "mixed.arff")
    found = of.cross_validate(spec, data, folds=3).probabilities
    for training, test in weka_folds(data.y, 3, seed=1):
        fitted = of.model(spec)._fitted(
            data.X[training], data.y[training], data.weights[training], data.schema
        )
        np.testing.assert_array_equal(found[test], fitted._predict_proba(data.X[test]))


@pytest.mark.parametrize(
    "spec", ["reptree", "reptree(max_depth=6)", "frank-hall:reptree", "naive-bayes", "local:stump"]
)
def test_results_do_not_depend_on_the_threads(spec, monkeypatch):
    random = np.random.default_rng(0)
    X = random.normal(size=(30_000, 10))
    y = np.digitize(X[:, 0] + random.normal(size=len(X)), [-1, 1])
    X[random.random(X.shape) < 0.02] = np.nan
    results = []
    for threads in ("1", "3"):
        monkeypatch.setenv("ORDFRAME_THREADS", threads)
        results.append(of.model(spec).fit(X, y).predict_proba(X[:1500]))
    np.testing.assert_array_equal(*results)


def test_editing_the_training_array_leaves_a_local_model_unchanged():
    X = np.arange(6.0)[:, None]
    model = of.LocalOrdinalClassifier(k=6).fit(X, [0, 0, 0, 1, 1, 1])
    X[:] = X[::-1].copy()
    assert model.predict([[0], [5]]).tolist() == [0, 1]


@pytest.mark.parametrize("wrapper", ["frank-hall", "one-vs-all"])
def test_with_two_classes_the_learners_answer_is_untouched(wrapper):
    X, y = np.arange(6.0)[:, None], [0, 0, 0, 1, 1, 1]
    alone = of.model("naive-bayes").fit(X, y).predict_proba([[15]])
    assert 0 < alone[0, 0] < 1e-16
    assert (of.model(f"{wrapper}:naive-bayes").fit(X, y).predict_proba([[15]]) == alone).all()
