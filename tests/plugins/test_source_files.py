"""`file.py:Class` stands wherever a name does."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import ordframe as of
from ordframe import specs

SOURCE = """
import numpy as np
import ordframe as of
from ordframe.specs import as_learner

class Gap(of.LSM):
    def separability(self, a, b):
        return float(np.linalg.norm(a.mean(axis=0) - b.mean(axis=0)))

class Always(of.BaseLearner):
    def __init__(self, rank=0):
        self.rank = rank
    def _fit(self, X, y, weights, schema):
        self.answer_ = np.eye(schema.n_classes)[self.rank]
    def _predict_proba(self, X):
        return np.tile(self.answer_, (len(X), 1))

class Mirror(of.BaseLearner):
    def __init__(self, learner="stump"):
        self.learner = learner
    def _fit(self, X, y, weights, schema):
        self.model_ = as_learner(self.learner)._fitted(X, y, weights, schema)
    def _predict_proba(self, X):
        return self.model_._predict_proba(X)[:, ::-1]

class Blank(of.Filter):
    def _transform(self, data):
        return data.with_columns({each.name: np.zeros(len(data)) for each in data.features})

class Seven(of.Metric):
    def score(self, predictions):
        return 7.0
"""


@pytest.fixture
def iris(site, samples):
    Path("my work").mkdir()
    for path in ("mine.py", "my work/mine.py"):
        Path(path).write_text(SOURCE)
    return samples / "iris.arff"


@pytest.mark.parametrize(
    ("spec", "rank"),
    [
        ("mine.py:Always(rank=1)", 1),
        ("./my work/mine.py::Always", 0),
        ("mine.py:Mirror:mine.py:Always", 2),
        ("frank-hall:mine.py:Always(rank=1)", 2),
        ("mine.py:Mirror:filtered(filter=mine.py:Blank):j48", 0),
        ("mine.py:Always(rank=2, decision=median)", 2),
    ],
)
def test_models(spec, rank, iris):
    assert set(of.cross_validate(spec, iris, 2).predicted) == {rank}
    again = specs.describe(of.model(spec))
    assert set(of.cross_validate(again, iris, 2).predicted) == {rank}


def test_measures_filters_and_metrics(cli, iris):
    found = json.loads(cli("detect", iris, "--measure", "mine.py:Gap", "--json")[1])
    assert (found["measure"], found["verdict"]) == ("mine.py:Gap", "ordinal")
    assert "mine.py:Gap" in cli("compare-measures", "mine.py:Gap", "--data", iris, "--tasks", 1)[1]
    cli("convert", iris, "blank.arff", "--filter", "mine.py:Blank")
    assert not of.read("blank.arff").X.any()
    given = "--model", "mine.py:Always", "--metric", "mine.py:Seven", "--runs", 1, "--json"
    assert json.loads(cli("compare", iris, *given)[1])["mean"] == {"mine.py:Always": [7]}


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("nowhere.py:Always", "There is no file nowhere.py"),
        ("mine.py:Alway", "Did you mean 'Always'"),
        ("mine.py:Gap", "must be a subclass of ordframe.BaseLearner"),
        ("mine.py:Always:stump", "must take a `learner` parameter"),
    ],
)
def test_a_mistake_is_named(spec, message, iris):
    with pytest.raises(of.UsageError, match=message):
        of.model(spec)


def test_an_edited_file_is_read_again(iris):
    assert of.model("mine.py:Always").rank == 0
    Path("mine.py").write_text(SOURCE.replace("rank=0", "rank=1"))
    assert of.model("mine.py:Always").rank == 1


def test_predict_runs_the_file_only_when_the_user_names_it(cli, iris):
    spec = "mine.py:Mirror:filtered(filter=mine.py:Blank):mine.py:Always"
    assert "--plugin" in cli("train", iris, "--model", spec, "--out", "m")[1]
    command = [sys.executable, "-m", "ordframe", "predict", "m", iris]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert (refused.returncode, "--plugin" in refused.stderr) == (1, True)
    rows = subprocess.check_output([*command, "--plugin", "my work/mine.py"], text=True)
    assert rows.count(",virginica,") == 150


def test_a_forged_model_file_cannot_name_code_to_run(iris, monkeypatch):
    model = of.model("filtered:stump").fit(of.read(iris))
    Path("trap.py").write_text("open('sprung', 'w')")
    model.filter = "trap.py:Trap"
    monkeypatch.setattr("ordframe.persistence.state._without_file_names", lambda _, value: value)
    of.save(model, "forged")
    with pytest.raises(of.DataError, match="may not"):
        of.load("forged")
    assert not Path("sprung").exists()


def test_a_class_is_saved_though_another_file_has_one_of_its_name(iris):
    of.model("my work/mine.py:Always")
    of.save(of.model("mine.py:Always(rank=1)").fit(of.read(iris)), "m")
    assert set(of.load("m").predict(of.read(iris))) == {"versicolor"}
