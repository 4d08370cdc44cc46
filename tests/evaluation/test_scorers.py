import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import ordframe as of

ORDER = ["low", "medium", "high"]
X = np.arange(30.0)[:, np.newaxis]
LABELS = np.repeat(ORDER, 10)


def always(label, y=LABELS):
    return DummyClassifier(strategy="constant", constant=label).fit(X, y)


def test_the_order_given_decides_distances_and_errors_are_negated():
    assert of.scorer("mae", ORDER)(always("low"), X, LABELS) == -1
    assert of.scorer("mae", ORDER)(always("medium"), X, LABELS) == pytest.approx(-2 / 3)
    assert of.scorer("off_by_one_accuracy", ORDER)(always("medium"), X, LABELS) == 1


def test_the_order_comes_from_a_categorical():
    y = pd.Series(pd.Categorical(LABELS, ORDER, ordered=True))
    assert of.scorer("maximum_mae")(always("low"), X, y) == -2


def test_the_order_comes_from_a_model_inside_a_pipeline():
    model = make_pipeline(StandardScaler(), of.FrankHallClassifier("stump", order=ORDER))
    assert of.scorer("mae")(model.fit(X, LABELS), X[:1], ["high"]) == -2


def test_text_labels_without_an_order_are_refused_only_where_it_matters():
    assert of.scorer("accuracy")(always("low"), X, LABELS) == pytest.approx(1 / 3)
    with pytest.raises(of.DataError, match=r"have no order.*order=\["):
        of.scorer("mae")(always("low"), X, LABELS)


def test_a_class_absent_from_the_test_rows_still_counts_as_a_rank():
    assert of.scorer("mae")(always(10, np.repeat([10, 20, 50], 10)), X[:1], [50]) == -2


def test_probabilities_are_placed_by_rank_when_training_lacks_a_class():
    model = DummyClassifier().fit(X[:4], ["low", "high", "high", "high"])
    found = of.scorer("ranked_probability_score", ORDER)(model, X[:1], ["medium"])
    assert found == pytest.approx(-(0.25**2 + 0.75**2))


def test_a_classifier_without_probabilities_can_be_scored():
    assert of.scorer("mae", ORDER)(SVC(kernel="linear").fit(X, LABELS), X, LABELS) == 0


def test_a_dataset_brings_its_own_classes(mixed):
    model = of.model("frank-hall:stump").fit(mixed)
    assert of.scorer("mae")(model, mixed) == -of.evaluate("frank-hall:stump", mixed, mixed).mae


@pytest.mark.filterwarnings("error")
def test_grid_search_with_several_pickled_scorers_and_weights():
    scoring = pickle.loads(pickle.dumps({name: of.scorer(name) for name in ("mae", "kappa")}))
    model = of.FrankHallClassifier(order=ORDER)
    grid = {"learner": ["zero-r", "stump"]}
    search = GridSearchCV(model, grid, scoring=scoring, refit="mae", cv=10)
    search.fit(X, LABELS, sample_weight=np.repeat([1.0, 1.0, 8.0], 10))
    assert search.best_params_ == {"learner": "stump"}
    assert search.cv_results_["mean_test_mae"][0] == pytest.approx(-(2 + 1) / 10)


def test_score_of_labels_and_of_probabilities():
    assert of.score("mae", ["low", "high"], ["high", "high"], order=ORDER) == 1
    assert of.score("mae", [1, 2, 3], [3.0, 2.0, 3.0], sample_weight=[2, 1, 1]) == 1
    assert of.score("mae", [1, None, 2], [2, 1, 2]) == 0.5
    assert of.score("probability_mae", [0, 1], probabilities=[[1, 0], [0.5, 0.5]]) == 0.25


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("mae", [0, 2], [2, 0]), {}, "may lie between"),
        (("mae", ["low"], ["top"]), {"order": ORDER}, "leaves out 'top'"),
        (("mae", [0, 1], [0, 1]), {"order": "detect"}, "cannot detect"),
        (("mae", [0, 1], [0]), {}, "2 actual classes but 1 prediction"),
        (("probability_mae", [0, 1], [0, 1]), {}, "needs probabilities="),
        (("probability_mae", [0, 1]), {"probabilities": np.eye(2, 3)}, "shape"),
        (("acuracy", [0, 1], [0, 1]), {}, "Did you mean 'accuracy'"),
    ],
)
def test_score_refuses(arguments, options, message):
    with pytest.raises(of.UsageError, match=message):
        of.score(*arguments, **options)


@pytest.mark.parametrize(("wanted", "error"), [({}, 0.3), ({"sample_weight": False}, 1)])
def test_metadata_routing_brings_the_weights_unless_they_are_declined(wanted, error):
    with config_context(enable_metadata_routing=True):
        model = of.model("zero-r").set_fit_request(sample_weight=True)
        scorer = of.scorer("mae", ORDER)
        search = GridSearchCV(
            model, {}, scoring=scorer.set_score_request(**wanted) if wanted else scorer
        )
        search.fit(X, LABELS, sample_weight=np.repeat([1.0, 1.0, 8.0], 10))
    assert search.best_score_ == pytest.approx(-error)
