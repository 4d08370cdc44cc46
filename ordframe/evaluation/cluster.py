"""Run an experiment on the workers of a Dask scheduler."""

import logging
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import ordframe
from ordframe.errors import UsageError
from ordframe.evaluation.plan import Plan
from ordframe.evaluation.runs import Outcome, Protocol, explain
from ordframe.evaluation.task import Task
from ordframe.learner import BaseLearner
from ordframe.registry import with_registered

_SECONDS_TO_CONNECT = 10


def run_on_cluster(plans: Sequence[Plan], protocol: Protocol, address: str) -> None:
    """Finish the plans. The scheduler gives a lost worker's runs to another."""
    distributed = _import_distributed()
    with _without_client_log(), _connect(distributed, address) as client:
        if not client.nthreads():
            logging.getLogger("ordframe").info("Waiting for a worker to join %s.", address)
        jobs = {}
        for plan in plans:
            task = _share(client, plan.task)
            for seed, models in _jobs(plan):
                work = with_registered(_Job(protocol, models, seed, ordframe.__version__))
                jobs[client.submit(work, task, pure=False)] = plan, seed, list(models)
        for future in distributed.as_completed(jobs, loop=client.loop):
            plan, seed, names = jobs.pop(future)
            if future.cancelled():
                raise UsageError(f"Lost the scheduler at {address}. Start it, and run this again.")
            fault = future.exception()
            plan.record(seed, [(n, explain(fault)) for n in names] if fault else future.result())


@dataclass(frozen=True, eq=False)
class _Job:
    """One run, as a function of the task."""

    protocol: Protocol
    models: Mapping[str, BaseLearner]
    seed: int
    version: str

    def __call__(self, task: Task) -> list[tuple[str, Outcome]]:
        if self.version != ordframe.__version__:
            raise UsageError(
                f"A worker has ordframe {ordframe.__version__}. Install {self.version} on it."
            )
        return self.protocol.run_whole(task, self.models, self.seed)


def _jobs(plan: Plan) -> Iterator[tuple[int, Mapping[str, BaseLearner]]]:
    """Yield a job for each run: of all the batched models together, and of each other alone."""
    for seed in plan.seeds:
        if models := plan.batched_left(seed):
            yield seed, models
    for name, model in plan.unbatched.items():
        for seed in plan.seeds_left(name):
            yield seed, {name: model}


def _share(client: Any, task: Task) -> Any:
    # Scattered data would die with the worker that holds it. This way the scheduler keeps a copy.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(lambda: task, pure=False)


@contextmanager
def _without_client_log() -> Iterator[None]:
    """Hide the tracebacks that Dask logs on losing its scheduler, which we report in one line."""
    log = logging.getLogger("distributed.client")
    was_disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was_disabled


def _import_distributed() -> Any:
    try:
        import distributed
    except ImportError:
        raise UsageError('A scheduler needs Dask: pip install "ordframe[dask]".') from None
    return distributed


def _connect(distributed: Any, address: str) -> Any:
    if not address:  # Dask would start a cluster of its own.
        raise UsageError("The scheduler's address is empty. Give it as tcp://HOST:PORT.")
    try:
        return distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError) as fault:
        raise UsageError(
            f"Cannot reach a Dask scheduler at {address} ({explain(fault)}). "
            "Start one with `dask scheduler`, and give its address as tcp://HOST:PORT."
        ) from fault
