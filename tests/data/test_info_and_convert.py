import json
import subprocess
import sys

import numpy as np
import pytest

import ordframe as of

ESL_COUNTS = [2, 12, 38, 100, 116, 135, 62, 19, 4]


def test_info_counts_the_classes(cli, samples):
    facts = json.loads(cli("info", samples / "esl.arff", "--json")[1])
    assert (facts["rows"], facts["class_counts"]) == (488, ESL_COUNTS)
    out = cli("info", samples / "esl.arff")[1]
    assert "esl: 488 rows, 5 attributes, 0 missing values" in out
    assert "\u2588" * 30 in out


def test_info_describes_a_file_whose_target_needs_bins(cli, samples):
    code, out, _ = cli("info", samples / "numeric_target.arff")
    assert code == 0
    assert "--bins" in out


def test_info_prints_a_files_text_literally(cli, tmp_path):
    (tmp_path / "t.arff").write_text("@relation '\\033[2J'\n@attribute y {[red]a}\n@data\n?")
    out = cli("info", tmp_path / "t.arff")[1]
    assert "[red]a" in out
    assert "\x1b" not in out
    assert "Without a class: 1 row" in out


def test_convert_makes_the_papers_esl_5(cli, samples, tmp_path):
    cli(
        "convert",
        samples / "esl.arff",
        tmp_path / "o.arff",
        "--merge",
        "1,2,3",
        "--merge",
        "top=7,8,9",
    )
    data = of.read(tmp_path / "o.arff")
    assert data.classes == ["1-3", "4", "5", "6", "top"]
    assert np.bincount(data.y).tolist() == [52, 100, 116, 135, 85]


def test_convert_declares_the_target_and_puts_it_last(cli, tmp_path):
    (tmp_path / "t.csv").write_text("grade;x;junk\nhigh;1,5;0\nlow;2;0\nhigh;3;0\n")
    options = ["--target", "grade", "--order", "low, high", "--ignore", "junk"]
    assert cli("convert", tmp_path / "t.csv", tmp_path / "o.arff", *options)[0] == 0
    assert (tmp_path / "o.arff").read_text() == (
        "@relation t\n\n@attribute x numeric\n@attribute grade {low,high}\n\n"
        "@data\n1.5,high\n2,low\n3,high\n"
    )


def test_convert_bins_and_says_what_csv_loses(cli, samples, tmp_path):
    options = ["--bins", 3, "--binning", "frequency"]
    out = cli("convert", samples / "numeric_target.arff", tmp_path / "o.csv", *options)[1]
    assert "does not keep the order" in out
    assert np.bincount(of.read(tmp_path / "o.csv").y).tolist() == [50, 50, 50]


def test_convert_can_detect_the_order(cli, samples, tmp_path):
    cli("convert", samples / "mixed.arff", tmp_path / "t.csv")
    cli("convert", tmp_path / "t.csv", tmp_path / "o.arff", "--order", "detect")
    order = ["poor", "fair", "good", "excellent"]
    assert of.read(tmp_path / "o.arff").classes in (order, order[::-1])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["o.xlsx"], "end its name in"),
        (["no/o.arff"], "there is no folder"),
        (["o.csv", "--sparse"], "Only ARFF"),
        (["o.arff", "--target", "clas"], "Did you mean 'class'"),
    ],
)
def test_a_bad_conversion_writes_nothing(cli, samples, tmp_path, words, message):
    code, _, err = cli("convert", samples / "iris.arff", tmp_path / words[0], *words[1:])
    assert (code, message in err, list(tmp_path.iterdir())) == (1, True, [])


def test_convert_does_not_replace_its_input(cli, tmp_path):
    file = tmp_path / "t.csv"
    file.write_text("a,b\n1,2\n")
    assert "would replace" in cli("convert", file, file, "--ignore", "a")[2]
    assert file.read_text() == "a,b\n1,2\n"


def test_reading_and_writing_load_no_heavy_library(samples, tmp_path):
    script = """
import sys, ordframe
data = ordframe.read(sys.argv[1])
assert data.X.size and "pyarrow" not in sys.modules
for name in ("t.arff", "t.csv", "t.parquet"):
    data.write(name)
    ordframe.read(name)
assert not {"pandas", "sklearn", "numba"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, samples / "mixed.arff"], cwd=tmp_path, check=True)
