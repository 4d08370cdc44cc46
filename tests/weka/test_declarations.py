"""Weka classes come from plugins, and an unsupported one gets no misleading hint."""

import subprocess
import sys

import pytest

import ordframe as of
from ordframe import registry
from ordframe.weka.declarations import Scheme


class Shares(of.BaseLearner):
    def __init__(self, extra=0.0):
        self.extra = extra

    def _fit(self, X, y, weights, schema):
        self.counts_ = [weights[y == code].sum() + self.extra for code in range(schema.n_classes)]

    def _predict_proba(self, X):
        return [[count / sum(self.counts_) for count in self.counts_]] * len(X)


class Counter(of.WekaClassifier):
    """Counts the classes.

    -E COUNT              added to each class (0)
    """

    models = ("shares",)
    nearest_to = ("Tally",)

    def read(self, flags):
        return Scheme("shares", {"extra": flags.number("-E") or 0.0})

    def text(self, model, view):
        return f"{view.labels[0]}: {model.counts_[0]:g}"


@pytest.fixture
def weka(site, cli, samples):
    registry.learners.register("shares", Shares)
    registry.weka_classes.register("weka.classifiers.misc.Counter", Counter)
    registry.weka_classes.register("weka.filters.misc.Sieve", of.WekaClass)
    return lambda name, *flags: cli("weka", name, "-t", samples / "iris.arff", "-no-cv", *flags)


def test_a_plugins_class_runs_alone_and_as_a_base(weka):
    assert "\nsetosa: 52\n" in weka("Counter", "-E", 2)[1]
    assert "\nneg_2-last: 53\n" in weka("OrdinalClassClassifier", "-W", "Counter", "--", "-E", 3)[1]
    assert "Counter does not take '-F'. It takes: -E" in weka("Counter", "-F")[2]
    assert "nearest is weka.classifiers.misc.Counter." in weka("Tally")[2]


def test_a_plugins_class_is_listed(weka, cli):
    assert "misc.Counter\n  -E COUNT   " in weka("-h")[1]
    assert "weka.classifiers.misc (from this process): Counter\n" in cli("plugins")[1]


@pytest.mark.parametrize("name", ["Sieve", "weka.filters.unsupervised.attribute.RandomSubset"])
def test_a_filter_is_no_classifier(weka, name):
    error = weka("OrdinalClassClassifier", "-W", name)[2]
    assert error.endswith("is a filter, but a classifier is needed here.")


@pytest.mark.parametrize("base", ["SimpleLogistic", "Bagging", "weka.classifiers.meta.AdaBoostM1"])
def test_a_hint_for_a_base_keeps_the_wrapper(weka, base):
    hint, _, _ = weka("OrdinalClassClassifier", "-W", base)[2].partition("Supported:")
    assert hint.count("meta.") == base.count("meta.")
    assert "--model" not in hint


def test_a_mistyped_flag_needs_neither_scikit_learn_nor_numba():
    script = """
import sys
from ordframe.errors import UsageError
from ordframe.weka.command import read_command
from ordframe.weka.declarations import classifiers

for name in classifiers():
    costs = ["-cost-matrix", "[0 1; 1 0]"] * name.endswith("CostSensitiveClassifier")
    try:
        read_command([name, "-t", "x.arff", *costs, "-mistyped"])
    except UsageError as error:
        print("does not take '-mistyped'" in str(error))
print({"sklearn", "numba"}.isdisjoint(sys.modules))
"""
    assert set(subprocess.check_output([sys.executable, "-c", script]).split()) == {b"True"}
