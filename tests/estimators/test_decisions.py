import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.naive_bayes import GaussianNB

import ordframe as of
from ordframe import registry, specs
from ordframe.data.decisions import Decision
from ordframe.evaluation.folds import weka_folds

COSTS = [[0, 1, 2, 3], [2, 0, 1, 2], [6, 3, 0, 1], [20, 9, 4, 0]]
SPECS = [f"{name}(decision={{}})" for name in registry.learners.names()] + [
    f"{name}(decision={{}}):naive-bayes" for name in registry.wrappers.names()
]


@pytest.fixture
def data(samples):
    data = of.read(samples / "mixed.arff")
    return data.take(data.y >= 0)


@st.composite
def cases(draw):
    """Whole-number odds for one row, class sizes and costs, so that brute force is exact."""
    n = draw(st.integers(2, 6))
    odds = draw(arrays(np.int64, n, elements=st.integers(0, 5)).filter(np.any))
    sizes = draw(arrays(np.int64, n, elements=st.sampled_from([1, 2, 4, 8])))
    return odds, sizes, draw(arrays(np.int64, (n, n), elements=st.integers(-3, 9)))


def cheapest(odds, cost):
    ranks = range(len(odds))
    return min(ranks, key=lambda guess: sum(odds[truth] * cost(truth, guess) for truth in ranks))


@given(cases(), st.integers(1, 9))
def test_each_decision_has_the_least_expected_loss(case, tenths):
    odds, sizes, costs = case
    shares = dict(zip("abcdef", sizes / sizes.sum(), strict=False))

    def pick(decision):
        return Decision.of(decision).pick((odds / odds.sum())[None], shares)[0]

    def pinball(truth, guess):
        return max(tenths * (truth - guess), (10 - tenths) * (guess - truth))

    assert pick(costs) == cheapest(odds, lambda truth, guess: costs[truth, guess])
    assert pick("median") == cheapest(odds, lambda truth, guess: abs(truth - guess))
    assert pick("balanced") == cheapest(odds / sizes, lambda truth, guess: abs(truth - guess))
    assert pick("balanced-mode") == cheapest(odds / sizes, lambda truth, guess: truth != guess)
    assert pick(tenths / 10) == cheapest(odds, pinball)
    near = [odds[max(guess - 1, 0) : guess + 2].sum() for guess in range(len(odds))]
    assert near[pick("within-one")] == max(near)


def by_rank(model, data):
    return model.predict_proba(data)[:, np.argsort(model.class_codes_)]


@pytest.mark.parametrize("spec", SPECS)
def test_every_built_in_model_takes_costs(spec, data):
    model = of.model(spec.format(COSTS)).fit(data.take(slice(60)))
    risks = by_rank(model, data) @ np.array(COSTS)
    chosen = pd.Index(data.classes).get_indexer(model.predict(data))
    np.testing.assert_allclose(risks[np.arange(len(data)), chosen], risks.min(axis=1))
    assert model.get_params()["decision"] == COSTS


def test_a_learner_without_the_parameter_takes_it_too(site, data):
    class Plain(of.BaseLearner):
        def _fit(self, X, y, weights, schema):
            pass

        def _predict_proba(self, X):
            return np.tile([0.4, 0.3, 0.2, 0.1], (len(X), 1))

    registry.learners.register("plain", Plain)
    assert set(of.model("plain(decision=0.85)").fit(data).predict(data)) == {"good"}
    foreign = specs.with_decision(of.model(GaussianNB()), COSTS).fit(data)
    expected = (by_rank(foreign, data) @ np.array(COSTS)).argmin(axis=1)
    assert foreign.predict(data).tolist() == [data.classes[at] for at in expected]


@pytest.mark.parametrize(
    "spec", ["naive-bayes(decision=balanced)", "one-vs-all:stump(decision=balanced-mode)"]
)
def test_each_fold_balances_by_its_own_training_rows(spec, data):
    expected = np.empty(len(data), dtype=object)
    for training, test in weka_folds(data.y, 3, 1):
        expected[test] = of.model(spec).fit(data.take(training)).predict(data.take(test))
    result = of.cross_validate(spec, data, 3)
    assert [data.classes[at] for at in result.predicted] == expected.tolist()


def test_balance_follows_the_weights_and_never_picks_a_class_without_rows():
    X, y = np.zeros((3, 1)), pd.Categorical(["a", "b", "b"], ["a", "b", "c"], ordered=True)
    model = of.model("zero-r(decision=balanced-mode)").fit(X, y, [90, 5, 5])
    assert model.class_shares_ == pytest.approx({"a": 0.9, "b": 0.1, "c": 0})
    assert model.predict(X).tolist() == ["b"] * 3  # 11/0.1 beats 91/0.9.


@pytest.mark.parametrize("decision", ["balanced", 0.8, COSTS])
def test_a_saved_model_decides_as_before(decision, data, tmp_path):
    model = of.model("j48").set_params(decision=decision).fit(data)
    of.save(model, tmp_path / "m")
    assert of.load(tmp_path / "m").predict(data).tolist() == model.predict(data).tolist()


def test_costs_with_names_hold_in_any_order_and_need_none(data, tmp_path):
    named = pd.DataFrame(COSTS, data.classes, data.classes).iloc[[2, 0, 3, 1], [1, 3, 0, 2]]
    X, y = data.X, np.array(data.classes)[data.y]
    plain = of.model("ordinal-logistic").set_params(decision=COSTS, order=data.classes).fit(X, y)
    detecting = of.model("ordinal-logistic(order=detect)").set_params(decision=named).fit(X, y)
    assert detecting.predict(X).tolist() == plain.predict(X).tolist()
    model = of.model("naive-bayes").set_params(decision=named).fit(X, y)
    of.save(model, tmp_path / "m")
    for same in (of.load(tmp_path / "m"), of.model(specs.describe(model)).fit(X, y)):
        assert same.predict(X).tolist() == model.predict(X).tolist()


@pytest.mark.parametrize("decision", [0.8, COSTS])
def test_a_direction_must_be_declared(decision, data):
    text = np.array(data.classes)[data.y]
    with pytest.raises(of.UsageError, match="have no order"):
        of.model(f"j48(decision={decision})").fit(data.X, text)
    with pytest.raises(of.UsageError, match="which end"):
        of.model(f"auto(order=detect, decision={decision})").fit(data)
    with pytest.raises(of.UsageError, match="which end"):
        of.cross_validate(f"j48(decision={decision})", data, order="detect")


def test_a_median_can_use_a_detected_order(data):
    declared = of.cross_validate("naive-bayes(decision=median)", data, 3)
    detected = of.cross_validate("naive-bayes(decision=median)", data, 3, order="detect")
    assert detected.predicted.tolist() == declared.predicted.tolist()


@pytest.mark.parametrize(
    ("decision", "message"),
    [
        ("balance", "Did you mean 'balanced'"),
        (80, "between 0 and 1"),
        (True, "between 0 and 1"),
        (None, "between 0 and 1"),
        ([1, 2], "square matrix"),
        ([[0, 1, 2], [1, 0, 1]], "square matrix"),
        ([[0, np.nan], [1, 0]], "finite"),
        ([[0, 1], [1, 0]], "for 2 classes, but there are 4"),
        ([["poor", "fair"], [0, 1], [1, 0]], "but not 'good', 'excellent'"),
    ],
)
def test_a_bad_decision_is_named(decision, message, data):
    with pytest.raises(of.UsageError, match=message):
        of.model("stump").set_params(decision=decision).fit(data)
