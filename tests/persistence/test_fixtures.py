"""The model files of every release must go on loading, and predict what they did then."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import ordframe as of
from ordframe import registry

FIXTURES = Path(__file__).parent / "fixtures"
MODELS = sorted(FIXTURES.glob("*/*.model"))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_it_predicts_what_it_did_when_it_was_saved(path):
    expected = json.loads((path.parent / "expected.json").read_text())[path.stem]
    model, queries = of.load(path), of.read(path.parent / "queries.arff")
    assert model.order_.tolist() == ["poor", "fair", "good", "excellent"]
    assert model.predict(queries).tolist() == expected["predicted"]
    np.testing.assert_allclose(model.predict_proba(queries), expected["probabilities"], atol=1e-9)


def test_every_built_in_kind_has_one():
    entries = [*registry.learners.entries(), *registry.wrappers.entries()]
    built_in = {entry.name for entry in entries if entry.origin == "ordframe"}
    assert built_in <= {path.stem for path in MODELS}


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_it_can_be_saved_again_in_the_current_format(path, tmp_path):
    model, queries = of.load(path), of.read(path.parent / "queries.arff")
    of.save(model, tmp_path / "again.model")
    again = of.load(tmp_path / "again.model")
    np.testing.assert_array_equal(again.predict_proba(queries), model.predict_proba(queries))


def test_they_load_in_a_process_that_has_fitted_nothing():
    script = "import sys, ordframe; print(len([ordframe.load(path) for path in sys.argv[1:]]))"
    assert int(subprocess.check_output([sys.executable, "-c", script, *MODELS])) == len(MODELS)
