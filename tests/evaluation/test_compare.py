import numpy as np
import pytest
from scipy import stats
from sklearn.naive_bayes import GaussianNB

import ordframe as of
from evaluation.toys import BatchedNumericOnly, NumericOnly, TopProbability
from ordframe import registry
from ordframe.evaluation.significance import Estimate, ranking, t_test
from ordframe.evaluation.weka_export import per_fold

MODELS = ["stump", "frank-hall:stump", "naive-bayes"]


@pytest.fixture(scope="module")
def table(samples):
    return of.compare(MODELS, [samples / f"{name}.arff" for name in ("lev", "swd", "iris")], runs=3)


def test_means_are_those_of_wekas_experimenter(table):
    accuracy = [[42.4, 51.8, 66.6667], [48.7667, 54.6333, 92.6667], [56.1667, 57.1, 95.5556]]
    assert 100 * np.array(list(table.mean().values())) == pytest.approx(
        np.array(accuracy), abs=1e-4
    )
    errors = table.mean("probability_mae")["frank-hall:stump"]
    assert errors == pytest.approx([0.245518, 0.290206, 0.068598], abs=1e-6)


@pytest.mark.parametrize(
    ("metric", "level", "stump", "naive_bayes"),
    [
        ("accuracy", 0.05, "loss loss loss", "win tie tie"),
        ("accuracy", 0.001, "loss tie loss", "win tie tie"),
        ("probability_mae", 0.05, "loss loss loss", "win win win"),
    ],
)
def test_significant_differences_are_those_of_wekas_tester(
    table, metric, level, stump, naive_bayes
):
    records = table.win_tie_loss(metric, "frank-hall:stump", level)
    for model, expected in {"stump": stump, "naive-bayes": naive_bayes}.items():
        tests = table.t_test(model, "frank-hall:stump", metric, level)
        assert [test.outcome for test in tests] == expected.split()
        assert records[model] == tuple(map(expected.count, ["win", "tie", "loss"]))


def test_the_corrected_t_test_by_arithmetic():
    estimate = Estimate.of(np.array([1, np.nan, 2, 3]), test_to_training=2 / 3)
    test = t_test(estimate, higher_is_better=False, significance=0.2)
    assert test.p_value == pytest.approx(1 - 2 / 6**0.5)  # t = 2, with 2 degrees of freedom.
    assert test.interval == pytest.approx((2 - 1.8856, 2 + 1.8856), abs=1e-4)
    assert test.outcome == "loss"


@pytest.mark.parametrize(
    ("differences", "outcome"), [([0, 0], "tie"), ([1, 1], "win"), ([1], "tie"), ([np.nan], None)]
)
def test_differences_without_spread(differences, outcome):
    estimate = Estimate.of(np.array(differences, dtype=float), 0.1)
    assert t_test(estimate, higher_is_better=True, significance=0.05).outcome == outcome


def test_ranks_heed_the_direction_of_the_metric(table):
    for metric in ("accuracy", "probability_mae"):
        found = table.ranking(metric)
        assert found.mean_ranks == {"stump": 3, "frank-hall:stump": 2, "naive-bayes": 1}
        assert (found.statistic, found.p_value) == pytest.approx((6, stats.chi2.sf(6, 2)))


def test_equal_models_share_a_rank():
    found = ranking(("a", "b", "c"), np.array([[0.3, 0.1 + 0.2, 0.3], [1, 1, 1]]))
    assert (found.mean_ranks, found.p_value) == ({"a": 2, "b": 2, "c": 2}, 1)


def test_each_run_is_the_cross_validation_with_that_seed(mixed):
    models = ["reptree", GaussianNB()]
    table = of.compare(models, mixed, runs=2, folds=4, seed=7)
    for position, model in enumerate(models):
        result = of.cross_validate(model, mixed, folds=4, seed=8)
        errors = [np.abs(result.actual - result.predicted)[rows].mean() for rows in result.folds]
        assert table.scores("mae")[0, position, 4:] == pytest.approx(errors)


def test_a_fold_without_labelled_rows_is_skipped(tmp_path):
    (tmp_path / "few.csv").write_text("x,y\n1,1\n2,1\n3,\n8,2\n9,2\n")
    table = of.compare("stump", tmp_path / "few.csv", runs=1, folds=5)
    for metric, best in {"accuracy": 1, "probability_mae": 0}.items():
        assert np.isnan(table.scores(metric)).sum() == 1
        assert table.mean(metric) == {"stump": [best]}


def test_results_do_not_depend_on_the_number_of_threads(mixed, iris, monkeypatch):
    def scores(threads):
        monkeypatch.setenv("ORDFRAME_THREADS", threads)
        return of.compare(["reptree", "local:stump"], [mixed, iris], 3).scores("probability_rmse")

    assert np.array_equal(scores("1"), scores("3"))


@pytest.mark.parametrize("fragile", [NumericOnly(), BatchedNumericOnly()])
def test_a_failure_is_reported_and_the_rest_finish(mixed, iris, fragile):
    steps = []
    table = of.compare(
        {"stump": "stump", "fragile": fragile},
        [mixed, iris],
        3,
        progress=lambda *s: steps.append(s),
    )
    assert list(map(str, table.failures)) == [
        "fragile failed on mixed: RuntimeError: no nominal columns"
    ]
    assert table.mean()["fragile"] == pytest.approx([np.nan, 1 / 3], nan_ok=True)
    assert table.win_tie_loss() == {"fragile": (0, 0, 1)}
    assert table.average() == pytest.approx({"stump": 2 / 3, "fragile": 1 / 3})
    assert steps == sorted(steps)
    assert steps[-1] == (12, 12)


def test_nothing_but_failures_is_an_error(grades):
    with pytest.raises(of.UsageError, match=r"frank-hall:stump failed on grades: .* no order"):
        of.compare(["frank-hall:stump"], [grades])


def test_rank_metrics_leave_out_data_without_an_order(grades, iris):
    assert np.isnan(of.compare("stump", [grades, iris], 1).mean("mae")["stump"]).tolist() == [1, 0]


def test_equal_names_are_told_apart(iris):
    table = of.compare(["stump", of.model("stump")], [iris, iris], runs=1)
    assert (table.models, table.datasets) == (("stump", "stump (2)"), ("iris", "iris (2)"))


def test_a_plugins_metric_is_asked_for_beforehand(iris):
    registry.metrics.register("top", TopProbability)
    try:
        assert of.compare("stump", iris, 1, metrics=["top"]).mean("top") == {"stump": [1]}
        with pytest.raises(of.UsageError, match=r"metrics=\['top'\]"):
            of.compare("stump", iris, 1).mean("top")
    finally:
        registry.metrics.unregister("top")


def test_the_results_file_has_wekas_keys_and_sizes(table, tmp_path):
    per_fold(table).write(tmp_path / "results.arff")
    results = of.read(tmp_path / "results.arff")
    assert [attribute.name for attribute in results.attributes][:7] == [
        "Key_Dataset",
        "Key_Run",
        "Key_Fold",
        "Key_Scheme",
        "Number_of_training_instances",
        "Number_of_testing_instances",
        "Percent_correct",
    ]
    assert len(results) == 3 * 3 * 30
    assert results.rows()[-61][:7] == ["iris", "3", "10", "stump", 135, 15, pytest.approx(200 / 3)]


def test_a_model_that_always_fails_leaves_the_others_their_ranks(grades):
    models = ["zero-r", "frank-hall:stump", "stump", "naive-bayes"]
    table = of.compare(models, [grades, grades], runs=1)
    # The three equal classes lie apart: guessing gets one right, a stump two, and Bayes all.
    ranking = table.ranking()
    assert list(ranking.mean_ranks.values()) == pytest.approx([3, np.nan, 2, 1], nan_ok=True)
    assert (ranking.n_datasets, ranking.statistic) == (2, pytest.approx(4))
    assert table.average()["zero-r"] == pytest.approx(1 / 3)
    assert np.isnan(table.average()["frank-hall:stump"])
