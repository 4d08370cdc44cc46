"""A saved run is reused only if the code that made it is the code that would run now."""

import errno
import importlib
import os
import py_compile
import subprocess
import sys
from pathlib import Path

import pytest

import ordframe as of
from evaluation.toys import Shares
from ordframe.evaluation import code, workers
from ordframe.runtime import imports

MODEL = """
import numpy as np
from evaluation.toys import Shares
{at_import}
class Mine(Shares):
    def _predict_proba(self, X):
        {at_use}
        return np.eye(3)[[choice] * len(X)]
"""
PLAIN = MODEL.format(at_import="from helper import choice", at_use="")
IMPORTS = {
    "helper.py": [
        ("from helper import choice", ""),
        ("", "from helper import choice"),
        ("from middle import choice", ""),
        ("import importlib", "choice = importlib.import_module('helper').choice"),
    ],
    "kit/inner.py": [("from kit import choice", "")],
    "bare/inner.py": [("", "from bare.inner import choice")],
    "colorsys.py": [("from colorsys import choice", "")],
}


@pytest.fixture
def write(site, monkeypatch):
    monkeypatch.setenv("ORDFRAME_THREADS", "1")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)

    def write_file(name, text):
        path = site.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        importlib.invalidate_caches()
        return path

    write_file("helper.py", "choice = 0")
    write_file("middle.py", "from helper import *")
    write_file("kit/__init__.py", "from .inner import choice")
    write_file("mine.py", PLAIN)
    return write_file


@pytest.fixture
def restart(site):
    """Forget the test's modules, as a new process would."""

    def forget():
        for file in site.folder.rglob("*.py"):
            imports._witness.first_content.pop(str(file), None)
        for name, module in list(sys.modules.items()):
            if name == "bare" or str(vars(module).get("__file__")).startswith(str(site.folder)):
                del sys.modules[name]

    yield forget
    sys.modules.pop("bare", None)


@pytest.fixture
def run(iris, tmp_path):
    """Return a function that gives the class that a model chose, and whether it was fitted."""

    def compare(model=None, **options):
        before, model = Shares.fits, model or importlib.import_module("mine").Mine()
        table = of.compare(model, iris, 1, 2, cache=tmp_path / "cache", **options)
        [scores] = table.results.values()
        return int(scores.confusions.sum(axis=(0, 1)).argmax()), Shares.fits > before

    return compare


@pytest.mark.parametrize(
    ("helper", "lines"), [(helper, lines) for helper in IMPORTS for lines in IMPORTS[helper]]
)
def test_an_edit_to_anything_that_a_model_imports_is_seen(write, restart, run, helper, lines):
    write("mine.py", MODEL.format(at_import=lines[0], at_use=lines[1]))
    for choice in (1, 2):
        write(helper, f"choice = {choice}")
        assert [run(), run()] == [(choice, True), (choice, False)]
        restart()
        assert run() == (choice, False)
        restart()


@pytest.mark.parametrize("is_reloaded", [False, True])
def test_code_that_is_edited_after_its_import_is_not_saved(write, restart, run, is_reloaded):
    importlib.import_module("mine")
    write("helper.py", "choice = 1")
    if is_reloaded:  # The model still holds the value that it imported.
        importlib.reload(sys.modules["helper"])
    assert run() == (0, True)
    restart()
    assert run() == (1, True)


def test_code_that_is_edited_during_an_experiment_is_not_saved(write, restart, run, monkeypatch):
    write("mine.py", MODEL.format(at_import="", at_use="from helper import choice"))
    with monkeypatch.context() as patch:
        fit = Shares._fit
        patch.setattr(Shares, "_fit", lambda *given: [write("helper.py", "choice=1"), fit(*given)])
        assert run() == (1, True)
    write("helper.py", "choice = 0")
    restart()
    assert run() == (0, True)


def test_a_setting_that_is_changed_in_a_module_is_seen(write, run):
    assert run() == (0, True)
    sys.modules["mine"].choice = 2
    assert run() == (2, True)


def test_settings_that_are_read_on_import_are_seen(write, restart, run):
    reading = "import json\nwith open('site/knobs.json') as file: knobs = json.load(file)"
    write("mine.py", MODEL.format(at_import=reading, at_use="choice = knobs['choice']"))
    for choice in (1, 2):
        write("knobs.json", f'{{"choice": {choice}}}')
        assert [run(), run()] == [(choice, True), (choice, False)]
        restart()


def test_old_bytecode_is_not_saved_under_the_new_source(write, restart, run):
    helper = write("helper.py", "def choose(): return 0")
    write("mine.py", MODEL.format(at_import="import helper", at_use="choice = helper.choose()"))
    mode, status = py_compile.PycInvalidationMode.TIMESTAMP, helper.stat()
    bytecode = py_compile.compile(helper, invalidation_mode=mode)
    write("helper.py", "def choose(): return 1")
    os.utime(helper, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert run() == (0, True)
    Path(bytecode).unlink()
    restart()
    assert run() == (1, True)


def test_a_computed_import_is_never_reused(write, run, caplog):
    write("mine.py", MODEL.format(at_import="", at_use="choice = __import__('helper'[:]).choice"))
    assert [run(), run()] == [(0, True), (0, True)]
    assert "settled only as it runs" in caplog.text


def test_a_missing_optional_import_does_not_prevent_reuse(write, run):
    write("mine.py", f"try: import not_installed\nexcept ImportError: pass\n{PLAIN}")
    assert [run(), run()] == [(0, True), (0, False)]


def test_a_worker_with_older_code_has_no_run_saved(write, run, monkeypatch, caplog):
    importlib.import_module("mine")
    stale = code.Code(frozenset({"mine"}), "the digest in the process that sent the work")
    assert not stale.is_current()
    monkeypatch.setattr(code.Code, "is_current", lambda self: False)
    assert [run(), run()] == [(0, True), (0, True)]
    assert "differs on a worker" in caplog.text


def test_runs_from_other_processes_are_saved(iris, tmp_path, monkeypatch):
    monkeypatch.setenv("ORDFRAME_THREADS", "2")
    monkeypatch.setattr(workers.Processes, "_repays", lambda *_: True)
    before = Shares.fits
    for _ in range(2):
        of.compare(Shares(), iris, 1, 4, cache=tmp_path)
    assert Shares.fits - before == 1


def test_only_a_module_that_is_as_it_was_imported_is_saved(write, samples, tmp_path):
    write("other.py", MODEL.format(at_import="choice = 1", at_use=""))
    script = f"""
import helper, other, pathlib, sys
pathlib.Path(helper.__file__).write_text("choice = 2")
import mine, ordframe as of
class InScript(other.Mine): pass
for name, model in dict(edited=mine.Mine, script=InScript, intact=other.Mine).items():
    of.compare(model(), {str(samples / "iris.arff")!r}, 1, 2, cache=name)
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, write("script.py", script)], env=environment, check=True)
    saved = [len(list((tmp_path / name).iterdir())) for name in ("edited", "script", "intact")]
    assert saved == [0, 0, 1]


@pytest.mark.parametrize("method", ["mkdir", "open"])
def test_a_full_disk_does_not_lose_the_experiment(iris, tmp_path, monkeypatch, caplog, method):
    works = getattr(Path, method)

    def fails_in_the_cache(path, *given, **options):
        if path.is_relative_to(tmp_path):
            raise OSError(errno.ENOSPC, "No space left on device")
        return works(path, *given, **options)

    monkeypatch.setattr(Path, method, fails_in_the_cache)
    found = of.compare(Shares(), iris, 2, 2, cache=tmp_path / "cache")
    assert (found.scores() == of.compare(Shares(), iris, 2, 2).scores()).all()
    assert caplog.text.count("not kept") == 1
