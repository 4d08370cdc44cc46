"""The rows that a model learns from."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.utils import check_array

from ordframe.arrays import Floats, Ints, Schema
from ordframe.data import Attribute, Dataset
from ordframe.errors import DataError
from ordframe.inputs.classes import Classes


@dataclass(frozen=True, eq=False)
class Training:
    """Checked features, classes and weights. Unlabelled rows have the weight 0."""

    features: list[Attribute]
    X: Floats
    classes: Classes
    weights: Floats

    @property
    def target(self) -> Attribute:
        """The classes as an attribute, under a name that no feature has."""
        target, taken = self.classes.attribute, {feature.name for feature in self.features}
        while target.name in taken:
            target = replace(target, name=f"{target.name}_")
        return target

    def arrays(self) -> tuple[Floats, Ints, Floats, Schema]:
        """Return the arguments of `_fit`, which hold only the rows that count."""
        attributes = [*self.features, self.target]
        header = Dataset("", attributes, np.empty((0, len(attributes))), np.empty(0))
        rows = slice(None) if self.weights.all() else self.weights > 0
        return self.X[rows], self.classes.codes[rows], self.weights[rows], header.schema

    def in_detected_order(self) -> Self:
        """Return the same rows, with the classes in the order that these rows suggest."""
        from ordframe.detection import detect_ranks

        order = self.classes.labels[detect_ranks(*self.arrays())]
        return replace(self, classes=self.classes.in_order(order))


def read_target(X: Any, n_rows: int, y: Any, sample_weight: Any) -> tuple[Classes, Floats]:
    """Return the classes and the row weights. A `Dataset` supplies those that are not given."""
    is_dataset = isinstance(X, Dataset)
    if y is None and not is_dataset:
        raise DataError("This estimator requires y to be passed, but the target y is None.")
    classes = Classes.declared_in(X) if y is None else Classes.found_in(y)
    if len(classes.codes) != n_rows:
        raise DataError(f"X has {n_rows} rows but y has {len(classes.codes)}. Give one per row.")
    if sample_weight is not None:
        weights = _read_weights(sample_weight, n_rows)
    else:
        weights = X.weights if is_dataset else np.ones(n_rows)
    is_labelled = classes.codes >= 0
    if not is_labelled.any():
        raise DataError("No row has a class. Give some labelled rows.")
    if not weights[is_labelled].any():
        raise DataError("Every labelled row has the weight zero. Give some rows more.")
    return classes, weights * is_labelled


def _read_weights(sample_weight: Any, n_rows: int) -> Floats:
    if np.isscalar(sample_weight):
        sample_weight = np.full(n_rows, sample_weight)
    weights: Floats = check_array(
        sample_weight, dtype=np.float64, ensure_2d=False, input_name="sample_weight"
    )
    if weights.shape != (n_rows,):
        raise DataError(f"sample_weight has the shape {weights.shape}. Give one weight per row.")
    if (weights < 0).any():
        raise DataError(f"sample_weight holds {weights.min():g}. Weights cannot be negative.")
    return weights
