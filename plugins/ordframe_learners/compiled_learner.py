"""The base of the learners that are Numba kernels: it feeds them sorted tables, on all cores."""

from copy import copy
from functools import partial
from itertools import pairwise
from types import ModuleType
from typing import Any, Self

import numpy as np

from ordframe.arrays import Batch, Floats, Ints, Schema
from ordframe.errors import DataError
from ordframe.learner import BaseLearner
from ordframe.runtime.threads import blocks, interruptibly, thread_map
from ordframe_learners.kernels import zero_r
from ordframe_learners.kernels.tables import (
    SortedTable,
    SortedTables,
    fill_columns,
    table_of,
    task_loop,
)

# A cell is one value of one row.
_CELLS_PER_CALL = 2**17
_CELLS_WORTH_THREADS = 2**16
_CELLS_WORTH_KEEPING = 2**22
_CELLS_OF_A_LONG_FIT = 2**22
_COLUMNS_PER_CALL = 5
_LIGHTEST, _HEAVIEST = 1e-300, 1e60


class CompiledLearner(BaseLearner):
    """A learner that keeps in `model_` whatever its algorithm's `fit` returns."""

    algorithm: ModuleType

    def __init__(self, *, decision: Any = "mode") -> None:
        self.decision = decision

    def _settings(self) -> Any:
        """Return the parameters in the form that the kernel takes."""
        return None

    def _one_class_is_certain(self) -> bool:
        """Whether training rows of a single class give it probability 1, which spares the fit."""
        return True

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        self._fit_table(sorted_table(X, weights, schema), y, schema.n_classes)

    def _fit_splits(
        self, X: Floats, y: Ints, weights: Floats, schema: Schema, splits: Ints
    ) -> list[Self]:
        table = sorted_table(X, weights, schema)
        return thread_map(
            lambda split: copy(self)._fit_table(table, split[y], 2),
            splits,
            worthwhile=X.size > _CELLS_WORTH_THREADS,
        )

    def _fit_table(self, table: SortedTable, y: Ints, n_classes: int) -> Self:
        self.model_ = self._learn(table, plain(y, np.int64), int(n_classes))
        self.n_columns_, self.n_classes_ = len(table.values), int(n_classes)
        return self

    def _learn(self, table: SortedTable, y: Ints, n_classes: int) -> Any:
        fit = partial(self._algorithm_for(len(table.values)).fit, table, y, n_classes)
        if table.values.size > _CELLS_OF_A_LONG_FIT:
            return interruptibly(lambda: fit(self._settings()))
        return fit(self._settings())

    def _predict_proba(self, X: Floats) -> Floats:
        predict = self._algorithm_for(self.n_columns_).predict
        queries = checked_queries(X, self.n_columns_)
        probabilities = np.zeros((len(X), self.n_classes_))
        thread_map(
            lambda block: predict(self.model_, queries[block], probabilities[block]),
            blocks(len(X), _CELLS_PER_CALL // max(X.shape[1], 1)),
        )
        return probabilities

    def _predict_batch(self, batch: Batch) -> Floats:
        n_classes = batch.schema.n_classes
        return self._predict_recoded(batch, np.arange(n_classes)[None], n_classes).squeeze(0)

    def _predict_batch_splits(self, batch: Batch, splits: Ints) -> Floats:
        return self._predict_recoded(batch, splits, 2)[:, :, 1].T

    def _predict_recoded(self, batch: Batch, recodings: Ints, n_classes: int) -> Floats:
        """Return probabilities by recoding, query and class. Each recoding maps the classes."""
        loop = task_loop(self._algorithm_for(batch.X.shape[1]))
        settings, skips = self._settings(), self._one_class_is_certain()
        is_worth_keeping = len(batch.rows) * batch.X.shape[1] <= _CELLS_WORTH_KEEPING

        def predict(run: tuple[int, int]) -> Floats:
            part = batch.tasks(*run)
            tables = batch.shared(_run_tables, run) if is_worth_keeping else _run_tables(batch, run)
            queries = plain(part.queries, np.float64)
            result = np.zeros((len(recodings), len(queries), n_classes))

            def predict_recoding(index: int) -> None:
                y = recodings[index][part.y]
                loop(tables, y, settings, skips, queries, part.query_starts, result[index])

            is_large = tables.joined.values.size > _CELLS_WORTH_THREADS
            thread_map(predict_recoding, range(len(recodings)), worthwhile=is_large)
            return result

        return np.concatenate(
            thread_map(predict, batch.shared(_task_runs, _CELLS_PER_CALL)), axis=1
        )

    def _get_state(self) -> dict[str, Any]:
        model = self.model_
        return super()._get_state() | {
            "model_": model if isinstance(model, np.ndarray) else model._asdict()
        }

    def _set_state(self, state: dict[str, Any], version: int) -> None:
        super()._set_state(state, version)
        restore = self._algorithm_for(self.n_columns_).restore
        self.model_ = restore(self.model_, int(self.n_columns_), int(self.n_classes_))

    def _algorithm_for(self, n_columns: int) -> ModuleType:
        return self.algorithm if n_columns > 0 else zero_r


def _task_runs(batch: Batch, n_cells: int) -> list[tuple[int, int]]:
    """Cut a batch into runs of tasks that fit the processor's cache, as far as tasks allow."""
    run_of_task = batch.starts[:-1] * batch.X.shape[1] // n_cells
    firsts = np.flatnonzero(np.diff(run_of_task, prepend=-1))
    return list(pairwise([*firsts.tolist(), len(batch)]))


def _run_tables(batch: Batch, run: tuple[int, int]) -> SortedTables:
    part = batch.tasks(*run)
    return _tables(part.X, part.rows, part.weights, part.starts, part.schema)


def sorted_table(X: Floats, weights: Floats, schema: Schema) -> SortedTable:
    rows, starts = np.arange(len(X), dtype=np.int64), np.array([0, len(X)], dtype=np.int64)
    return table_of(_tables(X, rows, weights, starts, schema), 0)


def _tables(X: Floats, rows: Ints, weights: Floats, starts: Ints, schema: Schema) -> SortedTables:
    is_numeric, width = schema.n_labels == 0, X.shape[1]
    n_lists = 1 + int(is_numeric.sum())
    joined = SortedTable(
        np.empty(len(rows) * width),
        np.empty(len(rows) * n_lists, dtype=np.int32),
        np.cumsum(is_numeric, dtype=np.int64) * is_numeric,
        plain(_bearable(weights, starts), np.float64),
        plain(schema.n_labels, np.int64),
        plain(schema.column_weights, np.float64),
    )
    tables, source = SortedTables(joined, starts, n_lists), plain(X, np.float64)
    is_large = len(rows) * width > _CELLS_WORTH_THREADS
    thread_map(
        lambda columns: fill_columns(tables, source, rows, columns.start, columns.stop),
        blocks(width, _COLUMNS_PER_CALL if is_large else width) or [slice(0, 0)],
    )
    return tables


def _bearable(weights: Floats, starts: Ints) -> Floats:
    """Scale down the weights of any task in which their products would overflow."""
    if weights.max(initial=0) <= _HEAVIEST:
        return weights
    excesses = np.maximum(np.maximum.reduceat(weights, starts[:-1]) / _HEAVIEST, 1)
    return np.asarray(np.maximum(weights / excesses.repeat(np.diff(starts)), _LIGHTEST))


def checked_queries(X: Floats, n_columns: int) -> Floats:
    """Return rows for a kernel, which would read past the end of too short a row."""
    if X.shape[1] < n_columns:
        raise DataError(f"The model needs {n_columns} columns, and got {X.shape[1]}.")
    return np.asarray(plain(X, np.float64))


def plain(array: Any, dtype: type) -> Any:
    """Return the one array layout that the kernels are compiled for."""
    return np.require(array, dtype, ["C", "W", "A"])
