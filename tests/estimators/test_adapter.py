"""Any scikit-learn classifier as a learner."""

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import ordframe as of
from ordframe.encoding import MAX_INDICATORS

CLASSIFIERS = [
    GaussianNB(),
    KNeighborsClassifier(3),
    LinearDiscriminantAnalysis(),
    DecisionTreeClassifier(random_state=0),
    make_pipeline(StandardScaler(), LogisticRegression()),
]


@pytest.mark.parametrize("classifier", CLASSIFIERS, ids=repr)
def test_plain_numbers_reach_the_classifier_untouched(ranked, classifier):
    X, y = ranked
    expected = classifier.fit(X, y).predict_proba(X)
    np.testing.assert_allclose(of.model(classifier).fit(X, y).predict_proba(X), expected)


@pytest.mark.parametrize("classifier", [GaussianNB(), LinearDiscriminantAnalysis()], ids=repr)
def test_whole_weights_act_as_repeated_rows(ranked, classifier):
    X, y = ranked
    weights = np.arange(len(y)) % 4
    expected = classifier.fit(X.repeat(weights, axis=0), y.repeat(weights)).predict_proba(X)
    found = of.model(classifier).fit(X, y, weights).predict_proba(X)
    np.testing.assert_allclose(found, expected, atol=1e-7)


def test_weights_reach_the_last_step_of_a_pipeline(ranked):
    X, y = ranked
    weights = np.linspace(0.1, 0.9, len(y))
    expected = GaussianNB().fit(X, y, weights).predict_proba(X)
    found = of.model(make_pipeline("passthrough", GaussianNB())).fit(X, y, weights)
    np.testing.assert_allclose(found.predict_proba(X), expected)


def test_labels_are_one_hot_coded_and_numbers_filled_in(mixed):
    frame = mixed.to_pandas().drop(columns="rating")
    coded = pd.get_dummies(frame.fillna(frame.mean(numeric_only=True))).to_numpy(float)
    expected = GaussianNB().fit(coded, mixed.column("rating")).predict_proba(coded)
    np.testing.assert_allclose(of.model(GaussianNB()).fit(mixed).predict_proba(mixed), expected)


@pytest.mark.parametrize(
    "classifier",
    [
        DecisionTreeClassifier(),
        make_pipeline(StandardScaler(), DecisionTreeClassifier()),
        make_pipeline(StandardScaler(), SimpleImputer(add_indicator=True), GaussianNB()),
    ],
)
def test_a_classifier_that_takes_missing_values_gets_them(classifier):
    X, y = np.array([[0], [1], [2], [np.nan]] * 3), [0, 0, 0, 1] * 3
    assert list(of.model(classifier).fit(X, y).predict(X)) == y


def test_only_the_commonest_labels_get_a_column():
    X = pd.DataFrame({"code": pd.Categorical([*range(500), 499])})
    model = of.model(GaussianNB()).fit(X, np.arange(501) % 2)
    assert model.estimator_.n_features_in_ == MAX_INDICATORS
    assert 499 in model.encoding_.codes


@pytest.mark.parametrize("classifier", CLASSIFIERS, ids=repr)
def test_a_local_model_is_the_global_one_of_its_neighbours(classifier):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.random(60), "kind": rng.choice(["a", "b"], 60), "gaps": np.nan})
    y, query = np.arange(60) % 3, pd.DataFrame({"x": [0.5], "kind": ["a"], "gaps": [np.nan]})
    distances = np.sqrt(((X["x"] - 0.5) / np.ptp(X["x"])) ** 2 + (X["kind"] != "a") + 1)
    near = distances.nsmallest(40)
    weights = 1.0001 - near / near.max()
    expected = of.FrankHallClassifier(classifier)
    expected.fit(X.loc[near.index], y[near.index], weights / weights.mean())
    found = of.LocalOrdinalClassifier(classifier, k=40).fit(X, y)
    np.testing.assert_allclose(found.predict_proba(query), expected.predict_proba(query), atol=1e-6)


@pytest.mark.parametrize("classifier", CLASSIFIERS, ids=repr)
def test_neighbourhoods_of_one_class_or_one_point_give_their_shares(classifier):
    X = np.array([0, 1, 2, 3, 50, 50, 50, 50])[:, None]
    model = of.LocalOrdinalClassifier(classifier, k=4).fit(X, [0, 0, 0, 0, 1, 2, 2, 2])
    np.testing.assert_allclose(model.predict_proba([[1], [50]]), [[1, 0, 0], [0, 0.25, 0.75]])


def test_too_small_a_neighbourhood_is_explained(ranked):
    model = of.LocalOrdinalClassifier(KNeighborsClassifier(30), k=10).fit(*ranked)
    with pytest.raises(of.UsageError, match=r"KNeighborsClassifier cannot predict.*raise k"):
        model.predict(ranked[0])


def test_a_pipeline_keeps_the_decision_of_its_last_step():
    X, ranks = np.zeros((10, 1)), [0] * 4 + [1] * 2 + [2] + [3] * 3
    pipeline = make_pipeline(StandardScaler(), of.model("ordinal-logistic(decision=median)"))
    assert of.model(pipeline).fit(X, ranks).predict(X[:1]) == [1]


def test_weights_reach_a_pipeline_under_metadata_routing(ranked):
    X, ranks = ranked
    model = of.model(make_pipeline(StandardScaler(), LogisticRegression()))
    expected = model.fit(X, ranks, ranks + 1).predict_proba(X)
    with config_context(enable_metadata_routing=True):
        np.testing.assert_array_equal(model.fit(X, ranks, ranks + 1).predict_proba(X), expected)
