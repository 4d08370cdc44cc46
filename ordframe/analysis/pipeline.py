"""An analysis from end to end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np

from ordframe.analysis import effort
from ordframe.analysis.candidates import Candidates
from ordframe.analysis.contest import Contest, Ordering, Progress
from ordframe.analysis.explain import MAX_COLUMNS, Explanation, explain
from ordframe.analysis.leaks import suspect_columns
from ordframe.analysis.result import Analysis, Settings, Survey
from ordframe.data import Dataset
from ordframe.data.attribute import group_advice
from ordframe.data.classes import detects
from ordframe.data.observations import Observations
from ordframe.detection import Detection, detect
from ordframe.errors import DataError, counted, excerpt
from ordframe.evaluation.aims import Aim
from ordframe.evaluation.comparison import Comparison
from ordframe.evaluation.folds import Dealer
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
    metric: str | None = None,
    costs: Any = None,
    runs: int = 1,
    folds: Any = None,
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
        metric: What the models are ranked and tested by: by default accuracy, or with `costs`
            their mean. Models without a decision of their own use the one that suits it.
        costs: As for `cross_validate`.
        runs: How often the ranking repeats its folds.
        folds: As for `cross_validate`. By default 10, or one for each row or group if there are
            fewer.
        max_rows: The models are compared on a sample of this size. By default it is what takes
            a few minutes at most. Detection uses all rows.
        seed: Of the resampling, the sample and the folds.
        progress: Called with the work done and its total.
    """
    analyst = Analyst.of(data, order, learners, models, metric, runs, folds, max_rows, seed, costs)
    survey = analyst.survey(_stage(progress, 0, 10))
    ranked = analyst.ranked(survey, _stage(progress, 10, 85))
    return analyst.tested(ranked, _stage(progress, 85, 100))


@dataclass(frozen=True)
class Analyst:
    """Does an analysis in three steps, so that a command can show each as soon as it is done."""

    data: Dataset
    sample: Dataset
    """The rows on which the models are compared."""
    candidates: Candidates
    settings: Settings
    dealer: Dealer
    aim: Aim

    @classmethod
    def of(
        cls,
        data: Any,
        order: Any,
        learners: Sequence[Any],
        models: Sequence[Any],
        metric: str | None,
        runs: int,
        folds: Any,
        max_rows: int | None,
        seed: int,
        costs: Any = None,
    ) -> Self:
        """Check the arguments of `analyze` ahead of the long work."""
        data = load(data, order).without_row_ids()
        learners, models = (
            [each] if isinstance(each, str) else each for each in (learners, models)
        )
        is_binary = _count_classes(data) == 2
        candidates = Candidates.of(
            learners, models, effort.unaffordable_models(data), is_binary=is_binary
        )
        folds = effort.default_folds(data) if folds is None else folds
        is_splitter = not isinstance(folds, Real | str)
        if isinstance(folds, Real):
            check_whole("folds", folds, 2)
        if max_rows is None:  # A splitter may name rows by their positions.
            max_rows = len(data) if is_splitter else effort.affordable_rows(data)
        check_whole("runs", runs, 1)
        check_whole("max_rows", max_rows, folds if isinstance(folds, int) else 2)
        check_whole("seed", seed, 0)
        aim = Aim.of(metric, costs, data.coded_classes())
        find_metric(aim.metric)
        sample = effort.sample(data, max_rows, seed)
        dealer = Dealer.of(Observations.of(sample), folds, seed)
        settings = Settings(
            order=order if order is None or detects(order) else data.classes,
            learners=list(map(describe, learners)),
            models=list(map(describe, models)),
            metric=aim.metric,
            runs=runs,
            folds=dealer.name or dealer.n_folds,
            max_rows=max_rows,
            seed=seed,
        )
        return cls(data, sample, candidates, settings, dealer, aim)

    def survey(self, progress: Progress | None) -> Survey:
        """Look for an order, and for columns that give the class away."""
        data, suspects = self.data, suspect_columns(self.sample)
        is_binary, best = _count_classes(data) == 2, None
        needs_contest = 0 < len(suspects) < len(data.features)
        detecting = _stage(progress, 0, 10 if needs_contest else 100)
        found = None if is_binary else detect(data, seed=self.settings.seed, progress=detecting)
        if needs_contest:
            contest = replace(self._contest(found), data=self.sample.without(suspects))
            best = contest.ranking(contest.compare_all(_stage(progress, 10, 100)))[0]
        return Survey(
            dataset=data.name,
            target=data.target.name,
            rows=len(data),
            groups=None if data.groups is None else int(data.groups.max()) + 1,
            group_advice=group_advice(
                [each for each in data.attributes if each.name != data.target.name]
            ),
            features=len(data.features),
            detection=found,
            suspects=suspects,
            best_without_suspects=best,
        )

    def ranked(self, survey: Survey, progress: Progress | None) -> Analysis:
        """Rank the models. The result has no tests of the order yet."""
        found = survey.detection
        contest = self._contest(found)
        table = contest.compare_all(progress)
        ranking = contest.ranking(table)
        scores = table.results[survey.dataset, ranking[0].name]
        return Analysis(
            **vars(survey),
            rows_compared=len(self.sample),
            classes=contest.classes,
            order_source=contest.ordering.source,
            ranking=ranking,
            confusion=scores.confusions[: table.folds].sum(axis=0),
            order_tests=[],
            test_runs=contest.test_runs,
            comparison=table,
            settings=self.settings,
            notes=[*self._notes(found), *_stopping_notes(table)],
            explain_best=self._explainer(contest, ranking[0].name),
        )

    def tested(self, analysis: Analysis, progress: Progress | None) -> Analysis:
        """Test whether the order helps."""
        tests = self._contest(analysis.detection).order_tests(analysis.comparison, progress)
        return replace(analysis, order_tests=tests)

    def _explainer(self, contest: Contest, name: str) -> Callable[[], Explanation] | None:
        if len(self.sample.features) > MAX_COLUMNS:
            return None
        model, order = self.candidates.models[name], contest.ordering.for_models
        return partial(explain, model, self.sample, seed=self.settings.seed, order=order)

    def _notes(self, found: Detection | None) -> list[str]:
        notes = self.data.notes
        if found:  # The models code their columns and treat missing values in their own ways.
            notes += [f"In detection: {note}" for note in found.notes if note not in notes]
        notes += [*self.dealer.notes(Observations.of(self.sample)), *self.aim.notes]
        return notes + [
            f"{name} was not tried, since it is slow with this many columns and classes. "
            f"--model {name} adds it."
            for name in effort.unaffordable_models(self.data)
            if name not in self.candidates.models
        ]

    def _contest(self, found: Detection | None) -> Contest:
        ordering = Ordering.of(self.data, found, self.settings.order)
        folds = self.dealer.given or self.settings.folds
        return Contest(self.sample, self.candidates, ordering, self.settings, folds, self.aim)


def _stopping_notes(table: Comparison) -> list[str]:
    return [
        f"{name} was stopped after {counted(n_folds, 'fold')}, in which it trailed the best "
        f"model by more than a standard error. --model {name} runs it in full."
        for (_, name), n_folds in table.stopped.items()
    ]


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


def _stage(progress: Progress | None, start: int, stop: int) -> Progress | None:
    """Return a callback that reports one stage as the stretch from `start` to `stop` of 100."""
    if progress is None:
        return None
    return lambda done, total: progress(start + (stop - start) * done // total, 100)
