"""The compiled loop over many tasks, written once for every algorithm."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

from ordframe.arrays import Floats, Ints
from ordframe.compiled import kernel, lean_routine
from ordframe_learners.kernels.tables import Tables, table_of


@cache
def task_loop(algorithm: ModuleType) -> Callable[..., None]:
    """Return a kernel that fits `algorithm` to each task and predicts that task's queries."""

    # Numba can cache a closure over a module, but not one over the kernels themselves.
    def predict_tasks(
        tables: Tables,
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
