import json

import pytest

import ordframe as of
from filters.weka_cases import FILES, HERE, SETTINGS, Bench, digest

RECORDED = json.loads((HERE / "recorded.json").read_text())
CLASSES = sorted({case.split()[0] for cases in RECORDED.values() for case in cases})


@pytest.fixture(scope="module")
def benches(tmp_path_factory):
    return {name: Bench(*file, tmp_path_factory.mktemp(name)) for name, file in FILES.items()}


@pytest.mark.parametrize("class_name", CLASSES)
def test_results_are_wekas(class_name, benches, cli):
    for name, bench in benches.items():
        for case, wanted in RECORDED[name].items():
            if case.split()[0] == class_name:
                code, printed, error = cli("weka", *bench.words(case))
                assert code == 0, f"{name}: {case}: {error}"
                assert digest(case, printed, bench.outputs) == wanted, f"{name}: {case}"


def test_every_filter_is_recorded():
    declared = {name for name in of.registry.weka_classes.names() if ".filters." in name}
    assert declared == set(SETTINGS) <= set(CLASSES)
