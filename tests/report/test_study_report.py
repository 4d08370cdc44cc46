"""What an analysis says of leaks, groups and single classes."""

import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ordframe as of
from ordframe.analysis.leaks import suspect_columns
from ordframe.analysis.pipeline import Analyst


def graded(n_rows=120):
    """A grade that was cut from a score, beside a weak predictor."""
    random = np.random.default_rng(0)
    score = random.integers(0, 12, n_rows)
    return pd.DataFrame(
        {"weak": (score + random.normal(0, 4, n_rows)).round(2), "score": score, "y": score // 4}
    )


def test_scores_and_recodings_of_the_class_are_suspects():
    frame = graded().eval("scrambled = (y * 2 + 1) % 3")
    frame["word"] = frame["y"].map({0: "bad", 1: "so-so", 2: "fine"})
    data = of.Dataset.from_pandas(frame, "y")
    assert suspect_columns(data) == {"score": 1, "scrambled": 1, "word": 1}
    assert list(suspect_columns(data.with_kept(["score", "word"]))) == ["scrambled"]


def test_a_cut_score_is_found_among_few_rows():
    score = np.random.default_rng(0).normal(size=40)
    frame = pd.DataFrame({"score": score, "y": pd.qcut(score, 8, labels=False)})
    assert suspect_columns(of.Dataset.from_pandas(frame)) == {"score": 1}


def test_strong_measurements_and_rare_classes_make_no_suspects(samples):
    assert suspect_columns(of.read(samples / "iris.arff")) == {}
    rare = graded(2000).assign(y=np.arange(2000) % 100 == 0)
    assert suspect_columns(of.Dataset.from_pandas(rare)) == {}


def test_a_leak_comes_first_and_the_commands_name_the_choice(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    graded().to_csv("grades.csv", index=False)
    _, out, _ = cli("analyze", "grades.csv", "--folds", 3)
    assert out.splitlines()[2] == "Does a column give the class away?"
    assert "'score' alone is right for 100.0% of rows. Without it, the best model" in out
    features = []
    for command in (line for line in out.splitlines() if line.startswith("ordframe train")):
        assert cli(*shlex.split(command)[1:])[0] == 0
        features.append([each.name for each in of.load("best.model").features_])
    assert features == [["weak"], ["weak", "score"]]


def test_each_section_is_printed_before_the_next_is_worked_out(cli, samples, monkeypatch):
    def stop(*_):
        raise of.DataError("stopped")

    monkeypatch.setattr(Analyst, "ranked", stop)
    _, out, _ = cli("analyze", samples / "iris.arff")
    assert "Are the classes ordered?" in out


@pytest.fixture(scope="module")
def lopsided():
    """Four groups, in each of which x = 0 has 12 a and 3 b, and x = 1 has 10 c."""
    rows = [(0.0, "a")] * 12 + [(0.0, "b")] * 3 + [(1.0, "c")] * 10
    frame = pd.DataFrame(rows * 4, columns=["x", "y"]).assign(who=np.arange(100) // 25)
    return of.analyze(of.Dataset.from_pandas(frame, group="who", order=[*"abc"]))


def test_recall_precision_and_the_classes_never_predicted(lopsided):
    assert lopsided.recall == {"a": 1, "b": 0, "c": 1}
    assert lopsided.precision == pytest.approx({"a": 0.8, "b": np.nan, "c": 1}, nan_ok=True)
    assert lopsided.never_predicted == ["b"]
    assert "never predicts &#39;b&#39;" in lopsided._repr_html_()


def test_a_class_that_is_predicted_but_never_found_is_named(lopsided):
    confused = replace(lopsided, confusion=np.array([[40.0, 8, 0], [12, 0, 0], [0, 0, 40]]))
    assert "finds no row of &#39;b&#39;" in confused._repr_html_()


def test_the_contest_is_fair_and_has_a_fold_for_each_of_few_groups(lopsided):
    assert {"forest", "boosting"} <= {each.model for each in lopsided.ranking}
    assert ("logistic", "ordinal-logistic") in {(t.learner, t.model) for t in lopsided.order_tests}
    assert (lopsided.groups, lopsided.comparison.folds) == (4, 4)


def test_boosting_is_left_out_of_a_very_wide_table_unless_it_is_asked_for():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 5000))).assign(y=[0, 1] * 10)
    data = of.Dataset.from_pandas(frame)
    for models in ([], ["boosting"]):
        analyst = Analyst.of(data, None, [], models, "accuracy", 1, None, None, 1)
        assert ("boosting" in analyst.candidates.models) == bool(models)


@pytest.mark.usefixtures("quick")
def test_the_advice_to_name_groups_comes_before_the_findings(cli, tmp_path):
    frame = graded().drop(columns="score").assign(patient=np.arange(120) % 20)
    frame.to_csv(path := tmp_path / "visits.csv", index=False)
    _, out, _ = cli("analyze", path, "--target", "y")
    assert out.count("--group patient") == 1
    assert out.index("--group patient") < out.index("Are the classes ordered?")
