"""Run an experiment on this machine's cores."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from time import perf_counter

from ordframe.evaluation.answers import answer_fold
from ordframe.evaluation.plan import Plan
from ordframe.evaluation.processes import Processes
from ordframe.evaluation.runs import Protocol, explain
from ordframe.parallel import thread_map

# Ctrl-C waits for the runs that threads have begun, so only short ones go to threads.
_SHORT_RUN_SECONDS = 0.5


def run_locally(plans: Sequence[Plan], protocol: Protocol) -> None:
    """Finish the plans: batched models on threads, and slow plain ones in processes."""
    short_runs = [run for plan in plans for run in _run_until_short(plan, protocol)]
    thread_map(lambda run: _run_batched(*run, protocol), short_runs)
    processes = Processes()
    for plan in plans:
        for name in plan.unbatched():
            _run_unbatched(plan, name, protocol, processes)


def _run_until_short(plan: Plan, protocol: Protocol) -> list[tuple[Plan, int]]:
    """Do runs here, where each spreads over the cores itself. Return the rest if they are short."""
    seeds = [seed for seed in plan.seeds if plan.batched_left(seed)]
    # A resumed run may lack fewer models than later ones, which would make it no fair sample.
    seeds.sort(key=lambda seed: -len(plan.batched_left(seed)))
    for done, seed in enumerate(seeds, start=1):
        start = perf_counter()
        _run_batched(plan, seed, protocol)
        if perf_counter() - start < _SHORT_RUN_SECONDS:
            return [(plan, later) for later in seeds[done:]]
    return []


def _run_batched(plan: Plan, seed: int, protocol: Protocol) -> None:
    if models := plan.batched_left(seed):
        plan.record(seed, protocol.run(plan.task, models, seed))


def _run_unbatched(plan: Plan, name: str, protocol: Protocol, processes: Processes) -> None:
    task, seeds, n_folds = plan.task, plan.seeds_left(name), protocol.n_folds
    folds = (fold for seed in seeds for fold in task.folds(n_folds, seed))
    answer = partial(answer_fold, task, plan.models[name])
    answers = processes.map(answer, folds, len(seeds) * n_folds)
    try:
        for seed in seeds:
            plan.record(seed, [(name, protocol.score(task, islice(answers, n_folds)))])
        next(answers, None)  # Lets joblib see the end of its work.
    except Exception as fault:  # Whatever a plugin raises, the others must finish.
        plan.fail(name, explain(fault))
