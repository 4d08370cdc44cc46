"""What an analysis finds."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ordframe.analysis.candidates import BASELINE
from ordframe.analysis.explain import Explanation
from ordframe.arrays import Floats
from ordframe.detection import Detection
from ordframe.evaluation.comparison import Comparison
from ordframe.evaluation.significance import Outcome, TTest
from ordframe.runtime.display import Displayable

OrderSource = Literal["declared", "detected"]

SIGNIFICANCE = 0.05
_HEADLINE_KEYS = ("conclusion", "reliable", "support", "verdict", "order", "tiers")


@dataclass(frozen=True)
class Settings:
    """The arguments of `analyze` that repeat a run, with every default filled in."""

    order: list[str] | str | None
    learners: list[str]
    models: list[str]
    metric: str
    runs: int
    folds: int | str
    """A number, "all", or the name of a splitter."""
    max_rows: int
    seed: int


@dataclass(frozen=True)
class Standing:
    """One model's place in the ranking."""

    model: str
    """The spec that builds it, with the decision that suits the analysis's metric."""
    name: str
    """The spec without that decision, under which tables list it."""
    uses_order: bool
    score: float
    """The analysis's metric, as `Comparison.mean` gives it."""
    interval: tuple[float, float]
    """The 95% confidence interval of `score`."""
    accuracy: float
    mae: float | None
    """The mean distance in ranks; None unless an order was declared or found."""


@dataclass(frozen=True)
class OrderTest:
    """Whether one learner gains from the order: its ordinal form against those that ignore it."""

    learner: str
    model: str
    """The form that uses the order."""
    metric: str
    against_plain: TTest
    against_one_vs_all: TTest | None
    """None for `logistic`, which has a model for each class already."""
    p_value: float
    """The larger of the two, after Holm's correction for the number of tests."""
    outcome: Outcome


@dataclass(frozen=True, eq=False, repr=False)
class Survey:
    """What an analysis knows before the models are ranked."""

    dataset: str
    target: str
    rows: int
    groups: int | None
    """How many groups the rows form; None if no column was named for them."""
    group_advice: list[str]
    """What to do if an ID repeats and no groups were named. It is among the `notes` too."""
    features: int
    detection: Detection | None
    """None for two classes, which have no order to find."""
    suspects: dict[str, float]
    """The columns that give the class away, each with the accuracy that it reaches alone."""
    best_without_suspects: Standing | None
    """None if there are no suspects, or no other columns."""

    @property
    def suspect_columns(self) -> list[str]:
        """The names of the columns that give the class away."""
        return list(self.suspects)


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Survey, Displayable):
    """The result of `analyze`."""

    rows_compared: int
    """Fewer than `rows` if the models were compared on a sample."""
    classes: list[str]
    """In the one order by which all figures are reported: declared, or else detected."""
    order_source: OrderSource | None
    """Where the ordinal models got their order. "detected" means in each training fold."""
    ranking: list[Standing]
    """Best first."""
    confusion: Floats
    """The best model's first run, indexed [actual, predicted] like `classes`."""
    order_tests: list[OrderTest]
    test_runs: int
    """How many runs of the folds are behind `order_tests`."""
    comparison: Comparison
    """The per-fold results behind `ranking`."""
    settings: Settings
    notes: list[str]
    explain_best: Callable[[], Explanation] | None
    """None if there are too many columns to explain."""

    @cached_property
    def explanation(self) -> Explanation | None:
        """Which columns the best model relies on. It is worked out on first use."""
        return self.explain_best() if self.explain_best else None

    @property
    def best(self) -> Standing:
        """The model with the best score. `ordframe.model(analysis.best.model)` builds it."""
        return self.ranking[0]

    @property
    def stopped(self) -> list[str]:
        """The slow models that are not in `ranking`, since they trailed from the start."""
        return [name for _, name in self.comparison.stopped]

    @property
    def beats_guessing(self) -> bool:
        """Whether the best model is significantly better than guessing the commonest class."""
        # It was picked on these very folds, so the level is shared among all the models.
        level = SIGNIFICANCE / len(self.ranking)
        [test] = self.comparison.t_test(self.best.name, BASELINE, self.settings.metric, level)
        return test.outcome == "win"

    @property
    def recall(self) -> dict[str, float]:
        """For each class, the share of its rows that the best model finds; NaN if it has none."""
        return self._right_among(self.confusion.sum(axis=1))

    @property
    def precision(self) -> dict[str, float]:
        """For each class, the share of its predictions that are right; NaN if there are none."""
        return self._right_among(self.confusion.sum(axis=0))

    @property
    def never_predicted(self) -> list[str]:
        """The classes that have rows, and that the best model predicts for no row."""
        is_absent = self.confusion.any(axis=1) & ~self.confusion.any(axis=0)
        return [self.classes[at] for at in np.flatnonzero(is_absent)]

    @property
    def order_helped(self) -> bool | None:
        """Whether the order significantly helped any learner; None if that was not tested."""
        return any(test.outcome == "win" for test in self.order_tests) if self.order_tests else None

    def to_dict(self) -> dict[str, Any]:
        """Return the findings as plain values, led by the detection's main ones."""
        detection = self.detection.to_dict() if self.detection else None
        return {
            "dataset": self.dataset,
            "target": self.target,
            "rows": self.rows,
            "groups": self.groups,
            "rows_compared": self.rows_compared,
            "features": self.features,
            "classes": self.classes,
            "suspect_columns": self.suspect_columns,
            "best_without_suspects": self.best_without_suspects
            and asdict(self.best_without_suspects),
            **{key: detection and detection[key] for key in _HEADLINE_KEYS},
            "order_source": self.order_source,
            "best": self.best.model,
            "beats_guessing": self.beats_guessing,
            "order_helped": self.order_helped,
            "ranking": [asdict(standing) for standing in self.ranking],
            "stopped": self.stopped,
            "order_tests": [asdict(test) for test in self.order_tests],
            "test_runs": self.test_runs,
            "confusion": self.confusion.tolist(),
            "recall": self.recall,
            "precision": self.precision,
            "never_predicted": self.never_predicted,
            "failures": [asdict(failure) for failure in self.comparison.failures],
            "detection": detection,
            "settings": asdict(self.settings),
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        conclusion = self.detection.conclusion if self.detection else "two classes"
        return f"<Analysis of {self.dataset!r}: {conclusion}, best model {self.best.model!r}>"

    def _right_among(self, totals: Floats) -> dict[str, float]:
        with np.errstate(invalid="ignore"):
            return dict(
                zip(self.classes, (self.confusion.diagonal() / totals).tolist(), strict=True)
            )
