"""The columns of the smooth model: straight lines, waves along each column, and bumps."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ordframe.arrays import Floats, Ints, distinct_rows
from ordframe.runtime.cumulative_link import row_space

_FARTHEST_DEVIATION = 6.0
_MOST_KNOTS = 256
_MOST_WAVES = 8
_WAVE_BUDGET = 320
_MOST_BUMPS = 200
_BUMP_SHARPNESS = 0.35
_ALWAYS_NARROW = 500
_MOST_LINES = 2500


class Layout(NamedTuple):
    """For each column of a basis, its kind and the feature that it comes from."""

    kinds: Ints
    sources: Ints


NUMBER, LABEL, WAVE, BUMP = range(4)


@dataclass(frozen=True, eq=False)
class Basis:
    """Expands standardised rows, whose first `len(knots)` columns are numbers and the rest 0/1."""

    knots: list[Floats]
    """Per numeric column, two rows: some of its values, and the share of rows below each."""
    n_waves: int
    directions: Floats | None
    """While a very wide table is fitted, the lines run along these and not along the columns."""
    spread: float
    centres: Floats
    whitening: Floats

    @classmethod
    def learn(cls, rows: Floats, n_numbers: int, rng: np.random.Generator) -> Self:
        """Place the knots and the bumps."""
        rows = _tamed(rows)
        knots = [_knots(column) for column in rows.T[:n_numbers]]
        n_waves = min(_MOST_WAVES, _WAVE_BUDGET // max(n_numbers, 1))
        is_wide = rows.shape[1] > np.clip(len(rows), _ALWAYS_NARROW, _MOST_LINES)
        directions = row_space(rows[:_MOST_LINES]) if is_wide else None
        places = _places(rows, _quantiles(rows, knots))
        spread = float(places.var(axis=0).sum()) or 1.0
        centres = _centres(rng.permutation(places)[: 10 * _MOST_BUMPS], rng)
        # Nyström's method: a ridge on the whitened bumps approximates a Gaussian process.
        overlaps = _bumps(centres, centres, spread) + 1e-6 * np.eye(len(centres))
        whitening = np.linalg.inv(np.linalg.cholesky(overlaps)).T
        return cls(knots, n_waves, directions, spread, centres, whitening)

    def expand(self, rows: Floats) -> Floats:
        """Return the lines, the waves and the bumps."""
        *others, bumps = self._parts(rows)
        return np.hstack([*others, bumps @ self.whitening])

    def weighted_sum(self, rows: Floats, coefficients: Floats) -> Floats:
        """Return `expand(rows) @ coefficients`, without the work of whitening each row."""
        parts = list(self._parts(rows))
        *others, last = np.split(coefficients, np.cumsum([part.shape[1] for part in parts[:-1]]))
        factors = [*others, self.whitening @ last]
        return np.asarray(sum(part @ own for part, own in zip(parts, factors, strict=True)))

    def _parts(self, rows: Floats) -> Iterator[Floats]:
        rows = _tamed(rows)
        quantiles = _quantiles(rows, self.knots)
        yield rows if self.directions is None else rows @ self.directions
        first = wave = np.cos(np.pi * quantiles)
        previous = np.ones_like(wave)
        for j in range(1, self.n_waves + 1):
            # With equal priors, cosines that shrink as 1/j add up to a random walk along a column.
            yield wave * (2**0.5 / j)
            previous, wave = wave, 2 * first * wave - previous  # The next cosine, by Chebyshev.
        yield _bumps(_places(rows, quantiles), self.centres, self.spread)

    def layout(self, sources: Ints) -> Layout:
        """Describe the expanded columns, given the feature behind each column of the rows."""
        n_numbers, mixture = len(self.knots), sources.max(initial=0) + 1
        parts = [(NUMBER, sources[:n_numbers]), (LABEL, sources[n_numbers:])]
        if self.directions is not None:
            parts = [(NUMBER, np.full(self.directions.shape[1], mixture))]
        parts += [(WAVE, sources[:n_numbers])] * self.n_waves
        parts += [(BUMP, np.full(len(self.centres), mixture + 1))]
        kinds = np.concatenate([np.full(len(origins), kind) for kind, origins in parts])
        return Layout(kinds, np.concatenate([origins for _, origins in parts]))


def _tamed(rows: Floats) -> Floats:
    return rows.clip(-_FARTHEST_DEVIATION, _FARTHEST_DEVIATION)


def _knots(column: Floats) -> Floats:
    values, counts = np.unique(column, return_counts=True)
    shares = (counts.cumsum() - counts / 2) / len(column)
    kept = np.linspace(0, len(values) - 1, min(len(values), _MOST_KNOTS)).round().astype(np.int64)
    return np.array([values[kept], shares[kept]])


def _quantiles(rows: Floats, knots: list[Floats]) -> Floats:
    quantiles = np.empty((len(rows), len(knots)))
    for column, (values, shares) in enumerate(knots):
        quantiles[:, column] = np.interp(rows[:, column], values, shares)
    return quantiles


def _places(rows: Floats, quantiles: Floats) -> Floats:
    """Put each number midway between its value and its quantile, which evens out skewed columns."""
    n_numbers = quantiles.shape[1]
    numbers = (rows[:, :n_numbers] + (quantiles - 0.5) * 12**0.5) / 2
    return np.hstack([numbers, rows[:, n_numbers:]])


def _centres(places: Floats, rng: np.random.Generator) -> Floats:
    """Draw points with the mean and covariance of the rows.

    A model file holds the centres, so they must not be rows, nor any known mixture of rows.
    """
    mean = places.mean(axis=0)
    _, lengths, axes = np.linalg.svd(places - mean, full_matrices=False)
    # The sign of an axis is arbitrary, and must not follow from rounding.
    axes *= np.sign(axes @ rng.normal(size=len(mean)))[:, np.newaxis]
    n_centres = min(len(distinct_rows(places)[0]), _MOST_BUMPS)
    draws = rng.normal(size=(n_centres, len(lengths)))
    centres: Floats = mean + (draws * lengths / np.sqrt(len(places))) @ axes
    return centres


def _bumps(places: Floats, centres: Floats, spread: float) -> Floats:
    sharpness = _BUMP_SHARPNESS / spread
    exponents: Floats = places @ (2 * sharpness * centres.T)
    exponents -= sharpness * np.einsum("ij,ij->i", places, places)[:, np.newaxis]
    exponents -= sharpness * np.einsum("ij,ij->i", centres, centres)
    return np.exp(exponents, out=exponents)
