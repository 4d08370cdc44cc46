"""What an analysis finds."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from ordframe.analysis.candidates import BASELINE
from ordframe.arrays import Floats
from ordframe.detection import Detection
from ordframe.evaluation.comparison import Comparison
from ordframe.evaluation.significance import Outcome, TTest
from ordframe.runtime.display import Displayable

OrderSource = Literal["declared", "detected"]

SIGNIFICANCE = 0.05
_HEADLINE_KEYS = ("conclusion", "reliable", "support", "verdict", "order")


@dataclass(frozen=True)
class Settings:
    """The arguments of `analyze` that repeat a run, with every default filled in."""

    order: list[str] | str | None
    learners: list[str]
    models: list[str]
    metric: str
    runs: int
    folds: int
    max_rows: int
    seed: int


@dataclass(frozen=True)
class Standing:
    """One model's place in the ranking."""

    model: str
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
    """Whether one learner gains from the order: Frank-Hall against both forms that ignore it."""

    learner: str
    metric: str
    against_plain: TTest
    against_one_vs_all: TTest
    p_value: float
    """The larger of the two, after Holm's correction for the number of tests."""
    outcome: Outcome


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Displayable):
    """The result of `analyze`."""

    dataset: str
    target: str
    rows: int
    rows_compared: int
    """Fewer than `rows` if the models were compared on a sample."""
    features: int
    classes: list[str]
    """In the one order by which all figures are reported: declared, or else detected."""
    detection: Detection | None
    """None for two classes, which have no order to find."""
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

    @property
    def best(self) -> Standing:
        """The model with the best score. `ordframe.model(analysis.best.model)` builds it."""
        return self.ranking[0]

    @property
    def beats_guessing(self) -> bool:
        """Whether the best model is significantly better than guessing the commonest class."""
        # It was picked on these very folds, so the level is shared among all the models.
        level = SIGNIFICANCE / len(self.ranking)
        [test] = self.comparison.t_test(self.best.model, BASELINE, self.settings.metric, level)
        return test.outcome == "win"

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
            "rows_compared": self.rows_compared,
            "features": self.features,
            "classes": self.classes,
            **{key: detection and detection[key] for key in _HEADLINE_KEYS},
            "order_source": self.order_source,
            "best": self.best.model,
            "beats_guessing": self.beats_guessing,
            "order_helped": self.order_helped,
            "ranking": [asdict(standing) for standing in self.ranking],
            "order_tests": [asdict(test) for test in self.order_tests],
            "test_runs": self.test_runs,
            "confusion": self.confusion.tolist(),
            "failures": [asdict(failure) for failure in self.comparison.failures],
            "detection": detection,
            "settings": asdict(self.settings),
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        conclusion = self.detection.conclusion if self.detection else "two classes"
        return f"<Analysis of {self.dataset!r}: {conclusion}, best model {self.best.model!r}>"
