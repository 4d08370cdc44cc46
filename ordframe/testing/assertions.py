"""The checks as assertions, for a plugin's own tests."""

import warnings
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from ordframe.testing.check import Demand
from ordframe.testing.subjects import load
from ordframe.testing.verification import Verification, name_of, suite_for, verify

if TYPE_CHECKING:
    import pytest


def check_measure(measure: Any, *, examples: int | None = None, seed: int = 0) -> Verification:
    """Raise `AssertionError` naming each rule that the measure breaks: P0, P1, P2 and so on."""
    __tracebackhide__ = True
    return _passed(verify(measure, kind="measure", examples=examples, seed=seed))


def check_learner(learner: Any, *, examples: int | None = None, seed: int = 0) -> Verification:
    """Raise `AssertionError` naming each rule that the learner or wrapper breaks."""
    __tracebackhide__ = True
    return _passed(verify(learner, kind="learner", examples=examples, seed=seed))


def check_filter(filter: Any, *, examples: int | None = None, seed: int = 0) -> Verification:
    """Raise `AssertionError` naming each rule that the filter breaks."""
    __tracebackhide__ = True
    return _passed(verify(filter, kind="filter", examples=examples, seed=seed))


def check_metric(metric: Any, *, examples: int | None = None, seed: int = 0) -> Verification:
    """Raise `AssertionError` naming each rule that the metric breaks."""
    __tracebackhide__ = True
    return _passed(verify(metric, kind="metric", examples=examples, seed=seed))


def parametrize_with_checks(
    subjects: Iterable[Any], *, examples: int | None = None, seed: int = 0
) -> "pytest.MarkDecorator":
    """Make each check of each plugin a pytest test of its own.

    @parametrize_with_checks([CentroidGap(), "frank-hall:majority"])
    def test_keeps_the_contract(check):
        check()
    """
    import pytest

    tests = []
    for subject in subjects:
        verification = cache(partial(verify, subject, examples=examples, seed=seed))
        tests += [
            pytest.param(
                partial(_assert_check, verification, check.name),
                id=f"{name_of(subject)}-{check.name.replace(' ', '_')}",
            )
            for check in suite_for(load(subject)).checks
            if check.demand is not Demand.TRAIT
        ]
    return pytest.mark.parametrize("check", tests)


def _passed(verification: Verification) -> Verification:
    __tracebackhide__ = True
    _warn_of_stall(verification)
    if failures := verification.failures:
        heading = f"{verification.name} fails {', '.join(f.check.name for f in failures)}."
        raise AssertionError("\n\n".join([heading, *(f.explain() for f in failures)]))
    return verification


def _assert_check(verification: Callable[[], Verification], name: str) -> None:
    import pytest

    __tracebackhide__ = True
    _warn_of_stall(verification())
    outcome = verification().checks[name]
    if outcome.status == "skipped":
        pytest.skip(outcome.observed)
    if outcome.status == "failed":
        raise AssertionError(outcome.explain())


def _warn_of_stall(verification: Verification) -> None:
    if verification.stall:
        warnings.warn(verification.stall.explain(), RuntimeWarning, stacklevel=4)
