"""Feature columns from an array, a DataFrame or a `Dataset`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import validate_data

from ordframe.arrays import Floats
from ordframe.data import Attribute, Dataset
from ordframe.errors import DataError, excerpt, listing
from ordframe.inputs.frames import declare_columns, read_columns


def learn_features(estimator: Any, X: Any) -> tuple[list[Attribute], Floats]:
    """Return the training columns and their values, and set scikit-learn's record of them."""
    if isinstance(X, Dataset):
        validate_data(estimator, X.X, skip_check_array=True)
        return X.features, X.X
    if isinstance(X, pd.DataFrame):
        validate_data(estimator, X, skip_check_array=True)
        features = declare_columns(X)
        return features, read_columns(X, features)
    values = _read_array(estimator, X, reset=True)
    return _numbered(values.shape[1]), values


def read_features(estimator: Any, X: Any) -> Floats:
    """Return rows to predict, coded as the estimator's training rows were."""
    features = estimator.features_
    if isinstance(X, Dataset):
        return X.aligned_to(features, estimator.target_, labelled=False).X
    if isinstance(X, pd.DataFrame):
        if hasattr(estimator, "feature_names_in_"):
            validate_data(estimator, X, skip_check_array=True, reset=False)
            return read_columns(X, features)
        if _goes_by_name(X, features):
            return read_columns(X, features)
    values = _read_array(estimator, X, reset=False)
    if values.shape[1] != len(features):
        raise DataError("This model left out a column of IDs, so it needs a DataFrame. Pass one.")
    _check_codes(values, features)
    return values


def _goes_by_name(frame: Any, features: list[Attribute]) -> bool:
    """Tell a model of named columns from one of an array, whose columns are called x0, x1..."""
    if features != _numbered(len(features)):
        return True
    names, given = [feature.name for feature in features], list(frame.columns)
    if set(names) == set(given) and names != given:
        raise DataError(
            f"The columns {listing(given)} could go by name or by place. Put them in the order "
            "that training had, and pass an array."
        )
    return set(names) <= set(given)


def _numbered(width: int) -> list[Attribute]:
    return [Attribute(f"x{column}") for column in range(width)]


def _read_array(estimator: Any, X: Any, *, reset: bool) -> Floats:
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
    nominal = [column for column, feature in enumerate(features) if feature.type == "nominal"]
    codes = values[:, nominal]
    limits = [len(features[column].labels) for column in nominal]
    is_bad = (codes < 0) | (codes >= limits) | (codes % 1 > 0)
    if is_bad.any():
        row, column = np.argwhere(is_bad)[0]
        raise DataError(
            f"{codes[row, column]:g} is no label code of the nominal column "
            f"{excerpt(features[nominal[column]].name)}. Pass a DataFrame or a Dataset."
        )
