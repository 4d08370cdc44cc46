import html
import json
import re
import shlex
import sys

import pytest

import ordframe as of

pytestmark = pytest.mark.usefixtures("quick")

ROWS = [f"{10 * rank + row % 3},7,{label}" for row in range(8) for rank, label in enumerate("abc")]


@pytest.fixture
def arff(tmp_path):
    """Write a file with a telling feature, a constant one, and the given rows and classes."""

    def write(rows=ROWS, classes="a,b,c"):
        path = tmp_path / "small.arff"
        header = f"@relation r\n@attribute x real\n@attribute k real\n@attribute y {{{classes}}}"
        path.write_text("\n".join([header, "@data", *rows]))
        return path

    return write


def test_it_answers_the_three_questions(cli, samples):
    code, out, err = cli("analyze", samples / "lev.arff")
    assert (code, err) == (0, "")
    assert out.startswith("lev: 1,000 rows, 4 features, 5 classes")
    assert "That is the declared order." in out
    # 403 of LEV's 1,000 rows are of its commonest class.
    assert "(zero-r) is right for 40.3%" in out
    assert "Yes: the order significantly helped stump" in out


def test_it_says_that_it_detected_the_order_of_text_labels(cli, steps, tmp_path):
    labels = ["[/red]", "<b>", "低い"]
    steps(labels).write(tmp_path / "table.csv")
    _, out, _ = cli("analyze", tmp_path / "table.csv", "--folds", 3)
    assert " < ".join(labels) in out or " < ".join(reversed(labels)) in out
    assert "No order is declared" in out
    assert "in each training fold" in out


def test_it_says_that_the_declared_order_is_wrong(cli, arff):
    _, out, _ = cli("analyze", arff(classes="a,c,b"), "--folds", 3)
    assert "The classes are ordered: a < b < c." in out
    assert "Since the data contradict the declared order" in out


def test_it_explains_a_gain_that_is_not_due_to_the_order(cli, samples):
    _, out, _ = cli("analyze", samples / "unordered.arff")
    assert "frank-hall:stump beats plain stump, but not one-vs-all:stump" in out


def test_it_says_that_it_sampled(cli, samples):
    _, out, _ = cli("analyze", samples / "iris.arff", "--max-rows", 30)
    assert "a random sample of 30 of the 150 rows" in out


@pytest.mark.parametrize(
    ("rows", "classes", "order"),
    [
        (ROWS, "a,b,c", ["a", "b", "c"]),
        (ROWS, "a,empty,b,c", ["a", "b", "c"]),
        ([*ROWS, "30,7,single"], "a,b,c,single", ["a", "b", "c", "single"]),
        ([*ROWS, "5,7,?", "?,7,a"], "a,b,c", ["a", "b", "c"]),
        (ROWS[:6], "a,b,c", ["a", "b", "c"]),
        ([row for row in ROWS if row[-1] != "c"], "a,b,c", None),
    ],
    ids=["constant column", "empty class", "one row", "unlabelled", "six rows", "two classes"],
)
def test_awkward_data_gets_a_result(cli, arff, tmp_path, rows, classes, order):
    code, out, _ = cli("analyze", arff(rows, classes), "--json")
    found = json.loads(out, parse_constant=ValueError)
    assert (code, found["order"], found["failures"]) == (0, order, [])
    assert found["classes"] == classes.split(",")
    assert sum(map(sum, found["confusion"])) == sum(row[-1] != "?" for row in rows)
    assert found["ranking"][0]["accuracy"] > 0.9


@pytest.mark.parametrize(
    ("rows", "words", "message"),
    [
        (ROWS, ["--target", "yy"], "Did you mean 'y'?"),
        (ROWS, ["--folds", 25], "at most 24 folds"),
        (ROWS, ["--ignore", "x,k"], "no numeric or nominal column"),
        (ROWS, ["--model", "stumb"], "Did you mean 'stump'?"),
        (ROWS, ["--learner", "frank-hall:j48"], "Add it with --model"),
        (ROWS, ["--metric", "acuracy"], "Did you mean 'accuracy'?"),
        (ROWS, ["--max-rows", 2], "from 10 up"),
        (ROWS, ["--plot", "picture.gif"], ".png, .svg or .pdf"),
        (ROWS, ["--html", "nowhere/page.html"], "there is no folder"),
        (ROWS[::3], [], "only the class 'a'"),
        (["1,7,?"], [], "no class"),
    ],
)
def test_bad_input_gets_one_line(cli, arff, rows, words, message):
    code, out, err = cli("analyze", arff(rows), *words)
    assert (code, out) == (1, "")
    assert message in err
    assert len(err.splitlines()) == 1


def test_too_many_classes_are_refused_with_the_remedy(cli, arff):
    labels = [f"c{number}" for number in range(300)]
    code, _, err = cli("analyze", arff([f"1,7,{label}" for label in labels], ",".join(labels)))
    assert code == 1
    assert "--bins" in err


@pytest.mark.parametrize("flag", ["--html", "--plot"])
def test_a_report_never_replaces_the_data(cli, arff, flag):
    path = arff()
    before = path.read_text()
    code, _, err = cli("analyze", path, flag, path)
    assert (code, path.read_text()) == (1, before)
    assert "would replace the data" in err


@pytest.mark.parametrize("labels", [["low", "mid", "high"], ["no", "yes"]])
def test_the_suggested_command_trains_the_best_model(cli, steps, tmp_path, monkeypatch, labels):
    monkeypatch.chdir(tmp_path)
    steps(labels).write("my table.csv")
    _, out, _ = cli("analyze", "my table.csv", "--ignore", "z", "--folds", 5)
    assert cli(*shlex.split(out.splitlines()[-1])[1:])[0] == 0
    assert [feature.name for feature in of.load("best.model").features_] == ["x"]


def test_the_command_on_the_page_repeats_the_run(cli, samples, tmp_path):
    data, page = tmp_path / "it's here.arff", tmp_path / "page.html"
    data.write_bytes((samples / "iris.arff").read_bytes())
    words = ["--order", "virginica,versicolor,setosa", "--model", "local(k=5):j48", "--seed", 4]
    _, first, _ = cli("analyze", data, *words, "--max-rows", 60, "--json", "--html", page)
    command = html.unescape(re.search("<pre>(.*)</pre>", page.read_text("utf-8"))[1])
    assert cli(*shlex.split(command)[1:], "--json")[1] == first


@pytest.mark.parametrize(
    "words",
    [
        ["analyze", "--folds", 2, "--html", "out.html"],
        ["analyze", "--folds", 2, "--plot", "out.svg"],
        ["detect", "--plot", "out.svg"],
        ["evaluate", "--model", "stump", "--plot", "out.svg"],
        ["compare", "--model", "stump", "--plot", "out.svg"],
    ],
)
def test_files_are_written_even_if_the_reader_of_the_output_has_left(
    cli, arff, tmp_path, monkeypatch, words
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ordframe.report.console.json_text", lambda _: sys.exit(1))
    assert cli(*words, arff(), "--json")[0] == 1
    assert (tmp_path / words[-1]).exists()


def test_the_sentences_quote_the_metric_that_ranks(cli, arff):
    _, out, _ = cli("analyze", arff(), "--folds", 4, "--metric", "mae")
    assert "ranks first, and scores 0.000 in rank error." in out
    # Guessing the median of three equal classes is off by 1, 0 and 1.
    assert "(zero-r) scores 0.667 in rank error." in out
    assert "do not support" not in out


def test_ranking_by_an_order_that_the_data_contradict_is_flagged(cli, arff):
    _, out, _ = cli("analyze", arff(classes="a,c,b"), "--folds", 3, "--metric", "mae")
    assert "rank error follows an order that the data do not support: a < c < b." in out
