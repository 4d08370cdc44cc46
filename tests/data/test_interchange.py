"""pandas, Parquet, Excel and liac-arff."""

from datetime import UTC, datetime
from decimal import Decimal

import arff
import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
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


def test_a_named_index_in_parquet_is_no_column_unless_it_is_asked_for(frame, tmp_path):
    indexed, file = frame.iloc[:, ::-1].set_index("shop"), tmp_path / "t.parquet"
    indexed.to_parquet(file)
    data = of.read(file)
    assert data.attributes == of.Dataset.from_pandas(indexed).attributes
    assert "index of a pandas frame: 'shop'" in data.notes[0]
    assert of.read(file, keep=["shop"]).features[0].name == "shop"
    assert of.read(file, target="shop").classes == ["north"]


@pytest.mark.parametrize(
    ("categories", "options"), [(["c", "b", "a"], {"use_dictionary": False}), ([3, 2, 1], {})]
)
def test_an_order_that_parquet_has_lost_is_not_made_up(tmp_path, categories, options):
    y = pd.Categorical.from_codes([1, 2, 0], categories, ordered=True)
    pd.DataFrame({"x": 0.5, "y": y}).to_parquet(tmp_path / "t.parquet", **options)
    data = of.read(tmp_path / "t.parquet")
    data.write(tmp_path / "t.arff")
    assert not data.has_order
    assert not of.read(tmp_path / "t.arff").has_order
    assert of.read(tmp_path / "t.parquet", order=categories).y.tolist() == [1, 2, 0]


def test_a_decimal_is_the_nearest_float(tmp_path):
    numbers = pa.array([Decimal(3), Decimal("0.00007"), None], pa.decimal128(18, 5))
    pq.write_table(pa.table({"x": numbers}), tmp_path / "t.parquet")
    assert of.read(tmp_path / "t.parquet").column("x") == [3, 0.00007, None]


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


def test_merged_cells_are_filled_in(tmp_path):
    index = pd.MultiIndex.from_product([["north", "south"], [2023, 2024]], names=["site", "year"])
    frame = pd.DataFrame({"x": [1.5, 2.5, 3.5, 4.5], "y": [1, 2, 1, 2]}, index)
    frame.to_excel(tmp_path / "t.xlsx")
    assert of.read(tmp_path / "t.xlsx").rows() == frame.reset_index().to_numpy().tolist()
    frame.unstack().to_excel(tmp_path / "wide.xlsx")
    wide = of.read(tmp_path / "wide.xlsx", header=2).select(["x 2023", "x 2024", "y 2024"])
    assert wide.rows()[-2:] == [[1.5, 2.5, 2], [3.5, 4.5, 2]]


def edited(path, change):
    book = openpyxl.load_workbook(
        workbook(path, s=[["x", "z", "y"], [1, 2, "a"], [3, 4, "b"], [5, 6, "a"]])
    )
    change(book["s"])
    book.save(path)
    return path


def test_a_merged_title_is_no_header(tmp_path):
    def add_title(sheet):
        sheet.insert_rows(1)
        sheet["A1"] = "Sales"
        sheet.merge_cells("A1:C1")

    assert of.read(edited(tmp_path / "t.xlsx", add_title)).column("z") == [2, 4, 6]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("#DIV/0!", "cell B3 holds the error '#DIV/0!'"),
        ("=A3+1", "formula in cell B3 has no stored"),
    ],
)
def test_a_cell_without_a_value_is_named(tmp_path, content, message):
    path = edited(tmp_path / "t.xlsx", lambda sheet: sheet.cell(3, 2, content))
    with pytest.raises(of.DataError, match=message):
        of.read(path)
    assert of.read(path, ignore=["z"]).column("x") == [1, 3, 5]


def test_not_available_is_missing_with_its_cell(tmp_path):
    data = of.read(edited(tmp_path / "t.xlsx", lambda sheet: sheet.cell(3, 2, "#N/A")))
    assert (data.column("z"), "from B3" in data.notes[-1]) == ([2, None, 6], True)


def test_what_is_hidden_is_passed_over_with_a_note(tmp_path):
    def hide(sheet):
        sheet.column_dimensions["C"].hidden = sheet.row_dimensions[3].hidden = True
        first = sheet.parent.worksheets[0]
        for row in ["a", "b"], [7, 8]:
            first.append(row)
        sheet.parent.active, first.sheet_state = 1, "hidden"

    path = edited(tmp_path / "t.xlsx", hide)
    data = of.read(path)
    assert data.rows() == [[1, 2], [5, 6]]
    assert all(part in " ".join(data.notes) for part in ("1 row", "columns: 'y'", "over: 'Sheet'"))
    assert of.read(path, target="y").classes == ["a"]
    assert of.read(path, sheet="Sheet").rows() == [[7, 8]]


def test_rows_that_a_filter_hides_are_read(tmp_path):
    def filter_rows(sheet):
        sheet.auto_filter.ref, sheet.row_dimensions[3].hidden = "A1:C4", True
        sheet.auto_filter.add_filter_column(2, ["a"])

    assert of.read(edited(tmp_path / "t.xlsx", filter_rows)).column("x") == [1, 3, 5]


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
