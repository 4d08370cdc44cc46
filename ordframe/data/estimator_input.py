"""The `X` of an estimator's `fit` and `predict`, checked as scikit-learn expects it to be.

pandas and Arrow are slow to import, so they load only when a frame comes.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils.validation import validate_data

from ordframe.arrays import Floats
from ordframe.data.alignment import aligned_features
from ordframe.data.attribute import Attribute, numbered, schema_of
from ordframe.data.columns import is_frame
from ordframe.data.dataset import Dataset
from ordframe.data.dialect import Dialect
from ordframe.data.observations import Observations
from ordframe.data.table import Table
from ordframe.data.weights import could_be_counts, with_mean_one
from ordframe.errors import DataError, excerpt, listing


class _Counts(np.ndarray):
    """A `Dataset`'s weights on their way through a learner's own `fit`. They keep their meaning."""


def training_rows(
    estimator: Any, X: Any, y: Any, sample_weight: Any, listed: Sequence[object]
) -> Observations:
    """Return the arguments of `fit` as checked rows, and let scikit-learn note the columns."""
    if isinstance(X, Dataset):
        validate_data(estimator, X.X, skip_check_array=True)
    elif is_frame(X):
        validate_data(estimator, X, skip_check_array=True)
    else:
        X = _checked_array(estimator, X, reset=True)
    rows = Observations.of(X, y, sample_weight, listed=listed, keeps_numbers=True)
    is_declared = sample_weight is None or isinstance(sample_weight, _Counts)
    if is_declared or could_be_counts(rows.weights[rows.is_usable]):
        return rows
    return replace(rows, weights=with_mean_one(rows.weights, rows.is_usable))


def rows_to_predict(estimator: Any, X: Any) -> Floats:
    """Return rows coded as the estimator's training rows were. Named columns go by name."""
    features = estimator.features_
    if isinstance(X, Dataset):
        return aligned_features(X, features)[0]
    if is_frame(X) and _goes_by_name(estimator, X):
        from ordframe.data.frames import read_frame

        return aligned_features(read_frame(X, Dialect(expected=features)), features)[0]
    values = _checked_array(estimator, X, reset=False)
    if values.shape[1] != len(features):
        raise DataError("This model left out a column of IDs, so it needs a DataFrame. Pass one.")
    _check_codes(values, features)
    return values


def as_estimator_input(features: Sequence[Attribute], X: Floats, as_frame: bool) -> Any:
    """Return coded rows in a form that a user might pass, for a learner's own public methods."""
    from ordframe.data.frames import to_pandas

    return to_pandas(Table("data", list(features), X, np.ones(len(X)))) if as_frame else X


def as_fit_arguments(rows: Observations) -> tuple[Any, ...]:
    """Return checked rows as the arguments of `fit`, for a learner that has its own."""
    import pandas as pd

    are_numbers = all(each.type == "numeric" for each in rows.features)
    X = as_estimator_input(rows.features, rows.X, as_frame=not are_numbers)
    y = pd.Series(pd.Categorical.from_codes(rows.y, rows.classes.labels, rows.classes.has_order))
    return (X, y, rows.weights.view(_Counts)) if rows.is_weighted else (X, y)


def _goes_by_name(estimator: Any, frame: Any) -> bool:
    """Tell a model of named columns from one of an array, whose columns are called x0, x1..."""
    from ordframe.data.frames import column_names, is_pandas

    if hasattr(estimator, "feature_names_in_"):
        if is_pandas(frame):  # scikit-learn requires the very columns that `fit` was given.
            validate_data(estimator, frame, skip_check_array=True, reset=False)
        return True
    features = estimator.features_
    if features != numbered(len(features)):
        return True
    names = [feature.name for feature in features]
    given = column_names(frame)
    if set(names) == set(given) and names != given:
        raise DataError(
            f"The columns {listing(given)} could go by name or by place. Put them in the order "
            "that training had, and pass an array."
        )
    return set(names) <= set(given)


@np.errstate(invalid="ignore")  # scikit-learn sums the values, and huge ones may give inf - inf.
def _checked_array(estimator: Any, X: Any, *, reset: bool) -> Floats:
    values: Floats = validate_data(
        estimator,
        X,
        reset=reset,
        dtype=np.float64,
        order="C",
        ensure_all_finite="allow-nan",
        force_writeable=True,  # Kernels would be compiled again for a read-only array.
    )
    return values


def _check_codes(values: Floats, features: Sequence[Attribute]) -> None:
    if any(each.labels for each in features) and (
        cell := schema_of(features, 0).first_bad_code(values)
    ):
        raise DataError(
            f"{values[cell]:g} is no label code of the nominal column "
            f"{excerpt(features[cell[1]].name)}. Pass a DataFrame or a Dataset."
        )
