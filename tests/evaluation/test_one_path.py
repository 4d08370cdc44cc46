"""Python, the evaluation and the commands all get a model's predictions in the same way."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import ordframe as of
from evaluation.toys import Shares
from ordframe import registry
from ordframe.evaluation.folds import weka_folds
from ordframe.specs import as_learner


class Backwards(of.FrankHallClassifier):
    def _predict_proba(self, X):
        return super()._predict_proba(X)[:, ::-1]


class HalfTheRows(of.FrankHallClassifier):
    def _fit(self, X, y, weights, schema):
        super()._fit(X[::2], y[::2], weights[::2], schema)


class NeverGood(of.FrankHallClassifier):
    def predict(self, X):
        labels = super().predict(X)
        return np.where(labels == "good", "fair", labels)


class Rolled(of.FrankHallClassifier):
    def predict_proba(self, X):
        return np.roll(super().predict_proba(X), 1, axis=1)


class OddRowsOnly(of.FrankHallClassifier):
    def fit(self, X, y=None, sample_weight=None):
        return super().fit(X, y, np.arange(len(X)) % 2)


class Passing(of.BaseLearner):
    """A plugin's wrapper that knows nothing of decisions."""

    def __init__(self, learner="stump"):
        self.learner = learner

    def _fit(self, X, y, weights, schema):
        self.model_ = as_learner(self.learner)._fitted(X, y, weights, schema)

    def _predict_proba(self, X):
        return self.model_._predict_proba(X)


class NotANumber(Shares):
    def _predict_proba(self, X):
        return super()._predict_proba(X) * np.nan


@pytest.mark.parametrize("cls", [Backwards, HalfTheRows, NeverGood, Rolled, OddRowsOnly])
def test_a_subclass_is_scored_and_not_its_parent(mixed, cls):
    result = of.cross_validate(cls("naive-bayes"), mixed, folds=3)
    assert result.accuracy != of.cross_validate("frank-hall:naive-bayes", mixed, folds=3).accuracy
    for training, test in weka_folds(mixed.y, 3, 1):
        expected = cls("naive-bayes").fit(mixed.take(training)).predict(mixed.take(test))
        assert [result.classes[code] for code in result.predicted[test]] == list(expected)
    table = of.compare([cls("naive-bayes")], mixed, runs=1, folds=3)
    assert table.scores().mean() == pytest.approx(result.accuracy)


def test_a_subclass_inside_a_wrapper_is_not_replaced_by_its_parent(mixed):
    class Contrary(registry.learners.get("stump")):
        def _predict_proba(self, X):
            return super()._predict_proba(X)[:, ::-1]

    model = of.FrankHallClassifier(Contrary())
    result = of.cross_validate(model, mixed, folds=2)
    training, test = weka_folds(mixed.y, 2, 1)[0]
    expected = of.evaluate(model, mixed.take(training), mixed.take(test))
    np.testing.assert_allclose(result.probabilities[test], expected.probabilities)
    assert result.accuracy < 0.3


@pytest.mark.parametrize("wrapper", [of.LocallyWeightedClassifier, Passing])
def test_a_wrapper_applies_the_decision_of_the_model_inside(mixed, cli, samples, tmp_path, wrapper):
    def medians(probabilities):
        found = (np.cumsum(probabilities, 1) < 0.5).sum(1)
        assert (found != np.argmax(probabilities, 1)).any()
        return [mixed.classes[rank] for rank in found]

    model = wrapper("frank-hall(decision=median):stump").fit(mixed)
    expected = medians(model.predict_proba(mixed)[:, np.argsort(model.class_codes_)])
    assert list(model.predict(mixed)) == expected
    of.save(model, tmp_path / "m")
    answer = json.loads(cli("predict", tmp_path / "m", samples / "mixed.arff", "--json")[1])
    assert answer["predicted"] == expected
    result = of.cross_validate(model, mixed)
    assert [mixed.classes[rank] for rank in result.predicted] == medians(result.probabilities)


def test_the_commands_refuse_nan_as_python_does(mixed, cli, samples, tmp_path):
    model, file, saved = (
        of.FrankHallClassifier(NotANumber()).fit(mixed),
        samples / "mixed.arff",
        tmp_path / "m",
    )
    with pytest.raises(of.UsageError, match="finite probability") as refusal:
        model.predict(mixed)
    of.save(model, saved)
    for words in (
        ["predict", saved, file],
        ["weka", "OrdinalClassClassifier", "-l", saved, "-T", file],
    ):
        assert cli(*words) == (1, "", f"Error: {refusal.value}")


def test_runs_saved_by_the_first_release_are_left_alone_and_never_misread(iris, tmp_path):
    old = Path(__file__).parent / "saved_runs" / "0.1.0"
    cache = shutil.copytree(old, tmp_path / "cache")
    found = of.compare("stump", iris, runs=2, folds=3, cache=cache).scores()
    np.testing.assert_array_equal(found, of.compare("stump", iris, runs=2, folds=3).scores())
    assert all((cache / each.name).read_bytes() == each.read_bytes() for each in old.iterdir())
