import os
import socket
import subprocess
import sys

import numpy as np
import pytest
from distributed import LocalCluster

import ordframe as of
from evaluation.toys import NumericOnly, Shares
from ordframe.evaluation import workers as cluster

WORKER = "-m distributed.cli.dask_worker --host 127.0.0.1 --nthreads 1 --no-nanny --no-dashboard"


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A scheduler's address and its two worker processes, all on loopback."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    folder = ["--local-directory", tmp_path_factory.mktemp("dask")]
    # Even without a dashboard the scheduler serves HTTP, by default on a fixed port.
    http = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, host="127.0.0.1", scheduler_kwargs=http) as local:
        command = [sys.executable, *WORKER.split(), *folder, local.scheduler_address]
        workers = [subprocess.Popen(command, env=environment) for _ in range(2)]
        try:
            local.wait_for_workers(2, timeout=120)
            yield local.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_the_command_prints_the_local_results(dask, cli, samples):
    words = ["compare", samples / "mixed.arff", samples / "iris.arff", "--json", "--no-cache"]
    words += ["--model", "stump", "--model", "local:stump", "--metric", "probability_mae"]
    code, remote, _ = cli(*words, "--scheduler", dask[0])
    assert (code, remote) == cli(*words)[:2]
    assert code == 0


def test_results_survive_a_killed_worker(dask, mixed, iris):
    address, workers = dask
    models = ["stump", Shares(pause=0.005), NumericOnly()]

    def kill_part_way(done, total):
        if total // 5 <= done < total:
            workers[0].kill()

    remote = of.compare(models, [iris, mixed], 5, 4, scheduler=address, progress=kill_part_way)
    assert workers[0].wait(timeout=30) != 0
    local = of.compare(models, [iris, mixed], 5, 4)
    assert remote.failures == local.failures != ()
    for metric in ("accuracy", "ranked_probability_score"):
        assert np.array_equal(remote.scores(metric), local.scores(metric), equal_nan=True)


def test_a_scheduler_that_does_not_answer(iris, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(of.UsageError, match="Cannot reach a Dask scheduler"):
            of.compare("stump", iris, scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
