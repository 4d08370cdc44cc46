"""What `verify` passes, `detect` can use: the two share one tolerance."""

import re

import numpy as np
import pytest

import ordframe as of
from literature import MEASURES, Formula, bhattacharyya_by_det, energy, mmd
from ordframe.testing import check_measure, verify


@pytest.mark.parametrize("function", MEASURES)
def test_a_measure_from_the_literature_passes_and_runs_in_detect(function, samples):
    measure = Formula(function)
    assert check_measure(measure, examples=10).traits["grows with separation"].status == "yes"
    assert of.detect(samples / "esl.arff", measure=measure, resamples=1).matrix.shape == (9, 9)
    y = np.arange(60) % 3
    X = np.random.default_rng(0).normal(y[:, None], 1, (60, 200))
    assert np.isfinite(of.detect(X, y, measure=measure, resamples=1).matrix).all()


def test_a_determinant_fails_on_200_columns_and_the_repair_is_named():
    [failure] = verify(Formula(bhattacharyya_by_det), examples=10).failures
    assert failure.check.name == "never NaN"
    assert failure.counterexample["a"].shape[1] == 200
    assert "slogdet" in failure.observed


def test_rounding_far_from_zero_is_a_trait():
    trait = check_measure(Formula(mmd), examples=2).traits["precise far from zero"]
    assert trait.status == "no"
    assert re.search("on rounding at offsets of 1e. that the default scale removes", trait.observed)


@pytest.mark.parametrize(("dip", "is_rounding"), [(2e-15, True), (1e-8, True), (1e-2, False)])
def test_verify_and_detect_agree_on_what_is_below_zero(dip, is_rounding):
    measure = Formula(lambda a, b: energy(a, b) - dip)
    X, y = np.array([[0.0], [1], [0], [1], [5], [6]]), [0, 0, 1, 1, 2, 2]
    assert verify(measure, examples=2, shrink=False).passed == is_rounding
    if is_rounding:
        assert of.detect(X, y, measure=measure).matrix[0, 1] == 0
    else:
        with pytest.raises(of.UsageError, match="P0"):
            of.detect(X, y, measure=measure)
