import numpy as np
import pytest

from ordframe import registry
from ordframe.metric import Predictions
from ordframe.testing import parametrize_with_checks


@parametrize_with_checks(["kolmogorov", "nearest-mean", "overrated"])
def test_keeps_the_contract(check):
    check()


def test_kolmogorov_is_the_largest_gap_between_the_distributions():
    a = np.array([[1.0], [2.0], [3.0], [4.0]])
    b = np.array([[3.5], [9.0]])
    assert registry.measures.create("kolmogorov").separability(a, b) == 0.75


def test_nearest_mean_picks_the_nearest_mean():
    learner = registry.learners.create("nearest-mean").fit([[0], [2], [8], [10]], [0, 0, 1, 1])
    assert learner.predict([[4], [6]]).tolist() == [0, 1]


def test_overrated_weighs_the_rows_that_are_put_too_high():
    predicted = np.array([0, 1, 2])
    predictions = Predictions(
        actual=np.array([1, 1, 1]),
        predicted=predicted,
        probabilities=np.eye(3)[predicted],
        weights=np.array([1.0, 1.0, 3.0]),
    )
    assert registry.metrics.create("overrated").score(predictions) == pytest.approx(0.6)
