"""What a command loads as it starts, and what it compiles ahead."""

import subprocess
import sys
from unittest.mock import Mock

import pytest
from numba import njit

from ordframe.analysis import warming


def modules_after(*words):
    script = "import sys; from ordframe.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", script, *words], text=True).split()


def test_a_weka_command_loads_neither_pandas_nor_scipys_statistics(samples):
    words = "weka", "DecisionStump", "-t", samples / "iris.arff"
    modules_after(*words)  # Compiling loads more.
    assert {"pandas", "scipy.stats"}.isdisjoint(modules_after(*words))


def test_scikit_learn_is_whole_after_a_quick_start():
    script = """
from ordframe.runtime.quick_start import import_scikit_learn
import_scikit_learn()
import pandas as pd
from sklearn.preprocessing import StandardScaler
from sklearn.utils.fixes import _mode
scaled = StandardScaler().set_output(transform="pandas").fit_transform(pd.DataFrame({"a": [1, 3]}))
print(scaled["a"].tolist(), _mode([2, 2, 5])[0].tolist())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[-1.0, 1.0] [2]\n"


@pytest.mark.parametrize(("threads", "n_kernels", "n_helpers"), [(2, 2, 1), (2, 0, 0), (1, 1, 0)])
def test_one_helper_starts_if_there_is_compiling_and_a_core_for_it(
    monkeypatch, threads, n_kernels, n_helpers
):
    monkeypatch.setattr(warming.subprocess, "Popen", start := Mock())
    monkeypatch.setattr(warming, "thread_count", lambda: threads)
    with warming.compiling_ahead():
        for _ in range(n_kernels):
            njit(eval("lambda: 1", {"__name__": "ordframe.new_kernel"}))()
    assert start.call_count == start.return_value.wait.call_count == n_helpers


def test_the_helper_runs_without_a_fault():
    assert subprocess.run([sys.executable, "-m", warming.__name__]).returncode == 0
