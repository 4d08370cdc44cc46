"""`ordframe train` and `ordframe predict`."""

import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest

import ordframe as of

TRAINING = (
    "size,colour,grade\n" + "1,red,low\n2,red,low\n5,blue,=1+1\n6,blue,=1+1\n9,red,high\n" * 3
)


@pytest.fixture
def predict(cli, tmp_path, monkeypatch):
    """Train a model, and return a function that applies it to the text of a CSV file."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.csv").write_text(TRAINING)
    cli("train", "old.csv", "--order", "low,=1+1,high", "--model", "naive-bayes", "--out", "m")

    def run(text, *options):
        (tmp_path / "new.csv").write_text(text)
        return cli("predict", "m", "new.csv", *options)

    return run


def test_it_writes_the_row_the_class_and_probabilities_in_rank_order(predict, tmp_path):
    assert predict("size,colour\n1,red\n5,blue\n9,red\n", "--out", "p.csv") == (0, "", "")
    header, *rows = csv.reader((tmp_path / "p.csv").read_text().splitlines())
    assert header == ["row", "predicted", "p(low)", "p(=1+1)", "p(high)"]
    assert [row[:2] for row in rows] == [["1", "low"], ["2", "'=1+1"], ["3", "high"]]
    assert [float(row[2 + rank]) > 0.9 for rank, row in enumerate(rows)] == [True] * 3


def test_columns_and_labels_are_matched_by_name(predict):
    plain = predict("size,colour\n5,blue\n1,red\n")
    assert predict("grade,colour,note,size\nodd,blue,x,5\n,red,y,1\n")[1] == plain[1]
    assert predict("size,colour\n1,red\n")[1].endswith(plain[1].splitlines()[2][1:] + "\n")


def test_an_unseen_label_counts_as_missing_and_is_named(predict):
    code, out, err = predict("size,colour\n3,pink\n3,\n")
    _, unseen, missing = out.splitlines()
    assert (code, unseen[1:]) == (0, missing[1:])
    assert "'pink'" in err


def test_faults_in_other_columns_make_no_difference(predict):
    rows = "size,colour,cost\n1,red,1.5\n5,blue,2.5\n9,red,{}\n"
    assert predict(rows.format("unknown")) == predict(rows.format(3))


def test_a_lone_dash_is_a_missing_number(predict):
    assert predict("size,colour\n-,red\n")[:2] == predict("size,colour\n,red\n")[:2]


@pytest.mark.parametrize(
    "labels", [("2", "3", "4+"), ("EU", "AS", "NA"), ("a", "b", "A"), ("1", "2", "01")]
)
def test_new_rows_are_read_with_the_labels_of_training(cli, tmp_path, labels):
    old, new, model = tmp_path / "old.csv", tmp_path / "new.csv", tmp_path / "m"
    old.write_text("kind,grade\n" + "{},1\n{},2\n{},3\n".format(*labels) * 5)
    new.write_text("kind\n" + "{0}\n{0}\n{1}\n{2}\n".format(*labels))
    cli("train", old, "--nominal", "kind", "--model", "naive-bayes", "--out", model)
    _, out, err = cli("predict", model, new, "--json")
    assert (json.loads(out)["predicted"], err) == (["1", "1", "2", "3"], "")
    report = cli("weka", "NaiveBayes", "-l", model, "-T", new, "-p", "0")[1]
    assert re.findall(r"\? +\d:(\d)", report) == ["1", "1", "2", "3"]


def test_a_missing_column_is_named(predict):
    code, out, err = predict("size,other\n1,2\n")
    assert (code, out) == (1, "")
    assert "'colour'" in err


def test_json(predict):
    answer = json.loads(predict("size,colour\n9,red\n", "--json")[1])
    assert (answer["classes"], answer["predicted"]) == (["low", "=1+1", "high"], ["high"])


def test_csv_is_not_written_under_another_formats_name(predict, tmp_path):
    assert "End its name in .csv" in predict("size,colour\n1,red\n", "--out", "p.xlsx")[2]
    assert not (tmp_path / "p.xlsx").exists()


def test_an_uncertain_date_is_refused_with_the_remedy(cli, tmp_path):
    old, new, model = tmp_path / "old.csv", tmp_path / "new.csv", tmp_path / "m"
    old.write_text("day,grade\n31/01/2024,1\n01/03/2024,2\n")
    new.write_text("day\n01/02/2024\n")
    cli("train", old, "--model", "stump", "--out", model)
    assert "Write them as 2024-12-31" in cli("predict", model, new)[2]


def test_no_input_is_overwritten(predict, cli):
    assert "would replace" in predict("size,colour\n1,red\n", "--out", "m")[2]
    assert "would replace" in cli("train", "old.csv", "--out", "old.csv")[2]


def test_the_default_model_is_auto_and_the_order_can_be_detected(cli, samples, tmp_path):
    data, model = tmp_path / "iris.csv", tmp_path / "m"
    of.read(samples / "iris.arff").write(data)
    assert "no order" in cli("train", data, "--model", "frank-hall:stump", "--out", model)[2]
    saved = json.loads(cli("train", data, "--order", "detect", "--out", model, "--json")[1])
    assert (saved["model"].partition("(")[0], saved["classes"][1]) == ("auto", "versicolor")
    assert of.load(model).order_[1] == "versicolor"


def test_a_binned_target_is_predicted_as_its_bins(cli, samples, tmp_path):
    file, model = samples / "numeric_target.arff", tmp_path / "m"
    _, out, _ = cli("train", file, "--bins", 3, "--model", "J48 -M 5", "--out", model)
    bins = of.read(file, bins=3).classes
    assert " < ".join(bins) in out
    assert set(json.loads(cli("predict", model, file, "--json")[1])["predicted"]) == set(bins)


LIGHTGBM_PLUGIN = """
import lightgbm
import numpy as np

class Light(of.BaseLearner):
    def _fit(self, X, y, weights, schema):
        settings = {"objective": "multiclass", "num_class": schema.n_classes, "verbose": -1}
        self.booster_ = lightgbm.train(settings, lightgbm.Dataset(X, y, weight=weights), 5)

    def _predict_proba(self, X):
        return self.booster_.predict(X)

    def _get_state(self):
        return {"trees": self.booster_.model_to_string()}

    def _set_state(self, state, version):
        self.booster_ = lightgbm.Booster(model_str=state["trees"])

@of.hookimpl
def ordframe_learners():
    return {"light": Light}
"""


@pytest.mark.parametrize("spec", ["light", "frank-hall:light"])
def test_a_plugin_says_how_its_state_is_stored(site, cli, samples, spec):
    site.install("light-plugin", LIGHTGBM_PLUGIN)
    file = samples / "mixed.arff"
    assert cli("train", file, "--model", spec, "--out", "m")[0] == 0
    assert b"light_plugin" not in Path("m").read_bytes()
    found = json.loads(cli("predict", "m", file, "--json")[1])["probabilities"]
    np.testing.assert_array_equal(found, of.evaluate(spec, file, file).probabilities)
