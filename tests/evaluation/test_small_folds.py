"""Scores and intervals where the folds are too small, or too much alike, to go by."""

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import ordframe as of
from ordframe import registry
from ordframe.evaluation.plugin import BUILT_IN, find_metric
from ordframe.evaluation.weka_export import per_fold


def table_of(x, y):
    return of.Dataset.from_pandas(pd.DataFrame({"x": x, "y": y}), target="y")


RANKS = np.arange(3).repeat(10)
APART = table_of(RANKS * 100 + np.arange(30) % 7 / 7, RANKS)
LOPSIDED = table_of(np.arange(100) % 7 / 7, np.repeat([0, 1, 2], [94, 3, 3]))


class ClassesPredicted(of.Metric):
    def score(self, predictions):
        return len(set(predictions.predicted))


@pytest.mark.parametrize("metric", ["kappa", "linear_kappa", "quadratic_kappa", "kendall_tau"])
def test_guessing_scores_nothing_though_most_folds_hold_one_class(metric):
    assert of.compare("zero-r", LOPSIDED, runs=2).mean(metric)["zero-r"] == pytest.approx([0])


def test_per_class_metrics_see_the_classes_that_a_fold_lacks():
    table = of.compare("zero-r", LOPSIDED, runs=2)
    for metric, score in {"minimum_sensitivity": 0, "average_mae": 1, "maximum_mae": 2}.items():
        assert table.mean(metric)["zero-r"] == pytest.approx([score])


def test_wekas_results_file_keeps_wekas_kappa():
    rows = per_fold(of.compare("zero-r", LOPSIDED, runs=1)).to_pandas()
    assert rows["Kappa_statistic"].mean() == pytest.approx(0.4)  # Four folds hold one class.


def test_leaving_one_out_scores_all_rows_together(iris):
    table = of.compare("naive-bayes", iris, runs=1, folds=150)
    for metric, score in of.cross_validate("naive-bayes", iris, folds=150).scores().items():
        assert table.mean(metric)["naive-bayes"] == pytest.approx([score])


@pytest.mark.parametrize("model", ["naive-bayes", GaussianNB()])
def test_a_plugins_metric_sees_a_whole_run(model):
    registry.metrics.register("classes", ClassesPredicted)
    try:
        table = of.compare({"model": model}, APART, runs=2, folds=30, metrics=["classes"])
        assert table.mean("classes") == {"model": [3]}
    finally:
        registry.metrics.unregister("classes")


def test_figures_for_the_folds_are_pseudo_values(iris):
    result = of.cross_validate("naive-bayes", iris, folds=5)
    others = [result[result.fold_of_row != fold] for fold in range(5)]
    without = np.array([find_metric("kendall_tau").score(rows) for rows in others])
    expected = result.score("kendall_tau") + 4 * (without.mean() - without)
    found = of.compare("naive-bayes", iris, runs=1, folds=5).scores("kendall_tau")
    assert found[0, 0] == pytest.approx(expected)


def test_thirty_right_answers_leave_room_for_mistakes():
    table = of.compare("naive-bayes", APART)
    for metric, rows in {"accuracy": 30, "minimum_sensitivity": 10}.items():
        assert table.interval(metric)["naive-bayes"][0] == pytest.approx((0.025 ** (1 / rows), 1))


@pytest.mark.parametrize("metric", BUILT_IN)
def test_folds_that_agree_give_no_interval_of_zero_width(metric):
    table = of.compare(["zero-r", "naive-bayes"], APART, runs=1)
    for model, [(low, high)] in table.interval(metric).items():
        assert low <= table.mean(metric)[model][0] + 1e-12 <= high + 2e-12
        assert high - low > 0.01
    assert np.ptp(table.t_test("naive-bayes", metric=metric)[0].interval) > 0.01


@pytest.mark.parametrize("gap", [1, 4])
def test_intervals_cover_the_score_on_new_rows(gap):
    random = np.random.default_rng(0)

    def draw(n_rows):
        y = random.permutation(np.append(np.arange(3), random.integers(3, size=n_rows - 3)))
        return table_of(random.normal(gap * y), y)

    samples, new = [draw(30) for _ in range(150)], draw(2000)
    table = of.compare("naive-bayes", samples, runs=1)
    truths = [of.evaluate("naive-bayes", sample, new) for sample in samples]
    for metric in ("accuracy", "off_by_one_accuracy", "minimum_sensitivity"):
        low, high = np.transpose(table.interval(metric)["naive-bayes"])
        truth = np.array([each.score(metric) for each in truths])
        assert np.mean((low <= truth) & (truth <= high)) >= 0.93
