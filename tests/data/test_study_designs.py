"""Groups, counts, weights and codes for missing values, from the file to the `Dataset`."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import ordframe as of
from ordframe.data.observations import Observations

LIKERT = ["Never", "Rarely", "Often", "Always"]


@pytest.fixture(params=["csv", "parquet", "frame"])
def read(request, tmp_path):
    def read(columns, **choices):
        frame = pd.DataFrame(columns)
        if request.param == "frame":
            return of.Dataset.from_pandas(frame, **choices)
        path = tmp_path / f"table.{request.param}"
        getattr(frame, f"to_{request.param}")(path, index=False)
        return of.read(path, **choices)

    return read


def names(attributes):
    return [each.name for each in attributes]


def test_counts_give_the_expanded_table(read):
    data = read({"x": [0.5, 1.5, 2.5], "y": [1, 2, 3], "n": [2, 0, 3]}, counts="n")
    assert data.rows() == [[0.5, 1]] * 2 + [[2.5, 3]] * 3
    assert not data.is_weighted


@pytest.mark.parametrize(
    ("count", "cause"), [(-1, "is -1"), (0.5, "--weights"), (None, "missing"), (1e30, "limit")]
)
def test_bad_counts_are_named(read, count, cause):
    with pytest.raises(of.DataError, match=cause):
        read({"x": [0.5, 1.5], "n": [2, count], "y": [1, 2]}, counts="n")


def test_only_the_ratios_of_named_weights_matter(read):
    data = read({"x": [0.5, 1.5, 2.5], "y": [1, 2, 1], "w": [1000, 2000, 6000]}, weights="w")
    assert names(data.attributes) == ["x", "y"]
    assert data.weights.tolist() == [1000, 2000, 6000]
    assert Observations.of(data).weights == pytest.approx([1 / 3, 2 / 3, 2])


def test_a_group_is_neither_feature_nor_target_and_follows_its_rows(read):
    data = read({"x": [0.5, 1.5, 2.5, 3.5], "y": [1, 2, 1, 2], "who": [*"baab"]}, group="who")
    assert (names(data.features), data.target.name) == (["x"], "y")
    assert data.groups.tolist() == [1, 0, 0, 1]
    assert data.take([3, 1]).groups.tolist() == [1, 0]
    assert data.notes == []


def test_a_group_may_not_be_blank_or_the_target(read):
    columns = {"who": ["a", None, "a"], "x": [0.5, 1.5, 2.5], "y": [1, 2, 1]}
    with pytest.raises(of.DataError, match="empty in 1 row, first in row 2"):
        read(columns, group="who")
    with pytest.raises(ValueError, match="cannot also hold groups"):
        read(columns, group="y", target="y")


@pytest.mark.parametrize(
    ("name", "subjects"),
    [
        ("patient_id", np.tile(np.arange(10) * 37 + 1000, 12)),
        ("Subject", np.tile([f"S{at}" for at in range(10)], 12)),
        ("R", np.repeat(np.arange(1, 21), 6)),
        ("who", np.repeat([f"person {at}" for at in range(20)], 6)),
    ],
)
def test_an_id_that_repeats_is_no_feature_and_suggests_groups(read, name, subjects):
    columns = {name: subjects, "x": np.linspace(0, 1, 120), "y": [1, 2] * 60}
    assert names(read(columns).features) == ["x"]
    assert f"--group {name}" in read(columns).notes[-1]
    assert names(read(columns, keep=[name]).features) == [name, "x"]


def test_sorted_measurements_and_years_are_features(read):
    age = np.sort(np.random.default_rng(0).integers(20, 40, 120))
    columns = {"age": age, "year": np.repeat(np.arange(2000, 2020), 6), "y": [1, 2] * 60}
    assert names(read(columns).features) == ["age", "year"]


def test_missing_codes_hold_for_numbers_words_and_labels(read):
    columns = {
        "age": ["31.5", "Don't know", "99", "40.5"],
        "town": ["Ely", "don't know", "Ely", "Rye"],
        "y": [1, 2, 99, 3],
    }
    data = read(columns, missing=[99, "Don't know"])
    assert data.rows() == [[31.5, "Ely", 1], [None, None, 2], [None, "Ely", None], [40.5, "Rye", 3]]
    assert data.classes == ["1", "2", "3"]


def test_missing_codes_may_be_for_one_column(read):
    data = read({"kg": [99, 70, 99], "y": [1, 99, 2]}, missing={"y": [99]})
    assert data.rows() == [[99, 1], [70, None], [99, 2]]


def test_missing_codes_can_be_named_after_reading(read):
    data = read({"kg": [99, 70, 99], "y": [1, 99, 2]}).with_missing([99])
    assert data.rows() == [[None, 1], [70, None], [None, 2]]


def test_a_saved_model_reads_the_codes_in_new_rows(read, tmp_path):
    columns = {"x": [1.5, 1.5, 1.5, 5.5, 5.5, 99], "y": [1, 1, 1, 2, 2, 1]}
    of.save(of.model("stump").fit(read(columns, missing=[99])), tmp_path / "m.model")
    model = of.load(tmp_path / "m.model")
    assert model.predict(pd.DataFrame({"x": [99, np.nan, 98]})).tolist() == ["1", "1", "2"]


@pytest.mark.parametrize(
    "classes",
    [[1, 2, 3, 4, 5, 99], [-8, 1, 2, 3], [-1, 1, 2, 3, 4], [1, 2, 3, 4, 8, 9], [0, 1, 999]],
)
def test_a_class_far_off_the_scale_is_asked_about(read, classes):
    columns = {"x": np.linspace(0, 1, 4 * len(classes)), "y": classes * 4}
    with pytest.raises(of.DataError, match=r"far off.*--missing.*--order"):
        read(columns).classes  # noqa: B018
    with pytest.raises(of.DataError, match="far off"):
        of.model("frank-hall:stump").fit(columns["x"][:, None], columns["y"])
    assert read(columns, order=classes).classes == list(map(str, classes))


@pytest.mark.parametrize(
    "classes", [[-2, -1, 1, 2], [3, 4, 5, 6, 8], [0, 10, 20, 99], [1, 2, 5, 10], [-1, 0, 1]]
)
def test_other_gaps_are_part_of_the_scale(read, classes):
    data = read({"x": np.linspace(0, 1, 4 * len(classes)), "y": classes * 4})
    assert data.has_order
    assert data.classes == list(map(str, classes))


@pytest.fixture(params=["sav", "dta"])
def labelled(request, tmp_path):
    def write(columns, labels, **declared):
        path = tmp_path / f"survey.{request.param}"
        writer = getattr(pyreadstat, f"write_{request.param}")
        writer(pd.DataFrame(columns), path, variable_value_labels=labels, **declared)
        return path

    return write


def test_value_labels_are_classes_in_the_order_of_their_codes(labelled):
    columns = {"age": [30, 99, 41], "sex": [2, 1, 2], "y": [4, 1, 3]}
    labels = {
        "age": {99: "Refused"},
        "sex": {1: "m", 2: "f"},
        "y": dict(enumerate(LIKERT, 1)) | {9: "No answer"},
    }
    data = of.read(labelled(columns, labels), missing=["Refused"])
    assert (data.classes, data.has_order) == (LIKERT, True)
    assert data.rows() == [[30, "f", "Always"], [None, "m", "Never"], [41, "f", "Often"]]


def test_a_labelled_code_far_off_the_scale_is_asked_about(labelled):
    labels = {"y": dict(enumerate(LIKERT, 1)) | {9: "No answer"}}
    path = labelled({"x": [0.5, 1.5, 2.5], "y": [4, 9, 1]}, labels)
    with pytest.raises(of.DataError, match="'No answer' lies far off"):
        of.read(path).classes  # noqa: B018
    for code in (9, "No answer"):
        data = of.read(path, missing=[code])
        assert (data.classes, data.y.tolist()) == (LIKERT, [3, -1, 0])


def test_declared_missing_values_are_missing(tmp_path):
    labels = dict(enumerate(LIKERT, 1))
    pyreadstat.write_sav(
        pd.DataFrame({"x": [0.5, -3, 2.5], "y": [4, 1, 5]}),
        tmp_path / "a.sav",
        variable_value_labels={"y": labels | {5: "Unsure"}},
        missing_ranges={"x": [{"lo": -9, "hi": -1}], "y": [5]},
    )
    pyreadstat.write_dta(
        pd.DataFrame({"x": [0.5, "b", 2.5], "y": [4, 1, "a"]}),
        tmp_path / "a.dta",
        variable_value_labels={"y": labels | {"a": "Unsure"}},
        missing_user_values={"x": ["b"], "y": ["a"]},
    )
    for data in (of.read(tmp_path / "a.sav"), of.read(tmp_path / "a.dta")):
        assert data.classes == LIKERT
        assert data.rows() == [[0.5, "Always"], [None, "Never"], [2.5, None]]


@pytest.mark.parametrize(("ending", "program"), [("sav", "SPSS"), ("dta", "Stata")])
def test_a_damaged_file_is_named(tmp_path, ending, program):
    (path := tmp_path / f"a.{ending}").write_bytes(b"not this" * 100)
    with pytest.raises(of.DataError, match=f"not a sound {program} file"):
        of.read(path)


def test_an_array_of_weights_that_sums_to_one_is_not_one_row():
    frame = pd.DataFrame({"x": [0.5, 1.5] * 10, "y": [1, 2] * 10})
    data = of.Dataset.from_pandas(frame, weights=np.full(20, 1 / 20))
    assert of.model("j48").fit(data).predict(data).tolist() == ["1", "2"] * 10


def test_a_missing_code_that_is_spelled_otherwise_is_pointed_out(read):
    data = read({"x": [0.5, 1.5, 2.5], "y": ["Yes", "Dont know", "Yes"]}, missing="Don't know")
    assert "still has the label 'Dont know'" in data.notes[0]
