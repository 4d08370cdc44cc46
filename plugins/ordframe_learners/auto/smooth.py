"""An ordinal logistic model over a rich basis, which sets its own penalties by their evidence."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.runtime.cumulative_link import CumulativeLink
from ordframe.runtime.threads import blocks, one_blas_thread, thread_map
from ordframe_learners.auto.basis import Basis, Layout
from ordframe_learners.auto.training import Training

_MOST_ROWS = 20_000
_ROWS_PER_BLOCK = 1024
_EVIDENCE_STEPS = 8
_STALE_AFTER = 0.3
_SCORE_VARIANCE = 8.0
"""The prior guess of how much each kind of column moves the score."""
_WAVE_SHARE = 0.15
_GUESS_STRENGTH = 2.0
"""How many well-determined coefficients a prior guess counts for."""


@dataclass(frozen=True, eq=False)
class SmoothModel:
    """Gives each row a score on one latent scale, which the cuts divide into classes."""

    basis: Basis
    coefficients: Floats
    cuts: Floats

    @classmethod
    @one_blas_thread()
    def learn(cls, table: Training, rng: np.random.Generator) -> tuple[Self, Floats, Floats]:
        """Return the model, the rows' scores, and the scores that each would have if left out."""
        shuffled = rng.permutation(len(table.y))
        sample = shuffled[:_MOST_ROWS]
        rows = table.rows[sample]
        basis = Basis.learn(rows, table.n_numbers, rng)
        link = CumulativeLink(basis.expand(rows), table.y[sample], table.weights[sample])
        n_features = max(len(np.unique(table.sources)), 1)
        root = _fit(link, basis.layout(table.sources), n_features)
        coefficients = link.coefficients
        if basis.directions is not None:  # They are made of training rows, so none is kept.
            lines, others = np.split(coefficients, [basis.directions.shape[1]])
            coefficients = np.append(basis.directions @ lines, others)
        model = cls(replace(basis, directions=None), coefficients, link.cuts(table.n_classes))
        scores, rest = np.empty(len(table.y)), shuffled[_MOST_ROWS:]
        scores[sample], scores[rest] = link.scores, model.scores(table.rows[rest])
        held_out = scores.copy()
        held_out[sample] = link.held_out_scores(root)
        return model, scores, held_out

    def scores(self, rows: Floats) -> Floats:
        """Return each row's place on the latent scale."""
        parts = thread_map(
            lambda block: self.basis.weighted_sum(rows[block], self.coefficients),
            blocks(len(rows), _ROWS_PER_BLOCK),
        )
        return np.concatenate([np.empty(0), *parts])


def _fit(link: CumulativeLink, layout: Layout, n_features: int) -> Floats:
    """Fit the link, and between its steps update the penalties by MacKay's (1992) rule.

    A coefficient's prior variance is that of its kind times the relevance of its feature. So the
    model is linear where lines are enough, and features that do not matter fade out. The result is
    the root of the posterior covariance.
    """
    kinds, sources = layout
    per_feature, width = 1 / n_features, len(kinds)
    guesses = _SCORE_VARIANCE * np.array([per_feature, per_feature, _WAVE_SHARE * per_feature, 1])
    relevances = np.ones(width)
    penalties: Floats = 1 / guesses[kinds]
    curvature, curved_at = link.curvature(is_rough=True), link.scores

    def step() -> Floats:
        nonlocal curvature, curved_at
        # The curvature costs more than all the rest, and changes only as the scores do.
        if np.std(link.scores - curved_at) > _STALE_AFTER:
            curvature, curved_at = link.curvature(is_rough=True), link.scores
        root = link.covariance_root(curvature, penalties)
        link.descend(root @ (link.gradient(penalties) @ root), penalties)
        return root

    for _ in range(_EVIDENCE_STEPS):
        determined = 1 - penalties * np.square(step()[:width]).sum(axis=1)
        squares = link.coefficients**2
        variances = _pooled(kinds, squares / relevances, determined, guesses[kinds])
        relevances = _pooled(sources, squares / variances, determined, 1.0)
        penalties = 1 / (variances * relevances)
    step()
    return step()


def _pooled(groups: Ints, squares: Floats, determined: Floats, guess: Floats | float) -> Floats:
    """Return for each coefficient the variance of its group, drawn towards a guess."""
    total = np.bincount(groups, squares)[groups] + _GUESS_STRENGTH * guess
    variances: Floats = total / (np.bincount(groups, determined)[groups] + _GUESS_STRENGTH)
    return variances
