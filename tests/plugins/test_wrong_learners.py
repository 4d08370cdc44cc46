"""The kit blames each fault in a learner on the right check, and on no other."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.tree import DecisionTreeClassifier

import ordframe as of
from ordframe.specs import as_learner
from ordframe.testing import check_learner, verify

noise = np.random.default_rng(0)


class Shares(of.BaseLearner):
    def _fit(self, X, y, weights, schema):
        self.shares_ = np.bincount(y, weights, schema.n_classes) / weights.sum()

    def _predict_proba(self, X):
        return np.tile(self.shares_, (len(X), 1))


class SumsToLess(Shares):
    def _predict_proba(self, X):
        return 0.999 * super()._predict_proba(X)


class NeedsTwoClasses(Shares):
    def _fit(self, X, y, weights, schema):
        if len(set(y)) < 2:
            raise ValueError("needs two classes")
        super()._fit(X, y, weights, schema)


class OmitsTheLastAbsentClass(Shares):
    def _fit(self, X, y, weights, schema):
        self.shares_ = np.bincount(y, weights) / weights.sum()


class PadsAtTheEnd(Shares):
    def _fit(self, X, y, weights, schema):
        super()._fit(X, np.unique(y, return_inverse=True)[1], weights, schema)


class SpreadsNaN(Shares):
    def _predict_proba(self, X):
        return super()._predict_proba(X) + 0 * X[:, :1]


class Unseeded(Shares):
    def _fit(self, X, y, weights, schema):
        super()._fit(X, y, weights * noise.uniform(1, 2, len(y)), schema)


class SeedsTheGlobalGenerator(Shares):
    def _fit(self, X, y, weights, schema):
        np.random.seed(0)
        super()._fit(X, y, weights * np.random.uniform(1, 2, len(y)), schema)


class CountsWeightlessRows(Shares):
    def fit(self, X, y, sample_weight=None):
        return super().fit(X, y, np.where(sample_weight, sample_weight, 1))


class FillsInPlace(Shares):
    def _fit(self, X, y, weights, schema):
        np.nan_to_num(X, copy=False)
        super()._fit(X, y, weights, schema)


class CountsItsPredictions(Shares):
    def _predict_proba(self, X):
        self.n_predicted_ = getattr(self, "n_predicted_", 0) + len(X)
        return super()._predict_proba(X)


class RemembersEarlierFits(Shares):
    def __init__(self):
        self._totals = []

    def _fit(self, X, y, weights, schema):
        self._totals.append(np.bincount(y, weights, schema.n_classes))
        self.shares_ = np.sum(self._totals, axis=0) / np.sum(self._totals)


class LooksAtOtherQueries(Shares):
    def _predict_proba(self, X):
        return (super()._predict_proba(X) + len(X)) / (1 + len(X) * len(self.shares_))


class BatchesWithoutWeights(Shares):
    def _predict_batch(self, batch):
        batch.weights[:] = 1
        return super()._predict_batch(batch)


class BatchesTheWrongSide(Shares):
    def _predict_batch_splits(self, batch, splits):
        return 1 - super()._predict_batch_splits(batch, splits)


class ReversesTheSplits(Shares):
    def _fit_splits(self, X, y, weights, schema, splits):
        return super()._fit_splits(X, y, weights, schema, splits[::-1])


class AltersItsParameter(Shares):
    def __init__(self, depth=1):
        self.depth = depth + 1


class KeepsALambda(Shares):
    def _fit(self, X, y, weights, schema):
        super()._fit(X, y, weights, schema)
        self.finish_ = lambda shares: shares


class Nearest(of.BaseLearner):
    def __init__(self, power=4):
        self.power = power

    def _fit(self, X, y, weights, schema):
        self.rows_, self.votes_ = X, np.eye(schema.n_classes)[y] * weights[:, None]

    def _predict_proba(self, X):
        distances = cdist(np.nan_to_num(X), np.nan_to_num(self.rows_), "sqeuclidean")
        votes = self._nearness(distances - distances.min(axis=1, keepdims=True)) @ self.votes_
        return votes / votes.sum(axis=1, keepdims=True)

    def _nearness(self, distances):
        return (1 + distances) ** -self.power


class IgnoresSetParams(Nearest):
    def __init__(self, power=4):
        self.power, self._exponent = power, -power

    def _nearness(self, distances):
        return (1 + distances) ** self._exponent


class LowersItsParameter(Nearest):
    def _fit(self, X, y, weights, schema):
        self.power = min(self.power, 3)
        super()._fit(X, y, weights, schema)


class SortsClassesAsText(Nearest):
    def _fit(self, X, y, weights, schema):
        places = np.argsort(np.argsort(np.arange(schema.n_classes).astype(str)))
        super()._fit(X, places[y], weights, schema)


class SavesRoundedRows(Nearest):
    def _get_state(self):
        return {"rows_": self.rows_.round(2), "votes_": self.votes_}


class ForgetsPartOfItsState(Nearest):
    def _get_state(self):
        return {"rows_": self.rows_}


class CountsClassesFromOne(Shares):
    def _decide(self, probabilities):
        return probabilities.argmax(axis=1) + 1.0


class PicksTheLeastLikely(Nearest):
    def _decide(self, probabilities):
        return probabilities.argmin(axis=1)


class MultipliesDensities(Shares):
    def _predict_proba(self, X):
        votes = super()._predict_proba(X) * np.full(X.shape, 0.1).prod(axis=1, keepdims=True)
        return votes / votes.sum(axis=1, keepdims=True)


class HidesItsUseOfOrder(Nearest):
    def _predict_proba(self, X):
        ranks = np.arange(self.votes_.shape[1])
        slope, start = np.polyfit(
            np.r_[0, 1, np.tanh(np.nan_to_num(self.rows_[:, 0]) / 9)],
            np.r_[0, 0, self.votes_.argmax(axis=1)],
            1,
        )
        guesses = start + slope * np.tanh(np.nan_to_num(X[:, :1]) / 9)
        votes = 1 / (0.1 + (guesses - ranks) ** 2)
        return votes / votes.sum(axis=1, keepdims=True)


class SharesTheClasses(Shares):
    def _predict_batch(self, batch):
        y = batch.shared(classes_of, None) % batch.schema.n_classes
        return super()._predict_batch(replace(batch, y=y))


def classes_of(batch, setting):
    return batch.y


class Wrapper(of.BaseLearner):
    def __init__(self, learner="zero-r"):
        self.learner = learner

    def _fit(self, X, y, weights, schema):
        self.model_ = as_learner(self.learner)._fitted(X, y, weights, schema)

    def _predict_proba(self, X):
        return self.model_._predict_proba(X)


class PassesZeroWeights(Wrapper):
    def _fit(self, X, y, weights, schema):
        super()._fit(X, y, weights * (y == y[0]), schema)


class ScalesNominalCodes(Wrapper):
    def __init__(self, learner=Shares()):  # noqa: B008
        self.learner = learner

    def _fit(self, X, y, weights, schema):
        super()._fit(X / 2, y, weights, schema)

    def _predict_proba(self, X):
        return super()._predict_proba(X / 2)


class DropsTheWeights(Wrapper):
    def _fit(self, X, y, weights, schema):
        super()._fit(X, y, np.ones(len(y)), schema)


class FitsItsLearnerInPlace(Wrapper):
    def _fit(self, X, y, weights, schema):
        self.model_ = as_learner(self.learner)
        self.model_._fit(X, y, weights, schema)


class LeavesTheWeightsBehind(Wrapper):
    def _fit(self, X, y, weights, schema):
        super()._fit(X[::-1].copy(), y[::-1].copy(), weights, schema)


class KeepsItsFirstClasses(Shares):
    def _fit(self, X, y, weights, schema):
        super()._fit(X, y, weights, vars(self).setdefault("schema_", schema))


class ReturnsNothing(Shares):
    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)


class TakesOnlySpecs(Wrapper):
    def _fit(self, X, y, weights, schema):
        self.model_ = of.model(self.learner.strip())._fitted(X, y, weights, schema)


@pytest.mark.parametrize(
    ("learner", "checks"),
    [
        (SumsToLess, {"valid probabilities", "one class", "absent class", "missing values"}),
        (NeedsTwoClasses, {"one class"}),
        (OmitsTheLastAbsentClass, {"one class", "absent class"}),
        (PadsAtTheEnd, {"one class"}),
        (SpreadsNaN, {"missing values"}),
        (Unseeded, {"deterministic"}),
        (SeedsTheGlobalGenerator, {"deterministic"}),
        (CountsWeightlessRows, {"zero weight"}),
        (FillsInPlace, {"inputs unchanged"}),
        (CountsItsPredictions, {"predicting changes nothing"}),
        (RemembersEarlierFits, {"independent fits"}),
        (LooksAtOtherQueries, {"batched equals looped"}),
        (BatchesWithoutWeights, {"batched equals looped"}),
        (BatchesTheWrongSide, {"batched equals looped"}),
        (ReversesTheSplits, {"batched equals looped"}),
        (AltersItsParameter, {"cloning"}),
        (KeepsALambda, {"pickling"}),
        (IgnoresSetParams, {"cloning"}),
        (LowersItsParameter, {"parameters unchanged"}),
        (SortsClassesAsText, {"classes in their columns"}),
        (SavesRoundedRows, {"model file"}),
        (ForgetsPartOfItsState, {"model file"}),
        (CountsClassesFromOne, {"valid classes"}),
        (PicksTheLeastLikely, {"classes in their columns"}),
        (MultipliesDensities, {"valid probabilities"}),
        (HidesItsUseOfOrder, {"order declared"}),
        (SharesTheClasses, {"batched equals looped"}),
        (PassesZeroWeights, {"serves its learner"}),
        (ScalesNominalCodes, {"serves its learner"}),
        (DropsTheWeights, {"whole rows"}),
        (LeavesTheWeightsBehind, {"whole rows"}),
        (FitsItsLearnerInPlace, {"serves its learner"}),
        (KeepsItsFirstClasses, {"independent fits"}),
        (ReturnsNothing, {"fit returns self"}),
        (TakesOnlySpecs, {"takes any learner"}),
    ],
)
def test_a_wrong_learner_fails_the_right_check(learner, checks):
    result = verify(learner, examples=20, shrink=False)
    assert {failure.check.name for failure in result.failures} == checks
    for failure in result.failures:
        code = failure.code.replace(f"from {__name__} import", "#")
        with pytest.raises(Exception) as caught, np.errstate(all="ignore"):  # noqa: PT011
            exec(code, {learner.__name__: learner})
        assert " ".join(str(caught.value).split())[:20] in failure.observed


def test_a_class_that_cannot_be_imported_passes():
    class Local(Shares):
        pass

    traits = check_learner(Local(), examples=6).traits
    assert {trait.status for trait in traits.values()} == {"yes"}


def test_ignoring_weights_is_a_trait_and_no_failure():
    class Unweighted(Shares):
        def _fit(self, X, y, weights, schema):
            super()._fit(X, y, np.ones(len(y)), schema)

    assert check_learner(Unweighted, examples=6).traits["weights as counts"].status == "no"


def test_a_scikit_learn_classifier_is_checked_as_the_wrappers_use_it():
    assert check_learner(DecisionTreeClassifier(random_state=0), examples=4).kind == "learner"


def test_the_assertion_names_the_check_and_shows_a_small_task():
    with pytest.raises(AssertionError, match="NeedsTwoClasses fails one class") as caught:
        check_learner(NeedsTwoClasses(), examples=4)
    assert "y=np.array([0])," in str(caught.value)


def test_rows_that_a_model_keeps_unannounced_are_pointed_out():
    class Announced(Nearest):
        keeps_rows = True

    assert check_learner(Nearest, examples=2).traits["kept rows declared"].status == "no"
    assert check_learner(Announced, examples=2).traits["kept rows declared"].status == "yes"
