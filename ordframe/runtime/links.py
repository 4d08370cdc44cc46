"""The links of a cumulative model: each is a distribution for the noise on a row's score."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_ndtr, logit, ndtri

from ordframe.arrays import Floats

_FAR = 300.0  # A margin at which the density is 0, and its exponential is still finite.


class Margins(NamedTuple):
    """How far above each row's score its class's two cuts lie, and the gap between them."""

    upper: Floats
    lower: Floats
    gap: Floats


class RowTerms(NamedTuple):
    """The derivatives of each row's loss, by its margins."""

    upper_slope: Floats
    lower_slope: Floats
    upper_bend: Floats
    lower_bend: Floats
    gap_bend: Floats


class Link(ABC):
    """A distribution function F, under which a row has the probability F(upper) - F(lower)."""

    @abstractmethod
    def quantiles(self, shares: Floats) -> Floats:
        """Return the inverse of F."""

    @abstractmethod
    def losses(self, margins: Margins) -> Floats:
        """Return minus the logarithm of each row's probability."""

    @abstractmethod
    def terms(self, margins: Margins, losses: Floats) -> RowTerms:
        """Return the derivatives of the losses."""


class _Logit(Link):
    """F(u) - F(l) = F(u) · F(-l) · (1 - exp(l - u)), in which nothing cancels."""

    def quantiles(self, shares: Floats) -> Floats:
        return np.asarray(logit(shares))

    def losses(self, margins: Margins) -> Floats:
        upper, lower, gap = margins
        return np.asarray(_softplus(-upper) + _softplus(lower) - np.log(-np.expm1(-gap)))

    def terms(self, margins: Margins, losses: Floats) -> RowTerms:
        upper, lower, gap = margins
        above, below = expit(-upper), expit(lower)
        squeeze = np.exp(-gap) / -np.expm1(-gap)
        return RowTerms(
            upper_slope=-(above + squeeze),
            lower_slope=below + squeeze,
            upper_bend=above * (1 - above),
            lower_bend=below * (1 - below),
            gap_bend=squeeze * (1 + squeeze),
        )


class _ByDensity(Link):
    """A link whose derivatives follow from its density."""

    @abstractmethod
    def log_density(self, margins: Floats) -> tuple[Floats, Floats]:
        """Return the logarithm of the density, and the slope of that logarithm."""

    def terms(self, margins: Margins, losses: Floats) -> RowTerms:
        upper_log, upper_trend = self.log_density(margins.upper.clip(-_FAR, _FAR))
        lower_log, lower_trend = self.log_density(margins.lower.clip(-_FAR, _FAR))
        upper, lower = np.exp(upper_log + losses), np.exp(lower_log + losses)
        return RowTerms(
            upper_slope=-upper,
            lower_slope=lower,
            upper_bend=upper * (upper - lower - upper_trend),
            lower_bend=lower * (lower - upper + lower_trend),
            gap_bend=upper * lower,
        )


class _Probit(_ByDensity):
    """The normal distribution."""

    def quantiles(self, shares: Floats) -> Floats:
        return np.asarray(ndtri(shares))

    def losses(self, margins: Margins) -> Floats:
        # A stretch of the upper tail is mirrored into the lower one, where F keeps its digits.
        high = log_ndtr(np.minimum(margins.upper, -margins.lower))
        low = log_ndtr(np.minimum(margins.lower, -margins.upper))
        return np.asarray(-high - np.log(-np.expm1(low - high)))

    def log_density(self, margins: Floats) -> tuple[Floats, Floats]:
        return -(margins**2 + np.log(2 * np.pi)) / 2, -margins


class _Cloglog(_ByDensity):
    """F(x) = 1 - exp(-exp(x)), the model of proportional hazards."""

    def quantiles(self, shares: Floats) -> Floats:
        return np.asarray(np.log(-np.log1p(-shares)))

    def losses(self, margins: Margins) -> Floats:
        upper, lower = (np.exp(np.minimum(each, _FAR)) for each in margins[:2])
        with np.errstate(divide="ignore"):  # A step that goes too far has an infinite loss.
            return np.asarray(lower - np.log(-np.expm1(lower - upper)))

    def log_density(self, margins: Floats) -> tuple[Floats, Floats]:
        hazards = np.exp(margins)
        return margins - hazards, 1 - hazards


def _softplus(values: Floats) -> Floats:
    """Return log(1 + exp(x)), several times as fast as `np.logaddexp` does."""
    return np.asarray(np.maximum(values, 0) + np.log1p(np.exp(-np.abs(values))))


LINKS: dict[str, Link] = {"logit": _Logit(), "probit": _Probit(), "cloglog": _Cloglog()}
