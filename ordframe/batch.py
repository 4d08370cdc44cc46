"""Many small learning tasks over one table, such as folds or neighbourhoods."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.schema import Schema


@dataclass(frozen=True, eq=False)
class Batch:
    """Tasks that each fit a fresh model to some rows of `X` and predict some queries.

    Task `t` trains on `rows[starts[t]:starts[t + 1]]`, in that order, with the same stretch of
    `weights`. It predicts `queries[query_starts[t]:query_starts[t + 1]]`. Every task has at least
    one training row, and every training row has a class and a weight above 0.
    """

    X: Floats
    y: Ints
    schema: Schema
    rows: Ints
    weights: Floats
    starts: Ints
    queries: Floats
    query_starts: Ints
    memo: dict[Any, Any] = field(default_factory=dict)
    """Work that does not depend on `y`, such as sorting, kept for the next model."""

    @classmethod
    def of(
        cls,
        X: Floats,
        y: Ints,
        weights: Floats,
        schema: Schema,
        training_rows: Sequence[Ints],
        queries: Sequence[Floats],
    ) -> Self:
        """Gather one task per pair of row list and queries, less unlabelled and weightless rows."""
        is_usable = (y >= 0) & (weights > 0)
        usable = [rows[is_usable[rows]] for rows in training_rows]
        rows = np.concatenate(usable)
        return cls(
            X, y, schema, rows, weights[rows], _starts(usable), np.vstack(queries), _starts(queries)
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[tuple[Floats, Ints, Floats, Floats]]:
        """Yield each task's training features, classes and weights, and its queries."""
        for task in range(len(self)):
            training = slice(self.starts[task], self.starts[task + 1])
            rows = self.rows[training]
            queries = self.queries[self.query_starts[task] : self.query_starts[task + 1]]
            yield self.X[rows], self.y[rows], self.weights[training], queries

    def recoded(self, new_class: Ints, n_classes: int) -> Self:
        """Return the same tasks with each class `c` turned into `new_class[c]`."""
        return replace(self, y=new_class[self.y], schema=replace(self.schema, n_classes=n_classes))


def _starts(parts: Sequence[Any]) -> Ints:
    return np.cumsum([0, *map(len, parts)], dtype=np.int64)
