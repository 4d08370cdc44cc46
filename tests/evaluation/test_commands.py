import csv
import json
import shutil

import pytest
from markdown_it import MarkdownIt

import ordframe as of
from ordframe.report import comparison_tables as tables

MODELS = ["--model", "stump", "--model", "naive-bayes"]
AWKWARD = ["=1+1", "a_b%", "a|b", "[red]*x*[/red] <b>", "\\input{x} & $y$", "\x1b[2J"]


@pytest.fixture(scope="module")
def awkward(iris):
    table = of.compare(dict.fromkeys(AWKWARD, "stump"), dict.fromkeys(AWKWARD, iris), 1, 2)
    return tables.View(table, "accuracy", AWKWARD[0], 0.05)


def test_evaluate_as_text_and_json(cli, samples):
    words = ["evaluate", samples / "mixed.arff", "--model", "stump", "--folds", 7, "--seed", 3]
    lines = [line.split() for line in cli(*words)[1].splitlines()]
    assert ["accuracy", "0.4083", "higher"] in lines
    assert ["good", "1", "42", "0", "28"] in lines
    found = json.loads(cli(*words, "--json")[1])
    assert (found["accuracy"], found["classes"][0]) == (98 / 240, "poor")
    assert len(found["probabilities"]) == 240


def test_predictions_for_a_test_file_keep_labels_as_text(cli, tmp_path):
    train, test, out = (tmp_path / name for name in ("train.csv", "test.csv", "out.csv"))
    train.write_text("x,y\n1,=1+1\n2,=1+1\n8,b\n9,b\n")
    test.write_text("x\n0\n10\n")
    words = ["evaluate", train, "--model", "stump", "--test", test]
    assert "add --predictions" in cli(*words)[2]
    assert cli(*words, "--predictions", out)[0] == 0
    assert out.read_text().splitlines() == [
        "row,fold,actual,predicted,p(=1+1),p(b)",
        "1,1,,'=1+1,1.0,0.0",
        "2,1,,b,0.0,1.0",
    ]


def test_order_detect_reaches_the_models(cli, grades):
    words = [grades, "--model", "frank-hall:stump", "--json"]
    assert "no order" in cli("evaluate", *words)[2]
    assert json.loads(cli("evaluate", *words, "--order", "detect")[1])["mae"] == 0
    found = json.loads(cli("compare", *words, "--order", "detect", "--runs", 1)[1])
    assert found["mean"] == {"frank-hall:stump": [1]}


@pytest.mark.parametrize("metric", ["accuracy", "probability_mae"])
def test_marks_mean_better_and_worse_whichever_way_the_metric_runs(cli, samples, metric):
    words = ["compare", samples / "iris.arff", samples / "lev.arff", *MODELS, "--metric", metric]
    for baseline, mark, tally in (("stump", "v", "2/0/0"), ("naive-bayes", "*", "0/0/2")):
        lines = [line.split() for line in cli(*words, "--baseline", baseline)[1].splitlines()]
        rows = {line[0]: line[1:] for line in lines if line}
        assert mark in rows["iris"]
        assert tally in rows["Win/tie/loss"]


def test_a_folder_gets_every_format(cli, samples, tmp_path):
    words = ["compare", samples / "iris.arff", *MODELS, "--runs", 3]
    printed = cli(*words, "--out", tmp_path / "all", "--format", "markdown")[1]
    written = {path.suffix: path.read_text() for path in (tmp_path / "all").iterdir()}
    assert printed == written[".md"]
    assert "| naive-bayes | 0.9556 v |" in written[".md"]
    assert "naive-bayes & 0.9556 v &" in written[".tex"]
    assert json.loads(written[".json"])["win_tie_loss"] == {"naive-bayes": [1, 0, 0]}
    assert [row["outcome"] for row in csv.DictReader(written[".csv"].splitlines())] == ["", "win"]
    assert len(of.read(tmp_path / "all" / "results.arff")) == 60


def test_a_failure_is_shown_and_sets_the_exit_code(cli, samples, grades):
    models = ["--model", "stump", "--model", "frank-hall:stump"]
    code, out, _ = cli("compare", grades, samples / "iris.arff", *models, "--runs", 3)
    assert code == 1
    assert "frank-hall:stump failed on grades" in out
    assert "0.9267 v" in out


def test_names_stay_text_in_markdown(awkward):
    tokens = MarkdownIt().enable("table").parse(tables.markdown(awkward))
    cells = [token.children for token in tokens if token.type == "inline"][1:]
    assert {part.type for cell in cells for part in cell} == {"text"}
    assert [cell[0].content for cell in cells[1:7]] == [*AWKWARD[:-1], r"\x1b[2J"]


def test_names_stay_text_in_latex(awkward):
    assert (
        r"Data set & =1+1 & a\_b\% & a\textbar{}b & "
        r"{[}red{]}{*}x{*}{[}/red{]} \textless{}b\textgreater{} & "
        r"\textbackslash{}input\{x\} \& \$y\$ & \textbackslash{}x1b{[}2J \\"
    ) in tables.latex(awkward)


def test_names_stay_text_in_csv_and_on_the_terminal(awkward, capsys):
    rows = list(csv.DictReader(tables.csv(awkward).splitlines()))
    assert [row["model"] for row in rows[:6]] == ["'=1+1", *AWKWARD[1:]]
    tables.show(awkward)
    shown = capsys.readouterr().out
    assert all(name in shown for name in AWKWARD[:-1])
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("evaluate --folds 151", "too few for 151 folds"),
        ("evaluate --metric acuracy", "Did you mean 'accuracy'?"),
        ("evaluate --test iris.arff --folds 5", "--test replaces the folds"),
        ("evaluate --predictions iris.arff", "would replace the data"),
        ("evaluate --plot plot.txt", ".png"),
        ("compare --out iris.arff", "would replace the data"),
        ("compare --out absent/results.csv", "no folder absent"),
        ("compare --out absent/results", "no folder absent"),
        ("compare --out results.docx", "Cannot tell the format"),
        ("compare --baseline reptree", "Unknown baseline"),
        ("compare --model stumb", "Did you mean 'stump'?"),
        ("compare --target petal_width", "'iris': The target"),
        ("compare --runs 0", "runs must be"),
        ("compare --runs 1000000000", "past the limit"),
        ("compare --significance 5", "between 0 and 1"),
    ],
)
def test_bad_input_gets_one_line(cli, samples, tmp_path, monkeypatch, words, message):
    shutil.copy(samples / "iris.arff", tmp_path)
    monkeypatch.chdir(tmp_path)
    code, out, error = cli(*words.split(), "iris.arff", "--model", "stump")
    assert (code, out, error.count("\n")) == (1, "", 0)
    assert message in error
    assert (tmp_path / "iris.arff").read_bytes() == (samples / "iris.arff").read_bytes()


def test_compare_says_why_a_rank_metric_is_missing(cli, samples, grades):
    _, out, _ = cli("compare", grades, samples / "iris.arff", *MODELS, "--metric", "mae")
    assert "grades: The classes have no order, which mae needs." in out
    assert "cover 1 of the 2 data sets" in out


@pytest.mark.parametrize(
    ("classes", "options"),
    [((1, 2), []), ((0.5, 7.25), ["--bins", "2"]), (("low", "high"), ["--order", "low,high"])],
)
def test_a_test_file_is_read_as_the_training_file_was(cli, tmp_path, classes, options):
    low, high = classes
    train, test = tmp_path / "train.csv", tmp_path / "test.csv"
    train.write_text("doors,grade\n" + f"2,{low}\n3,{low}\n4+,{high}\n" * 10)
    test.write_text("doors,grade\n" + f"2,{low}\n" * 5 + f"4+,{high}\n")
    code, out, err = cli("evaluate", train, "--model", "stump", "--test", test, "--json", *options)
    assert code == 0, err
    assert json.loads(out)["confusion"] == [[5, 0], [0, 1]]


def test_an_output_that_is_a_folder_is_refused_before_any_work(cli, tmp_path):
    code, _, err = cli("evaluate", "absent.arff", "--model", "stump", "--predictions", tmp_path)
    assert code == 1
    assert "it is a folder" in err


def test_compare_bins_only_the_numeric_targets(cli, samples):
    numeric, nominal = samples / "numeric_target.arff", samples / "esl.arff"

    def rows(*words):
        code, out, _ = cli("compare", *words, "--model", "stump", "--runs", 1, "--format", "csv")
        assert code == 0
        return out.splitlines()[1:]

    both = rows(numeric, nominal, "--bins", 3)
    assert both[:2] == [rows(numeric, "--bins", 3)[0], rows(nominal)[0]]
    assert "Leave out --bins" in cli("compare", nominal, "--model", "stump", "--bins", 3)[2]
