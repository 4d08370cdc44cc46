import os
import signal
import subprocess
import sys
from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest

import ordframe as of
from evaluation.toys import Shares
from ordframe import registry

COMMAND_WITH_PLUGIN = """
from evaluation.toys import Shares
from ordframe import cli, registry
registry.learners.register("shares", Shares)
cli.main()
"""


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    """Fits are counted in this process, so none may move to another."""
    monkeypatch.setenv("ORDFRAME_THREADS", "1")


@pytest.fixture
def fits(tmp_path):
    """Return a function that runs a cached experiment and counts the fits that it took."""

    def run(data, model=None, runs=2, folds=3, **options):
        before = Shares.fits
        of.compare(model or Shares(), data, runs, folds, cache=tmp_path / "cache", **options)
        return Shares.fits - before

    return run


@pytest.mark.skipif(os.name != "posix", reason="SIGKILL")
def test_a_killed_command_resumes_with_identical_results(cli, samples):
    words = ["compare", samples / "mixed.arff", "--model", "stump", "--model", "shares", "--json"]
    environment = os.environ | {"KILL_AT_FIT": "45", "PYTHONPATH": os.pathsep.join(sys.path)}
    killed = subprocess.run([sys.executable, "-c", COMMAND_WITH_PLUGIN, *words], env=environment)
    assert killed.returncode == -signal.SIGKILL
    registry.learners.register("shares", Shares)
    try:
        before = Shares.fits
        code, resumed, _ = cli(*words)
        assert (code, Shares.fits - before) == (0, 60)
        assert resumed == cli(*words, "--no-cache")[1]
    finally:
        registry.learners.unregister("shares")


def test_ctrl_c_keeps_what_was_finished(fits, iris):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fits(iris, runs=3, progress=interrupt)
    assert fits(iris, runs=3) == 6


def test_saved_results_are_exact(mixed, tmp_path):
    first, again = (of.compare("naive-bayes", mixed, 2, cache=tmp_path) for _ in range(2))
    for metric in ("kappa", "ranked_probability_score"):
        assert np.array_equal(first.scores(metric), again.scores(metric))


def test_only_missing_runs_are_done(fits, iris):
    assert fits(iris) == 6
    assert fits(replace(iris, source_name="renamed")) == 0
    assert fits(iris, runs=3) == 3
    assert fits(iris, seed=3) == 3


def test_any_change_of_data_model_or_folds_is_done_afresh(fits, iris):
    fits(iris)
    values = iris.values.copy()
    values[77, 1] += 1e-9
    for changed in (
        replace(iris, cells=values),
        replace(iris, weights=2 * iris.weights),
        iris.with_order(iris.classes[::-1]),
        iris.take(slice(None, None, -1)),
    ):
        assert fits(changed) == 6
    assert fits(iris, Shares(pause=1e-9)) == 6
    assert fits(iris, folds=2) == 4


def test_an_edited_plugin_is_done_afresh(fits, iris, tmp_path, monkeypatch):
    source = tmp_path / "my_plugin.py"
    source.write_text("from evaluation.toys import Shares\nclass Mine(Shares): pass\n")
    monkeypatch.syspath_prepend(tmp_path)
    model = of.OneVsAllClassifier(import_module("my_plugin").Mine())
    assert [fits(iris, model), fits(iris, model)] == [18, 0]
    source.write_text(source.read_text() + "EDITED = True\n")
    assert fits(iris, model) == 18


def test_a_model_whose_code_cannot_be_found_is_never_reused(fits, iris):
    class Unnamed(Shares):
        pass

    assert [fits(iris, Unnamed()), fits(iris, Unnamed())] == [6, 6]


@pytest.mark.parametrize("damage", [lambda raw: raw[:-20], lambda raw: raw[:-5] + b"7" + raw[-5:]])
def test_a_damaged_run_is_done_again(fits, iris, tmp_path, damage):
    fits(iris)
    [journal] = (tmp_path / "cache").iterdir()
    journal.write_bytes(damage(journal.read_bytes()))
    assert [fits(iris), fits(iris)] == [3, 0]


def test_a_cache_that_cannot_be_made(cli, samples, tmp_path, monkeypatch, caplog):
    (tmp_path / "file").touch()
    words = ["compare", samples / "iris.arff", "--model", "stump"]
    code, _, error = cli(*words, "--cache", tmp_path / "file")
    assert (code, "Cannot keep finished runs" in error) == (1, True)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert cli(*words)[0] == 0
    assert "cannot be resumed" in caplog.text
