"""New rows that a model has no grounds to judge: empty ones, and those far from all it saw."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.errors import counted, excerpt
from ordframe.learner import BaseLearner

_MOST_NAMED = 10


@dataclass(frozen=True, eq=False)
class StrangeRows:
    """Rows are counted from 1, as in the predictions."""

    empty: Ints
    far: dict[str, Ints]
    """By column, the rows that lie beyond its training range by more than half of that range."""

    @classmethod
    def of(cls, model: BaseLearner, X: Floats) -> Self:
        empty = np.flatnonzero(np.isnan(X).all(axis=1) & bool(model.features_)) + 1
        if model.feature_ranges_ is None:  # Files of format 1 have none.
            return cls(empty, {})
        lowest, highest = model.feature_ranges_
        slack = highest / 2 - lowest / 2
        with np.errstate(over="ignore"):
            is_far = ((lowest - slack > X) | (highest + slack < X)) & (slack > 0)
        far = {
            feature.name: np.flatnonzero(is_far[:, at]) + 1
            for at, feature in enumerate(model.features_)
            if not feature.labels and is_far[:, at].any()
        }
        return cls(empty, far)

    @property
    def notes(self) -> list[str]:
        notes = [
            f"{excerpt(name)} lies far outside its range in training in {_named(rows)}. Check the "
            "values and their units: the predictions there are unreliable."
            for name, rows in list(self.far.items())[:_MOST_NAMED]
        ]
        if len(self.far) > _MOST_NAMED:
            notes.append(f"So do {counted(len(self.far) - _MOST_NAMED, 'more column')}.")
        if len(self.empty):
            notes.append(
                f"Every column that the model uses is empty in {_named(self.empty)}, so the "
                "prediction there is only a guess."
            )
        return notes


def _named(rows: Ints) -> str:
    more = f" and {len(rows) - _MOST_NAMED:,} more" if len(rows) > _MOST_NAMED else ""
    return f"{'row' if len(rows) == 1 else 'rows'} {', '.join(map(str, rows[:_MOST_NAMED]))}{more}"
