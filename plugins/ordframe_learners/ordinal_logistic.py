"""Ordinal logistic regression, also known as the proportional odds model."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from ordframe.arrays import Floats, Ints, Schema
from ordframe.data.wild_values import tamed
from ordframe.encoding import Standardised, encoded_width
from ordframe.errors import DataError
from ordframe.ordinal import OrdinalLearner
from ordframe.parameters import check_positive
from ordframe.runtime.cumulative_link import CumulativeLink, class_probabilities, row_space

_MOST_COEFFICIENTS = 10_000  # Each Newton step takes time in proportion to their cube.


class OrdinalLogistic(OrdinalLearner):
    """Ordinal logistic regression: P(rank <= k) = sigmoid(cut_points_[k] - x · coef_).

    `coef_` and `cut_points_` are in the columns' own units, and a positive coefficient pushes
    towards the higher classes. `summary()` gives them by name, against reference levels.

    Parameters
    ----------
    C : The inverse strength of the ridge penalty, which acts on standardised columns.
    order, decision : As for `FrankHallClassifier`.
    """

    def __init__(self, C: float = 1.0, *, order: Any = None, decision: Any = "mode") -> None:
        self.C = C
        self.order = order
        self.decision = decision

    @property
    def coef_(self) -> Floats:
        """The numeric and ranked columns' coefficients, then one for each nominal label seen."""
        return self.standardised_coef_ / self.columns_.scales

    @property
    def cut_points_(self) -> Floats:
        """The scores at which each class gives way to the next."""
        return self.standardised_cuts_ + float(self.coef_ @ self.columns_.origins)

    def summary(self) -> Any:
        """Return a pandas Series of the effects and then the cut points, in log odds.

        A label's effect is against the first label of its column, so that its exponential is an
        odds ratio. Those reference levels have the effect 0, and the Series' name lists them.
        """
        check_is_fitted(self)
        encoding, effects = self.columns_.encoding, self.coef_
        names, n_numbers = encoding.names(self.features_), len(encoding.numeric)
        _, firsts, columns = np.unique(encoding.nominal, return_index=True, return_inverse=True)
        baselines = effects[n_numbers + firsts]
        effects[n_numbers:] -= baselines[columns]
        references = ", ".join(names[n_numbers + first] for first in firsts)
        return pd.Series(
            np.append(effects, self.cut_points_ - baselines.sum()),
            names + [f"{low} | {high}" for low, high in pairwise(self.target_.labels)],
            name=f"log odds against {references}" if references else "log odds",
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # One score cannot part classes that have no order.
        return tags

    def _check_params(self) -> None:
        super()._check_params()
        check_positive("C", self.C)

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        width = encoded_width(X, weights, schema) if len(X) > _MOST_COEFFICIENTS else 0
        if width > _MOST_COEFFICIENTS:
            raise DataError(
                f"ordinal-logistic takes up to {_MOST_COEFFICIENTS:,} columns, counting each "
                f"nominal label, and there are {width:,}. Leave some out, or use auto."
            )
        X = tamed(X, y, schema.n_labels)
        self.columns_ = Standardised.learn(X, weights, schema)
        columns = self.columns_.apply(X)
        directions = row_space(columns) if columns.shape[1] > len(columns) else None
        link = CumulativeLink(columns if directions is None else columns @ directions, y, weights)
        link.converge(np.full(len(link.coefficients), 1 / self.C))
        found = link.coefficients
        self.standardised_coef_ = found if directions is None else directions @ found
        self.standardised_cuts_ = link.cuts(schema.n_classes)

    def _predict_proba(self, X: Floats) -> Floats:
        scores = self.columns_.apply(X) @ self.standardised_coef_
        return class_probabilities(scores, self.standardised_cuts_)
