import sys
from pathlib import Path

import pytest
from hypothesis import settings

from ordframe.cli import main
from plugin_site import Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parents[1] / "arff_samples"


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user-cache"))


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Registries of the test's own, in a scratch working folder."""
    monkeypatch.chdir(tmp_path)
    yield Site(tmp_path / "site", monkeypatch)
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.fixture
def cli(capsys):
    """Run a command in this process, and return its exit code, output and error output."""

    def run(*words):
        with pytest.raises(SystemExit) as stop:
            main([str(word) for word in words])
        out, err = capsys.readouterr()
        if isinstance(stop.value.code, str):
            return 1, out, err + stop.value.code
        return stop.value.code or 0, out, err

    return run
