"""Tables as people save them."""

import gzip
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ordframe as of
from ordframe.data.spreadsheet_text import csv_text

CLEAN = "size,shop,grade\n1.5,café,low\n,north,high\n1250.25,café,medium\n-3,north,low\n"
ROWS = [
    [1.5, "café", "low"],
    [None, "north", "high"],
    [1250.25, "café", "medium"],
    [-3, "north", "low"],
]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "semicolons and decimal commas": GERMAN,
    "thousands marks": GERMAN.replace("1250", "1.250"),
    "quoted thousands": CLEAN.replace("1250.25", '"1,250.25"'),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "title": "Sales by shop\n\n" + CLEAN,
    "title with a comma": "Sales, 2024\nExported,Monday\n" + CLEAN,
    "comments": "# Sales\n# by shop, weekly\n" + CLEAN,
    "padded title": "Sales;;\n;;\n" + GERMAN,
    "Excel's hint": "sep=;\n" + GERMAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "trailing commas": CLEAN.replace("low\n", "low,\n"),
    "spaces": CLEAN.replace(",", " , "),
    "spaces around quotes": CLEAN.replace("north", ' "north" '),
    "NA": CLEAN.replace("\n,", "\nNA,"),
    "dash": CLEAN.replace("\n,", "\n-,"),
    "dashes for units": CLEAN.replace("grade\n", "grade\n-,-,-\n"),
    "a rule": CLEAN.replace(",", "|").replace("grade\n", "grade\n---:|---|---\n"),
    "units": CLEAN.replace("grade\n", "grade\nsquare metres,,\n"),
    "questions and import IDs": CLEAN.replace(
        "grade\n",
        'grade\nHow large?,shop,"Good, or not?"\n"{""Id"":1}","{""Id"":2}","{""Id"":3}"\n',
    ),
    "lined up with spaces": CLEAN.replace("\n,", "\nNA,")
    .replace(",", "   ")
    .replace("\n", " \n  "),
    "single spaces": CLEAN.replace("\n,", "\n?,").replace(",", " "),
    "minus sign": CLEAN.replace("-", "\u2212"),
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="t.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return of.read(path, **options)

    return read


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it_reads_like_a_clean_one(read, form):
    data = read(SAVED[form])
    assert [each.name for each in data.attributes] == ["size", "shop", "grade"]
    assert data.rows() == ROWS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_endings(read, encoding):
    assert read(CLEAN.encode(encoding), "T.CSV").rows() == ROWS
    assert read(gzip.compress(CLEAN.encode(encoding)), "T.TXT.GZ").rows() == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a;b\n1,250;x\n2,500;y\n", "line 2: '1,250' could be 1250 or 1.25.*--decimal"),
        ("a;b\n1.250;x\n2.500;y\n", "line 2: '1.250' could be 1.25 or 1250.*--decimal"),
        ("1.5,2,low\n3,4,high\n", "line 1: .* looks like data.*--header 0"),
        ("0,1,2,low\n3,4,5,low\n", "line 1: .* looks like data"),
        ("red,low\nred,high\nblue,low\n", "line 1: .* looks like data"),
        ("a,b\n1.5,x\n\n2.5,y\n3 kg,x\n", "line 5: '3 kg' does not fit the numbers in 'a'"),
        ('a,b\n1.5,"x\nx"\n2.5,y\noops,x\n', "line 5: 'oops'"),
        ("a,b\n5%,x\n6%,x\n0.07,y\n", "line 4: '0.07'"),
        ("a,b,c\n1,2,x\n3,y\n5,6,x\n", "line 3: '3,y' has 2 cells for 3 columns"),
        ("a,b\n1,x\n2,y,z\n3,x\n", "line 3: '2,y,z' has 3 cells"),
        ("a,b\n1,2,x\n3,4,y\n5,6,x\n", "line 2: '1,2,x' has 3 cells"),
        ('a,b\n1,x\n2,"y\n3,x\n', "line 3: a quote .* is never closed"),
        ('a,b\n1,x\n2,"y\n3,"x"\n', "line 3: a quote .* is never closed"),
        ("shop,n,grade\nn,1,x\ns,2,y\nTotal,3,\n", "line 4: 'Total' looks like a row of totals"),
        ("a,b\noops,x\n1.5,x\n2.5,y\n3.5,y\n", "line 2: 'oops'"),
        ("a,b\n3 kg,z\n1.5,x\n2.5,y\n3.5,y\n", "line 2: '3 kg'"),
        ("a,b\nu,x\nv,y\na,b\nu,y\n", "line 4: 'a,b' repeats the column names"),
        ("typo,u,low\n2,u,low\n3,v,high\n", "line 1: .* looks like data"),
        ("-,u,low\n2,u,low\n3,v,high\n", "line 1: .* looks like data"),
        ("a,a,b\n1,2,x\n", "more than one column is named 'a'"),
        ("\n\n", "the table is empty"),
        (b"PK\x03\x04\x00\x00", "not a text table"),
    ],
)
def test_an_ambiguous_or_broken_table_gets_its_cause(read, content, message):
    with pytest.raises(of.DataError, match=rf"t\.csv: .*{message}"):
        read(content)


def test_options_settle_what_is_ambiguous(read):
    assert read("a;b\n1,250;x\n2,500;x\n", decimal=",").column("a") == [1.25, 2.5]
    assert read("a;b\n1,250;x\n2,500;x\n", decimal=".").column("a") == [1250, 2500]
    assert read("a;b;c\n1,250;0,5;x\n2,500;1;x\n").column("a") == [1.25, 2.5]
    assert read("1,2\n3,4\n", header=0).rows() == [[1, 2], [3, 4]]
    assert read("x,y\n2019,2020\n3,4\n", header=2).column("2020") == [4]
    assert read("0,1,y\n3,4,low\n").rows() == [[3, 4, "low"]]
    assert read("a b\n1 2\n", delimiter="space").rows() == [[1, 2]]
    assert read("a,b\n01,NA\n1,na\n", nominal=["a", "b"]).rows() == [["01", "NA"], ["1", "na"]]


def test_spellings_of_one_label_become_one_class_with_a_note(read):
    data = read("x,grade\n1,very low\n2,Very  Low\n3,very low\n4,high\n5,high.\n6,high\n")
    assert data.classes == ["high", "very low"]
    assert "'Very  Low' as 'very low'" in data.notes[0]


def test_spellings_are_merged_even_if_each_occurs_once(read):
    assert read("x,grade\n1,low\n2,Low\n3,high\n").y.tolist() == [1, 1, 0]


def test_a_name_may_also_be_a_label_beside_a_name_over_numbers(read):
    assert read("x,c\n1,a\n2,c\n3,c\n").rows() == [[1, "a"], [2, "c"], [3, "c"]]


def test_dashes_under_the_header_are_skipped_with_a_note_unless_they_can_be_labels(read):
    assert "Line 2 holds only dashes" in read(SAVED["dashes for units"]).notes[0]
    assert read("a,b\n-,-\n+,-\n-,+\n").rows() == [["-", "-"], ["+", "-"], ["-", "+"]]


def test_csv_saved_by_weka_loses_its_quotes_and_escapes(read):
    saved = r"""'my x',n,g
1,'c, d','very high'
2,'it\'s',low
?,'50\%',low
6,'\'(-inf-5]\'',low
7,'say \"x\"',?
"""
    data = read(saved)
    assert data.column("my x") == [1, 2, None, 6, 7]
    assert data.column("n") == ["c, d", "it's", "50%", "'(-inf-5]'", 'say "x"']
    assert data.classes == ["low", "very high"]


def test_other_apostrophes_are_kept(read, tmp_path):
    assert read("x,g\n1,'(-inf-5]'\n").classes == ["'(-inf-5]'"]
    assert read("x,g\n1,'a b'\n2,it's\n").classes == ["'a b'", "it's"]
    read("x,g\n1,\"'a b'\"\n").write(tmp_path / "copy.csv")
    assert of.read(tmp_path / "copy.csv").classes == ["'a b'"]


def test_an_ignored_column_may_hold_anything(read, tmp_path):
    data = read("a,b,y\n1.5,1,x\n2.5,2,x\n3 kg,3,x\n", ignore=["A"])
    assert (data.rows(), data.notes) == ([[1, "x"], [2, "x"], [3, "x"]], [])
    pq.write_table(pa.table({"tags": [[1], [2, 3]], "y": [1, 2]}), tmp_path / "t.parquet")
    assert of.read(tmp_path / "t.parquet", ignore=["tags"]).rows() == [[1], [2]]


@pytest.mark.parametrize("name", ["id", "No.", "ID_patient", "row nr", ""])
def test_row_numbers_with_a_gap_are_no_feature(read, name):
    data = read(f"{name},x,y\n1,5,a\n2,5,a\n,6,a\n4,6,b\n5,7,b\n")
    assert [each.name for each in data.features] == ["x"]


def test_none_is_a_label_among_labels_and_missing_among_numbers(read):
    data = read("x,pain\n1,None\nNone,Mild\n3,None\n4,NA\n")
    assert data.rows() == [[1, "None"], [None, "Mild"], [3, "None"], [4, None]]
    assert len(data.notes) == 2


def test_numbered_labels_are_kept_with_a_note(read):
    data = read("doors,y\n" + "2,a\n3,b\n4,a\n5+,b\n" * 5)
    assert data.attributes[0].labels == ["2", "3", "4", "5+"]
    assert "both numbers and text" in data.notes[0]
    assert read("x,y\n" + "0,1\n0,2\n" * 200 + "0,U\n" * 11).classes == ["1", "2", "U"]


def test_ids_are_kept_but_are_no_features(read, tmp_path):
    data = read(
        ",id,name,code,x,y\n" + "".join(f"{n},{n + 7},p{n},{10**17 + n},{n},a\n" for n in range(4))
    )
    assert [each.name for each in data.features] == ["x"]
    assert data.rows()[1] == [1, 8, "p1", "100000000000000001", 1, "a"]
    assert "'column 1', 'id', 'name', 'code'" in data.notes[0]
    data.write(tmp_path / "copy.arff")
    assert of.read(tmp_path / "copy.arff").features == data.features


def test_dates_are_read_only_where_their_meaning_is_certain(read):
    data = read(
        "iso,day,either,y\n2024-01-02T03:00+01:00,31/01/2024,01/02/2024,a\n2024-01-03,01/02/2024,03/04/2024,a\n"
    )
    assert data.rows()[0][:3] == [
        datetime(2024, 1, 2, 2, tzinfo=UTC),
        datetime(2024, 1, 31, tzinfo=UTC),
        "01/02/2024",
    ]
    assert "day first or month first" in data.notes[0]


def test_text_has_no_order_even_after_conversion(read, tmp_path):
    data = read(CLEAN)
    for name in ("copy.arff", "copy.parquet"):
        data.write(tmp_path / name)
        assert not of.read(tmp_path / name).has_order
    assert read(CLEAN, order=["low", "medium", "high"]).y.tolist() == [0, 2, 1, 0]


@pytest.mark.parametrize("name", ["copy.csv", "copy.tsv"])
def test_csv_keeps_cells_and_weights_and_defuses_formulas(read, tmp_path, name):
    data = read(
        "@relation r\n@attribute x numeric\n@attribute =s string\n@attribute d date yyyy\n@data\n"
        "-0.1,'=1+1',1999,{2}\n?,?,?\nInfinity,'a,\\t\"b\"\\nc',2000\n",
        "source.arff",
    )
    assert "(weight)" in data.write(tmp_path / name)[0]
    assert (tmp_path / name).read_text().count("'=") == 2
    copy = of.read(tmp_path / name)
    assert (copy.rows(), copy.weights.tolist()) == (data.rows(), [2, 1, 1])


def test_the_csv_writer_guards_text_but_not_numbers():
    row = ["=A1", "@x", "-2", "-2+3", " +x", -2.5, None, np.nan, "a\rb"]
    assert csv_text([row]) == "'=A1,'@x,-2,'-2+3,' +x,-2.5,,,\"a\rb\"\n"


def test_a_mutated_table_gives_a_dataset_or_a_data_error(read):
    random, forms, n_read = np.random.default_rng(0), list(SAVED.values()), 0
    for _ in range(200):
        text = forms[random.integers(len(forms))]
        at, piece = (
            random.integers(len(text)),
            random.choice([*'",;\t\n\r %$.-e', "", "2024-01-01"]),
        )
        with suppress(of.DataError):
            data = read(text[:at] + piece + text[at + random.choice([0, 1, 9, 99]) :])
            assert len(data.rows()) == len(data.X)
            n_read += 1
    assert n_read > 50
