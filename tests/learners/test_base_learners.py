"""What the neighbours, the support vector machine, Logistic and the forest promise."""

import re
import shlex

import numpy as np
import pytest
from scipy.special import expit
from sklearn.svm import SVC

import ordframe as of


def test_the_default_svm_gives_the_true_probabilities():
    random = np.random.default_rng(0)
    X = random.normal(size=(900, 2))
    truth = expit(2 * X[:, 0])
    model = of.model("svm").fit(X[:600], random.random(600) < truth[:600])
    assert np.abs(model.predict_proba(X[600:])[:, 1] - truth[600:]).mean() < 0.1


def test_the_default_svm_is_unsure_of_noise_that_it_can_learn_by_heart():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(400, 40)), random.integers(3, size=300)
    assert of.model("svm").fit(X[:300], y).predict_proba(X[300:]).max(axis=1).mean() < 0.45


@pytest.mark.parametrize(("C", "lightest"), [(1, 1), (1, 0.01), (1, 1e-200), (1e-4, 1)])
def test_a_linear_svm_on_a_long_table_equals_libsvm(C, lightest):
    random = np.random.default_rng(0)
    y, weights = np.arange(1_200) % 2, np.resize([1, 1, 1, lightest], 1_200)
    X = np.column_stack([random.exponential(size=(1_200, 3)) + y[:, None], np.full(1_200, 7)])
    model = of.model(f"svm(C={C}, kernel=linear, scaling=raw, probabilities=votes)")
    model.fit(X, y, sample_weight=weights)
    expected = SVC(C=C, kernel="linear", tol=1e-6).fit(X, y, weights)
    np.testing.assert_allclose(model.coefficients_, expected.coef_, atol=2e-3)
    np.testing.assert_allclose(model.intercepts_, expected.intercept_, atol=2e-3)


@pytest.mark.parametrize("spec", ["svm", "weka-logistic", "weka-forest(n_trees=5)", "knn(k=3)"])
def test_units_do_not_matter(spec):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(90, 2)), random.integers(3, size=60)
    plain, scaled = (
        of.model(spec).fit(rows[:60], y).predict_proba(rows[60:]) for rows in (X, X * [1e-9, 1e12])
    )
    np.testing.assert_allclose(plain, scaled, atol=5e-3)


def test_the_number_of_threads_does_not_change_a_forest(samples, monkeypatch):
    data, answers = of.read(samples / "lev.arff"), []
    for threads in "1", "3":
        monkeypatch.setenv("ORDFRAME_THREADS", threads)
        answers.append(of.model("weka-forest(n_trees=6)").fit(data).predict_proba(data))
    np.testing.assert_array_equal(*answers)


def test_a_forest_draws_attributes_until_one_helps():
    X, y = np.column_stack([np.zeros((40, 9)), np.arange(40) // 20]), np.arange(40) // 20
    found = of.model("weka-forest(n_trees=10, n_tried=1)").fit(X, y).predict_proba(X)
    np.testing.assert_array_equal(found, np.eye(2)[y])


@pytest.mark.parametrize(
    "scheme",
    [
        "IBk -K 5 -X",
        "Logistic",
        "SMO -M",
        "SMO -K RBFKernel",
        "RandomForest -I 3",
        "CostSensitiveClassifier -cost-matrix '[0 1 2; 1 0 1; 9 1 0]' -W J48",
        "OrdinalClassClassifier -W SMO",
    ],
)
def test_a_saved_model_shows_and_predicts_the_same(scheme, cli, samples, tmp_path):
    name, *flags = shlex.split(scheme)
    file, saved = samples / "iris.arff", tmp_path / "saved.model"
    fresh = cli("weka", name, "-t", file, "-T", file, "-d", saved, *flags)[1]
    loaded = cli("weka", name, "-l", saved, "-T", file)[1]
    for pattern in r"full training set(.*?)Time taken", r".*(Mean absolute error.*?\n)":
        assert re.findall(pattern, loaded, re.S) == re.findall(pattern, fresh, re.S) != []


def test_a_kernel_machine_refuses_too_many_rows_at_once():
    y = np.arange(100_002) % 2
    with pytest.raises(of.UsageError, match="up to 100,000 rows"):
        of.model("svm").fit(y[:, None] + 0.5, y)
