"""The kit blames each fault in a metric on the right check, and on no other."""

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, f1_score

import ordframe as of
from ordframe.metric import ConfusionMetric
from ordframe.testing import check_metric, verify


def metric(function, **declared):
    usual = {"higher_is_better": False, "uses_order": True}
    return type("Mine", (of.Metric,), usual | declared | {"score": lambda self, p: function(p)})


def mean(p, per_row):
    return np.average(per_row, weights=p.weights)


def mae(p):
    return mean(p, abs(p.actual - p.predicted))


def true_share(p):
    return p.probabilities[np.arange(len(p)), p.actual]


def mae_among_classes_seen(p):
    counts = confusion_matrix(p.actual, p.predicted, sample_weight=p.weights)
    return np.average(abs(np.subtract.outer(*[np.arange(len(counts))] * 2)), weights=counts)


def missed_shares(p):
    return 1 - p.confusion.diagonal() / p.confusion.sum(axis=1)


def mae_that_normalises(p):
    p.weights[:] /= p.weights.sum()
    return mae(p)


def without_empty_folds(self, p, starts):
    return np.nan_to_num(of.Metric.score_folds(self, p, starts))


WRONG = {
    "wrong direction": ("direction", metric(mae, higher_is_better=True)),
    "narrow limits": ("within limits", metric(mae, limits=(0, 1))),
    "no weights": ("weights as counts", metric(lambda p: abs(p.actual - p.predicted).mean())),
    "hides the order": ("order declared", metric(mae, uses_order=False)),
    "hides the probabilities": (
        "probabilities declared",
        metric(lambda p: mean(p, 1 - true_share(p)), uses_probabilities=False),
    ),
    "a root": ("row mean", metric(lambda p: mae(p) ** 0.5, is_row_mean=True)),
    "the logarithm of 0": ("never NaN", metric(lambda p: mean(p, -np.log(true_share(p))))),
    "NaN for an absent class": ("never NaN", metric(lambda p: missed_shares(p).mean())),
    "an absent class is missed": (
        "absent class",
        metric(lambda p: np.nan_to_num(missed_shares(p), nan=1).mean()),
    ),
    "closes the gaps": ("absent class", metric(mae_among_classes_seen)),
    "the first row counts more": ("row order", metric(lambda p: mae(p) + mae(p[:1]))),
    "constant": ("not constant", metric(lambda p: 0)),
    "normalises in place": ("inputs unchanged", metric(mae_that_normalises)),
    "0 for an empty fold": ("batched equals looped", metric(mae, score_folds=without_empty_folds)),
    "no such decision": ("known decision", metric(mae, decision="mean")),
}


@pytest.mark.parametrize("fault", WRONG)
def test_a_wrong_metric_fails_the_right_check(fault):
    check, wrong = WRONG[fault]
    result = verify(wrong, examples=20, shrink=False)
    assert {failure.check.name for failure in result.failures} == {check}


def test_a_sum_over_the_whole_stack_of_matrices_is_rejected():
    class Pooled(ConfusionMetric):
        def from_confusions(self, confusions):
            return np.trace(confusions, axis1=1, axis2=2) / confusions.sum()

    [failure] = verify(Pooled, examples=20).failures
    assert failure.check.name == "batched equals looped"
    assert len(failure.counterexample["predictions"]) <= 3
    with pytest.raises(AssertionError, match="from_confusions gave"):
        exec(failure.code, {"Pooled": Pooled})


def macro_f1(p):
    return f1_score(p.actual, p.predicted, average="macro", sample_weight=p.weights)


SOUND = {
    "the worst miss": metric(lambda p: abs(p.actual - p.predicted).max()),
    "a clipped log loss": metric(
        lambda p: mean(p, -np.log(np.maximum(true_share(p), 1e-15))),
        uses_order=False,
        is_row_mean=True,
    ),
    "top two": metric(
        lambda p: mean(p, (p.probabilities.argsort()[:, -2:] != p.actual[:, None]).all(axis=1)),
        uses_order=False,
    ),
    "macro F1": metric(macro_f1, higher_is_better=True, uses_order=False, limits=(0, 1)),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_metric_raises_no_false_alarm(name):
    assert check_metric(SOUND[name], examples=10).kind == "metric"
