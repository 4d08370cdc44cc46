"""An analysis from end to end."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ordframe.analysis import effort
from ordframe.analysis.candidates import Candidates
from ordframe.analysis.contest import Contest, Ordering, Progress
from ordframe.analysis.result import Analysis, Settings
from ordframe.data import Dataset
from ordframe.data.classes import detects
from ordframe.detection import detect
from ordframe.errors import DataError, excerpt
from ordframe.evaluation.plugin import find_metric
from ordframe.evaluation.study import load
from ordframe.parameters import check_whole
from ordframe.specs import describe


def analyze(
    data: Any,
    *,
    order: Any = None,
    learners: Sequence[Any] = (),
    models: Sequence[Any] = (),
    metric: str = "accuracy",
    runs: int = 1,
    folds: int | None = None,
    max_rows: int | None = None,
    seed: int = 1,
    progress: Progress | None = None,
) -> Analysis:
    """Find whether the classes are ordered, rank the models, and test whether the order helps.

    Args:
        data: A `Dataset`, or the path of a file.
        order: The classes from lowest to highest, or "detect" to find it in each training fold.
            By default the models use the declared order, unless the data contradict it.
        learners: More learners to try, each alone and under every wrapper.
        models: More specs or estimators to rank, such as "local(k=20):j48".
        metric: What the models are ranked and tested by.
        runs: How often the ranking repeats its folds.
        folds: By default 10, or one for each row if there are fewer.
        max_rows: The models are compared on a sample of this size. By default it is what takes
            a few minutes at most. Detection uses all rows.
        seed: Of the resampling, the sample and the folds.
        progress: Called with the work done and its total.
    """
    data = load(data, order).without_row_ids()
    learners, models = ([each] if isinstance(each, str) else each for each in (learners, models))
    is_binary = _count_classes(data) == 2
    candidates = Candidates.of(learners, models, is_binary=is_binary)
    settings = Settings(
        order=order if order is None or detects(order) else data.classes,
        learners=list(map(describe, learners)),
        models=list(map(describe, models)),
        metric=metric,
        runs=runs,
        folds=effort.default_folds(data) if folds is None else folds,
        max_rows=effort.affordable_rows(data) if max_rows is None else max_rows,
        seed=seed,
    )
    _check(settings)
    found = None if is_binary else detect(data, seed=seed, progress=_stage(progress, 0, 10))
    rows = effort.sample(data, settings.max_rows, seed)
    contest = Contest(rows, candidates, Ordering.of(data, found, order), settings)
    table = contest.compare_all(_stage(progress, 10, 85))
    ranking = contest.ranking(table)
    return Analysis(
        dataset=data.name,
        target=data.target.name,
        rows=len(data),
        rows_compared=len(rows),
        features=len(data.features),
        classes=contest.classes,
        detection=found,
        order_source=contest.ordering.source,
        ranking=ranking,
        confusion=table.results[data.name, ranking[0].model].confusions[: table.folds].sum(axis=0),
        order_tests=contest.order_tests(table, _stage(progress, 85, 100)),
        test_runs=contest.test_runs,
        comparison=table,
        settings=settings,
        notes=found.notes if found else data.notes,
    )


def _count_classes(data: Dataset) -> int:
    """Return how many classes have rows, and refuse data that no model could learn from."""
    present = np.unique(data.y[effort.usable_rows(data)]).tolist()
    if len(present) < 2:
        found = f"only the class {excerpt(data.classes[present[0]])}" if present else "no class"
        raise DataError(
            f"The target {excerpt(data.target.name)} has {found}, and an analysis needs two or "
            "more. Label more rows, or name another column with --target."
        )
    if not data.features:
        raise DataError(
            f"{excerpt(data.name)} has no numeric or nominal column to predict the classes from. "
            "Add one, ignore fewer, or use one that looks like an ID with --keep."
        )
    return len(present)


def _check(settings: Settings) -> None:
    """Refuse bad settings ahead of the long work."""
    check_whole("runs", settings.runs, 1)
    check_whole("folds", settings.folds, 2)
    check_whole("max_rows", settings.max_rows, settings.folds)
    check_whole("seed", settings.seed, 0)
    find_metric(settings.metric)


def _stage(progress: Progress | None, start: int, stop: int) -> Progress | None:
    """Return a callback that reports one stage as the stretch from `start` to `stop` of 100."""
    if progress is None:
        return None
    return lambda done, total: progress(start + (stop - start) * done // total, 100)
