"""Stopping hopeless models early, and adding runs to earlier ones."""

import numpy as np
import pytest

import ordframe as of
from evaluation.toys import Shares
from ordframe.evaluation.comparison import continued


class Guesses(Shares):
    """Not batched, so its folds come one by one."""


@pytest.fixture(scope="module")
def lev(samples):
    return of.read(samples / "lev.arff")


def test_a_hopeless_model_is_stopped_and_has_no_scores(lev):
    Shares.fits = 0
    models = {"good": "logistic", "guess": Guesses()}
    table = of.compare(models, [lev], runs=2, stoppable=["guess"])
    assert list(table.stopped) == [(lev.name, "guess")]
    assert table.stopped[lev.name, "guess"] <= Shares.fits < 10
    assert np.isnan(table.mean()["guess"]).all()
    assert not table.failures


@pytest.mark.parametrize("metric", ["accuracy", "mae"])
def test_a_model_that_leads_or_ties_is_not_stopped(lev, metric):
    models = {"guess": "zero-r", "tie": Guesses(), "good": "logistic"}
    table = of.compare(models, [lev], runs=1, metric=metric, stoppable=["tie", "good"])
    assert not table.stopped
    assert table.mean(metric) == of.compare(models, [lev], runs=1, metric=metric).mean(metric)


def test_nothing_is_stopped_unasked(lev):
    assert not of.compare(["logistic", Guesses()], [lev], runs=1).stopped


def test_continued_runs_equal_those_made_at_once(lev):
    models = ["stump", "frank-hall:stump"]
    first = of.compare([*models, "zero-r"], [lev], runs=1, seed=4)
    joined = continued(first, of.compare(models, [lev], runs=2, seed=5))
    whole = of.compare(models, [lev], runs=3, seed=4)
    assert joined.mean("mae") == whole.mean("mae")
    assert joined.t_test(*models, "accuracy") == whole.t_test(*models, "accuracy")
