"""Look for a counterexample to a check.

Drawing an example costs far more than testing it, so all checks share one sample. Hypothesis
replays the draw only for a check that fails, to shrink what it failed on.
"""

import queue
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache, partial
from random import Random
from typing import Any, TypeVar

import numpy as np
from hypothesis import Phase, Verbosity, find, settings
from hypothesis.errors import Flaky, NoSuchExample
from hypothesis.strategies import SearchStrategy

from ordframe.errors import PLUGIN_FAULTS, one_line
from ordframe.runtime.threads import library_threads
from ordframe.testing.check import Case, Check, Demand, Inconclusive, Violation

Plugin = TypeVar("Plugin")

_SECONDS_TO_SHRINK = 4


@dataclass(frozen=True)
class Counterexample:
    """A case on which a rule does not hold, and what was seen."""

    case: Case
    observed: str
    recipe: "partial[Any] | None" = None
    """The call that makes the example, if that is too long to print."""


class Stalled(Exception):
    """The plugin did not return. It is still running, so nothing more can be asked of it."""

    def __init__(self, counterexample: Counterexample) -> None:
        self.counterexample = counterexample


@dataclass(frozen=True)
class Examples:
    """Seeded examples from a strategy."""

    strategy: SearchStrategy[Any]
    seed: int
    size: int

    def smallest(self, is_wanted: Callable[[Any], bool]) -> Any:
        """Shrink the first wanted example, or raise `NoSuchExample`."""
        options = settings(
            max_examples=self.size,
            phases=[Phase.generate, Phase.shrink],
            database=None,
            deadline=None,
            derandomize=False,
            verbosity=Verbosity.quiet,
        )
        return find(self.strategy, is_wanted, settings=options, random=Random(self.seed))


@dataclass(frozen=True)
class Hunt:
    """One plugin and the examples to try on it."""

    plugin: object
    sample: Examples | None
    landmarks: Sequence[Any] = ()
    shrink: bool = True
    patience: float | None = None
    """The seconds that one case may take."""

    def run(self, check: Check) -> Counterexample | None:
        """Return None if the rule holds. Raise `Inconclusive` if no example could judge it."""
        verdicts = []
        reason = Inconclusive()
        drawn = _draw(self.sample) if self.sample else []
        for position, example in enumerate([*drawn, *self.landmarks]):
            try:
                found = self._try(check, example)
            except Inconclusive as inconclusive:
                reason = inconclusive
                continue
            if check.demand is Demand.ONCE and not found:
                return None
            if check.demand is not Demand.ONCE and found:
                return self._shrunk(check, found) if position < len(drawn) else found
            verdicts.append(found)
        if not verdicts:
            raise reason
        return verdicts[-1]

    def _shrunk(self, check: Check, found: Counterexample) -> Counterexample:
        failures, deadline = [found], time.process_time() + _SECONDS_TO_SHRINK

        def fails(example: Any) -> bool:
            with suppress(Inconclusive):
                if time.process_time() < deadline and (failure := self._try(check, example)):
                    failures.append(failure)
                    return True
            return False

        if self.shrink and self.sample and check.demand is Demand.ALWAYS:
            # A plugin that is random may not fail again, and none does once the time is up.
            with suppress(NoSuchExample, Flaky):
                self.sample.smallest(fails)
        return failures[-1]  # Hypothesis ends on the smallest.

    def _try(self, check: Check, example: Any) -> Counterexample | None:
        recipe = example if isinstance(example, partial) else None
        case = check.select(recipe() if recipe else example)
        if self.patience is None:
            observed = _observe(check, self.plugin, case)
        else:
            try:
                observed = _within(self.patience, lambda: _observe(check, self.plugin, case))
            except queue.Empty:
                message = (
                    f"It gave no answer in {self.patience:.0f} seconds, so the other examples "
                    "were not tried. Far from 0, centring and scaling the rows often cures this."
                )
                raise Stalled(Counterexample(case, message, recipe)) from None
        if isinstance(observed, Inconclusive):
            raise observed
        return Counterexample(case, observed, recipe) if observed else None


def unused_copy(plugin: Plugin) -> Plugin:
    """Return a copy, so that whatever a plugin remembers of one case cannot spoil the next."""
    try:
        return deepcopy(plugin)
    except TypeError:  # It holds a lock or a file.
        return plugin


@lru_cache(maxsize=8)
def _draw(sample: Examples) -> list[Any]:
    examples: list[Any] = []

    def keep(example: Any) -> bool:
        examples.append(example)
        return False

    with suppress(NoSuchExample):
        sample.smallest(keep)
    return examples


def _observe(check: Check, plugin: object, case: Case) -> str | Inconclusive | None:
    try:
        with np.errstate(all="ignore"):
            check.test(unused_copy(plugin), **case)
    except Inconclusive as inconclusive:
        return inconclusive
    except Violation as violation:
        return str(violation)
    except PLUGIN_FAULTS as fault:
        return f"It raised {one_line(fault)}"
    return None


def _within(seconds: float, work: Callable[[], Any]) -> Any:
    # A solver stuck in C cannot be interrupted, and only a daemon thread lets Python exit past it.
    answers: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def answer() -> None:
        with library_threads(only="openmp"):  # Its limit holds for one thread.
            result = work()
        answers.put(result)

    threading.Thread(target=answer, daemon=True).start()
    return answers.get(timeout=seconds)
