"""What each mistake costs: a matrix with a row for each actual class, and a column for each
predicted one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.attribute import Attribute
from ordframe.data.labels import label_text, places_in
from ordframe.errors import UsageError, excerpt, listing


@dataclass(frozen=True, eq=False)
class Costs:
    """A square matrix of costs. Without `labels`, its classes run from lowest to highest."""

    matrix: Floats
    labels: Sequence[str] | None = None

    @classmethod
    def of(cls, given: Any) -> Self:
        """Take a list of rows, which a row of class names may head, an array, or a DataFrame."""
        if isinstance(given, cls):
            return given
        if hasattr(given, "columns"):
            return cls._of_frame(given)
        try:
            rows = [list(row) for row in given]
            has_names = len(rows) == len(rows[0]) + 1
            matrix = np.array(rows[has_names:], dtype=np.float64)
        except (TypeError, ValueError, LookupError):
            matrix, has_names = np.empty(0), False
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not np.isfinite(matrix).all():
            raise UsageError(
                "The costs must be a square matrix of finite numbers, such as [[0, 1], [5, 0]], "
                "with a row for each actual class and a column for each predicted one."
            )
        return cls(matrix, list(map(label_text, rows[0])) if has_names else None)

    @classmethod
    def _of_frame(cls, frame: Any) -> Self:
        costs = cls.of(frame.to_numpy())
        # pandas numbers from 0 whatever was given no names.
        axes = getattr(frame, "index", frame.columns), frame.columns
        names = [list(map(label_text, each)) for each in axes if not hasattr(each, "step")]
        return costs.named(names[0], names[-1]) if names else costs

    def named(self, actual: Sequence[str], predicted: Sequence[str]) -> Self:
        """Return the costs whose rows and columns have these names, which may differ in order."""
        columns = places_in(actual, predicted)
        if sorted(columns) != list(range(len(predicted))):
            raise UsageError(
                f"The rows of the costs ({listing(actual)}) and their columns "
                f"({listing(predicted)}) must name the same classes, each once."
            )
        return type(self)(self.matrix[:, columns], list(actual))

    def for_classes(self, target: Attribute) -> Self:
        """Return the costs under a target's labels, which need an order if the costs have none."""
        if self.labels is None and not target.has_order:
            raise UsageError(
                f"The costs name no classes, and {listing(target.labels)} have no order. Put "
                "their names above the costs, or list them from lowest to highest with --order."
            )
        return type(self)(self.among(target.labels), list(target.labels))

    def reading(self) -> str:
        """Return a sentence by which the user can tell that rows and columns are not swapped."""
        names = self.labels or range(1, len(self.matrix) + 1)
        row, column = divmod(int(self.matrix.argmax()), len(self.matrix))
        return (
            f"The dearest mistake is to predict {excerpt(str(names[column]))} for a row that is "
            f"{excerpt(str(names[row]))}. It costs {self.matrix[row, column]:g}."
        )

    def as_lists(self) -> list[list[Any]]:
        """Return the form that a spec or a model file can hold, and that `of` reads."""
        return [*([list(self.labels)] if self.labels else []), *self.matrix.tolist()]

    def among(self, classes: Sequence[str]) -> Floats:
        """Return the matrix for these classes, in their order."""
        if self.labels is None:
            if len(self.matrix) != len(classes):
                raise UsageError(
                    f"The costs are for {len(self.matrix)} classes, but there are "
                    f"{len(classes)}: {listing(classes)}."
                )
            return self.matrix
        places = places_in(classes, self.labels)
        if lacking := [label for label, at in zip(classes, places, strict=True) if at < 0]:
            raise UsageError(
                f"The costs name {listing(self.labels)}, but not {listing(lacking)}. "
                "Give a row and a column for every class."
            )
        return self.matrix[np.ix_(places, places)]
