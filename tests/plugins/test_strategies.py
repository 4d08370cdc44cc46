import numpy as np
import pytest
from hypothesis import given

from ordframe.testing import datasets, learning_tasks, two_class_tasks
from ordframe.testing.search import Examples, _draw


def has_duplicates(rows):
    return len(np.unique(rows, axis=0)) < len(rows)


AWKWARD = {
    "ties": lambda a, b: np.isin(a, b).any(),
    "duplicates": lambda a, b: has_duplicates(a),
    "a one-row class": lambda a, b: len(a) == 1,
    "a constant column": lambda a, b: len(a) > 1 and (np.ptp(a, axis=0) == 0).any(),
    "very unequal sizes": lambda a, b: len(a) > 10 * len(b),
}


@pytest.mark.parametrize("features", ["numeric", "nominal"])
@pytest.mark.parametrize("kind", AWKWARD)
def test_two_class_tasks_reach(features, kind):
    assert any(AWKWARD[kind](*task) for task in _draw(Examples(two_class_tasks(features), 0, 100)))


def test_large_offsets_come_only_when_asked_for():
    def largest(strategy):
        return max(np.abs(a).min() for a, _ in _draw(Examples(strategy, 0, 100)))

    assert largest(two_class_tasks()) > 1e7
    assert largest(two_class_tasks(extreme=False)) < 100


@given(two_class_tasks("nominal"))
def test_nominal_classes_hold_codes(task):
    assert np.isin(np.vstack(task), np.arange(12)).all()


@given(learning_tasks(missing=False))
def test_a_learning_task_keeps_the_promises_of_fit(task):
    assert set(task.y) == set(range(task.n_classes))
    assert (task.weights > 0).all()
    for column, n_labels in zip(np.vstack([task.X, task.queries]).T, task.n_labels, strict=True):
        assert np.isin(column, np.arange(n_labels)).all() if n_labels else np.isfinite(column).all()


def test_datasets_reach_missing_values_nominal_columns_weights_and_empty_classes():
    drawn = _draw(Examples(datasets(), 0, 40))
    assert any(np.isnan(data.X).any() for data in drawn)
    assert any(data.schema.n_labels.any() for data in drawn)
    assert any((data.weights != 1).any() for data in drawn)
    assert any(len(set(data.y)) < len(data.classes) for data in drawn)
