"""What `detect` is given, as plain arrays with their names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, Self

import numpy as np

from ordframe.arrays import Floats, Ints, Schema
from ordframe.data import Attribute, Dataset, read
from ordframe.detection.result import Label
from ordframe.errors import DataError, UsageError, counted, excerpt, listing, unknown_name

MAX_CLASSES = 250


@dataclass(frozen=True, eq=False)
class Task:
    """Rows with their classes as positions in `labels`, or -1."""

    X: Floats
    y: Ints
    weights: Floats
    schema: Schema
    features: Sequence[Attribute]
    target: Attribute
    labels: list[Label]
    notes: list[str]

    @classmethod
    def of(cls, data: Any, y: Any) -> Self:
        """Take a `Dataset`, a file's path, or features and their labels."""
        if isinstance(data, str | PathLike):
            data = read(data)
        if isinstance(data, Dataset):
            if y is not None:
                raise UsageError("A Dataset holds its own classes. Call detect(data), without y.")
            return cls(
                data.X,
                data.y,
                data.weights,
                data.schema,
                data.features,
                data.target,
                data.classes,
                data.notes,
            )
        if y is None:
            raise UsageError("detect needs the classes: call detect(X, y), or pass a Dataset.")
        return cls._of_arrays(data, y)

    @classmethod
    def _of_arrays(cls, X: Any, y: Any) -> Self:
        # This loads pandas and scikit-learn, which a Dataset does without.
        from ordframe.inputs.classes import Classes

        features, values = _columns(X)
        if np.shape(y) not in ((len(values),), (len(values), 1)):
            raise DataError(
                f"X has {len(values):,} rows, but y has the shape {np.shape(y)}. "
                "Give one class per row."
            )
        classes = Classes.found_in(y)
        # A few repeated fractions, such as half stars, are classes like any others.
        if 2 * len(classes.labels) > len(values):
            classes.refuse_fractions()
        schema = Schema.plain(len(classes.labels), [len(each.labels) for each in features])
        return cls(
            values,
            classes.codes,
            np.ones(len(values)),
            replace(schema, is_ranked=np.array([each.is_ranked for each in features], dtype=bool)),
            features,
            classes.attribute,
            classes.labels.tolist(),
            [],
        )

    def usable(self) -> Self:
        """Return the labelled rows that have weight, and only the classes among them."""
        is_usable = (self.y >= 0) & (self.weights > 0)
        task, notes = self, list(self.notes)
        if n_unusable := int(np.count_nonzero(~is_usable)):
            notes.append(f"Left out {counted(n_unusable, 'row')} with no class or no weight.")
            X, y, weights = self.X[is_usable], self.y[is_usable], self.weights[is_usable]
            task = replace(self, X=X, y=y, weights=weights)
        has_rows = np.bincount(task.y, minlength=len(self.labels)) > 0
        labels = [self.labels[code] for code in np.flatnonzero(has_rows)]
        check_class_limit(len(labels))
        if len(labels) < 3:
            raise DataError(
                f"Detection needs at least three classes with rows, and {excerpt(self.target.name)}"
                f" has {len(labels)}. Name another column with --target, or use more --bins."
            )
        if empty := [str(self.labels[code]) for code in np.flatnonzero(~has_rows)]:
            notes.append(f"Left out of the order, as classes with no rows: {listing(empty)}.")
            task = replace(task, y=(has_rows.cumsum() - 1)[task.y])
        return replace(task, labels=labels, notes=notes)

    def codes_of(self, order: Sequence[Label]) -> Ints:
        """Return a proposed order as class codes. The number 1 matches the text "1"."""
        if isinstance(order, str):
            raise UsageError(f"Propose an order as a list of classes, not as the text {order!r}.")
        known = {str(label): code for code, label in enumerate(self.labels)}
        codes = []
        for label in order:
            if label not in self.labels and str(label) not in known:
                raise unknown_name("class", label, known)
            codes.append(self.labels.index(label) if label in self.labels else known[str(label)])
        if not 3 <= len(set(codes)) == len(codes):
            raise UsageError("A proposed order must list at least three classes, each once.")
        return np.array(codes)


def _columns(X: Any) -> tuple[list[Attribute], Floats]:
    import pandas as pd

    from ordframe.inputs.frames import declare_columns, read_columns

    if isinstance(X, pd.DataFrame):
        features = declare_columns(X)
        return features, read_columns(X, features)
    try:
        values = np.asarray(X, dtype=np.float64, order="C")
    except (TypeError, ValueError) as fault:
        raise DataError(
            f"X is not a dense table of numbers ({fault}). Pass nominal columns in a DataFrame."
        ) from fault
    if values.ndim != 2:
        raise DataError(f"X must have rows and columns, not the shape {values.shape}. Reshape it.")
    return [Attribute(f"x{column}") for column in range(values.shape[1])], values


def check_class_limit(n_classes: int) -> None:
    """Refuse more classes than detection can order in reasonable time."""
    if n_classes > MAX_CLASSES:
        raise DataError(
            f"The target has {n_classes:,} classes, past the limit of {MAX_CLASSES} for detection. "
            "If it is a quantity, cut it into fewer with --bins N."
        )
