"""Files as R, survey tools and other programs export them."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ordframe as of
from ordframe.data import limits

N_ROWS = 90
RANKS = np.arange(N_ROWS) // 30
NOISE = np.random.default_rng(0).normal(size=(N_ROWS, 2)).round(3)


@pytest.fixture
def read(tmp_path):
    def read(text, name="t.csv", **options):
        (tmp_path / name).write_text(text)
        return of.read(tmp_path / name, **options)

    return read


def column_of(cells, name="y"):
    return f"x,{name}\n" + "".join(f'{row / 8},"{cell}"\n' for row, cell in enumerate(cells))


def sorted_noise(name="rownames", counter=range(1, N_ROWS + 1)):
    return pd.DataFrame({name: counter, "a": NOISE[:, 0], "b": NOISE[:, 1], "y": RANKS})


def features(data):
    return [each.name for each in data.features]


@pytest.mark.parametrize("name", ["rownames", "X", "...1", "S.No", "Obs", "subject"])
@pytest.mark.parametrize(
    "counter",
    [
        range(1001, 1001 + N_ROWS),
        range(N_ROWS, 0, -1),
        np.sort(np.random.default_rng(0).choice(3 * N_ROWS, N_ROWS, replace=False)),
        np.random.default_rng(0).permutation(N_ROWS),
        1000 * RANKS + np.arange(N_ROWS),
        [7, *range(7, N_ROWS + 6)],
    ],
    ids=["from 1001", "falling", "rows deleted", "shuffled", "in blocks", "a row twice"],
)
def test_a_counter_is_known_by_its_values(read, name, counter):
    text = sorted_noise(name, counter).to_csv(index=False)
    assert features(read(text)) == ["a", "b"]
    assert features(read(text, keep=[name])) == [name, "a", "b"]


@given(st.integers(0, 999), st.sampled_from([30, 300, 3000]), st.sampled_from([1, 5, 20, 1000]))
def test_whole_measurements_are_no_counter_even_if_sorted(seed, n_rows, room):
    incomes = np.sort(np.random.default_rng(seed).integers(n_rows * room, size=n_rows))
    data = of.Dataset.from_pandas(pd.DataFrame({"income": incomes, "y": np.arange(n_rows) % 3}))
    assert features(data) == ["income"]


def test_analyze_and_detect_leave_a_counter_out_of_arff_and_frames_too(cli, tmp_path):
    frame, file = sorted_noise(), tmp_path / "t.arff"
    of.Dataset.from_pandas(frame, keep=["rownames"]).with_declared_classes().write(file)
    expected = of.detect(NOISE, RANKS).matrix
    for found in of.detect(file), of.detect(frame.drop(columns="y"), RANKS):
        np.testing.assert_allclose(found.matrix, expected)
        assert "'rownames'" in found.notes[0]
    analysis = json.loads(cli("analyze", file, "--json")[1])
    assert (analysis["features"], analysis["beats_guessing"]) == (2, False)
    assert json.loads(cli("detect", file, "--keep", "rownames", "--json")[1])["reliable"]


def test_the_command_that_analyze_suggests_leaves_the_counter_out(cli, tmp_path):
    frame, file = sorted_noise("row, R").assign(a=NOISE[:, 0] + 3 * RANKS), tmp_path / "t.arff"
    of.Dataset.from_pandas(frame, keep=["row, R"]).write(file)
    assert "--ignore '\"row, R\"'" in cli("analyze", file)[1].splitlines()[-1]


def test_weka_and_fit_use_the_numeric_columns_that_they_are_given(cli, tmp_path):
    frame = sorted_noise()
    frame.assign(y=np.array(["p", "q", "r"])[RANKS]).to_csv(tmp_path / "t.csv", index=False)
    assert "rownames <= 30" in cli("weka", "J48", "-t", tmp_path / "t.csv", "-no-cv")[1]
    X = frame.drop(columns="y")
    assert of.model("j48").fit(X, RANKS).score(X, RANKS) == 1


@pytest.mark.parametrize(
    ("counts", "classes"),
    [
        ({"A": 25, "AA": 26, "Aa": 22, "a": 20, "aa": 27}, ["A", "AA", "Aa", "a", "aa"]),
        ({"AA": 90, "Aa": 9, "aa": 1}, ["AA", "Aa", "aa"]),
        ({"ABcd": 45, "abcD": 26, "UUSp": 22, "uUsP": 2}, ["ABcd", "UUSp", "abcD", "uUsP"]),
        ({"low": 40, "Low": 2, "lOW": 1, "high": 40}, ["high", "low"]),
        ({"yes": 30, "Yes": 20, "no": 30, "NO": 20}, ["no", "yes"]),
        ({"M": 40, "m": 2, "F": 40}, ["F", "M"]),
        ({"AA": 20, "A A": 2, "Aa": 20}, ["AA", "Aa"]),
    ],
)
def test_case_parts_codes_and_not_words(read, counts, classes):
    assert read(column_of(np.repeat(list(counts), list(counts.values())))).classes == classes


def test_case_that_may_or_may_not_matter_is_asked_about(read):
    text = column_of(["B", "b", "C", "c"] * 10)
    with pytest.raises(of.DataError, match=r"'B', 'b' could be one label or several.*--nominal"):
        read(text)
    assert len(read(text, nominal=["y"]).classes) == 4
    assert read(text, order=["B", "C"]).y.tolist() == [0, 0, 1, 1] * 10


@pytest.mark.parametrize(
    "order",
    [
        ["None", "1", "2", "3"],
        ["NA", "EU", "AS"],
        ["aa", "Aa", "AA"],
        ["1.1", "1.2", "1.10"],
        ["-", "?", "+"],
    ],
)
def test_listed_labels_are_verbatim(read, tmp_path, order):
    text, codes = column_of(order * 10), list(range(len(order))) * 10
    frame = pd.DataFrame({"x": 0.5, "y": order * 10})
    for data in (
        read(text, order=order),
        read(text, target="Y", order=order),
        read(text.replace("\n", ",more\n"), ignore=["more"], order=order, header=1),
        of.Dataset.from_pandas(frame, order=order),
    ):
        assert (data.classes, data.y.tolist()) == (order, codes)
    assert read(text, target="x", ranked={"y": order}).X[:, 0].tolist() == codes
    assert of.cross_validate("stump", tmp_path / "t.csv", order=order).n_scored == len(codes)
    assert list(of.FrankHallClassifier(order=order).fit(frame[["x"]], frame["y"]).order_) == order


def test_na_among_labels_that_nobody_listed_is_missing_with_a_note(read):
    data = read(column_of(["TA", "NA", "Gd", "TA"]))
    assert data.y.tolist() == [1, -1, 0, 1]
    assert "'NA' was read as missing" in data.notes[0]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_options_ticked_together_are_no_decimals(read, delimiter):
    ticked = ["1", "2", "1,2", "1,3"] * 5
    frame = pd.DataFrame({"age": 40, "race": ticked, "y": 1})
    with pytest.raises(of.DataError, match=r"line 4: '1,2' in 'race' could be a list.*--nominal"):
        read(frame.to_csv(index=False, sep=delimiter))
    for sure in frame.assign(age=40.5), frame.assign(race=[*ticked[1:], "1,2,3"]):
        assert read(sure.to_csv(index=False, sep=delimiter)).column("race") == list(sure["race"])
    assert read(frame.to_csv(index=False, sep=delimiter), decimal=",").column("race")[2] == 1.2
    assert read(frame.assign(age="0,5").to_csv(index=False, sep=delimiter)).column("race")[2] == 1.2


def test_half_stars_are_classes(read):
    stars = ["1", "1.5", "2", "2.5", "3"]
    assert read(column_of(stars * 4)).classes == stars
    assert read("x;y\n" + "7;1\n7;1,5\n7;2,5\n" * 4).classes == ["1", "1.5", "2.5"]


@pytest.mark.parametrize(
    "labels",
    [
        ["1 - Strongly disagree", "3 - Neutral", "10 - Agree"],
        ["1 never", "2 sometimes", "3 often"],
        ["0-4", "5-9", "10+"],
        ["<5", "5-9", "10-19", ">19"],
        ["Under 18", "18 to 64 years", "65 or older"],
        ["$0-$999", "$1,000-$9,999", "$10,000+"],
        ["(-inf--1]", "(-1-2.5]", "(2.5-inf)"],
        ["2", "4", "5more"],
    ],
)
def test_numbered_labels_have_the_order_of_their_numbers(read, labels):
    data = read(column_of(labels[::-1] * 20))
    assert (data.classes, data.has_order) == (labels, True)
    assert list(of.FrankHallClassifier().fit(data.X, labels * 20).order_) == labels


@pytest.mark.parametrize(
    "labels",
    [
        ["1a", "1b", "2"],
        ["3 days", "1 week", "6 months"],
        ["500-999", "1k-5k", "6k+"],
        ["c1", "c2", "c3"],
        ["1-2", "3-4", "other"],
    ],
)
def test_numbers_that_cannot_be_compared_give_no_order(read, labels):
    assert not read(column_of(labels * 20)).has_order


def test_keels_dialect_of_arff(read):
    data = read(
        "@relation grades\n@attribute Class{low, high}\n@attribute A real [-3.0, 3.0]\n"
        "@attribute B integer[1,5]\n@attribute Spare real\n@inputs A, B\n@outputs Class\n@data\n"
        "high, <null>, 2, 0\nlow, 0.5, 1, 0\n",
        "t.dat",
    )
    assert (data.target.name, features(data)) == ("Class", ["A", "B"])
    assert data.rows() == [["high", None, 2], ["low", 0.5, 1]]


def test_questions_under_the_names_are_skipped_with_a_note(read):
    data = read("Q1,Q2\nHow old are you?,I like my job\n{1},{2}\n41,Agree\n46,Disagree\n30,Agree\n")
    assert data.rows() == [[41, "Agree"], [46, "Disagree"], [30, "Agree"]]
    assert "Lines 2 to 3 hold descriptions ('How old are you?')" in data.notes[0]


def test_numbers_between_spaces_are_columns_but_a_phrase_is_not(read):
    text = "0.1257 -0.1321 4\n0.6404 0.1049 4\n-0.5357 0.3616 3\n"
    with pytest.raises(of.DataError, match="--header 0"):
        read(text, "t.txt")
    assert read(text, "t.txt", header=0).rows()[2] == [-0.5357, 0.3616, 3]
    assert read("rating\n5 stars\n2 stars\n5 stars\n").classes == ["2 stars", "5 stars"]
    assert read("a b c\n1  x\n2 3 y\n", delimiter="space").rows()[0] == [1, None, "x"]


@pytest.mark.parametrize("name", ["t.arff.gz", "t.csv.gz"])
def test_a_table_that_compresses_very_well_reads_back(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 10_000)
    data = of.Dataset.from_pandas(pd.DataFrame(np.zeros((9000, 100))).add_prefix("x"))
    data.write(tmp_path / name)
    assert of.read(tmp_path / name).values.shape == (9000, 100)
    assert len(gzip.decompress((tmp_path / name).read_bytes())) > 2 * 9000 * 100 - 1


def test_the_limit_on_cells_counts_rows_and_not_lines(read):
    header = "@relation r\n" + "".join(f"@attribute x{n} numeric\n" for n in range(5000))
    text = header + "@data\n" + ("{1 2}\n" + "% a comment\n\n" * 6000) * 10
    for parser in "ordframe", "liac-arff":
        assert read(text, "t.arff", parser=parser).values.sum() == 20
    wide = ",".join(f"x{n}" for n in range(5000)) + "\n" + ("1," * 4999 + "1" + "\n" * 60_000) * 2
    assert len(read(wide)) == 2


def test_info_describes_a_model_file(cli, samples, tmp_path):
    cli("train", samples / "mixed.arff", "--model", "frank-hall:stump", "--out", tmp_path / "m.bin")
    code, out, _ = cli("info", tmp_path / "m.bin")
    assert (code, "frank-hall:stump" in out, "poor < fair < good" in out) == (0, True, True)
    assert "this is a model file" in cli("detect", tmp_path / "m.bin")[2]


@pytest.mark.parametrize(
    ("name", "kind"), [("t.sas7bdat", "SAS"), ("t.RDS", "R "), ("t.pkl", "Pickle")]
)
def test_a_format_that_is_not_read_is_named(read, name, kind):
    with pytest.raises(of.DataError, match=f"{kind}.* files are not read"):
        read("\0\1", name)
