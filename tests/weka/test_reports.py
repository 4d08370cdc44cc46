"""Reports against real Weka's, which `record.py` wrote to recorded/."""

import re
import shlex
from pathlib import Path

import pytest

import ordframe as of

HERE = Path(__file__).parent
ORDINAL = "weka.classifiers.meta.OrdinalClassClassifier"


@pytest.fixture(autouse=True)
def in_project_folder(monkeypatch):
    monkeypatch.chdir(HERE.parents[1])


def untimed(report):
    return re.sub(r"[\d.]+ seconds", "", report)


def recording(name):
    command, _, report = (HERE / "recorded" / f"{name}.txt").read_text("utf-8").partition("\n")
    return shlex.split(command)[1:], report


def last_statistics(report):
    return report[report.rindex("Correctly Classified") :]


@pytest.mark.parametrize("name", sorted(path.stem for path in HERE.glob("recorded/*.txt")))
def test_the_whole_report_is_wekas(cli, name):
    words, expected = recording(name)
    code, out, _ = cli(*words)
    assert (code, untimed(out)) == (0, untimed(expected))


def test_a_loaded_model_gives_the_same_report_without_relative_errors(cli, tmp_path):
    words, expected = recording("test-file")
    cli(*words, "-d", tmp_path / "tree.model")
    _, out, _ = cli("weka", "REPTree", "-l", tmp_path / "tree.model", *words[4:])
    assert "training data" not in out
    assert last_statistics(out) == re.sub(r".*[Rr]elative.*\n", "", last_statistics(expected))


def test_the_ordinal_wrapper_shows_a_tree_for_each_cut(cli):
    _, out, _ = cli("weka", ORDINAL, "-t", "arff_samples/mixed.arff", "-no-cv", "-v")
    assert re.findall(r"Strings: (\S+) \nInvert: false\nCols: (\S+)\n\nJ48 pruned", out) == [
        ("2-last", "2,3,4"),
        ("3-last", "3,4"),
        ("4-last", "4"),
    ]
    assert set(re.findall(r": pos_(\S+)", out)) == {"2-last", "3-last", "excellent"}


def test_two_classes_need_one_model_which_keeps_their_labels(cli, tmp_path):
    file = tmp_path / "two.arff"
    file.write_text(
        "@relation r\n@attribute x numeric\n@attribute c {no,yes}\n@data\n1,no\n2,yes\n"
    )
    _, out, _ = cli("weka", ORDINAL, "-t", file, "-no-cv", "-W", "DecisionStump")
    assert "Classifier 1\nDecision Stump" in out
    assert "x <= 1.5 : no\nx > 1.5 : yes\n" in out


def test_lwl_over_the_ordinal_wrapper_is_the_local_ordinal_model(cli):
    nesting = f"-W WeightedInstancesHandlerWrapper -- -W {ORDINAL} -- -W NaiveBayes"
    _, out, _ = cli("weka", "LWL", "-t", "arff_samples/esl.arff", "-K", 50, "-v", *nesting.split())
    right = of.cross_validate("local:naive-bayes", "arff_samples/esl.arff").confusion.trace()
    assert re.search(rf"\nCorrectly Classified Instances +{right:.0f} ", out)
    assert f"{ORDINAL} -W weka.classifiers.bayes.NaiveBayes" in out


def test_naive_bayes_shows_kernels_in_a_table_or_by_class(cli, tmp_path):
    file = tmp_path / "few.arff"
    rows = "1,7,a\n3,7,a\n3,7,a\n5,7,b\n"
    file.write_text(
        f"@relation r\n@attribute x real\n@attribute k real\n@attribute c {{a,b}}\n@data\n{rows}"
    )
    table = cli("weka", "NaiveBayes", "-t", file, "-no-cv", "-K")[1]
    assert re.search(r"K1: mean \(weight\) +0 \(1\) +4 \(1\)\n  K2.* +4 \(2\) +--\n", table)
    by_class = cli("weka", "NaiveBayes", "-t", file, "-no-cv", "-O")[1]
    assert "Class b: Prior probability = 0.33\n\nx:  mean = 4, std. dev. = 0.3333" in by_class


def test_without_attributes_every_learner_is_zero_r(cli, tmp_path):
    file = tmp_path / "bare.arff"
    file.write_text("@relation r\n@attribute c {a,b,c}\n@data\na\nb\nb\n")
    for name in ("DecisionStump", "REPTree", "J48", "NaiveBayes"):
        assert "ZeroR predicts class value: b\n" in cli("weka", name, "-t", file, "-x", 3)[1]


def test_predictions_go_to_a_file_as_weka_writes_it(cli, tmp_path):
    words, expected = recording("predictions-csv")
    file = tmp_path / "out.csv"
    _, out, _ = cli(*words[:-1], f'{words[-1]} -file "{file.as_posix()}" -suppress')
    heading, _, rows = expected.partition("===\n\n")
    assert (out, file.read_text()) == (f"{heading}===\n\n\n", rows)


def test_labels_stay_text_in_a_spreadsheet_and_a_terminal(cli, tmp_path):
    file = tmp_path / "odd.arff"
    header = "@relation r\n@attribute =x {=1+1}\n@attribute c {'a,=2','\\033[2J'}\n@data\n"
    file.write_text(header + "=1+1,'a,=2'\n")
    _, out, _ = cli("weka", "ZeroR", "-t", file, "-no-cv", "-classifications", "CSV -p 1")
    assert "prediction,'=x\n1,\"1:'a,=2'\",\"1:a,=2\",,0.667,'=1+1\n" in out
    _, out, _ = cli("weka", "ZeroR", "-t", file, "-no-cv")
    assert "b = \\x1b[2J" in out
    assert "\x1b" not in out


def test_string_attributes_are_left_out_with_a_note(cli, caplog):
    code, _, _ = cli("weka", "J48", "-t", "tests/weka/files/values.arff", "-no-cv")
    assert code == 0
    assert "'note'" in caplog.text


def test_flags_for_java_are_passed_over_with_a_note(cli, caplog):
    words, expected = recording("stump")
    _, out, _ = cli("weka", "-Xmx2g", "-cp", "weka.jar", "weka.Run", ".DecisionStump", *words[2:])
    assert untimed(out) == untimed(expected)
    assert "-cp is a flag for Java" in caplog.text
