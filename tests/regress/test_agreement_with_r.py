"""Estimates, errors and tests against the answers that `record_r.py` took from R."""

import json
from pathlib import Path

import numpy as np
import pytest

from clm_peer import ask_ordframe, side_by_side

HERE = Path(__file__).parent
RECORDS = list(map(json.loads, (HERE / "r_answers.jsonl").read_text().splitlines()))


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["name"])
def test_it_agrees_with_r(record):
    request, answer = record["request"], record["answer"]
    fit = ask_ordframe(HERE / "survey.csv", request)
    figures = side_by_side(fit, answer)
    if "redundant" in record["name"]:
        assert fit.redundant == ["region=south"]
    for kind, (ours, theirs) in figures.items():
        np.testing.assert_allclose(ours, theirs, rtol=2e-5, err_msg=kind)
    expected_aic = np.nan if "weights" in request else answer["aic"]
    assert fit.aic == pytest.approx(expected_aic, nan_ok=True)
