import csv
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ordframe as of

LABELS = ["none", "mild", "moderate", "severe", "grave"]


def draw(n, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 3))
    return X, np.digitize(2 * X[:, 0] - X[:, 1] + rng.logistic(size=n), [-3, -1, 1, 3])


def covered(model, X, y):
    low, high = model.predict_range(X)
    return (low <= y) & (y <= high)


@pytest.mark.parametrize("rate", [0.8, 0.9])
@pytest.mark.parametrize(
    ("learner", "excess"),
    # The last three have few distinct probabilities, or ones that are far too sure.
    [
        ("ordinal-logistic", 0.02),
        ("naive-bayes", 0.025),
        ("stump", 0.2),
        ("zero-r", 0.2),
        ("j48(prune=False, min_leaf=1)", 0.2),
    ],
)
def test_ranges_hold_the_truth_at_the_stated_rate(learner, excess, rate):
    model, new = of.model(f"conformal(coverage={rate}):{learner}"), draw(3000, 99)
    coverage = np.mean([covered(model.fit(*draw(300, seed)), *new).mean() for seed in range(12)])
    assert rate - 0.02 <= coverage <= rate + excess


def test_groups_stay_whole_so_that_the_rate_holds_for_new_ones():
    def people(n, seed):
        X, y = draw(n, seed)
        frame = pd.DataFrame(X.repeat(10, axis=0), columns=list("abc"))
        return frame.assign(person=np.arange(n).repeat(10), y=y.repeat(10))

    new, model = of.Dataset.from_pandas(people(500, 99), group="person"), of.model("conformal:j48")
    actual = np.array(new.classes)[new.y]
    grouped = model.fit(of.Dataset.from_pandas(people(80, 1), group="person"))
    assert covered(grouped, new, actual).mean() >= 0.87
    parted = model.fit(of.Dataset.from_pandas(people(80, 1), ignore="person"))
    assert covered(parted, new, actual).mean() < 0.7


def test_weights_say_whose_rate_it_is():
    X, y = draw(2000, 1)
    weights = np.where(y == 4, 20, 1)
    model = of.model("conformal(coverage=0.8):stump").fit(X, y, weights)
    assert np.average(covered(model, X, y), weights=weights) >= 0.78


@given(st.integers(1, 40), st.integers(0, 100), st.sampled_from(["stump", "naive-bayes", "j48"]))
def test_ranges_grow_with_the_rate_and_change_no_prediction(n, seed, learner):
    (X, y), (new, _) = draw(n, seed), draw(20, seed + 1)
    model, plain = of.model(f"conformal:{learner}").fit(X, y), of.model(learner).fit(X, y)
    assert (model.predict_proba(new) == plain.predict_proba(new)).all()
    low, high = model.set_params(coverage=0.6).predict_range(new)
    lower, higher = model.set_params(coverage=0.95).predict_range(new)
    assert (np.diff([lower, low, plain.predict(new), high, higher], axis=0) >= 0).all()
    if n < 19:  # Too few rows to rule out anything at 95%.
        assert (set(lower), set(higher)) == ({y.min()}, {y.max()})


def test_large_data_needs_only_one_more_fit():
    assert len(of.model("conformal:stump").fit(*draw(20_000, 1)).judges_) == 1


def test_the_ends_are_labels_in_the_order_of_the_classes(tmp_path):
    X, y = draw(300, 1)
    labelled = of.ConformalClassifier("naive-bayes", order=LABELS).fit(X, np.array(LABELS)[y])
    ends = of.model("conformal:naive-bayes").fit(X, y).predict_range(X)
    of.save(labelled, tmp_path / "m")
    assert (np.array(LABELS)[np.array(ends)] == of.load(tmp_path / "m").predict_range(X)).all()
    with pytest.raises(of.UsageError, match="have no order"):
        of.model("conformal:stump").fit(X, np.array(LABELS)[y])
    with pytest.raises(of.UsageError, match="between 0 and 1"):
        of.model("conformal(coverage=90):stump")


def test_an_evaluation_scores_the_ranges(samples):
    data = of.read(samples / "lev.arff")
    training, test = data.take(slice(700)), data.take(slice(700, None))
    low, high = of.model("conformal:naive-bayes").fit(training).predict_range(test)
    low, high = map(pd.Index(data.classes).get_indexer, (low, high))
    assert of.evaluate("conformal:naive-bayes", training, test).range_scores() == pytest.approx(
        {
            "range_coverage": np.mean((low <= test.y) & (test.y <= high)),
            "range_width": np.mean(high - low + 1),
        }
    )
    scores = of.cross_validate("conformal:naive-bayes", data).to_dict()
    assert 0.87 <= scores["range_coverage"] <= 0.93


def test_predict_adds_the_ends_carries_columns_and_names_strange_rows(cli, samples, tmp_path):
    model, new = tmp_path / "m", tmp_path / "new.csv"
    options = "--order", "mild,moderate,severe", "--missing", 999, "--out", model
    assert cli("train", samples / "clinic.csv", "--model", "conformal:j48", *options)[0] == 0
    new.write_text(
        "id,row,age,temperature,oxygen,smoker,ward\n007,a,30,37,98,no,east\n=1+1,b,,,999,,\n"
        "0042,c,50,101.3,90,no,east\n0043,d,,,,,\n"
    )
    _, out, notes = cli("predict", model, new, "--carry", "ID,row,age")
    rows = list(csv.DictReader(out.splitlines()))
    assert list(rows[0])[:7] == ["row", "id", "row (given)", "age", "predicted", "low", "high"]
    assert [row["id"] for row in rows] == ["007", "'=1+1", "0042", "0043"]
    assert [row["age"] for row in rows] == ["30", "", "50", ""]
    fitted = of.load(model)
    low, high = fitted.predict_range(of.read(new, expected=fitted.features_))
    assert [(row["low"], row["high"]) for row in rows] == list(zip(low, high, strict=True))
    assert "'temperature' lies far outside its range in training in row 3." in notes
    assert "empty in rows 2, 4," in notes
    values = json.loads(cli("predict", model, new, "--json", "--carry", "id")[1])
    assert (values["empty_rows"], values["far_rows"]) == ([2, 4], {"temperature": [3]})
    assert (values["low"], values["carried"]["id"][1]) == (low.tolist(), "=1+1")
    assert "no column 'name'" in cli("predict", model, new, "--carry", "name")[2]
