"""Every built-in plugin goes through the kit that anyone else's does."""

import pytest

from ordframe import registry
from ordframe.testing import check_learner, check_measure, parametrize_with_checks


def built_in(kind):
    return [entry.name for entry in kind.entries() if entry.origin == "ordframe"]


@parametrize_with_checks(built_in(registry.measures), examples=100)
def test_a_measure_keeps_each_axiom(check):
    check()


@pytest.mark.parametrize("seed", range(1, 21))
def test_no_seed_raises_a_false_alarm(seed):
    for measure in built_in(registry.measures):
        check_measure(measure, examples=16, seed=seed)


@pytest.mark.parametrize("spec", built_in(registry.learners) + built_in(registry.wrappers))
def test_a_model_keeps_the_contract(spec):
    result = check_learner(spec, examples=10)
    assert {outcome.status for outcome in result.checks.values()} == {"passed"}
