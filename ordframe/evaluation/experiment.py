"""Compare models on data sets, over repeated folds."""

import logging
import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ordframe.arrays import Ints
from ordframe.data import Dataset
from ordframe.errors import UsageError
from ordframe.evaluation.cache import Fingerprints, Journal, open_folder
from ordframe.evaluation.cluster import run_on_cluster
from ordframe.evaluation.comparison import Comparison, Failure
from ordframe.evaluation.local import run_locally
from ordframe.evaluation.plan import Plan
from ordframe.evaluation.plugin import BUILT_IN, find_metric
from ordframe.evaluation.runs import Protocol, explain
from ordframe.evaluation.task import Task, build, check_seed, load
from ordframe.learner import BaseLearner
from ordframe.metric import ConfusionMetric
from ordframe.parameters import check_whole
from ordframe.runtime.files import FilePath
from ordframe.specs import array_model, describe

MAX_CONFUSION_CELLS = 50_000_000

_log = logging.getLogger("ordframe")


def compare(
    models: Any,
    datasets: Any,
    runs: int = 10,
    folds: int = 10,
    seed: int = 1,
    *,
    order: Any = None,
    metrics: Sequence[str] = (),
    cache: FilePath | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Comparison:
    """Cross-validate each model on each data set `runs` times, as Weka's Experimenter does.

    `models` holds specs or estimators, and `datasets` holds `Dataset`s or paths. Either may be a
    dictionary from names of your choice. `order` is as for `cross_validate`. Every built-in metric
    is available afterwards; name a plugin's in `metrics`.

    Finished runs are kept in the folder `cache`, and are reused while the data, the model and
    their code stay the same. `scheduler` is the address of a Dask scheduler. A model that fails on
    a data set is listed in the result's `failures`, and the others finish.
    """
    check_whole("runs", runs, 1)
    check_seed(seed)
    learners = {name: build(m, order) for name, m in _named("model", models, describe).items()}
    loaded = _loaded(datasets, order)
    seeds = range(seed, seed + runs)
    advance = _counter(progress, len(learners) * len(loaded) * runs)
    plans = [
        Plan(replace(Task.of(data, list(learners.values()), order), name=name), seeds, advance)
        for name, data in loaded.items()
    ]
    for plan in plans:
        _check_size(plan.task, runs, folds)
    protocol = _protocol(folds, metrics, has_order=any(plan.task.has_order for plan in plans))
    _enrol(plans, loaded, learners, protocol, cache)
    if scheduler is None:
        run_locally(plans, protocol)
    else:
        run_on_cluster(plans, protocol, scheduler)
    return _comparison(plans, tuple(learners), protocol)


def _named(kind: str, given: Any, name_of: Callable[[Any], str]) -> dict[str, Any]:
    """Return one thing, several or a dictionary of them as a dictionary with distinct names."""
    if isinstance(given, Mapping):
        named = {str(name): item for name, item in given.items()}
    else:
        named = {}
        for item in _several(given):
            name = first = name_of(item)
            copies = 1
            while name in named:
                copies += 1
                name = f"{first} ({copies})"
            named[name] = item
    if not named:
        raise UsageError(f"There is nothing to compare. Give at least one {kind}.")
    return named


def _several(given: Any) -> Iterable[Any]:
    is_one = (
        isinstance(given, str | os.PathLike) or hasattr(given, "fit") or hasattr(given, "shape")
    )
    return given if isinstance(given, Iterable) and not is_one else [given]


def _loaded(datasets: Any, order: Any) -> dict[str, Dataset]:
    if isinstance(datasets, Mapping):
        loaded: Any = {name: load(data, order) for name, data in datasets.items()}
    else:
        loaded = [load(data, order) for data in _several(datasets)]
    return _named("data set", loaded, lambda data: str(data.name))


def _counter(progress: Callable[[int, int], None] | None, total: int) -> Callable[[int], None]:
    done, lock = 0, threading.Lock()

    def advance(steps: int) -> None:
        nonlocal done
        if progress and steps:
            with lock:
                done = min(done + steps, total)
                progress(done, total)

    return advance


def _check_size(task: Task, runs: int, n_folds: int) -> None:
    task.check_folds(n_folds)
    n_classes = task.schema.n_classes
    if runs * n_folds > (most := MAX_CONFUSION_CELLS // n_classes**2):
        raise UsageError(
            f"{runs:,} runs of {n_folds:,} folds are past the limit for {n_classes} classes. "
            f"Ask for at most {most:,} folds in all."
        )


def _protocol(n_folds: int, extra: Sequence[str], *, has_order: bool) -> Protocol:
    metrics = {name: find_metric(name) for name in BUILT_IN}
    metrics |= {name: find_metric(name, has_order=has_order) for name in _several(extra)}
    kept = {name: m for name, m in metrics.items() if not isinstance(m, ConfusionMetric)}
    return Protocol(int(n_folds), kept)


def _enrol(
    plans: Sequence[Plan],
    datasets: Mapping[str, Dataset],
    learners: Mapping[str, BaseLearner],
    protocol: Protocol,
    cache: FilePath | None,
) -> None:
    """Give each plan its models, with the runs of theirs that are in the cache."""
    folder = None if cache is None else open_folder(cache)
    fingerprints = None if folder is None else Fingerprints(protocol)
    reused = 0
    for plan in plans:
        for name, learner in learners.items():
            try:
                model = array_model(learner, datasets[plan.task.name])
            except UsageError as fault:
                plan.fail(name, explain(fault))
                continue
            key = fingerprints and fingerprints.of(plan.task, model)
            reused += plan.add(name, model, Journal(folder / key) if folder and key else None)
    if reused:
        total = len(plans) * len(learners) * len(plans[0].seeds)
        _log.info("Reusing %d of %d runs from %s.", reused, total, folder)


def _comparison(plans: Sequence[Plan], models: tuple[str, ...], protocol: Protocol) -> Comparison:
    failures = tuple(
        Failure(plan.task.name, name, plan.failures[name])
        for plan in plans
        for name in models
        if name in plan.failures
    )
    if len(failures) == len(plans) * len(models):
        raise UsageError(str(failures[0]))
    for failure in failures:
        _log.warning("%s", failure)
    seeds = plans[0].seeds
    return Comparison(
        models=models,
        datasets=tuple(plan.task.name for plan in plans),
        runs=len(seeds),
        folds=protocol.n_folds,
        seed=seeds[0],
        has_order=tuple(plan.task.has_order for plan in plans),
        test_sizes=np.array([_test_sizes(plan, protocol.n_folds) for plan in plans]),
        results={(p.task.name, name): found for p in plans for name, found in p.results().items()},
        failures=failures,
        notes=tuple(f"{plan.task.name}: {note}" for plan in plans for note in plan.task.notes),
    )


def _test_sizes(plan: Plan, n_folds: int) -> Ints:
    """Return the rows in each fold. Rows are dealt in turn, so every run has the same sizes."""
    whole, rest = divmod(len(plan.task.y), n_folds)
    return whole + (np.arange(n_folds) < rest)
