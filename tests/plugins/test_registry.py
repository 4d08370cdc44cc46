import json
import subprocess
import sys

import numpy as np
import pytest
from joblib import Parallel, delayed

import ordframe as of
from ordframe import UsageError, registry

GOOD = '''
class Gap(of.LSM):
    """A gap between
    the classes.

    More detail.
    """

    def __init__(self, power=2, mode="mean"):
        self.power = power

    def separability(self, a, b):
        return float((abs(a.mean(0) - b.mean(0)) ** self.power).sum())

@of.hookimpl
def ordframe_measures():
    return {"gap": Gap}
'''


def hook(result, name="ordframe_measures"):
    return f"@of.hookimpl\ndef {name}():\n    return {result}"


BROKEN = {
    "fails on import": ("import no_such_module", "No module named 'no_such_module'"),
    "has a syntax error": ("def (", "SyntaxError"),
    "exits on import": ("raise SystemExit(3)", "SystemExit: 3"),
    "has no hook": ("", "has no hook"),
    "forgets the mark": ("def ordframe_measures(): return {}", "@ordframe.hookimpl"),
    "misspells a hook": (hook("{}", "ordframe_mesures"), "Did you mean ordframe_measures?"),
    "takes an argument": ("@of.hookimpl\ndef ordframe_measures(register): pass", "register"),
    "raises in a hook": (hook("1 / 0"), "ordframe_measures failed (ZeroDivisionError"),
    "returns nothing": (hook("None"), "returned NoneType"),
    "returns a list": (hook("[of.LSM]"), "returned list"),
    "returns an instance": (hook("{'x': object()}"), "must be a class"),
    "returns another kind": (hook("{'x': dict}"), "must be a subclass of ordframe.LSM"),
    "returns an abstract class": (hook("{'x': of.LSM}"), "must define separability"),
    "points nowhere": (hook("{'x': 'nowhere:Gap'}"), "failed to load from nowhere:Gap"),
    "has an untypable name": (hook("{'a:b': 'm:C'}"), "cannot be typed"),
    "has a number for a name": (hook("{3: 'm:C'}"), "cannot be typed"),
    "takes a built-in name": (hook("{'dr': 'm:C'}"), "'dr' is taken by ordframe"),
    "offers a learner as a wrapper": (
        hook("{'x': 'ordframe_learners.weka_learners:ZeroR'}", "ordframe_wrappers"),
        "must take a `learner` parameter",
    ),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_plugin_is_reported_and_harms_no_other(site, fault):
    source, message = BROKEN[fault]
    site.install("a-broken", source)
    site.install("good", GOOD)
    [problem] = registry.problems()
    assert problem.origin == "a-broken"
    assert message in problem.message
    assert registry.measures.get("gap").__module__ == "good"
    assert registry.measures.get("dr").__module__ == "ordframe_measures.centroids"


def test_the_built_in_plugins_have_no_problem(site):
    assert registry.problems() == []


def test_the_sound_parts_of_a_broken_plugin_still_work(site):
    site.install("partly", f"{GOOD}\n{hook('1 / 0', 'ordframe_learners')}")
    assert "gap" in registry.measures.names()


def test_a_name_that_two_plugins_want_is_never_shadowed_silently(site, caplog):
    site.install("second", GOOD)
    site.install("first", GOOD)
    assert registry.measures.get("gap").__module__ == "first"
    registry.measures.names()
    [warning] = caplog.messages
    assert warning.startswith("Plugin second: The measure name 'gap' is taken by first")


def test_a_class_named_as_text_fails_only_when_used_and_names_its_plugin(site):
    site.install("lazy", hook("{'x': 'nowhere:Gap'}"))
    assert "x" in registry.measures.names()
    with pytest.raises(UsageError, match="Plugin lazy: The measure 'x' failed to load"):
        registry.measures.get("x")


def test_a_plugin_may_use_a_built_in_while_it_loads(site):
    source = "from ordframe import registry\nclass Mine(registry.measures.get('dr')): pass\n"
    site.install("derived", source + hook("{'mine': Mine}"))
    assert issubclass(registry.measures.get("mine"), registry.measures.get("dr"))


def test_an_interrupted_load_starts_again(site):
    site.install("slow", "raise KeyboardInterrupt")
    with pytest.raises(KeyboardInterrupt):
        registry.measures.names()
    (site.folder / "slow.py").write_text(f"import ordframe as of\n{GOOD}")
    assert registry.problems() == []
    assert "gap" in registry.measures.names()


def test_an_unknown_name_gets_a_guess_and_the_known_names():
    with pytest.raises(UsageError, match=r"Did you mean 'reptree'\?.*stump"):
        registry.learners.get("reptre")


def test_create_passes_options_and_explains_wrong_ones(site):
    site.install("good", GOOD)
    assert registry.measures.create("gap(power=3)").power == 3
    with pytest.raises(UsageError, match="Did you mean 'power'"):
        registry.measures.create("gap(powr=3)")
    with pytest.raises(UsageError, match="dr takes no options"):
        registry.measures.create("dr(k=3)")


def define_measure():
    class Notebook(of.LSM):
        def separability(self, a, b):
            return float(abs(a.mean() - b.mean()))

    return Notebook


def test_a_registered_class_works_by_name(site):
    registry.measures.register("mine", define_measure())
    found = of.detect([[0.0], [9], [2]], [1, 2, 3], measure="mine", scale="none", resamples=0)
    assert found.matrix.tolist() == [[0, 9, 2], [9, 0, 7], [2, 7, 0]]


def test_a_cell_can_run_again_but_another_class_cannot_take_the_name(site):
    registry.measures.register("mine", define_measure())
    registry.measures.register("mine", redefined := define_measure())
    assert registry.measures.get("mine") is redefined
    for name in "mine", "dr":
        with pytest.raises(UsageError, match="is taken by"):
            registry.measures.register(name, registry.measures.get("centroid"))
    registry.measures.unregister("mine")
    assert "mine" not in registry.measures.names()
    with pytest.raises(UsageError, match="No measure was registered as 'dr'"):
        registry.measures.unregister("dr")


def test_plugins_lists_origin_summary_parameters_and_problems(site, cli):
    site.install("good", GOOD)
    site.install("bad", "print('hello')\n" + hook("{'x': 'nowhere:Gap'}"))
    listing = json.loads(cli("plugins", "--json")[1])
    code, out, _ = cli("plugins")
    assert code == 0
    assert "gap (from good)\n      A gap between the classes.\n" in out
    assert "Options: power=2, mode=mean" in out
    assert "bad: The measure 'x' failed to load" in out
    [gap] = [entry for entry in listing["measures"] if entry["origin"] != "ordframe"]
    assert gap["parameters"] == {"power": 2, "mode": "mean"}
    assert [problem["origin"] for problem in listing["problems"]] == ["bad"]


def test_listing_names_imports_no_heavy_library():
    script = (
        "import sys; from ordframe import registry\n"
        "[kind.names() for kind in registry.REGISTRIES]; registry.measures.get('dr')\n"
        "print(sorted({'sklearn', 'numba', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_a_registered_class_reaches_worker_processes(site):
    def score_by_name(name):
        return registry.measures.create(name).separability(np.zeros((1, 1)), np.full((1, 1), 3))

    registry.measures.register("mine", define_measure())
    work = delayed(registry.with_registered(score_by_name))
    assert Parallel(n_jobs=2, backend="loky")([work("mine")]) == [3]
