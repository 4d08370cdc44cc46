"""Training rows laid out by column and sorted once, and the compiled loop over many such tables."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple

from ordframe.arrays import Floats, Ints, Rows
from ordframe.runtime.compiled import kernel, lean_routine
from ordframe.runtime.kernels.sorting import sort_positions


class SortedTable(NamedTuple):
    """The training rows of one task."""

    values: Floats
    """Indexed by attribute, then row."""
    lists: Rows
    """Lists of all the rows: first as they came, then sorted by each numeric attribute."""
    list_of: Ints
    """Per attribute, its place in `lists`; 0 if nominal."""
    weights: Floats
    n_labels: Ints
    column_weights: Floats


class SortedTables(NamedTuple):
    """The tables of many tasks, end to end. Task `t` has rows `starts[t]` to `starts[t + 1]`."""

    joined: SortedTable
    """Each of its arrays over rows is flat."""
    starts: Ints
    n_lists: int


@kernel
def table_of(tables: SortedTables, task: int) -> SortedTable:
    joined, start, stop = tables.joined, tables.starts[task], tables.starts[task + 1]
    width, n_lists = len(joined.n_labels), tables.n_lists
    return SortedTable(
        joined.values[start * width : stop * width].reshape(width, stop - start),
        joined.lists[start * n_lists : stop * n_lists].reshape(n_lists, stop - start),
        joined.list_of,
        joined.weights[start:stop],
        joined.n_labels,
        joined.column_weights,
    )


@kernel
def fill_columns(tables: SortedTables, X: Floats, rows: Ints, first: int, stop: int) -> None:
    """Copy and sort the attributes from `first` to `stop`, for every task."""
    for task in range(len(tables.starts) - 1):
        table = table_of(tables, task)
        values, lists, start = table.values, table.lists, tables.starts[task]
        for row in range(len(table.weights)):
            source = rows[start + row]
            for attribute in range(first, stop):
                values[attribute, row] = X[source, attribute]
        for attribute in range(first, stop):
            if table.list_of[attribute] > 0:
                sort_positions(values[attribute], lists[table.list_of[attribute]])
        if first == 0:
            for row in range(len(table.weights)):
                lists[0, row] = row


@cache
def task_loop(algorithm: ModuleType) -> Callable[..., None]:
    """Return a kernel that fits `algorithm` to each task and predicts that task's queries."""

    # Numba can cache a closure over a module, but not one over the kernels themselves.
    def predict_tasks(
        tables: SortedTables,
        y: Ints,
        settings: Any,
        one_class_is_certain: bool,
        queries: Floats,
        query_starts: Ints,
        probabilities: Floats,
    ) -> None:
        for task in range(len(tables.starts) - 1):
            classes = y[tables.starts[task] : tables.starts[task + 1]]
            first, stop = query_starts[task], query_starts[task + 1]
            if one_class_is_certain and _all_equal(classes):
                for query in range(first, stop):
                    probabilities[query, classes[0]] = 1.0
            else:
                table = table_of(tables, task)
                model = algorithm.fit(table, classes, probabilities.shape[1], settings)
                algorithm.predict(model, queries[first:stop], probabilities[first:stop])

    predict_tasks.__qualname__ = algorithm.__name__.rpartition(".")[2]
    return kernel(predict_tasks)


@lean_routine
def _all_equal(classes: Ints) -> bool:
    differences = 0
    for row in range(len(classes)):
        differences |= classes[row] ^ classes[0]
    return differences == 0
