"""`verify` and `new-plugin`."""

import json
import sys
from pathlib import Path

import pytest

from ordframe import registry

LOPSIDED = """
import ordframe as of

class Lopsided(of.LSM):
    def __init__(self, tilt=1):
        self.tilt = tilt

    def separability(self, a, b):
        print("debugging")
        return abs(a.mean() - b.mean()) * (1 + self.tilt * len(a))

class Unfinished(of.LSM):
    pass

class Unrelated:
    pass
"""


@pytest.fixture
def files(site):
    Path("lopsided.py").write_text(LOPSIDED)
    Path("broken.py").write_text("import no_such_module")
    Path("empty.py").touch()


def test_verify_gives_a_line_per_check(cli, files):
    code, out, _ = cli("verify", "dr", "--examples", 10)
    assert code == 0
    assert "  ok      P0\n  ok      P1\n  ok      P2\n" in out
    assert "  yes     scale invariant\n" in out


def test_a_failure_shows_the_axiom_and_code_that_reproduces_it(cli, files):
    code, out, _ = cli("verify", "lopsided.py:Lopsided", "--examples", 10)
    assert code == 1
    assert "  FAILED  P2\n" in out
    assert "P2: Swapping the two classes changes nothing." in out
    script = out.split("paste this into Python:")[1].split("1 of 13 checks failed")[0]
    with pytest.raises(AssertionError, match="but separability") as caught:
        exec(script, {})
    assert str(caught.value) in out
    assert not Path(".hypothesis").exists()


def test_json_is_seeded_and_free_of_the_plugins_own_output(cli, files):
    words = "verify", "lopsided.py:Lopsided", "--json", "--examples", 10, "--seed", 3
    out = cli(*words)[1]
    assert cli(*words)[1] == out
    result = json.loads(out)
    [failure] = [check for check in result["checks"] if check["status"] == "failed"]
    assert (result["passed"], result["seed"], failure["name"]) == (False, 3, "P2")
    assert sorted(map(len, failure["counterexample"].values())) == [1, 2]


def test_a_class_in_a_file_takes_options(cli, files):
    assert cli("verify", "lopsided.py:Lopsided(tilt=0)", "--examples", 10)[0] == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["drr"], "Did you mean 'dr'?"),
        (["accuracy", "--kind", "measure"], "Unknown measure"),
        (["dr", "--kind", "learner"], "Unknown learner 'dr'"),
        (["dr", "--examples", 0], "Ask for 1 to"),
        (["dr(k=3)"], "takes no options"),
        (["nowhere.py:Gap"], "There is no file nowhere.py"),
        (["broken.py:Gap"], "No module named 'no_such_module'"),
        (["empty.py"], "defines no class"),
        (["lopsided.py"], "Name a class"),
        (["lopsided.py:Lopsidd"], "Did you mean 'Lopsided'?"),
        (["lopsided.py:Unfinished"], "must define separability"),
        (["lopsided.py:Unrelated"], "must be a subclass of ordframe.LSM or"),
    ],
)
def test_verify_refuses_in_one_line(cli, files, words, message):
    code, out, err = cli("verify", *words)
    assert (code, out) == (1, "")
    assert message in err
    assert "\n" not in err.strip()


def test_a_file_may_import_from_its_own_package(cli, files):
    Path("src/gaps/inner").mkdir(parents=True)
    Path("src/gaps/__init__.py").write_text("NO_TILT = 0")
    Path("src/gaps/inner/__init__.py").touch()
    Path("src/gaps/base.py").write_text(Path("lopsided.py").read_text())
    Path("src/gaps/inner/level.py").write_text(
        "from gaps import NO_TILT\n"
        "from ..base import Lopsided\n"
        "class Level(Lopsided):\n"
        "    def __init__(self): super().__init__(NO_TILT)\n"
    )
    code, out, _ = cli("verify", "src/gaps/inner/level.py:Level", "--examples", 10)
    assert (code, out.splitlines()[-1]) == (0, "No check failed.")


def test_a_name_that_both_kinds_have_needs_the_kind(cli, site):
    registry.measures.register("stump", registry.measures.get("dr"))
    assert "--kind" in cli("verify", "stump")[2]
    assert "a measure" in cli("verify", "stump", "--kind", "measure", "--examples", 2)[1]


def test_verify_without_hypothesis_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "hypothesis", None)
    monkeypatch.delitem(sys.modules, "ordframe.testing", raising=False)
    monkeypatch.delattr("ordframe.testing", raising=False)
    assert "pip install 'ordframe[testing]'" in cli("verify", "dr")[2]


@pytest.mark.parametrize("kind", ["measure", "learner", "wrapper", "filter", "metric"])
def test_a_new_plugin_registers_and_passes_its_own_tests(cli, site, kind):
    assert cli("new-plugin", "My_Idea", "--kind", kind)[0] == 0
    site.install_project(Path("My_Idea").resolve())
    assert "my-idea (from ordframe-my-idea)" in cli("plugins")[1]
    assert pytest.main(["-q", "-p", "no:cacheprovider", "My_Idea"]) == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["dr"], "is taken"),
        (["learners"], "installed already"),
        (["3d"], "Start with a letter"),
        (["mine", "--kind", "lerner"], "Did you mean 'learner'?"),
        (["work"], "already exists"),
    ],
)
def test_new_plugin_refuses_and_writes_nothing(cli, site, words, message):
    Path("work").mkdir()
    Path("work/README.md").write_text("precious")
    before = sorted(Path().rglob("*"))
    code, _, err = cli("new-plugin", *words)
    assert code == 1
    assert message in err
    assert sorted(Path().rglob("*")) == before
    assert Path("work/README.md").read_text() == "precious"
