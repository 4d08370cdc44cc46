"""The `regress` command, and a regression's tables, picture and page."""

import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import ordframe as of

HERE = Path(__file__).parent
SURVEY = [HERE / "survey.csv", "--ignore", "coastal,cases,weight,clinic"]
ORDER = ["--order", "none,mild,moderate,severe"]


def recorded(name):
    records = map(json.loads, (HERE / "r_answers.jsonl").read_text().splitlines())
    return next(record["answer"] for record in records if record["name"] == name)


def test_the_terminal_shows_effects_references_dropped_rows_and_tests(cli):
    code, out, _ = cli("regress", *SURVEY, *ORDER)
    answer = recorded("logit-plain")
    estimate, error = answer["estimates"]["smokeryes"], answer["errors"]["smokeryes"]
    cells = next(line for line in out.splitlines() if line.startswith("smoker=yes")).split()
    assert code == 0
    assert [*cells[1:3], cells[5]] == [
        f"{each:.3f}" for each in (estimate, error, np.exp(estimate))
    ]
    assert "Reference levels: region=east, smoker=no." in out
    assert f"AIC {answer['aic']:.2f}" in out
    assert "Dropped for missing values" in out
    assert "differs from cut to cut (p < 0.05) for 'smoker'" in out


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("probit-relaxed", ["--link", "probit", "--relax", "smoker,region"]),
        ("logit-reference", ["--reference", "region=south", "--reference", "smoker=yes"]),
        ("logit-groups", ["--group", "clinic"]),
    ],
)
def test_options_reach_the_json(cli, name, words):
    found, answer = json.loads(cli("regress", *SURVEY, *ORDER, *words, "--json")[1]), recorded(name)
    errors = [row["std_error"] for row in found["coefficients"] + found["cut_points"]]
    assert sorted(errors) == pytest.approx(sorted(answer["errors"].values()))
    statistics = [row["statistic"] for row in found["proportional_odds"]]
    assert statistics == pytest.approx([row[0] for row in answer["tests"]], rel=2e-5)


def test_an_odds_ratio_that_overflows_is_explained(cli, survey, tmp_path):
    survey.assign(age=survey["age"] / 1e9).to_csv(tmp_path / "tiny.csv", index=False)
    assert "One unit of 'age' is a vast step" in cli("regress", tmp_path / "tiny.csv")[1]


def test_a_users_text_stays_text(cli, survey, tmp_path):
    name, path, plot = "$a_b$|<i>[red]", tmp_path / "odd.csv", tmp_path / "effects.svg"
    survey.rename(columns={"age": name}).to_csv(path, index=False)
    assert name in cli("regress", path, "--plot", plot)[1]
    assert name in ElementTree.parse(plot).getroot().itertext()
    assert r"| \$a\_b\$\|\<i\>\[red\] |" in cli("regress", path, "--format", "markdown")[1]
    latex = cli("regress", path, "--format", "latex")[1]
    assert r"\$a\_b\$\textbar{}\textless{}i\textgreater{}{[}red{]} &" in latex
    assert "$a_b$|&lt;i&gt;[red]" in of.regress(path)._repr_html_()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "have no order"),
        (["--order", "detect"], "which end is high"),
        ([*ORDER, "--reference", "south"], "Give NAME=LABEL"),
        ([*ORDER, "--json", "--format", "latex"], "contradict"),
    ],
)
def test_a_bad_request_gets_one_line(cli, words, message):
    code, out, error = cli("regress", *SURVEY, *words)
    assert (code, out, error.count("\n")) == (1, "", 0)
    assert message in error
