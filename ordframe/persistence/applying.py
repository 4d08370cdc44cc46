"""Apply a fitted model to a table of new rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from ordframe.arrays import Floats
from ordframe.data import Dataset
from ordframe.learner import BaseLearner


@dataclass(frozen=True, eq=False)
class Applied:
    """A model's answers, in file order."""

    classes: list[str]
    """In rank order, if they have one."""
    predicted: list[str]
    probabilities: Floats
    notes: tuple[str, ...]

    @classmethod
    def of(cls, model: BaseLearner, data: Dataset) -> Self:
        aligned = data.aligned_to(model.features_, model.target_, labelled=False)
        classes, probabilities = aligned.classes, model._predict_proba(aligned.X)
        predicted = [classes[code] for code in model._decide(probabilities)]
        return cls(classes, predicted, probabilities, aligned.remarks)

    def rows(self) -> Iterator[list[object]]:
        """Yield a header, and then the rows, counted from 1."""
        yield ["row", "predicted", *(f"p({label})" for label in self.classes)]
        for row, label in enumerate(self.predicted):
            yield [row + 1, label, *self.probabilities[row].tolist()]

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))
