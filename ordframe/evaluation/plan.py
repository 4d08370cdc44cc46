"""The work that an experiment has done and has left on one data set."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ordframe.evaluation.answers import is_batched
from ordframe.evaluation.cache import Journal
from ordframe.evaluation.comparison import FoldScores
from ordframe.evaluation.runs import Outcome
from ordframe.evaluation.task import Task
from ordframe.learner import BaseLearner


@dataclass(eq=False)
class Plan:
    """A data set's models and runs. Threads may record different runs at once."""

    task: Task
    seeds: range
    on_change: Callable[[int], None]
    """Told how many more runs of a model are settled."""
    batched: dict[str, BaseLearner] = field(default_factory=dict)
    unbatched: dict[str, BaseLearner] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    _finished: dict[str, dict[int, FoldScores]] = field(default_factory=dict)
    _journals: dict[str, Journal] = field(default_factory=dict)

    def add(self, name: str, model: BaseLearner, journal: Journal | None) -> int:
        """Add a model, and return how many of its runs the journal already holds."""
        saved = journal.read(self.seeds) if journal else {}
        (self.batched if is_batched(model) else self.unbatched)[name] = model
        self._finished[name] = saved
        if journal:
            self._journals[name] = journal
        self.on_change(len(saved))
        return len(saved)

    def seeds_left(self, name: str) -> list[int]:
        if name in self.failures:
            return []
        return [seed for seed in self.seeds if seed not in self._finished[name]]

    def batched_left(self, seed: int) -> dict[str, BaseLearner]:
        """Return the batched models that lack this run."""
        return {
            name: model
            for name, model in self.batched.items()
            if name not in self.failures and seed not in self._finished[name]
        }

    def record(self, seed: int, outcomes: Iterable[tuple[str, Outcome]]) -> None:
        for name, outcome in outcomes:
            if isinstance(outcome, str):
                self.fail(name, outcome)
            elif name not in self.failures:
                if name in self._journals:
                    self._journals[name].write(seed, outcome)
                self._finished[name][seed] = outcome
                self.on_change(1)

    def fail(self, name: str, message: str) -> None:
        """Give up a model on this data set."""
        if name not in self.failures:
            self.failures[name] = message
            self.on_change(len(self.seeds) - len(self._finished.get(name, ())))

    def results(self) -> dict[str, FoldScores]:
        """Return all the runs of each model that did not fail."""
        return {
            name: FoldScores.joined([runs[seed] for seed in self.seeds])
            for name, runs in self._finished.items()
            if name not in self.failures
        }
