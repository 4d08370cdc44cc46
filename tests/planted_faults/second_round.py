"""Forty plugins with one fault each, and the sound classes that they are built on.

A model wrote these from the documented interfaces, without reading the checks.
"""

from copy import copy
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.special import softmax

import ordframe as of
from ordframe.ordinal import OrdinalLearner
from ordframe.specs import as_learner

BLOCK = 256


def blocks(rows):
    return [rows[start : start + BLOCK] for start in range(0, len(rows), BLOCK)]


def mean_distance(a, b):
    return sum(cdist(block, b).sum() for block in blocks(a)) / (len(a) * len(b))


def greatest_miss(a, b):
    return max(cdist(block, b).min(axis=1).max() for block in blocks(a))


def shares(totals):
    return totals / totals.sum(axis=-1, keepdims=True)


# Sound measures


class CentroidGap(of.LSM):
    """Distance between the class means."""

    def separability(self, a, b):
        return float(np.linalg.norm(a.mean(axis=0) - b.mean(axis=0)))


class Energy(of.LSM):
    """Energy distance between the classes."""

    def separability(self, a, b):
        return max(float(2 * self.between(a, b) - (self.within(a) + self.within(b))), 0.0)

    def between(self, a, b):
        return mean_distance(a, b)

    def within(self, rows):
        return mean_distance(rows, rows)


class Hausdorff(of.LSM):
    """The furthest that a row lies from the other class."""

    def separability(self, a, b):
        return float(max(greatest_miss(a, b), greatest_miss(b, a)))


class Fisher(of.LSM):
    """Squared gap between the means, over one plus the summed variances."""

    def separability(self, a, b):
        gap = a.mean(axis=0) - b.mean(axis=0)
        return float((gap**2 / (1 + (self.variances(a) + self.variances(b)))).sum())

    def variances(self, rows):
        return rows.var(axis=0)


class RankGap(of.LSM):
    """How far each column's area under the ROC curve lies from one half, on average."""

    def separability(self, a, b):
        areas = [self.area(u, v) for u, v in zip(a.T, b.T, strict=True)]
        return float(np.abs(np.array(areas) - 0.5).mean())

    def area(self, u, v):
        v = np.sort(v)
        return (v.searchsorted(u, "left") + v.searchsorted(u, "right")).mean() / (2 * len(v))


class LabelGap(of.LSM):
    """Total variation between the label shares, summed over the columns."""

    features = "nominal"

    def separability(self, a, b):
        columns = zip(a.T.astype(int), b.T.astype(int), strict=True)
        return float(sum(self.gap(*self.label_shares(u, v)) for u, v in columns))

    def label_shares(self, u, v):
        size = max(u.max(), v.max()) + 1
        return np.bincount(u, minlength=size) / len(u), np.bincount(v, minlength=size) / len(v)

    def gap(self, p, q):
        return np.abs(p - q).sum() / 2


# Faulty measures


class OneWayHausdorff(Hausdorff):
    """Measures only from the first class to the second, so a swap changes the score."""

    def separability(self, a, b):
        return float(greatest_miss(a, b))


class EnergyBelowZero(Energy):
    """Leaves out each row's pair with itself and does not clip, so scores can be negative."""

    def separability(self, a, b):
        within = [self.within(rows) * len(rows) / max(len(rows) - 1, 1) for rows in (a, b)]
        return float(2 * self.between(a, b) - sum(within))


class ExpandedSquare(CentroidGap):
    """Takes the root of an expanded square, which rounding can make negative: NaN."""

    def separability(self, a, b):
        p, q = a.mean(axis=0), b.mean(axis=0)
        return float(np.sqrt(p @ p + q @ q - 2 * (p @ q)))


class SampleVariance(Fisher):
    """Divides by n - 1, so a class of one row gives NaN."""

    def variances(self, rows):
        return rows.var(axis=0, ddof=1)


class RidgeOnConstantsOnly(Fisher):
    """Guards its covariance against constant columns only, so a repeated column raises."""

    def separability(self, a, b):
        gap = a.mean(axis=0) - b.mean(axis=0)
        pooled = np.atleast_2d(np.cov(a.T, bias=True) + np.cov(b.T, bias=True))
        pooled = pooled + np.diag(pooled.diagonal() < 1e-12)
        return float(abs(gap @ np.linalg.solve(pooled, gap)))


class AverageLinkage(Energy):
    """Omits the distances within classes, so a wide class outscores a tight pair on its own."""

    def within(self, rows):
        return 0.0


class UnseededSample(Energy):
    """Scores an unseeded sample of any class with over 300 rows, so scores vary."""

    def separability(self, a, b):
        rng = np.random.default_rng()
        a, b = (rng.choice(x, 300, replace=False) if len(x) > 300 else x for x in (a, b))
        return super().separability(a, b)


class PartitionsInPlace(CentroidGap):
    """Lets the median overwrite its input, which is read-only."""

    def separability(self, a, b):
        p, q = (np.median(rows, axis=0, overwrite_input=True) for rows in (a, b))
        return float(np.linalg.norm(p - q))


class WrongTriangle(CentroidGap):
    """Pours `pdist` into the lower triangle, which mixes up pairs from four classes on."""

    def matrix(self, classes):
        scores = np.zeros((len(classes), len(classes)))
        scores[np.tril_indices(len(classes), -1)] = pdist([x.mean(axis=0) for x in classes])
        return scores + scores.T


class ClassesAsTheyCome(CentroidGap):
    """Its `table_matrix` lists the classes as they first appear, not by their codes."""

    def table_matrix(self, X, y):
        return squareform(pdist([X[y == code].mean(axis=0) for code in dict.fromkeys(y)]))


class ClippedUnbiased(CentroidGap):
    """Clips its `unbiased_matrix` at 0, which brings back a bias for small classes."""

    def separability(self, a, b):
        return super().separability(a, b) ** 2

    def unbiased_matrix(self, classes):
        noise = np.array([x.var(axis=0, ddof=1).sum() / len(x) for x in classes])
        return np.maximum(self.matrix(classes) - (noise[:, None] + noise), 0)


class CountsOfUnequalLength(LabelGap):
    """Counts labels without a common length, so it fails when one class lacks the last."""

    def label_shares(self, u, v):
        return np.bincount(u) / len(u), np.bincount(v) / len(v)


class RemembersByFirstRow(Energy):
    """Caches a class's spread by its shape and first row, so another class can get it."""

    def __init__(self):
        self.known = {}

    def within(self, rows):
        key = rows.shape, rows[0].tobytes()
        if key not in self.known:
            self.known[key] = super().within(rows)
        return self.known[key]


class TiesByPosition(RankGap):
    """Ranks tied values by position, so ties always count against the first class."""

    def area(self, u, v):
        ranks = np.concatenate([u, v]).argsort(kind="stable").argsort()
        return (ranks[: len(u)].sum() - len(u) * (len(u) - 1) / 2) / (len(u) * len(v))


class ProductOfVariances(Fisher):
    """Multiplies the variances before the logarithm, which underflows to NaN on wide tables."""

    def separability(self, a, b):
        p, q = self.variances(a) + 1e-3, self.variances(b) + 1e-3
        gap, pooled = a.mean(axis=0) - b.mean(axis=0), (p + q) / 2
        shape = np.log(pooled.prod()) - (np.log(p.prod()) + np.log(q.prod())) / 2
        return float((gap**2 / pooled).sum() / 8 + np.maximum(shape, 0) / 2)


class DropsLastBlock(Energy):
    """Skips the last, partial block of a first class with over 256 rows, but divides by all."""

    def between(self, a, b):
        whole = blocks(a)[: max(len(a) // BLOCK, 1)]
        return sum(cdist(block, b).sum() for block in whole) / (len(a) * len(b))


# Sound learners


def moments(X, weights):
    """Return each column's weighted mean and deviation, with 0 and 1 where there is none."""
    known = np.isfinite(X)
    mass = known * (weights / weights.max())[:, None]
    mass = mass / np.maximum(mass.sum(axis=0), 1e-300)
    values = np.where(known, X, 0)
    size = np.maximum(np.abs(values).max(axis=0), 1e-300)
    mean = (mass * (values / size)).sum(axis=0)
    deviation = np.sqrt((mass * (values / size - mean) ** 2).sum(axis=0))
    return mean * size, np.where(deviation > 1e-12, deviation * size, 1)


def standardized(X, mean, deviation):
    with np.errstate(over="ignore"):
        return np.clip(np.nan_to_num((X - mean) / deviation), -1e6, 1e6)


class NearestMean(of.BaseLearner):
    """Weighs each class's share by how near a row lies to the class's mean."""

    def __init__(self, sharpness=1.0):
        self.sharpness = sharpness

    def _fit(self, X, y, weights, schema):
        self.mean_, self.deviation_ = moments(X, weights)
        members = np.eye(schema.n_classes)[y] * (weights / weights.max())[:, None]
        totals = members.sum(axis=0)
        scaled = standardized(X, self.mean_, self.deviation_)
        self.centres_ = members.T @ scaled / np.where(totals > 0, totals, 1)[:, None]
        self.shares_ = shares(totals)

    def _predict_proba(self, X):
        return softmax(self.logits(X), axis=1)

    def logits(self, X):
        distances = cdist(self.scaled(X), self.centres_, "sqeuclidean")
        with np.errstate(divide="ignore"):
            return np.log(self.shares_) - self.sharpness * distances / 2

    def scaled(self, X):
        return standardized(X, self.mean_, self.deviation_)


class SoftVote(of.BaseLearner):
    """Every training row votes, and nearer rows count for more."""

    keeps_rows = True

    def _fit(self, X, y, weights, schema):
        self.mean_, self.deviation_ = moments(X, weights)
        self.rows_ = standardized(X, self.mean_, self.deviation_)
        self.votes_ = np.eye(schema.n_classes)[y] * (weights / weights.max())[:, None]

    def _predict_proba(self, X):
        votes = [
            (1 + cdist(block, self.rows_, "sqeuclidean")) ** -4 @ self.votes_
            for block in blocks(standardized(X, self.mean_, self.deviation_))
        ]
        return shares(np.vstack([self.votes_[:0], *votes]))


# Faulty learners


class CountsClassesInY(NearestMean):
    """Takes the number of classes from `y`, so it lacks a column when the last is absent."""

    def _fit(self, X, y, weights, schema):
        super()._fit(X, y, weights, replace(schema, n_classes=int(y.max()) + 1))


class FillsGapsInCallersRows(NearestMean):
    """Writes the training means into the gaps of the very array that it is asked about."""

    def scaled(self, X):
        rows, columns = np.nonzero(np.isnan(X))
        if len(rows):
            X[rows, columns] = self.mean_[columns]
        return super().scaled(X)


class WholeWeights(NearestMean):
    """Cuts weights down to whole counts, so a row that weighs under 1 is lost."""

    def _fit(self, X, y, weights, schema):
        super()._fit(X, y, np.floor(weights), schema)


class PlainExponent(NearestMean):
    """Does not shift its logits before `exp`, so a far-off row gives 0/0."""

    def _predict_proba(self, X):
        return shares(np.exp(self.logits(X)))


class ReusesItsArray(NearestMean):
    """Refits into its old array of centres, which its shallow copies share."""

    def _fit(self, X, y, weights, schema):
        old = getattr(self, "centres_", None)
        super()._fit(X, y, weights, schema)
        if old is not None and old.shape == self.centres_.shape:
            old[:] = self.centres_
            self.centres_ = old


class GapsFromOtherQueries(NearestMean):
    """Fills gaps with the means of the rows to predict, so a row's answer depends on others."""

    def scaled(self, X):
        known = ~np.isnan(X)
        means = np.nansum(X, axis=0) / np.maximum(known.sum(axis=0), 1)
        return super().scaled(np.where(known | ~known.any(axis=0), X, means))


class ForgetsItsShares(NearestMean):
    """Leaves the class shares out of its model file, and loads them as equal."""

    def _get_state(self):
        return {"mean_": self.mean_, "deviation_": self.deviation_, "centres_": self.centres_}

    def _set_state(self, state, version):
        super()._set_state(state, version)
        self.shares_ = shares(np.ones(len(self.centres_)))


class BatchWithDefaults(NearestMean):
    """Its `_predict_batch` builds a default model, and so ignores `sharpness`."""

    def _predict_batch(self, batch):
        model = type(self)()
        return np.vstack(
            [
                model._fitted(X, y, weights, batch.schema)._predict_proba(queries)
                for X, y, weights, queries in batch
            ]
        )


class SplitsAverageTheMeans(NearestMean):
    """Its `_fit_splits` merges class means without regard to the sizes of the classes."""

    def _fit_splits(self, X, y, weights, schema, splits):
        whole, models = self._fitted(X, y, weights, schema), []
        for split in splits:
            model, sides = copy(whole), np.eye(2)[split].T * (whole.shares_ > 0)
            model.centres_ = sides @ whole.centres_ / np.maximum(sides.sum(axis=1), 1)[:, None]
            model.shares_ = sides @ whole.shares_
            models.append(model)
        return models


class HidesItsRows(SoftVote):
    """Holds its training rows without saying so in `keeps_rows`."""

    keeps_rows = False


class UndeclaredOrder(SoftVote):
    """Spreads votes to neighbouring codes, though a plain learner's codes have no order."""

    def _fit(self, X, y, weights, schema):
        super()._fit(X, y, weights, schema)
        codes = np.arange(schema.n_classes)
        self.votes_ = self.votes_ @ shares(0.3 ** np.abs(codes[:, None] - codes))


class LabelsFromTrainingRows(NearestMean):
    """Sizes its one-hot tables by the labels seen in training, so a later label raises."""

    def _fit(self, X, y, weights, schema):
        seen = np.nan_to_num(X[:, schema.n_labels > 0]).max(axis=0).astype(int) + 1
        self.nominal_, self.sizes_ = schema.n_labels > 0, seen
        super()._fit(self.coded(X), y, weights, schema)

    def _predict_proba(self, X):
        return super()._predict_proba(self.coded(X))

    def coded(self, X):
        parts = [X[:, ~self.nominal_]]
        for codes, size in zip(X[:, self.nominal_].T, self.sizes_, strict=True):
            parts.append(np.eye(size)[np.nan_to_num(codes).astype(int)] * ~np.isnan(codes)[:, None])
        return np.hstack(parts)


# Sound wrappers


class Cuts(OrdinalLearner):
    """Fits a model for each cut between lower and higher classes."""

    def __init__(self, learner="naive-bayes", *, order=None, decision="mode"):
        self.learner = learner
        self.order = order
        self.decision = decision

    def _fit(self, X, y, weights, schema):
        learner, two_classes = as_learner(self.learner), replace(schema, n_classes=2)
        self.models_ = [
            self.fit_cut(learner, cut, X, y, weights, two_classes)
            for cut in range(schema.n_classes - 1)
        ]

    def fit_cut(self, learner, cut, X, y, weights, schema):
        return learner._fitted(X, (y > cut).astype(np.int64), weights, schema)

    def _predict_proba(self, X):
        return shares(np.maximum(self.differences(X), 0))

    def differences(self, X):
        above = [model._predict_proba(X)[:, 1] for model in self.models_]
        return -np.diff(np.column_stack([np.ones(len(X)), *above, np.zeros(len(X))]))


class EachAgainstRest(of.BaseLearner):
    """Fits a model for each class against all the others."""

    def __init__(self, learner="naive-bayes"):
        self.learner = learner

    def _fit(self, X, y, weights, schema):
        learner, two_classes = as_learner(self.learner), replace(schema, n_classes=2)
        self.models_ = [
            self.fit_class(learner, X, (y == code).astype(np.int64), weights, two_classes)
            for code in range(schema.n_classes)
        ]

    def fit_class(self, learner, X, y, weights, schema):
        return learner._fitted(X, y, weights, schema)

    def _predict_proba(self, X):
        claims = np.column_stack([model._predict_proba(X)[:, 1] for model in self.models_])
        return shares(claims + 1e-9)


# Faulty wrappers


class CrossingCuts(Cuts):
    """Does not clip the differences, so cuts that cross give negative probabilities."""

    def _predict_proba(self, X):
        return self.differences(X)


class CutWithoutRows(Cuts):
    """Fits each cut to its two classes only, which leaves no rows when both are absent."""

    def fit_cut(self, learner, cut, X, y, weights, schema):
        rows = (y == cut) | (y == cut + 1)
        return super().fit_cut(learner, cut, X[rows], y[rows], weights[rows], schema)


class DropsTheWeights(EachAgainstRest):
    """Gives its learner a weight of 1 for each row, whatever the user's weights."""

    def fit_class(self, learner, X, y, weights, schema):
        return super().fit_class(learner, X, y, np.ones(len(y)), schema)


class DropsTheLabels(EachAgainstRest):
    """Gives its learner a schema in which nominal columns count as numbers."""

    def fit_class(self, learner, X, y, weights, schema):
        numeric = replace(schema, n_labels=np.zeros_like(schema.n_labels))
        return super().fit_class(learner, X, y, weights, numeric)


# A sound filter


def median_of(values):
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else 0.0


class Centre(of.Filter):
    """Subtracts its training median from each numeric feature."""

    def _fit(self, data):
        names = [each.name for each in data.features if each.type == "numeric"]
        self.medians_ = {name: median_of(data.values_in(name)) for name in names}

    def _transform(self, data):
        return data.with_columns({name: self.changed(data, name) for name in self.medians_})

    def changed(self, data, name):
        return data.values_in(name) - self.medians_[name]


# Faulty filters


class CentresOnNewRows(Centre):
    """Subtracts the median of the rows at hand, not the one that it learned."""

    def changed(self, data, name):
        return data.values_in(name) - median_of(data.values_in(name))


class FillsGapsByClass(Centre):
    """Fills a gap with the median of the row's own class, which leaks the class."""

    def _fit(self, data):
        super()._fit(data)
        self.fills_ = {}
        for name in self.medians_:
            values = super().changed(data, name)
            by_class = [median_of(values[data.y == code]) for code in range(len(data.classes))]
            self.fills_[name] = np.array([*by_class, 0.0])

    def changed(self, data, name):
        values = super().changed(data, name)
        return np.where(np.isnan(values), self.fills_[name][data.y], values)


class CompleteRowsFirst(Centre):
    """Its `_transform` moves the rows with gaps to the end, so rows change places."""

    def _transform(self, data):
        has_gap = np.isnan(data.X).any(axis=1)
        return super()._transform(data).take(has_gap.argsort(kind="stable"))


class KeepsOldMedians(Centre):
    """A second fit keeps the first fit's median for any column of the same name."""

    def _fit(self, data):
        old = getattr(self, "medians_", {})
        super()._fit(data)
        self.medians_ = {name: old.get(name, new) for name, new in self.medians_.items()}


# Sound metrics


class MeanMiss(of.Metric):
    """The mean distance in ranks between the actual and the predicted class."""

    higher_is_better = False
    uses_order = True
    uses_probabilities = False
    is_row_mean = True
    limits = (0, np.inf)

    def score(self, predictions):
        misses = np.abs(predictions.actual - predictions.predicted)
        return float(np.average(misses, weights=predictions.weights))


class MeanRecall(of.Metric):
    """The mean recall of the classes that have rows."""

    uses_probabilities = False
    limits = (0, 1)

    def score(self, predictions):
        confusion = predictions.confusion
        totals = confusion.sum(axis=1)
        return float((confusion.diagonal()[totals > 0] / totals[totals > 0]).mean())


# Faulty metrics


class MissWithoutOrder(MeanMiss):
    """Measures distances in ranks, but does not say that it uses the order."""

    uses_order = False


class FoldsWithoutWeights(MeanMiss):
    """Its `score_folds` leaves out the weights that `score` uses."""

    def score_folds(self, predictions, starts):
        unweighted = replace(predictions, weights=np.ones(len(predictions)))
        return super().score_folds(unweighted, starts)


class RecallAsRowMean(MeanRecall):
    """Claims to be a mean over rows, though it is a mean over classes."""

    is_row_mean = True


class RecallAboveChance(MeanRecall):
    """Rescales so that chance scores 0, but keeps limits that rule out negative scores."""

    def score(self, predictions):
        chance = 1 / max(predictions.n_classes, 2)
        return (super().score(predictions) - chance) / (1 - chance)


FAULTY = [
    OneWayHausdorff,
    EnergyBelowZero,
    ExpandedSquare,
    SampleVariance,
    RidgeOnConstantsOnly,
    AverageLinkage,
    UnseededSample,
    PartitionsInPlace,
    WrongTriangle,
    ClassesAsTheyCome,
    ClippedUnbiased,
    CountsOfUnequalLength,
    RemembersByFirstRow,
    TiesByPosition,
    ProductOfVariances,
    DropsLastBlock,
    CountsClassesInY,
    FillsGapsInCallersRows,
    WholeWeights,
    PlainExponent,
    ReusesItsArray,
    GapsFromOtherQueries,
    ForgetsItsShares,
    BatchWithDefaults,
    SplitsAverageTheMeans,
    HidesItsRows,
    UndeclaredOrder,
    LabelsFromTrainingRows,
    CrossingCuts,
    CutWithoutRows,
    DropsTheWeights,
    DropsTheLabels,
    CentresOnNewRows,
    FillsGapsByClass,
    CompleteRowsFirst,
    KeepsOldMedians,
    MissWithoutOrder,
    FoldsWithoutWeights,
    RecallAsRowMean,
    RecallAboveChance,
]
