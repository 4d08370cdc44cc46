"""Put a model into a form that does not depend on the inner layout of other libraries."""

from copy import copy
from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator


def portable(value: Any) -> Any:
    """Return a copy that predicts the same. It shares the original's arrays."""
    if isinstance(value, pd.Index | pd.Series | range):  # As `order` may be given.
        return list(value)
    if type(value) in (list, tuple):
        return type(value)(map(portable, value))
    if isinstance(value, BaseEstimator):
        stored = copy(value)
        vars(stored).update({name: portable(part) for name, part in vars(value).items()})
        return stored
    return value
