"""The one way to run folds: jobs, and the threads, processes or Dask workers that do them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from ordframe.arrays import Batch, Ints
from ordframe.errors import UsageError, one_line
from ordframe.evaluation.folds import Dealer, Fold
from ordframe.evaluation.study import Entrant, Study
from ordframe.evaluation.workers import Processes, on_cluster
from ordframe.learner import layers
from ordframe.metric import Predictions
from ordframe.runtime.threads import (
    blocks,
    library_threads,
    one_blas_thread,
    thread_count,
    thread_map,
)

# A batch holds 16 bytes for each training row of each fold, and models add to that.
_BATCH_ROWS = 2_000_000
# Ctrl-C waits for the jobs that threads have begun, so only short ones go to threads.
_SHORT_JOB_SECONDS = 0.5
# A larger fit keeps the cores busy by itself, and several of them would fill the memory.
_CELLS_FOR_FITS_AT_ONCE = 1_000_000


class Fault(NamedTuple):
    """Why a model gave no predictions."""

    message: str

    @classmethod
    def of(cls, error: BaseException) -> "Fault":
        return cls(
            " ".join(str(error).split()) if isinstance(error, UsageError) else one_line(error)
        )


@dataclass(frozen=True, eq=False)
class Job:
    """One run of folds, for some models that are all batched or for one that is not."""

    entrants: Mapping[str, Entrant]
    dealer: Dealer
    """The folds are dealt when and where the job is done."""
    seed: int
    keep: Callable[[Predictions, list[Ints]], Any]
    """Makes the outcome from the predictions for some folds, given each fold's test rows."""
    is_tolerant: bool = False
    """Whether a model's error becomes a `Fault`, so that the other models can finish."""

    @property
    def is_batched(self) -> bool:
        return all(entrant.is_batched for entrant in self.entrants.values())

    def outcomes(self, study: Study) -> Iterator[tuple[str, Any]]:
        """Yield a model's name and outcome for the next folds, as soon as it is known."""
        rows, folds, entrants = study.rows, self._dealt(study), dict(self.entrants)
        # Batches are small, but have work for every core.
        size = max(_BATCH_ROWS // len(rows), thread_count()) if self.is_batched else 1
        for some in blocks(len(folds), size):
            tests = [test for _, test in folds[some]]
            predict = _predictor(study, folds[some], self.is_batched)
            for name, entrant in list(entrants.items()):
                try:
                    outcome = self.keep(predict(entrant), tests)
                except Exception as error:  # A plugin may raise anything.
                    if not self.is_tolerant:
                        raise
                    outcome = Fault.of(error)
                    del entrants[name]
                yield name, outcome

    def by_fold(self, study: Study) -> Iterator["Job"]:
        return (replace(self, dealer=Dealer(1, given=[fold])) for fold in self._dealt(study))

    def _dealt(self, study: Study) -> Sequence[Fold]:
        return self.dealer.deal(study.rows, self.seed)


Outcomes = list[tuple[str, Any]]
Record = Callable[[Study, Job, str, Any], bool]
"""Takes each outcome, with its study, job and model name, and returns whether more are wanted.

Several threads may call it at once.
"""


def run_jobs(
    work: Sequence[tuple[Study, Job]], record: Record, scheduler: str | None = None
) -> None:
    """Do the jobs on the workers of a Dask scheduler, or else on this machine's cores."""
    if scheduler is not None:
        for (study, job), result in on_cluster(_finish, work, scheduler):
            is_lost = isinstance(result, BaseException)
            for outcome in (
                [(name, Fault.of(result)) for name in job.entrants] if is_lost else result
            ):
                record(study, job, *outcome)
        return
    _run_on_threads([(study, job) for study, job in work if job.is_batched], record)
    processes = Processes()
    series: dict[tuple[Any, ...], list[Job]] = {}
    for study, job in work:
        if not job.is_batched:
            series.setdefault((study, *job.entrants), []).append(job)
    for (study, _), jobs in series.items():
        _run_fold_by_fold(study, jobs, record, processes)


def _run_on_threads(work: list[tuple[Study, Job]], record: Record) -> None:
    """Do the largest jobs in turn on all cores. Once one is short, give the rest a core each."""

    def run(item: tuple[Study, Job]) -> None:
        study, job = item
        for outcome in job.outcomes(study):
            record(study, job, *outcome)

    def size(item: tuple[Study, Job]) -> int:
        rows, job = item[0].rows, item[1]
        return rows.X.size * rows.schema.n_classes * len(job.entrants)

    waiting = iter(sorted(work, key=size, reverse=True))
    for item in waiting:
        start = perf_counter()
        run(item)
        if perf_counter() - start < _SHORT_JOB_SECONDS:
            thread_map(run, waiting)


def _run_fold_by_fold(study: Study, jobs: list[Job], record: Record, processes: Processes) -> None:
    """Do one model's jobs. If it is slow and holds the GIL, its folds go to other processes."""
    parts = (part for job in jobs for part in job.by_fold(study))
    owners = [job for job in jobs for _ in range(job.dealer.n_folds)]
    [entrant], finish = jobs[0].entrants.values(), partial(_finish, study)
    if layers(entrant.model)[-1].releases_gil and study.rows.X.size < _CELLS_FOR_FITS_AT_ONCE:
        results = _in_waves(finish, parts)
    else:
        results = processes.map(finish, parts, len(owners))
    for [(name, outcome)], job in zip(results, owners, strict=True):
        if not record(study, job, name, outcome):
            return


def _in_waves(finish: Callable[[Job], Outcomes], parts: Iterator[Job]) -> Iterator[Outcomes]:
    while wave := list(islice(parts, thread_count())):
        yield from thread_map(finish, wave)


def _finish(study: Study, job: Job) -> Outcomes:
    return list(job.outcomes(study))


def _predictor(
    study: Study, folds: Sequence[Fold], is_batched: bool
) -> Callable[[Entrant], Predictions]:
    """Do what all models share on these folds, and return a function that tries one of them."""
    rows, tested = study.rows, np.concatenate([test for _, test in folds])
    actual, weights = study.reported.codes[tested], rows.weights[tested]
    if is_batched:
        training, queries = [each for each, _ in folds], [rows.X[test] for _, test in folds]
        batch = Batch.of(rows.X, rows.y, rows.weights, rows.schema, training, queries)

    def predict(entrant: Entrant) -> Predictions:
        # Sums by BLAS may depend on its thread count, and a fold must come out the same anywhere.
        with one_blas_thread(), library_threads(0 if is_batched else rows.X.size):
            if is_batched:
                return entrant.predict_batch(study, batch, actual, weights)
            return entrant.fit_and_predict(study, folds[0][0], rows.X[tested], actual, weights)

    return predict
