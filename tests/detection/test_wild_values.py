"""Typing errors, codes for missing values, and numbers at the ends of the range of floats."""

import numpy as np
import pytest

import ordframe as of
from detection.test_detect import line
from ordframe.arrays import extremes
from ordframe.data.wild_values import tamed

ORDER = [0, 1, 2, 3]


def changed(X, y):
    return np.argwhere(tamed(X, y, np.zeros(X.shape[1], dtype=np.int64)) != X).tolist()


@pytest.mark.parametrize("size", [10, 100, 400])
@pytest.mark.parametrize("value", [99, 9999, -9999, 1e308])
def test_one_wild_cell_leaves_the_order_and_is_named(size, value):
    X, y = line(size=size, step=2)
    X[size + 2, 0] = value
    found = of.detect(X, y, resamples=0)
    assert found.order == ORDER
    assert f"{value:g} in row {size + 3} of 'x0'" in found.notes[0]
    assert X[size + 2, 0] == value


def test_many_wild_cells_spoil_neither_the_evidence_nor_the_filling():
    X, y = line(size=100, step=2)
    X[5:100:8, 0], X[350, 0], X[300:320, 0] = 999, -1e9, np.nan
    found = of.detect(X, np.where(np.arange(400) < 2, None, y))
    assert (found.order, found.conclusion) == (ORDER, "ordered")
    assert "13 wild values" in found.notes[1]
    assert "999 in row 6 of 'x0'" in found.notes[1]  # Rows that are left out still count.


def test_a_detected_order_resists_a_wild_cell():
    X, y = line(size=100, step=2)
    X[7, 0] = 9999
    model = of.model("frank-hall(order=detect):stump").fit(X, np.array(list("bdac"))[y])
    assert "".join(model.order_) in ("bdac", "cadb")


def test_raw_units_take_a_wild_cell_as_it_is():
    X, y = line(size=100, step=2)
    X[7, 0] = 9999
    found = of.detect(X, y, scale="none", resamples=0)
    gap = X[y == 0].mean(axis=0) - X[y == 1].mean(axis=0)
    assert (found.matrix[0, 1], found.notes) == (pytest.approx(gap @ gap), [])


@pytest.mark.parametrize("n_rows", [400, 2000])
def test_skewed_and_sparse_columns_keep_all_but_a_wild_value(n_rows):
    random, y = np.random.default_rng(0), np.arange(n_rows) % 4
    amounts, is_set = random.lognormal(size=n_rows), random.random(n_rows) < 0.05
    X = np.column_stack([amounts, amounts**2, amounts * is_set, is_set, np.arange(n_rows) == 9])
    assert changed(X, y) == []
    X[3, :4] = 1e9
    assert changed(X, y) == [[3, 0], [3, 1], [3, 2], [3, 3]]


@pytest.mark.parametrize("size", [1, 2, 5, 20])
def test_a_small_class_may_lie_far_from_the_others(size):
    X, y = line(size=100, step=2)
    X[y == 3, 0] += 1000
    X, y = X[: 300 + size], y[: 300 + size]
    assert changed(X, y) == []
    X[0, 0] = 1e6
    assert changed(X, y) == [[0, 0]]


@pytest.mark.parametrize("shape", [(1, 1), (7, 600), (1031, 3)])
def test_extremes_are_the_least_and_greatest(shape):
    X = np.random.default_rng(0).normal(size=shape)
    X[1::5] = np.nan
    assert extremes(X).tolist() == [np.nanmin(X, axis=0).tolist(), np.nanmax(X, axis=0).tolist()]


@pytest.mark.filterwarnings("error")
def test_a_column_may_span_all_floats():
    X, y = line()
    X[:, 0] -= 4.5
    expected = of.detect(X, y, resamples=0).matrix
    assert of.detect(X * [2e307, 1, 1], y).matrix == pytest.approx(expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("measure", ["dr", "centroid", "energy"])
def test_raw_units_give_the_order_or_name_the_column(measure):
    X, y = line()
    for unit in (1e-145, 1e145):
        assert of.detect(X * unit, y, measure=measure, scale="none", resamples=20).order == ORDER
    for unit, fault in {1e160: "far apart", 1e-200: "close together"}.items():
        with pytest.raises(of.DataError, match=f"'x0' are too {fault}"):
            of.detect(X * unit, y, measure=measure, scale="none")
