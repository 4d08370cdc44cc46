import json

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import ordframe as of
from ordframe.analysis.explain.effects import Effect
from ordframe.data import Attribute
from ordframe.report.plots import save_plot

PLANTED = {"up": "up", "down": "down", "u": "U-shaped", "hill": "peaked", "kind": "by label"}


def frame_of(n, seed, strength=1.0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(n, 6)), columns=["up", "down", "u", "hill", "a", "b"])
    frame["kind"], frame["c"] = rng.choice(list("pqr"), (2, n))
    signal = 1.3 * (frame.up - frame.down) + frame.u**2 - frame.hill**2 + 2 * (frame.kind == "q")
    return frame.assign(y=np.digitize(strength * signal + rng.logistic(size=n), [-1.5, 0.5, 2.5]))


@pytest.fixture(scope="module")
def planted():
    return of.explain("auto", of.Dataset.from_pandas(frame_of(900, 1)))


def test_planted_effects_are_found_with_their_directions(planted):
    table = planted.importances
    assert table["direction"].to_dict() == PLANTED | dict.fromkeys("abc", "unclear")
    assert set(table.index[:5]) == set(planted.effects) == set(PLANTED)
    assert table["importance"].is_monotonic_decreasing
    kind = planted.effects["kind"]
    assert kind.labels[kind.mean_ranks.argmax()] == "q"
    np.testing.assert_allclose(kind.probabilities.sum(axis=1), 1)


@pytest.mark.parametrize("model", ["ordinal-logistic", "frank-hall:j48"])
def test_noise_rarely_seems_to_matter(model):
    noises = (of.Dataset.from_pandas(frame_of(150, seed, strength=0)) for seed in range(40))
    assert sum(bool(of.explain(model, noise).effects) for noise in noises) <= 2


def test_rows_of_one_person_are_not_independent_evidence():
    rows = frame_of(40, 3, strength=0).assign(person=range(40)).loc[np.arange(40).repeat(25)]
    rows = rows.reset_index(drop=True)
    assert of.explain("j48", of.Dataset.from_pandas(rows, "y", ignore="person")).effects
    assert not of.explain("j48", of.Dataset.from_pandas(rows, "y", group="person")).effects


def test_importance_is_in_units_of_the_error_of_guessing():
    """A perfect model with its one column shuffled guesses at random: twice the squared error."""
    y = np.random.default_rng(1).integers(3, size=1500)
    found = of.explain("j48", of.Dataset.from_pandas(pd.DataFrame({"x": y * 1.5, "y": y})))
    importance, low, high, _ = found.importances.loc["x"]
    assert low < 2 < high
    assert (importance, found.skill) == (pytest.approx(2, abs=0.1), 1)
    assert found.calibration.mean_gap == 0


def test_calibration_shows_a_model_that_is_too_sure(planted):
    sure = of.explain("j48(prune=False, min_leaf=1)", of.Dataset.from_pandas(frame_of(900, 1)))
    assert planted.calibration.mean_gap < 0.06 < 0.3 < sure.calibration.mean_gap


@pytest.mark.parametrize(
    ("heights", "direction"),
    [
        ([0, 0.5, 0.45, 1], "up"),
        ([0.1, 0, 0, 1], "up"),
        ([1, 1, 1, 0], "down"),
        ([0.5, 0.1, 0, 0.2, 1], "U-shaped"),
        ([0, 0.1, 0.2, 0.3, 1, 0.9, 0.8, 0.7], "peaked"),
        ([0, 1, 0, 1], "mixed"),
        ([0.5, 0.5], "mixed"),
    ],
)
def test_small_wiggles_do_not_change_the_shape(heights, direction):
    high = np.array(heights)
    effect = Effect(Attribute("x"), np.arange(len(high)), np.column_stack([1 - high, high]))
    assert effect.direction(is_declared=True) == direction


def test_without_a_declared_order_no_end_is_called_high():
    frame = frame_of(600, 1).assign(y=lambda rows: np.array(list("wzxy"))[rows.y])
    for model, order in ((GaussianNB(), None), ("ordinal-logistic", "detect")):
        found = of.explain(model, of.Dataset.from_pandas(frame), order=order)
        assert found.importances.loc["up", "direction"] == "unknown"
        assert "higher classes" not in found._repr_html_()


def test_awkward_columns_and_names_are_drawn_as_text(tmp_path):
    frame = frame_of(500, 2)
    frame["up"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(frame.up * 100, "D")
    frame["gap"] = np.where(frame.y > 1, np.nan, 1.0)
    frame["empty"], labels = np.nan, ["_a", "$b$", "<c>", "d"]
    frame["y"] = pd.Categorical.from_codes(frame.y, labels, ordered=True)
    frame.loc[:9, "y"] = None
    frame = frame.rename(columns={"kind": "$\\x$ <script>"})
    for ignored in ([], ["gap"]):
        data = of.Dataset.from_pandas(frame, "y", ignore=ignored)
        found = of.explain("frank-hall:naive-bayes" if ignored else "stump", data)
        assert found.rows == 490
        assert "<script>" not in found._repr_html_()
    save_plot(found, tmp_path / "plot.svg")
    assert all(label in (tmp_path / "plot.svg").read_text() for label in ("_a", "$b$", "2020"))


def test_too_wide_a_table_is_refused_at_once():
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(20, 2001))).assign(y=[0, 1] * 10)
    with pytest.raises(of.UsageError, match="2,001 features"):
        of.explain("auto", of.Dataset.from_pandas(frame))


def test_the_command_and_the_report_explain(cli, samples, tmp_path):
    given = samples / "clinic.csv", "--order", "mild,moderate,severe", "--missing", 999
    _, out, _ = cli("explain", *given, "--model", "frank-hall:naive-bayes")
    assert "Higher values of 'oxygen' go with lower classes, towards 'mild'." in out
    values = json.loads(cli("explain", *given, "--model", "naive-bayes", "--json")[1])
    assert values["importances"]["temperature"]["direction"] == "U-shaped"
    cli("analyze", *given, "--folds", 2, "--max-rows", 300, "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "Which columns matter?" in page
    assert "how often the class was then the true one" in page
