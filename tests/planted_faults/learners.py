"""Learners and wrappers with one fault each."""

from copy import copy
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax

import ordframe as of
from ordframe.encoding import Encoding
from ordframe.ordinal import OrdinalLearner
from ordframe.specs import as_learner


def normalised(votes):
    return votes / votes.sum(axis=1, keepdims=True)


def class_weights(y, weights, n_classes):
    """Return each row's weight in the column of its class."""
    return np.eye(n_classes)[y] * weights[:, np.newaxis]


def nearness(X, weights, schema, queries, width):
    """Return a kernel's value for each query and training row."""
    encoding = Encoding.learn(X, weights, schema)
    return 1 / (1 + cdist(encoding.apply(queries), encoding.apply(X)) / width) ** 4


class Centroids(of.BaseLearner):
    """A Gaussian for each class, all with the same diagonal covariance."""

    def _fit(self, X, y, weights, schema):
        self.encoding_ = Encoding.learn(X, weights, schema)
        rows = self.encoding_.apply(X)
        self.centre_ = np.average(rows, axis=0, weights=weights)
        spread = np.sqrt(np.average((rows - self.centre_) ** 2, axis=0, weights=weights))
        self.scale_ = np.where(np.ptp(rows, axis=0) > 0, spread, 1.0)
        self._fit_classes((rows - self.centre_) / self.scale_, y, weights, schema.n_classes)

    def _fit_classes(self, rows, y, weights, n_classes):
        members = class_weights(y, weights, n_classes)
        totals = members.sum(axis=0)
        self.means_ = members.T @ rows / np.where(totals > 0, totals, 1)[:, np.newaxis]
        self.shares_ = totals / totals.sum()

    def _scaled(self, X):
        return (self.encoding_.apply(X) - self.centre_) / self.scale_

    def _scores(self, X):
        with np.errstate(divide="ignore"):
            return np.log(self.shares_) - cdist(self._scaled(X), self.means_, "sqeuclidean")

    def _predict_proba(self, X):
        return softmax(self._scores(X), axis=1)


class Kernel(of.BaseLearner):
    """Lets every training row vote, by its weight and its nearness."""

    keeps_rows = True

    def __init__(self, width=1.0):
        self.width = width

    def _check_params(self):
        if not isinstance(self.width, int | float) or not self.width > 0:
            raise of.UsageError("width must be a number above 0.")

    def _fit(self, X, y, weights, schema):
        self.encoding_ = Encoding.learn(X, weights, schema)
        self.rows_ = self.encoding_.apply(X)
        self.votes_ = class_weights(y, weights, schema.n_classes)

    def _predict_proba(self, X):
        distances = cdist(self.encoding_.apply(X), self.rows_)
        return normalised(1 / (1 + distances / self.width) ** 4 @ self.votes_)


class Wrapper(of.BaseLearner):
    """Passes everything on to its learner."""

    def __init__(self, learner="naive-bayes"):
        self.learner = learner

    def _fit(self, X, y, weights, schema):
        self.model_ = as_learner(self.learner)._fitted(X, y, weights, schema)

    def _predict_proba(self, X):
        return self.model_._predict_proba(X)


class CountsClassesFromRows(Centroids):
    """Counts the classes from `y`, so it lacks a column when the last class is absent."""

    def _fit_classes(self, rows, y, weights, n_classes):
        super()._fit_classes(rows, y, weights, y.max() + 1)


class ShiftsPastAbsentClass(Centroids):
    """Renumbers the classes present and never maps them back, so a gap shifts the later ones."""

    def _fit_classes(self, rows, y, weights, n_classes):
        super()._fit_classes(rows, np.unique(y, return_inverse=True)[1], weights, n_classes)


class TruncatesWeights(Centroids):
    """Turns weights into whole counts, so rows that weigh less than 1 vanish."""

    def _fit_classes(self, rows, y, weights, n_classes):
        super()._fit_classes(rows, y, np.floor(weights), n_classes)


class CentresOnQueries(Centroids):
    """Centres the queries on their own mean, so a row's answer depends on the rows beside it."""

    def _scaled(self, X):
        rows = self.encoding_.apply(X)
        return (rows - rows.mean(axis=0)) / self.scale_


class UnderflowingSoftmax(Centroids):
    """Exponentiates the raw scores, so a row far from every class gets 0/0."""

    def _predict_proba(self, X):
        return normalised(np.exp(self._scores(X)))


class MissingQueryIsFirstClass(Centroids):
    """Fills in missing numbers only in training, and gives such a query to the first class."""

    def _scaled(self, X):
        return (self.encoding_.apply(X, keep_missing=True) - self.centre_) / self.scale_

    def _predict_proba(self, X):
        return np.eye(len(self.shares_))[self._scores(X).argmax(axis=1)]


class SqueezesOneQuery(Centroids):
    """Squeezes its answer, so a single query gets a 1-D array."""

    def _predict_proba(self, X):
        return super()._predict_proba(X).squeeze()


class FillsCallersTable(Centroids):
    """Fills in missing values in the very array that it was given."""

    def _fit(self, X, y, weights, schema):
        for column in np.flatnonzero(np.isnan(X).any(axis=0) & (schema.n_labels == 0)):
            missing = np.isnan(X[:, column])
            if not missing.all():
                X[missing, column] = np.average(X[~missing, column], weights=weights[~missing])
        super()._fit(X, y, weights, schema)


class RemembersEarlierFit(Centroids):
    """Warm-starts from the centroids of an earlier fit, so fitting again mixes in old data."""

    def _fit_classes(self, rows, y, weights, n_classes):
        start = getattr(self, "means_", None)
        super()._fit_classes(rows, y, weights, n_classes)
        if start is not None and start.shape == self.means_.shape:
            self.means_ = 0.9 * self.means_ + 0.1 * start


class UnseenLabelCrashes(Centroids):
    """Sizes its label tables by the training rows, so a later label is out of bounds."""

    def _fit(self, X, y, weights, schema):
        super()._fit(X, y, weights, schema)
        self.tables_ = []
        for column in np.flatnonzero(schema.n_labels).tolist():
            slots = np.nan_to_num(X[:, column] + 1).astype(int)
            counts = np.ones((slots.max() + 1, schema.n_classes))
            np.add.at(counts, (slots, y), weights)
            counts[0] = counts[1:].sum(axis=0) + 1
            self.tables_.append((column, np.log(counts / counts[0])))

    def _scores(self, X):
        scores = super()._scores(X)
        for column, table in self.tables_:
            scores += table[np.nan_to_num(X[:, column] + 1).astype(int)]
        return scores


class UndeclaredOrder(Centroids):
    """Shares probability between neighbouring classes without declaring that it uses the order."""

    def _predict_proba(self, X):
        ranks = np.arange(len(self.shares_))
        blur = normalised(0.2 ** np.abs(ranks - ranks[:, np.newaxis]))
        return super()._predict_proba(X) @ blur


class IgnoresDecision(Centroids):
    """Offers a `decision` parameter, but always picks the most probable class."""

    def __init__(self, decision="mode"):
        self.decision = decision

    def _decide(self, probabilities):
        return probabilities.argmax(axis=1)


class FileForgetsPriors(Centroids):
    """Leaves the class shares out of its model file, and loads them as equal."""

    def _get_state(self):
        return {name: value for name, value in super()._get_state().items() if name != "shares_"}

    def _set_state(self, state, version):
        n_classes = len(state["means_"])
        super()._set_state(state | {"shares_": np.full(n_classes, 1 / n_classes)}, version)


class FileRoundsNumbers(Centroids):
    """Writes its centre with six decimals, so a loaded model is wrong for data in tiny units."""

    def _get_state(self):
        return super()._get_state() | {"centre_": [f"{value:f}" for value in self.centre_]}

    def _set_state(self, state, version):
        super()._set_state(state | {"centre_": np.array(state["centre_"], dtype=float)}, version)


class KeepsClosure(Centroids):
    """Keeps a lambda among what it has learned, so it cannot be saved or pickled."""

    def _fit(self, X, y, weights, schema):
        super()._fit(X, y, weights, schema)
        temperature = max(X.shape[1], 1) ** 0.5
        self.link_ = lambda scores: softmax(scores / temperature, axis=1)

    def _predict_proba(self, X):
        return self.link_(self._scores(X))


class HidesKeptRows(Kernel):
    """Writes every training row into its model file while `keeps_rows` is false."""

    keeps_rows = False


class OverwritesParameter(Kernel):
    """Narrows its `width` parameter in `_fit`, so each further fit narrows it again."""

    def _fit(self, X, y, weights, schema):
        self.width = self.width * float(1 + weights.sum()) ** -0.2
        super()._fit(X, y, weights, schema)


class SplitsAverageCentroids(Centroids):
    """Averages the class centroids in `_fit_splits` without regard to the sizes of the classes."""

    def _fit_splits(self, X, y, weights, schema, splits):
        whole, fits = self._fitted(X, y, weights, schema), []
        for split in splits:
            fit, sides = copy(whole), np.eye(2)[split].T * (whole.shares_ > 0)
            fit.means_ = sides @ whole.means_ / np.maximum(sides.sum(axis=1, keepdims=True), 1)
            fit.shares_ = sides @ whole.shares_
            fits.append(fit)
        return fits


class BatchFillsFromWholeTable(Kernel):
    """Learns the fill-in values of `_predict_batch` from the whole table, test rows included."""

    def _predict_batch(self, batch):
        encoding = Encoding.learn(batch.X, np.ones(len(batch.X)), batch.schema)
        votes = []
        for X, y, weights, queries in batch:
            near = 1 / (1 + cdist(encoding.apply(queries), encoding.apply(X)) / self.width) ** 4
            votes.append(near @ class_weights(y, weights, batch.schema.n_classes))
        return normalised(np.vstack(votes))


def batch_votes(batch, width):
    return np.vstack(
        [
            nearness(X, weights, batch.schema, queries, width)
            @ class_weights(y, weights, batch.schema.n_classes)
            for X, y, weights, queries in batch
        ]
    )


class SharesClassVotes(Kernel):
    """Shares votes that depend on the classes, so every recoded batch gets the first one's."""

    def _predict_batch(self, batch):
        return normalised(batch.shared(batch_votes, self.width))


class SplitsMustBeCuts(Kernel):
    """Takes every split in `_predict_batch_splits` for a cut, which one-against-all is not."""

    def _predict_batch_splits(self, batch, splits):
        probabilities = self._predict_batch(batch)
        return np.column_stack([probabilities[:, split.argmax() :].sum(axis=1) for split in splits])


class UnclippedFrankHall(OrdinalLearner):
    """Subtracts the answers of neighbouring cuts unclipped, so crossing cuts go negative."""

    def __init__(self, learner="naive-bayes", order=None, decision="mode"):
        self.learner = learner
        self.order = order
        self.decision = decision

    def _fit(self, X, y, weights, schema):
        cuts = np.triu(np.ones((schema.n_classes, schema.n_classes), dtype=np.int64), 1)[:-1]
        self.models_ = as_learner(self.learner)._fit_splits(X, y, weights, schema, cuts)

    def _predict_proba(self, X):
        above = [model._predict_proba(X)[:, 1] for model in self.models_]
        return -np.diff(np.column_stack([np.ones(len(X)), *above, np.zeros(len(X))]))


class FitsLearnerItself(Wrapper):
    """Fits the estimator that it was given and not a copy, so all its fits share one model."""

    def _fit(self, X, y, weights, schema):
        self.model_ = as_learner(self.learner)
        self.model_._fit(X, y, weights, schema)


class BalancesAwayWeights(Wrapper):
    """Balances the classes by their row counts, and throws the user's weights away."""

    def _fit(self, X, y, weights, schema):
        super()._fit(X, y, len(y) / len(np.unique(y)) / np.bincount(y)[y], schema)


class ForgetsNominalColumns(Wrapper):
    """Tells its learner that every column is numeric, so labels count as their codes."""

    def _fit(self, X, y, weights, schema):
        super()._fit(X, y, weights, replace(schema, n_labels=np.zeros_like(schema.n_labels)))


class SeedZeroIsNoSeed(Wrapper):
    """Takes its default seed of 0 for no seed, so no two fits draw the same bags."""

    def __init__(self, learner="naive-bayes", random_state=0):
        self.learner = learner
        self.random_state = random_state

    def _fit(self, X, y, weights, schema):
        rng, learner = np.random.default_rng(self.random_state or None), as_learner(self.learner)
        bags = rng.integers(len(y), size=(5, len(y)))
        self.models_ = [learner._fitted(X[bag], y[bag], weights[bag], schema) for bag in bags]

    def _predict_proba(self, X):
        return np.mean([model._predict_proba(X) for model in self.models_], axis=0)


FAULTY = [
    CountsClassesFromRows,
    ShiftsPastAbsentClass,
    TruncatesWeights,
    CentresOnQueries,
    UnderflowingSoftmax,
    MissingQueryIsFirstClass,
    SqueezesOneQuery,
    FillsCallersTable,
    RemembersEarlierFit,
    UnseenLabelCrashes,
    UndeclaredOrder,
    IgnoresDecision,
    FileForgetsPriors,
    FileRoundsNumbers,
    KeepsClosure,
    HidesKeptRows,
    OverwritesParameter,
    SplitsAverageCentroids,
    BatchFillsFromWholeTable,
    SharesClassVotes,
    SplitsMustBeCuts,
    UnclippedFrankHall,
    FitsLearnerItself,
    BalancesAwayWeights,
    ForgetsNominalColumns,
    SeedZeroIsNoSeed,
]
