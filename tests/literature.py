"""Separability measures from the literature, written as a researcher would first write them."""

import numpy as np
from scipy.linalg import sqrtm
from scipy.spatial.distance import cdist, directed_hausdorff
from scipy.stats import wasserstein_distance
from sklearn.metrics.pairwise import rbf_kernel

import ordframe as of


class Formula(of.LSM):
    def __init__(self, function, features="numeric"):
        self.function = function
        self.features = features

    def separability(self, a, b):
        return self.function(a, b)


def shift(a, b):
    return a.mean(axis=0) - b.mean(axis=0)


def covariance(rows, ridge=0.0):
    return np.atleast_2d(np.cov(rows.T, bias=True)) + ridge * np.eye(rows.shape[1])


def fisher(a, b):
    return np.sum(shift(a, b) ** 2 / (a.var(axis=0) + b.var(axis=0) + 1e-9))


def bhattacharyya(a, b, log_det=lambda matrix: np.linalg.slogdet(matrix)[1]):
    first, second = covariance(a, 1e-6), covariance(b, 1e-6)
    pooled = (first + second) / 2
    place = shift(a, b) @ np.linalg.solve(pooled, shift(a, b)) / 8
    return place + (log_det(pooled) - (log_det(first) + log_det(second)) / 2) / 2


def bhattacharyya_by_det(a, b):
    return bhattacharyya(a, b, lambda matrix: np.log(np.linalg.det(matrix)))


def jeffries_matusita(a, b):
    return 2 * (1 - np.exp(-bhattacharyya(a, b)))


def divergence(a, b):
    first, second = covariance(a, 1e-6), covariance(b, 1e-6)
    inverses = np.linalg.inv(first), np.linalg.inv(second)
    shape = np.trace((first - second) @ (inverses[1] - inverses[0]))
    return (shape + shift(a, b) @ sum(inverses) @ shift(a, b)) / 2


def mahalanobis(a, b):
    pooled = (len(a) * covariance(a) + len(b) * covariance(b)) / (len(a) + len(b))
    return shift(a, b) @ np.linalg.pinv(pooled) @ shift(a, b)


def mmd(a, b):
    return rbf_kernel(a, a).mean() + rbf_kernel(b, b).mean() - 2 * rbf_kernel(a, b).mean()


def hausdorff(a, b):
    return max(directed_hausdorff(a, b)[0], directed_hausdorff(b, a)[0])


def wasserstein(a, b):
    return np.mean([wasserstein_distance(*columns) for columns in zip(a.T, b.T, strict=True)])


def frechet(a, b):
    first, second = covariance(a, 1e-6), covariance(b, 1e-6)
    return shift(a, b) @ shift(a, b) + np.trace(first + second - 2 * sqrtm(first @ second).real)


def energy(a, b):
    return 2 * cdist(a, b).mean() - cdist(a, a).mean() - cdist(b, b).mean()


MEASURES = [
    *(fisher, bhattacharyya, jeffries_matusita, divergence, mahalanobis),
    *(mmd, hausdorff, wasserstein, frechet, energy),
]
