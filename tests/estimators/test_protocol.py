"""The estimators inside scikit-learn's own checks and tools."""

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

import ordframe as of

ORDER = ["poor", "fair", "good", "best"]
FOLDS = KFold(3)

TEXT = {"check_classifiers_classes": "Text labels have no order, and sorting would guess one."}
WEIGHTS = "check_sample_weight_equivalence_on_dense_data"
DRAWS = {WEIGHTS: "Rows are drawn at random, and a repeated row has more chances."}
COUNTS = {WEIGHTS: "k counts rows, so a repeated row takes several places."}
EXPECTED_FAILURES = {
    "zero-r": {},
    "stump": {},
    "naive-bayes": {},
    "j48": {},
    "reptree": DRAWS,
    "logistic": {},
    "forest(n_estimators=3)": DRAWS,
    "boosting(max_iter=5)": {},
    "ordinal-logistic": TEXT,
    "auto": TEXT | DRAWS,
    "one-vs-all:naive-bayes": {},
    "frank-hall:naive-bayes": TEXT,
    "frank-hall:reptree": TEXT | DRAWS,
    "lwl:stump": COUNTS,
    "local:stump": TEXT | COUNTS,
}


@pytest.mark.parametrize("spec", EXPECTED_FAILURES)
def test_check_estimator_fails_only_where_the_algorithm_says_so(spec):
    results = check_estimator(of.model(spec), on_fail=None, on_skip=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    assert failed <= set(EXPECTED_FAILURES[spec])
    check_dataframe_column_names_consistency(spec, of.model(spec))


def fitted(wrap):
    return lambda model, X, y: wrap(model).fit(X, y).predict_proba(X)


TOOLS = {
    "alone": fitted(lambda model: model),
    "pipeline": fitted(lambda model: make_pipeline(StandardScaler(), model)),
    "search": fitted(
        lambda model: GridSearchCV(
            model, {"learner__kernel": [False, True]}, cv=FOLDS, scoring="neg_log_loss"
        )
    ),
    "calibration": fitted(lambda model: CalibratedClassifierCV(model, cv=FOLDS)),
    "calibration once": fitted(
        lambda model: CalibratedClassifierCV(model, cv=FOLDS, ensemble=False)
    ),
    "voting": fitted(lambda model: VotingClassifier([("only", model)], voting="soft")),
    "bagging": fitted(lambda model: BaggingClassifier(model, 3, random_state=0)),
    "stacking": fitted(
        lambda model: StackingClassifier([("only", model)], LogisticRegression(tol=1e-10), cv=FOLDS)
    ),
    "cross_val_predict": lambda model, X, y: cross_val_predict(
        model, X, y, cv=FOLDS, method="predict_proba"
    ),
}


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("order", [ORDER, [40, 20, 30, 10], ["9", "10", "11", "1"]])
def test_labels_with_an_order_give_the_probabilities_of_rank_codes(ranked, tool, order):
    X, ranks = ranked
    expected = TOOLS[tool](of.FrankHallClassifier("naive-bayes"), X, ranks)
    labels = np.array(order)[ranks]
    found = TOOLS[tool](of.FrankHallClassifier("naive-bayes", order=order), X, labels)
    np.testing.assert_allclose(found, expected[:, np.argsort(order)], atol=1e-6)


def test_text_digits_that_look_like_codes_survive_recoding():
    ranks = np.arange(110) % 11
    X, order = ranks[:, None] * 1.0, [str(rank) for rank in range(11)]
    voting = TOOLS["voting"](of.FrankHallClassifier("stump", order=order), X, ranks.astype(str))
    alone = TOOLS["alone"](of.FrankHallClassifier("stump"), X, ranks)
    np.testing.assert_allclose(voting, alone[:, np.argsort(order)])


def test_codes_that_cannot_be_matched_to_the_order_are_refused(ranked):
    X, ranks = ranked
    model = of.FrankHallClassifier(order=[*ORDER, "awesome"])
    with pytest.raises(of.DataError, match="list exactly the classes"):
        TOOLS["voting"](model, X, np.array(ORDER)[ranks])


def test_a_column_of_rank_codes_is_not_mistaken_for_sorted_codes(ranked):
    X, ranks = ranked
    with pytest.raises(of.DataError, match="leaves out '0'"):
        of.FrankHallClassifier(order=ORDER).fit(X, pd.Series(ranks))


@pytest.mark.parametrize("name", ["neg_log_loss", "roc_auc_ovr", "accuracy"])
def test_scikit_learns_scorers_see_the_right_columns(ranked, name):
    X, ranks = ranked
    labels, scorer = np.array(ORDER)[ranks], get_scorer(name)
    by_label = of.model("ordinal-logistic").set_params(order=ORDER).fit(X, labels)
    assert list(by_label.classes_) == sorted(ORDER)
    assert list(by_label.order_) == ORDER
    by_rank = of.model("ordinal-logistic").fit(X, ranks)
    assert scorer(by_label, X, labels) == pytest.approx(scorer(by_rank, X, ranks))


def test_nested_parameters_reach_a_learner_given_as_a_spec():
    model = of.FrankHallClassifier("reptree(min_leaf=7)")
    assert model.get_params()["learner__min_leaf"] == 7
    model.set_params(learner__max_depth=2)
    assert (model.learner.min_leaf, model.learner.max_depth) == (7, 2)
    model.set_params(learner="lwl:naive-bayes", learner__learner__kernel=True)
    assert model.learner.learner.kernel is True


def test_a_search_over_nested_parameters_leaves_the_original_alone(ranked):
    model = of.OneVsAllClassifier("reptree")
    search = GridSearchCV(model, {"learner__max_depth": [0, 3]}, cv=FOLDS).fit(*ranked)
    assert search.best_params_ == {"learner__max_depth": 3}
    assert model.learner == "reptree"
