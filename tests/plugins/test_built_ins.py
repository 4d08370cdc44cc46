"""Every built-in plugin goes through the kit that anyone else's does."""

import pytest

from ordframe import registry
from ordframe.testing import check_filter, check_learner, check_metric, parametrize_with_checks


def built_in(kind):
    return [entry.name for entry in kind.entries() if entry.origin == "ordframe"]


@parametrize_with_checks(built_in(registry.measures), examples=120)
def test_a_measure_keeps_each_axiom(check):
    check()


@pytest.mark.parametrize("name", built_in(registry.metrics))
def test_a_metric_keeps_the_contract(name):
    result = check_metric(name, examples=10)
    assert {outcome.status for outcome in result.checks.values()} == {"passed"}


QUICKER = {
    "forest": "forest(n_estimators=2)",
    "boosting": "boosting(max_iter=2)",
    "weka-forest": "weka-forest(n_trees=2)",
}


@pytest.mark.parametrize("name", built_in(registry.learners) + built_in(registry.wrappers))
def test_a_model_keeps_the_contract(name):
    result = check_learner(QUICKER.get(name, name), examples=4)
    assert {outcome.status for outcome in result.checks.values()} == {"passed"}


OPTIONS = {
    "merge-many-values": "(column=x3, labels=[a, b])",
    "remove": "(columns=x0)",
    "remove-with-values": "(column=x0, below=0)",
    "reorder": "(columns=x1)",
    "select": "(columns=x0)",
    "swap-values": "(column=x3, first=a, second=b)",
}


@pytest.mark.parametrize("name", built_in(registry.filters))
def test_a_filter_keeps_the_contract(name):
    result = check_filter(name + OPTIONS.get(name, ""), examples=4)
    unjudged = [name for name, outcome in result.checks.items() if outcome.status != "passed"]
    # Within a model there is no free text to work on.
    assert unjudged == (["model file"] if name == "string-to-nominal" else [])
