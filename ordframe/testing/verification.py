"""Run every check on a measure or a learner, and gather the outcomes."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from inspect import isclass
from textwrap import indent
from typing import Any

from ordframe.errors import UsageError
from ordframe.lsm import LSM
from ordframe.testing import reproduction
from ordframe.testing.check import Check, Demand, Inconclusive, Suite
from ordframe.testing.measure_checks import measure_suite
from ordframe.testing.search import Counterexample, Examples, Hunt, Stalled
from ordframe.testing.subjects import load

MOST_EXAMPLES = 100_000
LEAST_PATIENCE = 10.0
"""Seconds that one extreme example may take, on top of the time that all the plain ones took."""


@dataclass(frozen=True)
class Outcome:
    """How one check ended."""

    check: Check
    status: str
    """"passed", "failed" or "skipped"; for a trait, "yes" or "no"; or "stalled"."""
    observed: str = ""
    counterexample: dict[str, Any] | None = None
    code: str = ""
    """A script that reproduces a failure."""

    @property
    def assignments(self) -> list[str]:
        """The counterexample as lines of code."""
        return reproduction.assignments(self.counterexample or {})

    def explain(self) -> str:
        """Return the rule, what was seen and the code that shows it."""
        heading = f"{self.check.name} {self.status}. The rule: {self.check.rule}"
        return f"{heading}\n{self.observed}\nTo reproduce it:\n\n{indent(self.code, '    ')}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.check.name,
            "rule": self.check.rule,
            "status": self.status,
            "observed": self.observed or None,
            "counterexample": self.counterexample and reproduction.plain(self.counterexample),
            "code": self.code or None,
        }


@dataclass(frozen=True)
class Verification:
    """The outcomes of all checks on one measure or learner."""

    name: str
    kind: str
    seed: int
    examples: int
    """How many were tried. A failure on the plain ones leaves the extreme ones out."""
    checks: dict[str, Outcome]
    traits: dict[str, Outcome]
    stall: Outcome | None
    """An extreme example that got no answer. It breaks no rule, but ends the search early."""

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.checks.values() if outcome.status == "failed"]

    @property
    def passed(self) -> bool:
        return not self.failures

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "kind": self.kind,
            "seed": self.seed,
            "examples": self.examples,
            "passed": self.passed,
            "checks": [outcome.to_dict() for outcome in self.checks.values()],
            "traits": [outcome.to_dict() for outcome in self.traits.values()],
            "stall": self.stall and self.stall.to_dict(),
        }


def verify(
    subject: Any,
    *,
    kind: str | None = None,
    examples: int | None = None,
    seed: int = 0,
    shrink: bool = True,
    progress: Callable[[int, int], None] | None = None,
) -> Verification:
    """Run every check on anything that `load` takes. The same seed gives the same outcome.

    Half of the examples are plain. The extreme half follows only if those pass, so that a fault
    is shown on the simplest data that has it.
    """
    plugin = load(subject, kind)
    suite = suite_for(plugin)
    examples = suite.n_examples if examples is None else examples
    if not 1 <= examples <= MOST_EXAMPLES:
        raise UsageError(f"Ask for 1 to {MOST_EXAMPLES:,} examples, not {examples}.")
    run = _Run(subject, suite, progress or (lambda done, total: None))
    with warnings.catch_warnings(action="ignore"):  # Degenerate data makes most code warn.
        start = time.perf_counter()
        plain = Examples(suite.plain, seed, examples - examples // 2)
        run.plain(Hunt(plugin, plain, suite.plain_landmarks, shrink))
        has_failed = run.has_failed()
        if examples > plain.size and not has_failed:
            patience = LEAST_PATIENCE + time.perf_counter() - start
            extreme = Examples(suite.extreme, seed + 1, examples // 2)
            run.extreme(Hunt(plugin, extreme, suite.extreme_landmarks, shrink, patience))
    traits = {n: o for n, o in run.outcomes.items() if o.check.demand is Demand.TRAIT}
    checks = {n: o for n, o in run.outcomes.items() if n not in traits}
    tried = plain.size if has_failed or run.stall else examples
    return Verification(name_of(subject), suite.kind, seed, tried, checks, traits, run.stall)


def suite_for(plugin: Any) -> Suite:
    """Return the checks that apply to a loaded measure or learner."""
    if isinstance(plugin, LSM):
        return measure_suite(plugin.features)
    from ordframe.testing.learner_checks import learner_suite  # It imports scikit-learn.

    return learner_suite()


def name_of(subject: Any) -> str:
    """Return what to call the subject in a report."""
    if isinstance(subject, str):
        return subject
    return subject.__name__ if isclass(subject) else type(subject).__name__


class _Run:
    """The outcomes so far."""

    def __init__(self, subject: Any, suite: Suite, progress: Callable[[int, int], None]) -> None:
        self.outcomes: dict[str, Outcome] = {}
        self.stall: Outcome | None = None
        self._subject = subject
        self._suite = suite
        self._progress = progress
        self._strict = [check for check in suite.checks if check.demand is Demand.ALWAYS]
        self._n_done = 0

    def has_failed(self) -> bool:
        return any(outcome.status == "failed" for outcome in self.outcomes.values())

    def plain(self, search: Hunt) -> None:
        for check in self._suite.checks:
            self.outcomes[check.name] = self._judge(search, check)

    def extreme(self, search: Hunt) -> None:
        for check in self._strict:
            try:
                outcome = self._judge(search, check)
            except Stalled as stalled:
                self.stall = self._shown(check, "stalled", stalled.counterexample)
                return
            if outcome.status == "failed":
                self.outcomes[check.name] = outcome

    def _judge(self, search: Hunt, check: Check) -> Outcome:
        self._progress(self._n_done, len(self._suite.checks) + len(self._strict))
        self._n_done += 1
        try:
            found = search.run(check)
        except Inconclusive as reason:
            return Outcome(check, "skipped", str(reason))
        if check.demand is Demand.TRAIT:
            return Outcome(check, "no", found.observed) if found else Outcome(check, "yes")
        return self._shown(check, "failed", found) if found else Outcome(check, "passed")

    def _shown(self, check: Check, status: str, found: Counterexample) -> Outcome:
        code = reproduction.script(self._subject, self._suite.kind, check, found.case)
        return Outcome(check, status, found.observed, found.case, code)
