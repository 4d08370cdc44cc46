"""Measures with one fault each."""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

import ordframe as of

RIDGE = 1e-3


def gap(a, b):
    return a.mean(axis=0) - b.mean(axis=0)


def centroids(classes):
    return np.array([rows.mean(axis=0) for rows in classes])


def squared_distances(points):
    return squareform(pdist(points, "sqeuclidean"))


def covariance(rows):
    centred = rows - rows.mean(axis=0)
    return centred.T @ centred / len(rows)


def less_noise(classes, ddof):
    """Return the squared distances between the centroids, less the variance of each centroid."""
    noise = np.array([rows.var(axis=0, ddof=ddof).sum() / len(rows) for rows in classes])
    scores = squared_distances(centroids(classes)) - noise - noise[:, np.newaxis]
    np.fill_diagonal(scores, 0)
    return scores


class Centroid(of.LSM):
    """The squared distance between the centroids."""

    def separability(self, a, b):
        return float((gap(a, b) ** 2).sum())


class Fisher(of.LSM):
    """The sum over the columns of the squared gap between the means, over the two variances."""

    def separability(self, a, b):
        return float((gap(a, b) ** 2 / self._spread(a, b)).sum())

    def _spread(self, a, b):
        return a.var(axis=0) + b.var(axis=0) + RIDGE


class Energy(of.LSM):
    """The energy distance."""

    def separability(self, a, b):
        between = self._mean_distance(a, b)
        return float(max(2 * between - self._mean_distance(a, a) - self._mean_distance(b, b), 0))

    def _mean_distance(self, a, b):
        return cdist(a, b).mean()


class LabelShares(of.LSM):
    """The total variation between the shares of the labels, summed over the columns."""

    features = "nominal"

    def separability(self, a, b):
        size = int(max(a.max(), b.max())) + 1
        columns = zip(a.T, b.T, strict=True)
        gaps = [self._shares(p, size) - self._shares(q, size) for p, q in columns]
        return float(np.abs(gaps).sum() / 2)

    def _shares(self, codes, size):
        return np.bincount(codes.astype(int), minlength=size) / len(codes)


class MispooledVariance(Fisher):
    """Weights both variances by the first class's size, so unequal classes cannot be swapped."""

    def _spread(self, a, b):
        return (len(a) * a.var(axis=0) + len(a) * b.var(axis=0)) / (len(a) + len(b)) + RIDGE


class NegativeOnOverlap(of.LSM):
    """Takes the logarithm of the gap plus a half, which is negative for classes that overlap."""

    def separability(self, a, b):
        return float(np.log(np.linalg.norm(gap(a, b)) + 0.5))


class AverageLinkage(of.LSM):
    """Scores a wide class against itself higher than two tight classes that are truly apart."""

    def separability(self, a, b):
        return float(cdist(a, b).mean())


class SampleVariance(Fisher):
    """Divides by n - 1, so a class of one row scores NaN."""

    def _spread(self, a, b):
        return a.var(axis=0, ddof=1) + b.var(axis=0, ddof=1) + RIDGE


class BareFisher(Fisher):
    """Divides zero by zero when a column is constant."""

    def _spread(self, a, b):
        return a.var(axis=0) + b.var(axis=0)


class OnePassDeviation(Fisher):
    """Takes the variance as E[x^2] - E[x]^2, which cancels to below 0 on values like timestamps."""

    def _spread(self, a, b):
        deviations = [np.sqrt((x**2).mean(axis=0) - x.mean(axis=0) ** 2 + RIDGE) for x in (a, b)]
        return sum(deviations) ** 2


class SingularMahalanobis(of.LSM):
    """Inverts a covariance that is singular when columns are dependent or outnumber the rows."""

    def separability(self, a, b):
        pooled = covariance(a) + covariance(b)
        pooled += np.diag(RIDGE * (pooled.diagonal() == 0))
        return float(gap(a, b) @ np.linalg.inv(pooled) @ gap(a, b))


class ScalarCovariance(of.LSM):
    """Crashes on a single column, for which `np.cov` returns a scalar."""

    def separability(self, a, b):
        within = np.cov(np.vstack([a - a.mean(axis=0), b - b.mean(axis=0)]), rowvar=False)
        ridge = RIDGE * (1 + np.trace(within)) * np.eye(len(within))
        return float(gap(a, b) @ np.linalg.solve(within + ridge, gap(a, b)))


class UnderflowingBhattacharyya(of.LSM):
    """Multiplies the variances before taking logarithms, which under- or overflows in wide data."""

    def separability(self, a, b):
        first, second = a.var(axis=0) + RIDGE, b.var(axis=0) + RIDGE
        pooled = (first + second) / 2
        shape = np.log(pooled.prod()) - (np.log(first.prod()) + np.log(second.prod())) / 2
        return float((gap(a, b) ** 2 / pooled).sum() / 8 + np.maximum(shape, 0) / 2)


class UnseededThinning(Energy):
    """Thins a class of over 500 rows with an unseeded generator, so its scores vary."""

    def separability(self, a, b):
        rng = np.random.default_rng()
        a, b = (rng.choice(x, 500, replace=False) if len(x) > 500 else x for x in (a, b))
        return super().separability(a, b)


class FirstRowsOnly(Energy):
    """Keeps the first 200 rows of each class, so the order of the rows changes the score."""

    def separability(self, a, b):
        return super().separability(a[:200], b[:200])


class MeanOfBlockMeans(Energy):
    """Averages blocks of 256 rows equally, so that a short last block counts for too much."""

    def _mean_distance(self, a, b):
        return np.mean([cdist(a[at : at + 256], b).mean() for at in range(0, len(a), 256)])


class EqualSizesOnly(of.LSM):
    """Subtracts the sorted columns row by row, which crashes on classes of different sizes."""

    def separability(self, a, b):
        return float(np.abs(np.sort(a, axis=0) - np.sort(b, axis=0)).mean())


class FifthNeighbour(Fisher):
    """Scales by the distance to the fifth neighbour, which a class of five rows or fewer lacks."""

    def _spread(self, a, b):
        reaches = [np.partition(cdist(x, x), 5, axis=1)[:, 5].mean() for x in (a, b)]
        return sum(reaches) ** 2 + RIDGE


class CachedByIdentity(of.LSM):
    """Caches centroids by `id`, so a new array at a freed address gets an old array's centroid."""

    def __init__(self):
        self._centroids = {}

    def separability(self, a, b):
        return float(((self._centroid(a) - self._centroid(b)) ** 2).sum())

    def _centroid(self, rows):
        key = id(rows), rows.shape
        if key not in self._centroids:
            self._centroids[key] = rows.mean(axis=0)
        return self._centroids[key]


class RescalesInPlace(of.LSM):
    """Divides its read-only arguments in place when their values are large."""

    def separability(self, a, b):
        unit = 1.0
        if (largest := max(np.abs(a).max(), np.abs(b).max())) > 1e4:
            unit = largest
            a /= unit
            b /= unit
        return float(unit * np.linalg.norm(gap(a, b)))


class MisalignedLabels(LabelShares):
    """Counts only the labels that a class holds, so a missing label shifts the later ones."""

    def _shares(self, codes, size):
        counts = np.unique(codes, return_counts=True)[1]
        return np.pad(counts, (0, size - len(counts))) / len(codes)


class WrongTriangle(Centroid):
    """Fills `matrix` in the lower triangle's order, which misplaces pairs from four classes on."""

    def matrix(self, classes):
        scores = np.zeros((len(classes), len(classes)))
        scores[np.tril_indices(len(classes), -1)] = pdist(centroids(classes), "sqeuclidean")
        return scores + scores.T


class PoolsAllClasses(Fisher):
    """Pools the variance over all classes in `matrix`, but over the pair in `separability`."""

    def matrix(self, classes):
        spread = 2 * np.mean([rows.var(axis=0) for rows in classes], axis=0) + RIDGE
        return squared_distances(centroids(classes) / np.sqrt(spread))


class AssumesSortedTable(Centroid):
    """Takes the rows of `table_matrix` to be sorted by class."""

    def table_matrix(self, X, y):
        return squared_distances(centroids(np.split(X, np.bincount(y).cumsum()[:-1])))


class ClassesSortedAsText(Centroid):
    """Groups `table_matrix` by class names as text, which puts class 10 before class 2."""

    def table_matrix(self, X, y):
        names = y.astype(str)
        return squared_distances(centroids([X[names == name] for name in np.unique(names)]))


class SinglePrecisionTable(Centroid):
    """Sums the unscaled rows of `table_matrix` as float32, which loses gaps far from the origin."""

    def table_matrix(self, X, y):
        sums = np.zeros((y.max() + 1, X.shape[1]), dtype=np.float32)
        np.add.at(sums, y, X)
        return squared_distances(sums / np.bincount(y)[:, np.newaxis])


class UnderCorrected(Centroid):
    """Corrects `unbiased_matrix` with the biased variance, so small classes still look far off."""

    def unbiased_matrix(self, classes):
        return less_noise(classes, ddof=0)


class ClippedUnbiased(Centroid):
    """Clips `unbiased_matrix` at zero, which brings back a bias that grows as classes shrink."""

    def unbiased_matrix(self, classes):
        return np.maximum(less_noise(classes, ddof=1), 0)


class CountsSelfPairs(Energy):
    """Counts each row's zero distance to itself in `unbiased_matrix`, which biases it."""

    def unbiased_matrix(self, classes):
        within = [cdist(rows, rows)[np.triu_indices(len(rows))].mean() for rows in classes]
        pairs = combinations(range(len(classes)), 2)
        return squareform(
            [2 * cdist(classes[i], classes[j]).mean() - within[i] - within[j] for i, j in pairs]
        )


FAULTY = [
    MispooledVariance,
    NegativeOnOverlap,
    AverageLinkage,
    SampleVariance,
    BareFisher,
    OnePassDeviation,
    SingularMahalanobis,
    ScalarCovariance,
    UnderflowingBhattacharyya,
    UnseededThinning,
    FirstRowsOnly,
    MeanOfBlockMeans,
    EqualSizesOnly,
    FifthNeighbour,
    CachedByIdentity,
    RescalesInPlace,
    MisalignedLabels,
    WrongTriangle,
    PoolsAllClasses,
    AssumesSortedTable,
    ClassesSortedAsText,
    SinglePrecisionTable,
    UnderCorrected,
    ClippedUnbiased,
    CountsSelfPairs,
]
