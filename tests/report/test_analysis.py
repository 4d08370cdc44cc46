import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

import ordframe as of
from ordframe import registry
from ordframe.analysis import effort
from ordframe.analysis.contest import Ordering, holm

pytestmark = pytest.mark.usefixtures("quick")

GRADES = ["poor", "fair", "good", "great", "best"]


def outcomes(analysis):
    return {(test.learner, test.metric): test.outcome for test in analysis.order_tests}


def test_every_family_of_models_is_ranked(awkward):
    wrappers, learners = (
        ["", "one-vs-all:", "frank-hall:", "local:"],
        ["stump", "naive-bayes", "reptree"],
    )
    ordinal = {"ordinal-logistic", "auto"} | {w + each for w in wrappers[2:] for each in learners}
    plain = {"zero-r", "logistic", "forest", "boosting"} | {
        w + each for w in wrappers[:2] for each in learners
    }
    assert {each.model for each in awkward.ranking if each.uses_order} == ordinal
    assert {each.model for each in awkward.ranking if not each.uses_order} == plain
    scores = [round(each.score, 12) for each in awkward.ranking]
    assert scores == sorted(scores, reverse=True)


def test_the_figures_are_those_of_cross_validation(samples):
    data = of.read(samples / "iris.arff")
    analysis = of.analyze(data, seed=7)
    # Iris's folds have one size, so the mean over folds is the pooled figure.
    for each in analysis.ranking:
        alone = of.cross_validate(each.model, data, seed=7)
        assert (each.accuracy, each.mae) == pytest.approx((alone.accuracy, alone.mae))
    best = of.cross_validate(analysis.best.model, data, seed=7)
    np.testing.assert_array_equal(analysis.confusion, best.confusion)


def test_the_order_helps_a_stump_on_many_ordered_classes(samples):
    analysis = of.analyze(samples / "esl.arff")
    assert outcomes(analysis)["stump", "accuracy"] == outcomes(analysis)["stump", "mae"] == "win"
    assert analysis.order_helped
    assert analysis.beats_guessing


def test_several_stumps_beating_one_is_not_credited_to_the_order(samples):
    analysis = of.analyze(samples / "unordered.arff")
    assert analysis.order_tests[0].learner == "stump"
    assert analysis.order_tests[0].against_plain.outcome == "win"
    assert analysis.order_helped is False


def test_noise_gives_no_finding(steps):
    analysis = of.analyze(steps(GRADES, gap=0))
    assert analysis.detection.conclusion == "no-evidence"
    assert not analysis.beats_guessing
    assert not analysis.order_helped
    assert analysis.best.mae is None


def test_text_labels_are_reported_in_the_detected_order(steps):
    analysis = of.analyze(steps(GRADES, gap=30))
    assert analysis.order_source == "detected"
    assert analysis.classes == analysis.detection.order
    assert analysis.classes in (GRADES, GRADES[::-1])
    assert (analysis.best.accuracy, analysis.best.mae) == (1, 0)


def test_no_model_sees_an_order_detected_on_test_rows(steps):
    data = steps(GRADES, gap=0.2)
    ranked = {each.model: each.accuracy for each in of.analyze(data).ranking}
    in_folds = of.cross_validate("frank-hall(order=detect):stump", data)
    assert ranked["frank-hall:stump"] == pytest.approx(in_folds.accuracy)


@pytest.mark.parametrize(
    ("declared", "asked", "source", "has_ranks"),
    [
        (GRADES, None, "declared", True),
        (GRADES, "detect", "detected", True),
        (sorted(GRADES), None, "detected", False),
        (GRADES, sorted(GRADES), "declared", True),
    ],
)
def test_a_contradicted_order_is_used_only_on_request(steps, declared, asked, source, has_ranks):
    analysis = of.analyze(steps(GRADES).with_order(declared), order=asked, folds=3)
    assert analysis.order_source == source
    assert analysis.classes == (asked if isinstance(asked, list) else declared)
    assert (analysis.best.mae is not None) == has_ranks


def test_one_slip_among_many_classes_does_not_overrule_the_declared_order(steps):
    labels = [f"c{rank}" for rank in range(25)]
    declared = [labels[1], labels[0], *labels[2:]]
    data = steps(labels, per_class=6, gap=30).with_order(declared)
    found = of.detect(data)
    assert found.declared.is_refuted
    assert Ordering.of(data, found, asked=None) == Ordering("declared", has_ranks=True)


def test_two_classes_get_a_ranking_and_no_order(steps):
    analysis = of.analyze(steps(["no", "yes"], gap=30))
    assert (analysis.detection, analysis.order_helped) == (None, None)
    assert analysis.best.model == "stump"  # The simplest of those that are always right.
    assert not any(each.uses_order for each in analysis.ranking)


def test_a_metric_where_lower_is_better_ranks_upwards(steps):
    analysis = of.analyze(steps(GRADES), order=GRADES, metric="mae", folds=3)
    errors = [round(each.mae, 12) for each in analysis.ranking]
    assert errors == sorted(errors)
    assert [each.score for each in analysis.ranking] == [each.mae for each in analysis.ranking]


def test_other_learners_and_estimators_join_in(steps):
    tree = DecisionTreeClassifier(random_state=0)
    analysis = of.analyze(steps(GRADES), order=GRADES, learners="j48", models=[tree], folds=3)
    models = {each.model for each in analysis.ranking}
    assert {"j48", "one-vs-all:j48", "frank-hall:j48", "local:j48", repr(tree)} <= models
    assert ("j48", "mae") in outcomes(analysis)


def test_a_learner_that_fails_is_reported_and_the_rest_finish(steps):
    class Broken(of.BaseLearner):
        def _fit(self, X, y, weights, schema):
            raise RuntimeError("out of luck")

        def _predict_proba(self, X):
            raise NotImplementedError

    registry.learners.register("broken", Broken)
    try:
        analysis = of.analyze(steps(GRADES), order=GRADES, learners=["broken"], folds=3)
    finally:
        registry.learners.unregister("broken")
    assert len(analysis.ranking) == 15
    assert {test.learner for test in analysis.order_tests} == {
        "stump",
        "naive-bayes",
        "reptree",
        "logistic",
    }
    assert "out of luck" in analysis.to_dict()["failures"][0]["message"]


def test_progress_rises_to_its_total(steps):
    seen = []
    of.analyze(steps(GRADES), order=GRADES, folds=3, progress=lambda *step: seen.append(step))
    assert seen == sorted(seen)
    assert seen[-1] == (100, 100)


def test_a_sample_keeps_the_proportions_and_the_rarest_class(steps):
    data = steps(["a", "b", "c"], per_class=900).with_order(["a", "b", "c"])
    rows = [np.flatnonzero(data.y == code)[:count] for code, count in enumerate([900, 300, 1])]
    data = data.take(np.concatenate(rows))
    sample = effort.sample(data, 41, seed=1)
    assert np.bincount(sample.y).tolist() == [30, 10, 1]
    assert len(np.unique(sample.X[:, 0])) == 41
    assert not np.array_equal(sample.X, effort.sample(data, 41, seed=2).X)


def test_holm_on_a_worked_example():
    assert holm([0.01, 0.04, 0.03, 0.005]).tolist() == pytest.approx([0.03, 0.06, 0.06, 0.02])


@given(st.lists(st.floats(0, 1), max_size=8))
def test_holm_lies_between_no_correction_and_bonferroni(p_values):
    for raw, corrected in zip(p_values, holm(p_values), strict=True):
        assert raw <= corrected <= min(1, raw * len(p_values))
