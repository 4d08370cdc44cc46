"""Compare models on data sets, over repeated folds."""

import logging
import os
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ordframe.arrays import Ints
from ordframe.data import Dataset
from ordframe.errors import UsageError
from ordframe.evaluation.cache import Cache, Journal
from ordframe.evaluation.code import Code
from ordframe.evaluation.comparison import Comparison, Failure
from ordframe.evaluation.fold_scores import Design, FoldScores
from ordframe.evaluation.folds import Dealer
from ordframe.evaluation.jobs import Fault, Job, run_jobs
from ordframe.evaluation.plugin import BUILT_IN, find_metric
from ordframe.evaluation.racing import is_hopeless
from ordframe.evaluation.study import Entrant, Study, build, load
from ordframe.learner import BaseLearner
from ordframe.metric import ConfusionMetric, Metric, Predictions
from ordframe.parameters import check_whole
from ordframe.runtime.files import FilePath
from ordframe.specs import describe

MAX_CONFUSION_CELLS = 50_000_000

_log = logging.getLogger("ordframe")


def compare(
    models: Any,
    datasets: Any,
    runs: int = 10,
    folds: Any = 10,
    seed: int = 1,
    *,
    order: Any = None,
    metric: str | None = None,
    costs: Any = None,
    metrics: Sequence[str] = (),
    stoppable: Collection[str] = (),
    cache: FilePath | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Comparison:
    """Cross-validate each model on each data set `runs` times, as Weka's Experimenter does.

    `models` holds specs or estimators, and `datasets` holds `Dataset`s or paths. Either may be a
    dictionary from names of your choice. `folds`, `order` and `costs` are as for `cross_validate`;
    "all" or a splitter makes one run. Models without a decision of their own use the one that suits
    `metric`. Every built-in metric is available afterwards; name a plugin's in `metrics`.

    `stoppable` names slow models. One of them is `stopped` if its first folds trail those
    of a model that has finished.

    Finished runs are kept in the folder `cache`, and are reused while the data, the model and
    their code stay the same. `scheduler` is the address of a Dask scheduler. A model that fails on
    a data set is listed in the result's `failures`, and the others finish.
    """
    check_whole("runs", runs, 1)
    specs = _named("model", models, describe)
    learners = [build(spec, order) for spec in specs.values()]
    studies = [
        Study.of(replace(data, source_name=name), learners, order, metric, costs)
        for name, data in _loaded(datasets, order).items()
    ]
    dealers = {study: Dealer.of(study.rows, folds, seed) for study in studies}
    n_folds = _common_count(dealers.values())
    runs = runs if dealers[studies[0]].is_repeatable else 1
    for study in studies:
        _check_size(study, runs, n_folds)
    asked = [*_several(metrics), *filter(None, [metric])]
    measured = _measured(asked, has_order=any(study.reported.has_order for study in studies))
    seeds = range(seed, seed + runs)
    saved = None if cache is None else Cache(cache, dealers, measured)
    ledger = _Ledger(
        seeds, n_folds, len(studies) * len(learners) * runs, saved, progress, stoppable
    )
    work = []
    for study in studies:
        aimed = {name: study.model_for(spec, order) for name, spec in specs.items()}
        for each_seed, entrants in ledger.enter(study, aimed):
            keep = partial(_scored, measured, ledger.code_of(study, entrants))
            work.append((study, Job(entrants, dealers[study], each_seed, keep, True)))
    if saved and ledger.n_reused:
        _log.info("Reusing %d of %d runs from %s.", ledger.n_reused, ledger.n_runs, saved.folder)
    run_jobs(work, ledger.record, scheduler)
    return _comparison(dealers, tuple(specs), ledger)


class _Part(NamedTuple):
    """The scores of some folds, and the code that their process was sure to be running."""

    scores: FoldScores
    vouched: set[Code]


def _scored(
    metrics: Mapping[str, Metric], code: set[Code], found: Predictions, tests: list[Ints]
) -> _Part:
    scores = FoldScores.measure(metrics, found, tests)
    return _Part(scores, {each for each in code if each.is_current()})


class _Ledger:
    """The runs that are finished, under way or given up, by data set and model."""

    def __init__(
        self,
        seeds: range,
        n_folds: int,
        n_runs: int,
        cache: Cache | None,
        progress: Callable[[int, int], None] | None,
        stoppable: Collection[str],
    ) -> None:
        self.seeds, self.n_folds, self.n_runs, self.n_reused = seeds, n_folds, n_runs, 0
        self.finished: dict[tuple[str, str], dict[int, FoldScores]] = defaultdict(dict)
        self.failures: dict[tuple[str, str], str] = {}
        self.stopped: dict[tuple[str, str], int] = {}
        self._stoppable = stoppable
        self._parts: dict[tuple[str, str, int], list[_Part]] = defaultdict(list)
        self._journals: dict[tuple[str, str], Journal] = {}
        self._cache, self._progress, self._n_settled = cache, progress, 0
        self._lock = threading.Lock()

    def enter(
        self, study: Study, learners: Mapping[str, BaseLearner]
    ) -> Iterator[tuple[int, dict[str, Entrant]]]:
        """Take a data set's saved runs from the cache, and yield each job's seed and models."""
        entrants = {}
        for name, learner in learners.items():
            key = study.rows.name, name
            try:
                entrants[name] = Entrant.of(learner, study)
            except UsageError as error:
                self._fail(key, Fault.of(error))
                continue
            if journal := self._cache and self._cache.journal(study, learner):
                self._journals[key], self.finished[key] = journal, journal.read(self.seeds)
                self.n_reused += len(self.finished[key])
                self._advance(len(self.finished[key]))
        for seed in self.seeds:
            left = [name for name in entrants if seed not in self.finished[study.rows.name, name]]
            if batched := {name: entrants[name] for name in left if entrants[name].is_batched}:
                yield seed, batched
            yield from ((seed, {name: entrants[name]}) for name in left if name not in batched)

    def code_of(self, study: Study, names: Iterable[str]) -> set[Code]:
        """Return the code of those models whose runs are to be saved."""
        journals = (self._journals.get((study.rows.name, name)) for name in names)
        return {journal.code for journal in journals if journal}

    def record(self, study: Study, job: Job, name: str, outcome: _Part | Fault) -> bool:
        """Take the scores of a run's next few folds or its fault, and say whether to go on."""
        key = study.rows.name, name
        with self._lock:
            if isinstance(outcome, Fault):
                self._fail(key, outcome)
            elif not self._is_given_up(key):
                parts = self._parts[*key, job.seed]
                parts.append(outcome)
                n_done = sum(len(part.scores.confusions) for part in parts)
                if n_done == self.n_folds:
                    self._finish(key, job.seed, self._parts.pop((*key, job.seed)))
                elif self._trails(study, name, job.seed):
                    self.stopped[key] = n_done
                    self._advance(len(self.seeds))
            return not self._is_given_up(key)

    def _is_given_up(self, key: tuple[str, str]) -> bool:
        return key in self.failures or key in self.stopped

    def _trails(self, study: Study, name: str, seed: int) -> bool:
        if name not in self._stoppable or seed != self.seeds[0]:
            return False
        own = [part.scores for part in self._parts[study.rows.name, name, seed]]
        runs = (each for key, each in self.finished.items() if key[0] == study.rows.name)
        return is_hopeless(study, own, [each[seed] for each in runs if seed in each])

    def _finish(self, key: tuple[str, str], seed: int, parts: list[_Part]) -> None:
        scores = FoldScores.joined([part.scores for part in parts])
        if self._cache and (journal := self._journals.get(key)):
            is_vouched = all(journal.code in part.vouched for part in parts)
            self._cache.keep(journal, seed, scores, is_vouched=is_vouched)
        self.finished[key][seed] = scores
        self._advance(1)

    def _fail(self, key: tuple[str, str], fault: Fault) -> None:
        if key not in self.failures:
            self.failures[key] = fault.message
            self._advance(len(self.seeds) - len(self.finished[key]))

    def _advance(self, n_runs: int) -> None:
        self._n_settled += n_runs
        if self._progress and n_runs:
            self._progress(self._n_settled, self.n_runs)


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


def _common_count(dealers: Iterable[Dealer]) -> int:
    counts = {dealer.n_folds for dealer in dealers}
    if len(counts) > 1:
        raise UsageError(
            f"The data sets would have from {min(counts):,} to {max(counts):,} folds, and one "
            "table needs one number. Give a number of folds, or compare on each by itself."
        )
    return counts.pop()


def _check_size(study: Study, runs: int, n_folds: int) -> None:
    n_classes = len(study.reported)
    if runs * n_folds > (most := MAX_CONFUSION_CELLS // n_classes**2):
        raise UsageError(
            f"{runs:,} runs of {n_folds:,} folds are past the limit for {n_classes} classes. "
            f"Ask for at most {most:,} folds in all."
        )


def _measured(extra: Sequence[str], *, has_order: bool) -> dict[str, Metric]:
    """Return the metrics that cannot be had from the confusion matrices afterwards."""
    metrics = {name: find_metric(name) for name in BUILT_IN}
    metrics |= {name: find_metric(name, has_order=has_order) for name in extra}
    return {name: each for name, each in metrics.items() if not isinstance(each, ConfusionMetric)}


def _comparison(
    dealers: Mapping[Study, Dealer], models: tuple[str, ...], ledger: _Ledger
) -> Comparison:
    studies = list(dealers)
    keys = [(study.rows.name, model) for study in studies for model in models]
    failures = tuple(Failure(*key, ledger.failures[key]) for key in keys if key in ledger.failures)
    if len(failures) == len(keys):
        raise UsageError(str(failures[0]))
    for failure in failures:
        _log.warning("%s", failure)
    notes = [
        f"{study.rows.name}: {note}"
        for study, dealer in dealers.items()
        for note in (*study.rows.notes, *dealer.notes(study.rows))
    ]
    return Comparison(
        models=models,
        datasets=tuple(study.rows.name for study in studies),
        runs=len(ledger.seeds),
        folds=ledger.n_folds,
        seed=ledger.seeds[0],
        has_order=tuple(study.reported.has_order for study in studies),
        designs=tuple(Design.of(study.rows, dealers[study], ledger.seeds) for study in studies),
        results={
            key: FoldScores.joined([ledger.finished[key][seed] for seed in ledger.seeds])
            for key in keys
            if key not in ledger.failures and key not in ledger.stopped
        },
        failures=failures,
        stopped=ledger.stopped,
        costs=tuple(study.costs for study in studies),
        notes=tuple(dict.fromkeys([*notes, *(n for study in studies for n in study.aim.notes)])),
    )
