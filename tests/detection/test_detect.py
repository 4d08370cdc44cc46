"""What `detect` takes, and what must not change its answer."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ordframe as of
from ordframe.data.observations import Observations
from ordframe.detection.pipeline import detected_order
from ordframe.registry import measures

PUBLISHED = {"measure": "dr", "scale": "none", "resamples": 0}


def line(n_classes=4, size=20, n_columns=3, step=3.0, seed=0):
    y = np.arange(n_classes).repeat(size)
    X = np.random.default_rng(seed).normal(size=(len(y), n_columns))
    X[:, 0] += step * y
    return X, y


def dataset(X, y, weights):
    data = of.Dataset.from_pandas(pd.DataFrame(X).add_prefix("x").assign(y=y), target="y")
    return replace(data, weights=np.asarray(weights, dtype=float))


@pytest.mark.parametrize(
    ("name", "dr", "svm"),
    [
        ("lev", "ordinal", "ordinal"),
        ("swd", "ordinal", "ordinal"),
        ("era", "ordinal", "not-ordinal"),
        ("esl", "not-ordinal", "not-ordinal"),
        ("iris", "ordinal", "ambiguous"),
    ],
)
def test_the_papers_verdicts(samples, name, dr, svm):
    data = of.read(samples / f"{name}.arff")
    found = of.detect(data, **PUBLISHED)
    assert found.verdict == dr
    assert dr != "ordinal" or found.order == data.classes
    assert of.detect(data, **PUBLISHED | {"measure": "svm-acc"}).verdict == svm


@given(st.integers(3, 6), st.sampled_from([2, 5, 60]), st.sampled_from([0, 1]), st.integers(0, 999))
def test_rows_names_and_units_change_nothing(n_classes, n_columns, step, seed):
    X, y = line(n_classes, 7, n_columns, step, seed)
    random = np.random.default_rng(seed)
    rows, names = random.permutation(len(y)), random.permutation(list("abcdef"))
    units = random.choice([-1, 1], n_columns) * 10.0 ** random.integers(-200, 200, n_columns)
    moved = (X + random.normal(0, 1e4, n_columns)) * units
    found, other = of.detect(X, y, resamples=0), of.detect(moved[rows], names[y][rows], resamples=0)
    assert other.verdict == found.verdict
    assert other.violation == pytest.approx(found.violation)
    renamed = names[found.order].tolist()
    assert found.verdict != "ordinal" or other.order in (renamed, renamed[::-1])


@pytest.mark.parametrize("scale", ["standard", "whiten"])
def test_constant_and_empty_columns_change_nothing(scale):
    X, y = line()
    holed = np.where(np.arange(len(y)) % 7, 0.1, np.nan)
    padded = np.column_stack([X, np.full(len(y), 0.1), holed, np.full(len(y), np.nan)])
    expected = of.detect(X, y, scale=scale, resamples=0).matrix
    assert of.detect(padded, y, scale=scale, resamples=0).matrix == pytest.approx(expected)


def test_a_column_that_the_class_decides_gives_the_order():
    X, y = line(step=0)
    found = of.detect(np.column_stack([X, np.array([0, 2, 1, 3])[y]]), y)
    assert (found.order, found.reliable) == ([0, 2, 1, 3], True)
    assert (found.features[0].name, found.features[0].correlation) == ("x3", pytest.approx(1))


def test_text_labels_declare_no_order_and_a_categorical_does():
    X, y = line(3)
    words = np.array(["low", "medium", "high"])[y]
    found = of.detect(X.tolist(), words.tolist())
    assert (found.order[1], found.declared, found.is_declared_order) == ("medium", None, None)
    falling = pd.Categorical(words, ["high", "unused", "medium", "low"], ordered=True)
    found = of.detect(X, pd.Series(falling))
    assert found.order == found.classes == ["high", "medium", "low"]
    assert "'unused'" in found.notes[0]


def test_nominal_columns_are_one_hot_coded_unless_ranked():
    sizes, y = ["s", "s", "m", "m", "l", "l"], [0, 0, 1, 1, 2, 2]
    options = PUBLISHED | {"measure": "centroid"}
    plain = of.detect(pd.DataFrame({"size": sizes}), y, **options)
    assert plain.matrix[0].tolist() == [0, 2, 2]
    assert {feature.name for feature in plain.features} == {"size=s", "size=m", "size=l"}
    ranked = pd.DataFrame({"size": pd.Categorical(sizes, ["s", "m", "l"], ordered=True)})
    assert of.detect(ranked, y, **options).matrix[0].tolist() == [0, 1, 4]


def test_missing_values_are_filled_without_the_class():
    X, y = [[0], [np.nan], [3], [9], [100]], [0, 0, 1, 2, None]
    found = of.detect(X, y, **PUBLISHED | {"measure": "centroid"})
    assert found.matrix[0].tolist() == [0, 1, 49]  # The gap takes the mean, 4.
    assert "1 row with no class" in found.notes[0]
    assert "1 missing value without looking at the class" in found.notes[1]


def test_a_nominal_measure_refuses_numbers_or_bins_them():
    X, y = line(3, step=20)
    with pytest.raises(of.DataError, match="--feature-bins"):
        of.detect(X, y, measure="categorical-dr")
    found = of.detect(X[:, :1], y, measure="categorical-dr", feature_bins=3)
    assert (found.verdict, found.scale, found.reliable) == ("ambiguous", "none", False)
    assert np.isinf(found.matrix[0, 1:]).all()


@pytest.mark.parametrize("scale", ["none", "whiten"])
@pytest.mark.parametrize("measure", ["centroid", "dr", "energy", "svm-acc"])
def test_whole_weights_are_repeated_rows(measure, scale):
    X, y = line(step=1)
    weights = np.random.default_rng(0).integers(4, size=len(y))
    options = {"measure": measure, "scale": scale, "resamples": 0}
    expected = of.detect(X.repeat(weights, axis=0), y.repeat(weights), **options).matrix
    assert of.detect(dataset(X, y, weights), **options).matrix == pytest.approx(expected)


def test_fractional_weights_move_the_centroids():
    X, y = line(size=100)
    weights = np.random.default_rng(0).random(len(y)) * np.exp(X[:, 1] * (y == 0))
    centroids = np.array([np.average(X[y == c], 0, weights[y == c]) for c in range(4)])
    found = of.detect(dataset(X, y, weights), **PUBLISHED | {"measure": "centroid"})
    assert found.matrix[0] == pytest.approx(((centroids - centroids[0]) ** 2).sum(1), rel=0.01)


def test_dr_straight_from_the_table_equals_dr_by_pairs():
    X, y = line(size=5_000, n_columns=7)
    rows = np.random.default_rng(0).permutation(len(y))
    expected = of.LSM.matrix(measures.create("dr"), [X[y == each] for each in range(4)])
    assert of.detect(X[rows], y[rows], **PUBLISHED).matrix == pytest.approx(expected)


def test_a_detected_order_keeps_absent_classes_in_place():
    X, y = line(4)
    labels = pd.Categorical.from_codes(np.array([0, 4, 1, 3])[y], list("abcde"))
    assert detected_order(Observations.of(X, labels)) == list("aecbd")
    assert detected_order(Observations.of(X, labels, y < 2)) == list("abcde")


class Negative(of.LSM):
    def separability(self, a, b):
        return -1.0


class Meddling(of.LSM):
    def separability(self, a, b):
        a -= 1


def test_a_measure_cannot_change_the_rows():
    with pytest.raises(ValueError, match="read-only"):
        of.detect(*line(), measure=Meddling, scale="none")


X, y = line()


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((X, y % 2), {}, "at least three classes"),
        ((X, y[1:]), {}, "one class per row"),
        ((X,), {}, "needs the classes"),
        ((X[:, 0], y), {}, "rows and columns"),
        ((X[:, :0], y), {}, "feature"),
        ((np.full(X.shape, "a"), y), {}, "DataFrame"),
        ((X, X[:, 0]), {}, "continuous"),
        (line(251, 1), {}, "--bins"),
        ((X, y), {"measure": "centriod"}, "Did you mean 'centroid'"),
        ((X, y), {"measure": len}, "LSM"),
        ((X, y), {"measure": Negative()}, "P0"),
        ((X, y), {"scale": "white"}, "Did you mean 'whiten'"),
        ((X, y), {"resamples": -1}, "resamples"),
        ((X, y), {"propose": [0, 1, 7]}, "Unknown class 7"),
        ((X, y), {"propose": [0, 1, 1]}, "each once"),
    ],
)
def test_bad_input_names_its_cause(arguments, options, message):
    with pytest.raises(of.UsageError, match=message):
        of.detect(*arguments, **options)
