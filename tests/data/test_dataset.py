import numpy as np
import pytest

import ordframe as of
from ordframe.data import Attribute, Dataset
from ordframe.data.formats.arff.reader import parse_arff


def arff(declarations, rows):
    header = "".join(f"@attribute {each}\n" for each in declarations)
    return Dataset.of(parse_arff(f"@relation r\n{header}@data\n" + "\n".join(rows)))


def numbers(values, weights=None):
    column = np.array(values, dtype=float)[:, None]
    return Dataset("r", [Attribute("v")], column, np.array(weights or [1] * len(values), float))


GRADED = arff(
    ["x numeric", "note string", "size {s,m,l}", "grade {low,mid,high,top}"],
    ["1,a,s,high", "?,b,l,low", "3,c,?,?", "4,d,m,mid"],
)


def test_features_classes_and_schema():
    np.testing.assert_array_equal(GRADED.X, [[1, 0], [np.nan, 2], [3, np.nan], [4, 1]])
    assert GRADED.X.flags.c_contiguous
    assert GRADED.y.tolist() == [2, 0, -1, 1]
    assert (GRADED.schema.n_classes, GRADED.schema.n_labels.tolist()) == (4, [0, 3])
    assert GRADED.notes == ["Left out of the features, as IDs or free text: 'note'."]
    assert GRADED.with_target("SIZE").X[0].tolist() == [1, 2]
    assert GRADED.with_ranked("size").schema.is_ranked.tolist() == [False, True]


def test_whole_numbers_are_classes_in_numeric_order_and_a_subset_keeps_them():
    data = numbers([10, 9, 2, np.nan, 9])
    assert (data.classes, data.y.tolist()) == (["2", "9", "10"], [2, 1, 0, -1, 1])
    assert data.take([0]).classes == ["2", "9", "10"]
    assert len(data.take([])) == 0


@pytest.mark.parametrize("values", [[1.5, 2.5], range(12), [*range(40)] * 3])
def test_a_continuous_target_asks_for_bins_only_when_it_is_used(values):
    data = numbers(values)
    assert data.X.shape == (len(values), 0)
    with pytest.raises(of.DataError, match="--bins"):
        len(data.y)


def test_an_order_recodes_the_classes():
    data = GRADED.with_order(["High", "mid", "low"])
    assert (data.classes, data.y.tolist()) == (["high", "mid", "low"], [0, 2, -1, 1])
    assert data.rows() == GRADED.rows()
    assert numbers([1, 0.5]).with_order([0.5, 1.0]).y.tolist() == [1, 0]
    assert (
        "'extra', which no row has" in GRADED.with_order(["low", "mid", "high", "extra"]).notes[0]
    )


def test_merging_neighbours():
    data = GRADED.with_merged(["mid", "high"])
    assert (data.classes, data.y.tolist()) == (["low", "mid-high", "top"], [1, 0, -1, 1])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda: GRADED.with_order(["low", "mdi", "high"]), "leaves out 'mid' and names 'mdi'"),
        (lambda: GRADED.with_order(["low", "low", "mid", "high"]), "'low' twice"),
        (lambda: GRADED.with_merged(["low", "high"]), "Add 'mid'"),
        (lambda: GRADED.with_merged(["low", "mid"], "top"), "'top' already"),
        (lambda: GRADED.with_target("grad"), "Did you mean 'grade'"),
        (lambda: GRADED.with_target("x").without(["x"]), "cannot be ignored"),
        (lambda: GRADED.with_bins(3), "only numbers can be binned"),
        (lambda: GRADED.with_ranked("x"), "is numeric"),
        (lambda: numbers([1, 2]).with_bins(1), "from 2 to"),
    ],
)
def test_a_bad_request_names_its_cause(change, message):
    with pytest.raises(of.UsageError, match=message):
        change()


def test_declared_lookalike_classes_stay_apart_with_a_note():
    assert "'low', 'Low' differ only" in arff(["y {low,Low}"], []).notes[0]


def test_another_file_is_aligned_by_name_and_label():
    other = arff(["grade {mid,Low}", "size {xl,l}", "x numeric"], ["Low,l,7", "mid,xl,8"])
    aligned = other.aligned_to(GRADED.features, GRADED.target)
    assert aligned.rows() == [[7, "l", "low"], [8, None, "mid"]]
    assert "'xl'" in aligned.notes[0]
    assert other.without(["grade"]).aligned_to(GRADED.features, GRADED.target).y.tolist() == [
        -1,
        -1,
    ]
    with pytest.raises(of.DataError, match="lacks columns that were used in training: 'x'"):
        other.without(["x"]).aligned_to(GRADED.features, GRADED.target)
    with pytest.raises(of.DataError, match="classes that training did not: '5'"):
        numbers([5]).aligned_to([], Attribute("v", "nominal", ["1", "2"]))


def test_a_test_file_gets_the_bins_of_training():
    target = numbers([0, 9]).with_bins(3).target
    assert numbers([-5, 3, 3.1, 100]).aligned_to([], target).y.tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize(
    ("values", "bins", "method", "labels", "counts"),
    [  # As Weka's Discretize gives them.
        (range(1, 11), 3, "width", ["(-inf-4]", "(4-7]", "(7-inf)"], [4, 3, 3]),
        (range(1, 11), 3, "frequency", ["(-inf-3.5]", "(3.5-7.5]", "(7.5-inf)"], [3, 4, 3]),
        (
            [-3, 1],
            3,
            "width",
            ["(-inf--1.666667]", "(-1.666667--0.333333]", "(-0.333333-inf)"],
            [1, 0, 1],
        ),
        ([-3e-8, 3e-8], 3, "width", ["(-inf--0]", "(-0-0]", "(0-inf)"], [1, 0, 1]),
        ([5, 5], 4, "width", ["All"], [2]),
        ([5, 5], 4, "frequency", ["All"], [2]),
    ],
)
def test_bins_are_wekas(values, bins, method, labels, counts):
    data = numbers(values).with_bins(bins, method)
    assert data.classes == [f"'{label}'" for label in labels]
    assert np.bincount(data.y).tolist() == counts


def test_equal_frequency_counts_row_weights():
    assert numbers([1, 2, 3, 4], [3, 1, 1, 1]).with_bins(2, "frequency").target.cuts == [1.5]
