import numpy as np
import pytest

import ordframe as of

X, Y = np.zeros((4, 1)), [0, 0, 0, 1]


def test_a_class_weighs_as_much_as_its_mistakes_cost():
    # The weights 3 and 9 are scaled to the four rows, and ZeroR adds one to each.
    model = of.model("cost-sensitive(costs=[[0, 1], [9, 0]]):zero-r").fit(X, Y)
    np.testing.assert_allclose(model.predict_proba(X[:1]), [[2 / 6, 4 / 6]])


def test_rows_that_cost_nothing_are_left_out():
    model = of.model("cost-sensitive(costs=[[0, 0], [1, 0]]):j48").fit(X, Y)
    assert model.predict_proba(X[:1]).tolist() == [[0, 1]]


@pytest.mark.parametrize(("cost", "cheapest"), [(1.9, [1, 0]), (2.1, [0, 1])])
def test_the_least_expected_cost_is_certain(cost, cheapest):
    # ZeroR's probabilities are 4/6 and 2/6.
    model = of.model(f"cost-sensitive(costs=[[0, 1], [{cost}, 0]], method=least-cost):zero-r")
    assert model.fit(X, Y).predict_proba(X[:1]).tolist() == [cheapest]


def test_the_costs_follow_the_listed_order():
    spec = "cost-sensitive(costs=[[0, 1], [9, 0]], order=[low, high]):zero-r"
    assert of.model(spec).fit(X, ["low"] * 3 + ["high"]).predict(X[:1]).tolist() == ["high"]


def test_costs_are_refused_where_the_order_is_unknown_or_may_be_reversed(samples):
    spec = "cost-sensitive(costs=[[0, 1, 1], [1, 0, 1], [9, 1, 0]]):stump"
    with pytest.raises(of.UsageError, match="order"):
        of.model(spec).fit(X, ["low", "mid", "high", "low"])
    with pytest.raises(of.UsageError, match="either way"):
        of.cross_validate(spec, samples / "iris.arff", order="detect")
