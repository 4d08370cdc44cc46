"""Run every check on a plugin, and gather the outcomes."""

import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from inspect import isclass
from textwrap import indent
from typing import Any

from ordframe import registry
from ordframe.errors import PLUGIN_FAULTS, UsageError
from ordframe.filter import Filter
from ordframe.lsm import LSM
from ordframe.metric import Metric
from ordframe.runtime.threads import library_threads
from ordframe.testing import reproduction
from ordframe.testing.check import Check, Demand, Inconclusive, Stage, Suite
from ordframe.testing.measure_checks import measure_suite
from ordframe.testing.search import Counterexample, Examples, Hunt, Stalled, unused_copy
from ordframe.testing.subjects import load

MOST_EXAMPLES = 100_000
LEAST_PATIENCE = 10.0
"""Seconds that one later example may take, on top of the time that all the plain ones took."""

_SECONDS_FOR_DRAWN_EXAMPLES = 15
_CALLS_PER_EXAMPLE = 50
_LEAST_EXAMPLES = 4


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
    assignments: Sequence[str] = ()
    """The counterexample as lines of code."""
    is_generated: bool = False
    """Whether the counterexample is too long to print, so that those lines make it by a call."""

    def explain(self) -> str:
        """Return the rule, what was seen and the code that shows it."""
        heading = f"{self.check.name} {self.status}. The rule: {self.check.rule}"
        return f"{heading}\n{self.observed}\nTo reproduce it:\n\n{indent(self.code, '    ')}"

    def to_dict(self) -> dict[str, Any]:
        case = {"generated": self.assignments[0]} if self.is_generated else self.counterexample
        return {
            "name": self.check.name,
            "rule": self.check.rule,
            "status": self.status,
            "observed": self.observed or None,
            "counterexample": case and reproduction.plain(case),
            "code": self.code or None,
        }


@dataclass(frozen=True)
class Verification:
    """The outcomes of all checks on one plugin."""

    name: str
    kind: str
    seed: int
    examples: int
    """How many were drawn. An early failure leaves the extreme ones out."""
    checks: dict[str, Outcome]
    traits: dict[str, Outcome]
    stall: Outcome | None
    """An example that got no answer. It breaks no rule, but ends the search early."""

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
    """Run every check on anything that `load` takes.

    The same seed and number of examples give the same outcome. By default a slow plugin gets fewer.
    """
    plugin = load(subject, kind)
    suite = suite_for(plugin)
    if examples is not None and not 1 <= examples <= MOST_EXAMPLES:
        raise UsageError(f"Ask for 1 to {MOST_EXAMPLES:,} examples, not {examples}.")
    run = _Run(subject, suite, progress or (lambda done, total: None))
    with warnings.catch_warnings(action="ignore"):  # Degenerate data makes most code warn.
        examples = examples or _affordable_examples(plugin, suite)
        halves = {Stage.PLAIN: (seed, examples - examples // 2)}
        if examples > 1:
            halves[Stage.EXTREME] = seed + 1, examples // 2
        start, patience, n_drawn = time.perf_counter(), None, 0
        for stage in Stage:
            sample = Examples(suite.strategies[stage], *halves[stage]) if stage in halves else None
            run.go_through(
                stage, Hunt(plugin, sample, suite.landmarks.get(stage, ()), shrink, patience)
            )
            n_drawn += sample.size if sample and not run.stall else 0
            patience = patience or LEAST_PATIENCE + time.perf_counter() - start
            if run.is_over():
                break
    traits = {n: o for n, o in run.outcomes.items() if o.check.demand is Demand.TRAIT}
    checks = {n: o for n, o in run.outcomes.items() if n not in traits}
    return Verification(name_of(subject), suite.kind, seed, n_drawn, checks, traits, run.stall)


def suite_for(plugin: Any) -> Suite:
    """Return the checks that apply to a loaded plugin."""
    if isinstance(plugin, LSM):
        return measure_suite(plugin.features)
    # The others import scikit-learn, which takes longer than verifying a measure.
    if isinstance(plugin, Filter):
        from ordframe.testing.filter_checks import filter_suite

        return filter_suite()
    if isinstance(plugin, Metric):
        from ordframe.testing.metric_checks import metric_suite

        return metric_suite()
    from ordframe.testing.learner_checks import learner_suite

    return learner_suite(is_wrapper="learner" in registry.parameters_of(type(plugin)))


def name_of(subject: Any) -> str:
    """Return what to call the subject in a report."""
    if isinstance(subject, str):
        return subject
    return subject.__name__ if isclass(subject) else type(subject).__name__


def _affordable_examples(plugin: Any, suite: Suite) -> int:
    def seconds() -> float:
        start = time.process_time()
        with suppress(*PLUGIN_FAULTS), library_threads():  # A check will report it.
            suite.typical_call(unused_copy(plugin))
        return time.process_time() - start

    cost = _CALLS_PER_EXAMPLE * min(seconds(), seconds())  # The first call may import or compile.
    examples = suite.n_examples
    while examples * cost > _SECONDS_FOR_DRAWN_EXAMPLES and examples > _LEAST_EXAMPLES:
        examples = max(examples // 2, _LEAST_EXAMPLES)
    return examples


def _on_own_examples(search: Hunt, check: Check) -> Hunt:
    # One of these may be hundreds of calls.
    return replace(search, landmarks=check.examples, patience=60 + (search.patience or 0))


class _Run:
    """The outcomes so far."""

    def __init__(self, subject: Any, suite: Suite, progress: Callable[[int, int], None]) -> None:
        self.outcomes = {
            check.name: Outcome(check, "skipped", "repair what is reported below, and run again")
            for check in suite.checks
        }
        self.stall: Outcome | None = None
        self._subject = subject
        self._suite = suite
        self._progress = progress
        self._n_done = 0

    def is_over(self) -> bool:
        return bool(self.stall) or any(each.status == "failed" for each in self.outcomes.values())

    def go_through(self, stage: Stage, search: Hunt) -> None:
        for check in (check for check in self._suite.checks if stage in check.stages):
            self._progress(self._n_done, sum(len(each.stages) for each in self._suite.checks))
            self._n_done += 1
            if (earlier := self.outcomes[check.name].status) == "no":
                continue
            hunt = _on_own_examples(search, check) if stage is Stage.OWN else search
            try:
                outcome = self._judge(hunt, check)
            except Stalled as stalled:
                self.stall = self._shown(check, "stalled", stalled.counterexample)
                return
            if outcome.status != "skipped" or earlier == "skipped":
                self.outcomes[check.name] = outcome

    def _judge(self, search: Hunt, check: Check) -> Outcome:
        try:
            with library_threads():  # On such small data, more threads only wait for each other.
                found = search.run(check)
        except Inconclusive as reason:
            return Outcome(check, "skipped", str(reason))
        if check.demand is Demand.TRAIT:
            return Outcome(check, "no", found.observed) if found else Outcome(check, "yes")
        return self._shown(check, "failed", found) if found else Outcome(check, "passed")

    def _shown(self, check: Check, status: str, found: Counterexample) -> Outcome:
        code = reproduction.script(self._subject, self._suite.kind, check, found)
        lines = reproduction.assignments(check, found)
        return Outcome(check, status, found.observed, found.case, code, lines, bool(found.recipe))
