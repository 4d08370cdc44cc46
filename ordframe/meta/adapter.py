"""Any scikit-learn classifier with `predict_proba` as a learner."""

from abc import abstractmethod
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from ordframe.arrays import Floats, Ints, Schema, repeats_by_weight
from ordframe.encoding import Encoding, Standardised
from ordframe.errors import UsageError
from ordframe.learner import BaseLearner, decided_by, layers

_MAX_RESAMPLE_GROWTH = 10
_HEAVIEST = 1e15  # Some classifiers square their weights in single precision.


class AdaptedLearner(BaseLearner):
    """Feeds a scikit-learn classifier what it can take, and fills the gaps in its answers.

    Nominal columns are one-hot coded. Missing numbers are filled in, and weights are turned into
    repeated rows, unless the classifier takes them itself. Rows of one class, or rows that are all
    alike, fit no classifier and give their class shares.
    """

    estimator_: Any

    @abstractmethod
    def _new_estimator(self) -> Any:
        """Return an unfitted scikit-learn classifier."""

    def _learn_encoding(
        self, X: Floats, weights: Floats, schema: Schema
    ) -> Encoding | Standardised:
        return Encoding.learn(X, weights, schema)

    def _kept(self, estimator: Any) -> Any:
        """Return what `_answer` needs of the fitted classifier, which goes in `estimator_`."""
        return estimator

    def _answer(self, encoded: Floats) -> Any:
        """Return the probabilities of the classes that had rows."""
        return self.estimator_.predict_proba(encoded)

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        estimator = self._new_estimator()
        weight_name = _weight_parameter(estimator)
        is_weighted = bool((weights != 1).any())
        self.shares_ = np.bincount(y, weights, schema.n_classes) / weights.sum()
        self.encoding_ = self._learn_encoding(X, weights, schema)
        self.takes_missing_ = _takes_missing(estimator)
        encoded = self._encode(X)
        weights = weights / max(weights.max() / _HEAVIEST, 1)
        if is_weighted and not weight_name:
            size = np.clip(round(weights.sum()), len(y), _MAX_RESAMPLE_GROWTH * len(y))
            rows = np.arange(len(y)).repeat(repeats_by_weight(weights, int(size)))
            encoded, y = encoded[rows], y[rows]
        if self.takes_missing_:  # Even so, a classifier may fail on a column with no value at all.
            encoded[:, np.isnan(encoded).all(axis=0)] = 0
        self.present_ = np.unique(y)
        is_learnable = len(self.present_) > 1 and _rows_differ(encoded)
        if is_learnable:
            options = {weight_name: weights} if is_weighted and weight_name else {}
            try:
                with config_context(enable_metadata_routing=False):  # Routing forbids step__name.
                    estimator.fit(encoded, np.searchsorted(self.present_, y), **options)
            except ValueError as fault:
                raise _refusal(estimator, f"learn from {len(y)} rows", fault) from fault
        self.estimator_ = self._kept(estimator) if is_learnable else None

    def _predict_proba(self, X: Floats) -> Floats:
        if self.estimator_ is None or not len(X):
            return np.tile(self.shares_, (len(X), 1))
        probabilities = np.zeros((len(X), len(self.shares_)))
        try:
            probabilities[:, self.present_] = self._answer(self._encode(X))
        except ValueError as fault:
            raise _refusal(self._new_estimator(), "predict", fault) from fault
        # A classifier may have no answer: radius neighbours for a far row, say.
        probabilities[~(probabilities.sum(axis=1) > 0)] = self.shares_
        return probabilities

    def _encode(self, X: Floats) -> Floats:
        return self.encoding_.apply(X, keep_missing=self.takes_missing_)


class ScikitLearner(AdaptedLearner):
    """A scikit-learn classifier as a learner. Wrappers and `evaluate` apply it by themselves."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    @property
    def adapted(self) -> Any:
        """The classifier, under the name by which the core looks inside it."""
        return self.estimator

    def _new_estimator(self) -> Any:
        estimator = clone(self.estimator)
        for learner in layers(ScikitLearner(estimator)):
            if getattr(learner, "order", None) is not None:
                learner.set_params(order=None)  # `fit` has applied it, so the codes are ranks.
        return estimator

    def _decide(self, probabilities: Floats) -> Ints:
        last = self.estimator[-1] if _is_pipeline(self.estimator) else None
        if isinstance(last, BaseLearner):
            return decided_by(last, probabilities, self.class_shares_)
        return super()._decide(probabilities)


def _is_pipeline(estimator: Any) -> bool:
    from sklearn.pipeline import Pipeline  # It brings SciPy's statistics, which load slowly.

    return isinstance(estimator, Pipeline)


def _takes_missing(estimator: Any) -> bool:
    if not _is_pipeline(estimator):
        return hasattr(estimator, "__sklearn_tags__") and get_tags(estimator).input_tags.allow_nan
    for _, step in estimator.steps:
        if type(step).__module__.startswith("sklearn.impute"):
            return True
        if step not in (None, "passthrough") and not _takes_missing(step):
            return False
    return True


def _weight_parameter(estimator: Any) -> str | None:
    if _is_pipeline(estimator):
        step, last = estimator.steps[-1]
        inner = _weight_parameter(last)
        return inner and f"{step}__{inner}"
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def _rows_differ(X: Floats) -> bool:
    return not np.array_equal(X[1:], X[:-1], equal_nan=True)


def _refusal(estimator: Any, job: str, fault: Exception) -> UsageError:
    reason = " ".join(str(fault).split()).rstrip(".")
    return UsageError(
        f"{type(estimator).__name__} cannot {job}: {reason}. "
        "Change its parameters or, in a local model, raise k."
    )
