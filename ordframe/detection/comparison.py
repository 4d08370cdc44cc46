"""Compare measures: how many true orders each finds, and how many it finds that are not there."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import cycle, islice
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from ordframe.data import Dataset, read
from ordframe.data.observations import Observations
from ordframe.detection import families
from ordframe.detection.method import DEFAULT_SCALE, Method
from ordframe.detection.pipeline import detect
from ordframe.detection.resampling import DEFAULT_RESAMPLES
from ordframe.errors import DataError, UsageError, excerpt, one_line
from ordframe.parameters import check_whole

SHUFFLED = "shuffled classes"
"""The family of tasks without an order that is made from the user's own data."""

_BINS_FOR_NOMINAL_MEASURES = 5


class _Task(NamedTuple):
    family: str
    has_order: bool
    rows: Observations


@dataclass(frozen=True, eq=False, repr=False)
class MeasureComparison:
    """The result of `compare_measures`. Its dictionaries list the best measure first."""

    trials: pd.DataFrame
    """A row for each `measure` and task.

    A task has a `family`, and `has_order` or not. `is_hit` says that the true order was found, or
    where there is none, that one was called reliable. `is_finding` and `verdict` are those of the
    detection, `seconds` is its time, and `failure` is the error that ended it, if one did.
    """
    scale: str

    @property
    def recovered(self) -> dict[str, float]:
        """The share of the true orders that each measure found."""
        shares = self._trials(has_order=True)["is_hit"].mean()
        return dict(shares.sort_values(ascending=False, kind="stable").items())

    @property
    def false_alarms(self) -> dict[str, float]:
        """The share of the tasks without an order in which each measure found a reliable one."""
        shares = self._trials(has_order=False)["is_hit"].mean()
        return {name: float(shares[name]) for name in self.recovered}

    def to_dict(self) -> dict[str, Any]:
        """Return the figures for each measure as plain values. Intervals are at 95%."""
        return {"scale": self.scale, "measures": {n: self._summary(n) for n in self.recovered}}

    def __repr__(self) -> str:
        return f"<MeasureComparison of {list(self.recovered)}, best first>"

    def _trials(self, *, has_order: bool) -> Any:
        return self.trials[self.trials["has_order"] == has_order].groupby("measure", sort=False)

    def _summary(self, name: str) -> dict[str, Any]:
        ordered, unordered = (self._trials(has_order=x).get_group(name) for x in (True, False))
        low, median, high = ordered["seconds"].quantile([0.25, 0.5, 0.75])
        failures = self.trials.loc[self.trials["measure"] == name, "failure"].dropna()
        return {
            "recovered": _share(ordered["is_hit"]),
            "false_alarms": _share(unordered["is_hit"]),
            "false_findings": _share(unordered["is_finding"]),
            "seconds": {"median": median, "quartiles": [low, high]},
            "failures": failures.tolist(),
        }


def compare_measures(
    measures: Any,
    data: Any = (),
    *,
    scale: str = DEFAULT_SCALE,
    tasks: int = 20,
    seed: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> MeasureComparison:
    """Run `detect` with each measure on the same tasks, whose classes are given in random order.

    Args:
        measures: Names or `LSM`s, in a list or under names of your choice in a dictionary.
        data: `Dataset`s or paths of files that declare an order. They replace the generated tasks,
            and serve as tasks without an order too, with their classes shuffled among the rows.
        scale: As for `detect`.
        tasks: How many to generate of each family.
        seed: Of the tasks and the resampling.
        progress: Called with the tasks done and their total.
    """
    check_whole("tasks", tasks, 1)
    check_whole("seed", seed, 0)
    methods = _methods(measures, scale)
    given = [data] if isinstance(data, str | os.PathLike | Dataset) else list(data)
    random = np.random.default_rng(seed)
    own = list(map(_declared_rows, given))
    n_families = len(families.ORDERED) + len(families.UNORDERED)
    total = len(own) + max(tasks, len(own)) if own else n_families * tasks
    trials = []
    for done, task in enumerate(_own(own, tasks, random) if own else _generated(tasks, seed), 1):
        # Were the classes given in their true order, a measure that ties them all would find it.
        labels = task.rows.classes.labels
        hidden = task.rows.in_order([labels[at] for at in random.permutation(len(labels))])
        trials += [
            {"measure": name, **_trial(method, task, hidden, scale, seed)}
            for name, method in methods.items()
        ]
        if progress:
            progress(done, total)
    return MeasureComparison(pd.DataFrame(trials), scale)


def _methods(measures: Any, scale: str) -> dict[str, Method]:
    if isinstance(measures, Mapping):
        methods = {str(name): Method.of(each, scale) for name, each in measures.items()}
    else:
        is_several = isinstance(measures, Iterable) and not isinstance(measures, str)
        listed = [Method.of(each, scale) for each in (measures if is_several else [measures])]
        methods = {each.name: each for each in listed}
        if len(methods) < len(listed):
            raise UsageError("Two measures have the same name. Name them in a dictionary.")
    if not methods:
        raise UsageError("There is nothing to compare. Give at least one measure.")
    return methods


def _declared_rows(data: Any) -> Observations:
    data = data if isinstance(data, Dataset) else read(data)
    rows = Observations.of(data.without_row_ids()).usable()
    if not rows.classes.has_order or len(rows.classes.used()) < 3:
        raise DataError(
            f"{excerpt(rows.name)} must declare the order of three or more classes that have "
            "rows. List them with --order (in Python, read the file with order=[...])."
        )
    return rows


def _generated(n_tasks: int, seed: int) -> Iterator[_Task]:
    for number, (name, family) in enumerate((families.ORDERED | families.UNORDERED).items()):
        random = np.random.default_rng([seed, number])
        yield from (_Task(name, name in families.ORDERED, family(random)) for _ in range(n_tasks))


def _own(given: list[Observations], n_tasks: int, random: np.random.Generator) -> Iterator[_Task]:
    yield from (_Task(rows.name, True, rows) for rows in given)
    for rows in islice(cycle(given), max(n_tasks, len(given))):
        classes = replace(rows.classes, codes=random.permutation(rows.y))
        yield _Task(SHUFFLED, False, replace(rows, classes=classes))


def _trial(
    method: Method, task: _Task, hidden: Observations, scale: str, seed: int
) -> dict[str, Any]:
    trial = {"family": task.family, "has_order": task.has_order, "is_hit": False}
    trial |= {"is_finding": False, "verdict": None, "seconds": np.nan, "failure": None}
    start = perf_counter()
    try:
        found = detect(
            hidden,
            measure=method.measure,
            scale=scale,
            resamples=0 if task.has_order else DEFAULT_RESAMPLES,
            seed=seed,
            feature_bins=_BINS_FOR_NOMINAL_MEASURES
            if method.measure.features == "nominal"
            else None,
        )
    except Exception as error:  # A plugin may raise anything.
        return trial | {"failure": f"{task.family}: {one_line(error)}"}
    truth = task.rows.classes.values[task.rows.classes.used()].tolist()
    return trial | {
        "is_hit": found.order in (truth, truth[::-1]) if task.has_order else found.reliable,
        "is_finding": found.is_finding,
        "verdict": found.verdict,
        "seconds": perf_counter() - start,
    }


def _share(hits: pd.Series) -> dict[str, Any]:
    count, total = int(hits.sum()), len(hits)
    interval = binomtest(count, total).proportion_ci()
    return {"count": count, "of": total, "share": count / total, "interval": list(interval)}
