import os
import threading
from dataclasses import replace

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import ordframe as of
from evaluation.toys import Shares, Whereabouts
from ordframe.detection.method import Method
from ordframe.evaluation import jobs, workers

WEIGHTED = """@relation weighted
@attribute x numeric
@attribute class {a,b,c,d}
@data
1,a,{2}
2,a
3,b,{0.5}
4,a
5,b,{3}
6,?
7,b
8,d,{1.5}
9,b
10,d
11,d,{2}
12,?
"""


@pytest.fixture
def weighted(tmp_path):
    (tmp_path / "weighted.arff").write_text(WEIGHTED)
    return of.read(tmp_path / "weighted.arff")


def summary(result):
    """Return the figures of Weka's summary, in its order."""
    zero_r = replace(result, probabilities=result.baseline)
    figures = [
        100 * result.accuracy,
        result.kappa,
        result.probability_mae,
        result.score("probability_rmse"),
        100 * result.probability_mae / zero_r.probability_mae,
    ]
    return [round(figure, 4) for figure in figures]


def test_cross_validation_gives_wekas_figures(mixed):
    result = of.cross_validate("stump", mixed, folds=7, seed=3)
    assert summary(result) == [40.8333, 0.1804, 0.3374, 0.4138, 91.6492]
    assert result.confusion.tolist() == [
        [2, 46, 0, 0],
        [0, 65, 0, 12],
        [1, 42, 0, 28],
        [1, 12, 0, 31],
    ]


def test_weights_unlabelled_rows_and_an_empty_class_give_wekas_figures(weighted):
    result = of.cross_validate("stump", weighted, folds=3)
    assert summary(result) == [25, -0.1484, 0.3133, 0.4801, 85.9242]
    assert result.mae == pytest.approx((3 * 1 + 1 * 3 + 5 * 2 + 1.5 * 2) / 14)
    assert result.probabilities.sum(axis=1) == pytest.approx(np.ones(12))


def test_rows_are_in_file_order_and_each_is_predicted_by_the_other_folds(iris):
    result = of.cross_validate(GaussianNB(), iris, folds=3)
    assert sorted(np.concatenate(result.folds)) == list(range(150))
    for test in result.folds:
        model = GaussianNB().fit(np.delete(iris.X, test, axis=0), np.delete(iris.y, test))
        assert result.probabilities[test] == pytest.approx(model.predict_proba(iris.X[test]))


def test_splitting_the_folds_into_batches_changes_nothing(mixed, monkeypatch):
    whole = of.cross_validate("local:stump", mixed).probabilities
    table = of.compare(["local:stump"], mixed, runs=1).scores("probability_mae")
    monkeypatch.setenv("ORDFRAME_THREADS", "2")
    monkeypatch.setattr(jobs, "_BATCH_ROWS", 3 * len(mixed))
    assert np.array_equal(of.cross_validate("local:stump", mixed).probabilities, whole)
    assert np.array_equal(of.compare("local:stump", mixed, runs=1).scores("probability_mae"), table)


def test_the_median_decision_is_heeded(mixed):
    result = of.cross_validate("frank-hall(decision=median):naive-bayes", mixed)
    assert np.array_equal(result.predicted, (result.probabilities.cumsum(axis=1) < 0.5).sum(axis=1))


def test_a_test_set_is_matched_by_name(tmp_path, grades):
    (tmp_path / "test.csv").write_text("grade,x\nhigh,25\nlow,28\n,3\n")
    order = ["low", "medium", "high"]
    result = of.evaluate("frank-hall:stump", grades, tmp_path / "test.csv", order=order)
    assert (result.classes, result.predicted.tolist()) == (order, [2, 2, 0])
    assert (result.accuracy, result.mae, result.n_scored) == (0.5, 1, 2)


def test_without_an_order_rank_metrics_are_refused(grades):
    result = of.cross_validate("reptree", grades)
    assert result.to_dict()["mae"] is None
    with pytest.raises(of.UsageError, match="needs the order"):
        result.score("mae")


def test_a_models_own_order_serves_where_the_data_has_none(grades):
    order = ["high", "medium", "low"]
    result = of.cross_validate(of.FrankHallClassifier("stump", order=order), grades)
    assert (result.classes, result.actual[0], result.predicted[0]) == (order, 2, 2)
    assert result.probabilities[0].tolist() == [0, 0, 1]


def test_detection_happens_in_each_fold_and_results_keep_one_order(grades, monkeypatch):
    sizes, matrix = [], Method.matrix
    monkeypatch.setattr(Method, "matrix", lambda *a: sizes.append(len(a[1].rows)) or matrix(*a))
    result = of.cross_validate("frank-hall(decision=median):stump", grades, 3, order="detect")
    assert sizes == [60, 40, 40, 40]
    assert (result.classes[1], result.mae) == ("medium", 0)


def test_slow_plain_learners_go_to_processes_unless_they_cannot_be_sent(iris, monkeypatch):
    monkeypatch.setenv("ORDFRAME_THREADS", "2")
    here = of.compare([Shares()], iris, runs=2).scores("probability_mae")
    monkeypatch.setattr(workers, "_SECONDS_TO_START", 0)
    monkeypatch.setattr(workers, "_SECONDS_TO_SEND", 0)
    assert set(of.cross_validate(Whereabouts(), iris).probabilities[:, 0]) - {os.getpid()}
    assert np.array_equal(of.compare([Shares()], iris, runs=2).scores("probability_mae"), here)

    class Locked(Whereabouts):
        lock = threading.Lock()

    assert set(of.cross_validate(Locked(), iris).probabilities[:, 0]) == {os.getpid()}


def test_probabilities_that_are_not_numbers_are_refused(iris):
    class Broken(Shares):
        def _predict_proba(self, X):
            return super()._predict_proba(X) * np.nan

    with pytest.raises(of.UsageError, match="finite probability"):
        of.cross_validate(Broken(), iris)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (slice(None), {"folds": 13}, "12 rows, too few for 13 folds"),
        (slice(None), {"folds": 1}, "folds must be a whole number from 2"),
        (slice(None), {"seed": 1.5}, "seed must be a whole number"),
        ([5, 11], {"folds": 2}, "no labelled row"),
        ([0, 5, 11], {"folds": 2}, "a fold has none to train on"),
    ],
)
def test_refusals(weighted, rows, options, message):
    with pytest.raises(of.UsageError, match=message):
        of.cross_validate("stump", weighted.take(rows), **options)


@pytest.mark.parametrize(("n_classes", "message"), [(1, "one class"), (1001, "past the limit")])
def test_too_few_and_too_many_classes(tmp_path, n_classes, message):
    rows = "".join(f"{row},c{row % n_classes}\n" for row in range(3 * n_classes))
    (tmp_path / "data.csv").write_text(f"x,y\n{rows}")
    with pytest.raises(of.DataError, match=message):
        of.cross_validate("stump", tmp_path / "data.csv", folds=2)


def test_detection_reaches_a_model_inside_another(grades):
    model = of.model("lwl:stump").set_params(learner="frank-hall:stump")
    assert of.cross_validate(model, grades, order="detect").mae == 0


def test_a_plugin_without_an_order_parameter_cannot_detect(iris):
    class Ranked(Shares):
        uses_order = True

    with pytest.raises(of.UsageError, match="cannot detect"):
        of.cross_validate(Ranked(), iris, order="detect")
