"""Numbers, matrices and areas. The texts are real Weka's."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, matthews_corrcoef, roc_auc_score

from ordframe.metric import Predictions
from ordframe.weka.matrices import confusion_text, costs_text
from ordframe.weka.numbers import aligned, fixed, java_double, trimmed
from ordframe.weka.statistics import per_class_text


@pytest.mark.parametrize(
    ("value", "short", "long"),
    [
        (0.0625, "0.063", "0.063"),
        (1.0005, "1", "1.001"),  # Just under the half in binary.
        (-0.0001, "-0", "-0.000"),
        (100, "100", "100.000"),
    ],
)
def test_the_two_roundings(value, short, long):
    assert (trimmed(value, 3), fixed(value, 3)) == (short, long)


@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(0, 100))
def test_any_number_reads_back(value, places):
    assert float(java_double(value)) == value
    assert math.isclose(float(trimmed(value, places)), value, abs_tol=0.5001 * 10.0**-places)


def test_java_switches_to_exponents():
    texts = [java_double(value) for value in (0.001, 1e-4, 9999999.0, 1e7, -1.25e10, -math.inf)]
    assert texts == ["0.001", "1.0E-4", "9999999.0", "1.0E7", "-1.25E10", "-Infinity"]


def test_a_number_too_long_to_align_is_not_padded():
    assert [aligned(value, 12, 4) for value in (1001, 10000001)] == ["   1001     ", "10000001"]


@pytest.mark.parametrize(
    ("count", "head", "first"),
    [
        (1.006, " a b", " 1 0 | a"),
        (1.011, " a    b   ", " 1.01 0    |    a"),
        (9.99, " a b", " 10 0 | a"),
        (100, "   a   b", " 100   0 |   a"),
        (1000, "   a   b", " 1000   0 |   a"),
    ],
)
def test_the_width_of_the_confusion_matrix(count, head, first):
    lines = confusion_text(np.array([[count, 0], [1, 0]]), ["x", "y"]).splitlines()
    assert lines[2:4] == [f"{head}   <-- classified as", f"{first} = x"]


def test_classes_past_z():
    lines = confusion_text(np.eye(28), list(map(str, range(28)))).splitlines()
    assert lines[2].endswith("  y  z aa ab   <-- classified as")
    assert lines[-1].endswith("  0  1 | ab = 27")


@pytest.mark.parametrize(
    ("cost", "rows"),
    [(-10, "   0 -10\n   1   0\n"), (9.9, " 0    9.9 \n 1    0   \n"), (9.999, " 0 10\n 1 0\n")],
)
def test_the_width_of_the_cost_matrix(cost, rows):
    assert costs_text(np.array([[0, cost], [1, 0]])).endswith(f"===\n\n{rows}")


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4), st.integers(1, 5)), max_size=20))
def test_the_table_by_class_agrees_with_scikit_learn(rows):
    actual, quarters, weights = np.array([(0, 4, 1), (1, 0, 1), *rows]).T
    scores, predicted = quarters / 4, (quarters > 2).astype(np.int64)
    scored = Predictions(actual, predicted, np.column_stack([1 - scores, scores]), weights / 2)
    *_, mcc, roc, prc, _ = per_class_text(scored, ["no", "yes"]).splitlines()[4].split()
    expected = [
        matthews_corrcoef(actual, predicted, sample_weight=weights),
        roc_auc_score(actual, scores, sample_weight=weights),
        average_precision_score(actual, scores, sample_weight=weights),
    ]
    assert [float(mcc), float(roc), float(prc)] == pytest.approx(expected, abs=5.001e-4)
