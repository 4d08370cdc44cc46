"""Model specs, and the array models that evaluation runs."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import ordframe as of
from ordframe.evaluation.folds import weka_folds
from ordframe.specs import describe

ORDER = ["poor", "fair", "good", "best"]


@pytest.fixture
def shuffled(ranked):
    """A Dataset whose classes are declared in a wrong order."""
    X, ranks = ranked
    labels = pd.Categorical(np.array(ORDER)[ranks], ["good", "poor", "best", "fair"], ordered=True)
    return of.Dataset.from_pandas(pd.DataFrame(X).assign(grade=labels))


@pytest.mark.parametrize(
    "spec",
    [
        "auto",
        "local(k=30):reptree(max_depth=3)",
        'frank-hall(order=["a: b", 2, c], decision=median):lwl(k=None):naive-bayes(kernel=True)',
    ],
)
def test_describe_gives_the_spec_back(spec):
    assert describe(of.model(spec)) == spec


def test_a_spec_sets_parameters_at_each_level():
    model = of.model(" local(k=30) : reptree(max_depth=3) ")
    assert (type(model), model.k, model.learner.max_depth) == (of.LocalOrdinalClassifier, 30, 3)


def test_a_weka_scheme_is_a_spec():
    assert describe(of.model("weka.classifiers.trees.REPTree -M 5")) == "reptree(min_leaf=5)"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("stmp", "Did you mean 'stump'"),
        ("locl:stump", "Did you mean 'local'"),
        ("local", "as in local:reptree"),
        ("local:", "WRAPPER:LEARNER"),
        ("", "WRAPPER:LEARNER"),
        ("local:forest(n_estimators=0)", "n_estimators must be a whole number"),
        ("ordinal-logistic(C=0)", "C must be a number above 0"),
        ("auto(decision=mean)", "Did you mean 'median'"),
        ("local(selection=half):stump", "Did you mean 'halve'"),
        (LinearSVC(), "predict_proba"),
        (LogisticRegression, r"LogisticRegression\(\)"),
    ],
)
def test_a_bad_spec_is_refused_at_once(spec, message):
    with pytest.raises(of.UsageError, match=message):
        of.model(spec)


@pytest.mark.parametrize("spec", ["frank-hall:stump", "local:stump", "ordinal-logistic"])
def test_a_models_own_order_changes_the_fit_but_not_the_columns(shuffled, spec):
    model = of.model(spec).set_params(decision="median")
    expected = of.cross_validate(model, shuffled.with_order(ORDER))
    found = of.cross_validate(model.set_params(order=ORDER), shuffled)
    np.testing.assert_allclose(found.probabilities, expected.probabilities[:, [2, 0, 3, 1]])
    assert found.accuracy == expected.accuracy


def test_an_order_inside_a_pipeline_is_applied(shuffled):
    expected = of.cross_validate("ordinal-logistic", shuffled.with_order(ORDER))
    pipeline = make_pipeline(of.model("ordinal-logistic").set_params(order=ORDER))
    found = of.cross_validate(pipeline, shuffled)
    np.testing.assert_allclose(found.probabilities, expected.probabilities[:, [2, 0, 3, 1]])


def test_only_the_first_model_may_add_classes_to_an_experiment(shuffled):
    models = [of.FrankHallClassifier("stump", order=[*ORDER, top]) for top in ("super", "divine")]
    [failure] = of.compare(models, shuffled, runs=1).failures
    assert "divine" in failure.model
    assert "adds classes" in failure.message


@pytest.mark.parametrize("spec", ["frank-hall:naive-bayes", "local:stump", "auto"])
def test_a_detected_order_gives_the_model_of_that_order(ranked, spec):
    X, ranks = ranked
    labels = np.array(ORDER)[ranks]
    detected = of.model(spec).set_params(order="detect").fit(X, labels)
    assert list(detected.order_) in (ORDER, ORDER[::-1])
    told = of.model(spec).set_params(order=detected.order_).fit(X, labels)
    np.testing.assert_array_equal(detected.predict_proba(X), told.predict_proba(X))


def test_detection_sees_only_each_folds_training_rows():
    rng = np.random.default_rng(0)  # In noise, each fold finds an order of its own.
    data = of.Dataset.from_pandas(pd.DataFrame(rng.random((50, 3))).assign(y=np.arange(50) % 5))
    found = of.cross_validate("ordinal-logistic(order=detect)", data, folds=5)
    orders = set()
    for training, test in weka_folds(data.y, 5, 1):
        model = of.model("ordinal-logistic(order=detect)").fit(data.take(training))
        orders.add(tuple(model.order_))
        np.testing.assert_allclose(found.probabilities[test], model.predict_proba(data.take(test)))
    assert len(orders) > 1


@pytest.mark.parametrize("n_present", [1, 2, 3])
def test_detection_keeps_classes_without_rows(shuffled, n_present):
    model = of.model("ordinal-logistic(order=detect)").fit(shuffled.take(shuffled.y < n_present))
    assert sorted(model.order_) == sorted(ORDER)
    assert set(model.predict(shuffled)) == set(shuffled.classes[:n_present])
