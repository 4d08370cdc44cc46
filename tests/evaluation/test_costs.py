import json

import numpy as np
import openpyxl
import pytest

import ordframe as of
from ordframe.data.formats.cost_tables import read_costs

CLASSES = ["mild", "moderate", "severe"]
COSTS = np.array([[0, 1, 2], [3, 0, 1], [10, 5, 0]])
OPTIONS = ["--order", "mild,moderate,severe", "--missing", "999"]


@pytest.fixture
def clinic(samples):
    return of.read(samples / "clinic.csv", order=CLASSES, missing=999)


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2\n3,0,1\n10,5,0\n",
        "0 1 2\n3 0 1\n10 5 0\n",
        "mild,moderate,severe\n0,1,2\n3,0,1\n10,5,0\n",
        "mild,0,1,2\nmoderate,3,0,1\nsevere,10,5,0\n",
        '"","mild","moderate","severe"\n"mild",0,1,2\n"moderate",3,0,1\n"severe",10,5,0\n',
        "\ufeffCosts\r\n\r\ntruth;Severe;Mild;Moderate\r\nmoderate;1,0;3;0\r\nmild;2;0;1\r\n"
        "severe;0;10,0;5\r\n;;;\r\n",
    ],
)
def test_costs_are_read_as_people_save_them(text, tmp_path):
    (tmp_path / "costs.csv").write_bytes(text.encode())
    assert read_costs(tmp_path / "costs.csv").among(CLASSES).tolist() == COSTS.tolist()


def test_wekas_cost_file_is_read(tmp_path):
    (tmp_path / "w.cost").write_text("% Rows\tColumns\n3\t3\n% Elements\n0 1 2\n3 0 1\n10 5 0\n")
    assert read_costs(tmp_path / "w.cost").among(CLASSES).tolist() == COSTS.tolist()


def test_classes_may_be_numbers_and_the_file_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in ([None, 2, 1], [1, 0.5, 0], [2, 0, 4]):
        book.active.append(row)
    book.save(tmp_path / "costs.xlsx")
    assert read_costs(tmp_path / "costs.xlsx").among(["1", "2"]).tolist() == [[0, 0.5], [4, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1,2,3\n1,0,1,2\n", "2 rows of 4 cells"),
        ("a,b\n0,high\n1,0\n", "'high' does not fit"),
        ("a,b\n0,\n1,0\n", "'' does not fit"),
        ("a;b\n0;1,000\n1;0\n", "'1,000' could be two numbers"),
        (",a,b\na,0,1\nc,1,0\n", "must name the same classes"),
        ("a,a\n0,1\n1,0\n", "each once"),
        ("costs\n", "square matrix"),
    ],
)
def test_a_faulty_file_is_named(text, message, tmp_path):
    (tmp_path / "costs.csv").write_text(text)
    with pytest.raises(of.DataError, match=f"costs.csv: .*{message}"):
        read_costs(tmp_path / "costs.csv")


def test_costs_decide_and_score(clinic):
    result = of.cross_validate("naive-bayes", clinic, costs=COSTS)
    assert result.predicted.tolist() == (result.probabilities @ COSTS).argmin(axis=1).tolist()
    assert result.scores()["cost"] == pytest.approx(COSTS[clinic.y, result.predicted].mean())
    stated = of.cross_validate("naive-bayes(decision=mode)", clinic, costs=COSTS)
    assert stated.predicted.tolist() == stated.probabilities.argmax(axis=1).tolist()
    assert stated.score("cost") > result.score("cost")
    with pytest.raises(of.UsageError, match="--costs"):
        of.cross_validate("stump", clinic).score("cost")


def test_costs_follow_the_names_where_the_order_is_detected(samples, clinic):
    unordered = of.read(samples / "clinic.csv", missing=999)
    costs = samples / "clinic_costs.csv"
    declared = of.cross_validate("naive-bayes", clinic, 3, costs=costs).score("cost")
    for order in (None, "detect"):
        found = of.cross_validate("naive-bayes", unordered, 3, order=order, costs=costs)
        assert found.score("cost") == pytest.approx(declared)
    with pytest.raises(of.UsageError, match="The costs name no classes"):
        of.cross_validate("stump", unordered, costs=COSTS, order="detect")


def test_scorers_take_costs(clinic):
    actual, predicted = ["severe", "mild"], ["mild", "moderate"]
    assert of.score("cost", actual, predicted, order=CLASSES, costs=COSTS) == 5.5
    model = of.model("zero-r").fit(clinic)
    assert of.scorer("cost", costs=COSTS)(model, clinic) == pytest.approx(
        -COSTS[clinic.y, 0].mean()
    )


@pytest.mark.parametrize(
    ("metric", "decision"),
    [
        ("accuracy", "mode"),
        ("mae", "median"),
        ("average_mae", "balanced"),
        ("minimum_sensitivity", "balanced-mode"),
        ("off_by_one_accuracy", "within-one"),
    ],
)
def test_a_comparison_uses_the_decision_that_suits_its_metric(metric, decision, clinic):
    table = of.compare(["naive-bayes", "naive-bayes(decision=mode)"], clinic, 1, metric=metric)
    for model, used in zip(table.models, (decision, "mode"), strict=True):
        alone = of.cross_validate(f"naive-bayes(decision={used})", clinic)
        assert (table.results["clinic", model].confusions.sum(axis=0) == alone.confusion).all()


def test_data_without_an_order_does_not_fail_for_a_metric_that_needs_one(samples, clinic):
    unordered = of.read(samples / "clinic.csv")
    table = of.compare("stump", {"a": clinic, "b": unordered}, 1, metric="mae")
    assert not table.failures
    assert np.isnan(table.mean("mae")["stump"]).tolist() == [False, True]


def test_an_interval_for_costs_stays_within_them(clinic):
    table = of.compare(["zero-r", "naive-bayes"], clinic, 2, costs=COSTS)
    [mean], [(low, high)] = table.mean("cost")["zero-r"], table.interval("cost")["zero-r"]
    costs = COSTS[clinic.y, 2]  # Always "severe".
    margin = 1.96 * costs.std() / len(costs) ** 0.5
    assert 0 <= low <= costs.mean() - margin < mean < costs.mean() + margin <= high <= 10
    assert table.win_tie_loss("cost") == {"naive-bayes": (1, 0, 0)}


def test_the_commands_take_costs(cli, samples, clinic, tmp_path):
    given = [samples / "clinic.csv", *OPTIONS, "--costs", samples / "clinic_costs.csv"]
    expected = of.cross_validate("stump", clinic, costs=COSTS).score("cost")
    assert json.loads(cli("evaluate", *given, "--model", "stump", "--json")[1])["cost"] == expected
    table = json.loads(cli("compare", *given, "--model", "stump", "--runs", 1, "--json")[1])
    assert table["metric"] == "cost"
    assert table["mean"]["stump"] == pytest.approx([expected], abs=0.01)
    _, out, _ = cli("train", *given, "--model", "zero-r", "--out", tmp_path / "m")
    assert "to predict 'mild' for a row that is 'severe'. It costs 10." in out
    assert set(of.load(tmp_path / "m").predict(clinic)) == {"severe"}
    code, _, error = cli("compare", given[0], "--model", "stump", "--metric", "cost")
    assert (code, "--costs FILE" in error) == (1, True)


def test_the_best_model_of_an_analysis_is_built_with_its_decision(clinic):
    few = clinic.take(slice(150))
    for aim in ({"metric": "average_mae"}, {"costs": COSTS}):
        analysis = of.analyze(few, folds=3, **aim)
        again = of.cross_validate(analysis.best.model, few, 3)
        assert analysis.best.model != analysis.best.name
        assert again.confusion.tolist() == analysis.confusion.tolist()
