"""pandas, Parquet, Excel and liac-arff."""

from datetime import UTC, datetime

import arff
import numpy as np
import openpyxl
import pandas as pd
import pytest

import ordframe as of

GRADES = ["low", "medium", "high", "top"]


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "grade": pd.Categorical(["high", "low", None], GRADES, ordered=True),
            "count": pd.array([1, None, 3], dtype="Int64"),
            "shop": ["north", "north", None],
            "name": ["a", "b", "c"],
            "open": [True, False, True],
            "seen": pd.to_datetime(["2024-01-01 01:00+01:00", None, "2024-01-02 01:00+01:00"]),
        },
        index=[7, 3, 5],
    )


FIRST_ROWS = [
    ["high", 1, "north", "a", "True", datetime(2024, 1, 1, tzinfo=UTC)],
    ["low", None, "north", "b", "False", None],
]


def test_an_ordered_categorical_carries_the_class_order(frame):
    data = of.Dataset.from_pandas(frame, target="grade", weights=[1, 2, 3])
    assert (data.classes, data.y.tolist(), data.has_order) == (GRADES, [2, 0, -1], True)
    assert data.rows()[:2] == FIRST_ROWS
    assert [each.name for each in data.features] == ["count", "shop", "open", "seen"]
    assert data.weights.tolist() == [1, 2, 3]
    back = data.to_pandas()
    assert back["grade"].dtype == frame["grade"].dtype
    assert of.Dataset.from_pandas(back).rows() == data.rows()


@pytest.mark.parametrize(
    ("column", "classes", "has_order"),
    [
        (pd.Categorical(["b", "a"], ["b", "a"]), ["b", "a"], False),
        (pd.Categorical([10, 9], [10, 9]), ["9", "10"], True),
        (["10", "9"], ["9", "10"], True),
        (["b", 1], ["1", "b"], False),
        (pd.cut([1, 3], [0, 2, 4]), ["(0, 2]", "(2, 4]"], True),
    ],
)
def test_only_ordered_categories_and_numbers_have_an_order(column, classes, has_order):
    data = of.Dataset.from_pandas(pd.DataFrame({"x": [None, None], "y": column}))
    assert (data.classes, data.has_order) == (classes, has_order)


def test_a_frame_keeps_the_labels_of_an_arff_file(samples):
    data = of.read(samples / "mixed.arff")
    copy = of.Dataset.from_pandas(data.to_pandas())
    np.testing.assert_array_equal(copy.values, data.values)
    assert (copy.relation, copy.classes) == ("mixed", data.classes)


def test_parquet_from_pandas_keeps_the_order_and_drops_the_index(frame, tmp_path):
    frame.to_parquet(tmp_path / "t.parquet")
    data = of.read(tmp_path / "t.parquet", target="grade")
    assert (data.classes, data.rows()[:2]) == (GRADES, FIRST_ROWS)


def test_pandas_reads_the_order_from_parquet(samples, tmp_path):
    of.read(samples / "mixed.arff").write(tmp_path / "t.parquet")
    rating = pd.read_parquet(tmp_path / "t.parquet")["rating"]
    assert rating.dtype == pd.CategoricalDtype(["poor", "fair", "good", "excellent"], ordered=True)


@pytest.mark.parametrize("name", ["t.parquet", "t.xlsx", "t.arff.gz", "t.xls"])
def test_a_file_that_is_not_what_its_name_says_is_a_data_error(tmp_path, name):
    (tmp_path / name).write_text("a,b\n1,2\n")
    with pytest.raises(of.DataError, match=name):
        of.read(tmp_path / name)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_follows_the_rules_of_csv(tmp_path):
    day = datetime(2024, 5, 6)
    rows = [
        ["Sales"],
        [],
        [None, "x", "day", "y"],
        [None, 1.234, day, 2],
        [],
        [None, "NA", day, 10],
    ]
    path = workbook(
        tmp_path / "T.XLSX",
        cover=[["Report"], ["2024"]],
        sales=rows,
        other=[["a", "b"], [1.5, 2], [2.5, 2], ["?!", 3]],
    )
    data = of.read(path)
    assert data.rows() == [[1.234, day.replace(tzinfo=UTC), 2], [None, day.replace(tzinfo=UTC), 10]]
    assert data.classes == ["2", "10"]
    assert "'sales' was read" in data.notes[-1]
    with pytest.raises(of.DataError, match="line 4: '\\?!'"):
        of.read(path, sheet="other")


def test_decimal_commas_stored_as_text_ask_for_the_mark(tmp_path):
    path = workbook(tmp_path / "t.xlsx", s=[["x", "y"], ["1,5", 0.25], ["2,5", 1]])
    with pytest.raises(of.DataError, match="--decimal"):
        of.read(path)
    assert of.read(path, decimal=",").rows() == [[1.5, 0.25], [2.5, 1]]


def test_a_far_off_cell_is_refused_before_the_sheet_is_laid_out(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "x", 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(of.DataError, match="1,048,576 rows of 16,384 columns are past the limit"):
        of.read(tmp_path / "t.xlsx")


def test_liac_dictionaries_with_sparse_rows():
    text = "@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n{0 2.5}\n{1 b}\n"
    data = of.Dataset.from_liac(arff.loads(text, return_type=arff.LOD))
    assert data.to_liac()["data"] == [[2.5, "a"], [0, "b"]]


def test_liac_failures_are_data_errors(tmp_path):
    (tmp_path / "t.arff").write_text("@relation r\n@attribute x date\n@data\n")
    with pytest.raises(of.DataError, match="line 2: liac-arff refuses '@attribute x date'"):
        of.read(tmp_path / "t.arff", parser="liac-arff")
