"""An explanation from end to end, and its result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ordframe.analysis.explain.effects import Effect
from ordframe.analysis.explain.importance import HeldOut, Importance
from ordframe.arrays import Floats
from ordframe.data.classes import detects
from ordframe.errors import DataError, excerpt
from ordframe.evaluation.folds import held_out_parts
from ordframe.evaluation.study import Entrant, Study, build, load
from ordframe.learner import requested_order
from ordframe.metric import Predictions
from ordframe.parameters import check_whole
from ordframe.runtime.display import Displayable
from ordframe.specs import describe

MAX_COLUMNS = 2000
"""Each column takes a prediction from all of them, so the work grows with their square."""

_MOST_ROWS = 4000
_FEWEST_ROWS = 500
_MOST_TRIALS = 10
_PREDICTIONS_IN_ALL = 100_000
_CELLS_IN_ALL = 2 * 10**8
_ROWS_PER_CURVE = 300
_CALIBRATION_BINS = 10


class Calibration(NamedTuple):
    """All the probabilities that were given to any class, in bins from 0 to 1."""

    stated: Floats
    """The mean probability in each bin that has any."""
    observed: Floats
    """How often the class then was the true one."""
    shares: Floats
    """Each bin's share of the probability that was handed out."""

    @property
    def mean_gap(self) -> float:
        return float(self.shares @ abs(self.stated - self.observed))


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Displayable):
    """The result of `explain`."""

    model: str
    dataset: str
    classes: list[str]
    has_order: bool
    """Whether `classes` is a declared order, and so has a high end."""
    importances: pd.DataFrame
    """By column, most important first: `importance`, its interval's `low` and `high`, `direction`.

    The importance is how much the error of the probabilities grows when the column is shuffled,
    as a share of the error of guessing. The intervals hold for all columns at once, at 95%.
    """
    effects: dict[str, Effect]
    """For the columns that clearly matter, in the same order."""
    skill: float
    """The share of the error of guessing that the model removes."""
    calibration: Calibration
    rows: int
    """How many held-out rows the figures come from."""
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        """Return the findings as plain values."""
        return {
            "model": self.model,
            "dataset": self.dataset,
            "classes": self.classes,
            "has_order": self.has_order,
            "rows": self.rows,
            "skill": self.skill,
            "importances": self.importances.to_dict("index"),
            "effects": {
                name: {"values": each.labels, "probabilities": each.probabilities.tolist()}
                for name, each in self.effects.items()
            },
            "calibration": {key: each.tolist() for key, each in self.calibration._asdict().items()},
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        return f"<Explanation of {self.model!r} on {self.dataset!r}: {list(self.effects)} matter>"


def explain(
    model: Any,
    data: Any,
    folds: int = 5,
    seed: int = 1,
    *,
    order: Any = None,
    progress: Callable[[int, int], None] | None = None,
) -> Explanation:
    """Find which columns a model relies on and how they act, on rows that it did not learn from.

    The arguments are as for `cross_validate`. The model is fitted afresh for each fold, and large
    data needs only some of the folds.
    """
    check_whole("folds", folds, 2)
    check_whole("seed", seed, 0)
    learner, data = build(model, order), load(data, order)
    study = Study.of(data, [learner], order).usable()
    names = [each.name for each in study.rows.features]
    if not 0 < len(names) <= MAX_COLUMNS:
        raise DataError(
            f"{excerpt(data.name)} has {len(names):,} features, and explain takes from 1 to "
            f"{MAX_COLUMNS:,}. Choose the columns with --ignore and --keep."
        )
    rng = np.random.default_rng(seed)
    n_rows = int(np.clip(_CELLS_IN_ALL // len(names) ** 2, _FEWEST_ROWS, _MOST_ROWS))
    if not (parts := held_out_parts(study.rows, folds, seed, _MOST_ROWS)):
        raise DataError(f"{excerpt(data.name)} has only one row or group, so none can be held out.")
    held_out = HeldOut.of(Entrant.of(learner, study), study, parts).sample(n_rows, rng)
    found = _importances(held_out, rng, progress)
    table = pd.DataFrame(found, pd.Index(names, name="column"))
    table = table.sort_values("importance", ascending=False, kind="stable")
    few = held_out.sample(_ROWS_PER_CURVE, rng)
    effects = {name: Effect.of(few, names.index(name)) for name in table.index[table["low"] > 0]}
    is_declared = study.rows.classes.has_order and not detects(requested_order(learner))
    table["direction"] = [
        effects[name].direction(is_declared=is_declared) if name in effects else "unclear"
        for name in table.index
    ]
    return Explanation(
        model=describe(model),
        dataset=study.rows.name,
        classes=study.reported.labels,
        has_order=is_declared,
        importances=table,
        effects=effects,
        skill=held_out.skill,
        calibration=_calibration(held_out.predictions),
        rows=len(held_out.rows),
        notes=list(study.rows.notes),
    )


def _importances(
    held_out: HeldOut,
    rng: np.random.Generator,
    progress: Callable[[int, int], None] | None,
) -> list[Importance]:
    rows, found = held_out.study.rows, []
    n_trials = _PREDICTIONS_IN_ALL // (len(held_out.rows) * len(rows.features))
    n_trials = int(np.clip(n_trials, 1, _MOST_TRIALS))
    # Values come from all rows: a fold may hold a single group, in which a column is constant.
    chances = rows.weights / rows.weights.max()
    donors = rng.choice(len(rows), (n_trials, len(held_out.rows)), p=chances / chances.sum())
    for column in range(len(rows.features)):
        found.append(held_out.importance(column, donors))
        if progress:
            progress(column + 1, len(rows.features))
    return found


def _calibration(predictions: Predictions) -> Calibration:
    stated = predictions.probabilities
    came_true = predictions.actual[:, np.newaxis] == np.arange(predictions.n_classes)
    bins = (stated * _CALIBRATION_BINS).astype(np.int64).clip(0, _CALIBRATION_BINS - 1).ravel()
    sizes, said, seen = (
        np.bincount(bins, (predictions.weights[:, np.newaxis] * each).ravel())
        for each in (np.ones_like(stated), stated, came_true)
    )
    used = sizes > 0
    return Calibration(said[used] / sizes[used], seen[used] / sizes[used], said[used] / said.sum())
