"""Run an experiment on this machine's cores."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from time import perf_counter

from ordframe.evaluation.answers import answer_fold
from ordframe.evaluation.plan import Plan
from ordframe.evaluation.processes import Processes
from ordframe.evaluation.runs import Protocol, explain
from ordframe.runtime.threads import thread_map

# Ctrl-C waits for the runs that threads have begun, so only short ones go to threads.
_SHORT_RUN_SECONDS = 0.5


def run_locally(plans: Sequence[Plan], protocol: Protocol) -> None:
    """Finish the plans: batched models on threads, and slow plain ones in processes."""
    _run_all_batched(plans, protocol)
    processes = Processes()
    for plan in plans:
        for name in plan.unbatched:
            _run_unbatched(plan, name, protocol, processes)


def _run_all_batched(plans: Sequence[Plan], protocol: Protocol) -> None:
    """Do the largest runs in turn, each on all cores. Once one is short, thread the rest."""
    runs = [(plan, seed) for plan in plans for seed in plan.seeds if plan.batched_left(seed)]
    runs.sort(key=lambda run: _size(*run))
    while runs:
        start = perf_counter()
        _run_batched(*runs.pop(), protocol)
        if perf_counter() - start < _SHORT_RUN_SECONDS:
            break
    thread_map(lambda run: _run_batched(*run, protocol), reversed(runs))


def _size(plan: Plan, seed: int) -> tuple[int, int]:
    """Return what orders runs by their work, and equal ones from the last seed to the first."""
    return plan.task.X.size * plan.task.schema.n_classes * len(plan.batched_left(seed)), -seed


def _run_batched(plan: Plan, seed: int, protocol: Protocol) -> None:
    if models := plan.batched_left(seed):
        plan.record(seed, protocol.run(plan.task, models, seed))


def _run_unbatched(plan: Plan, name: str, protocol: Protocol, processes: Processes) -> None:
    task, seeds, n_folds = plan.task, plan.seeds_left(name), protocol.n_folds
    folds = (fold for seed in seeds for fold in task.folds(n_folds, seed))
    answer = partial(answer_fold, task, plan.unbatched[name])
    answers = processes.map(answer, folds, len(seeds) * n_folds)
    for seed in seeds:
        try:
            scores = protocol.score(task, islice(answers, n_folds))
        except Exception as fault:  # Whatever a plugin raises, the others must finish.
            plan.fail(name, explain(fault))
            return
        plan.record(seed, [(name, scores)])
    next(answers, None)  # Lets joblib see the end of its work.
