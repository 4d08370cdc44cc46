"""What `regress` makes of columns, rows and weights, and what it refuses."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.optimize import linprog

import ordframe as of

LINKS = ["logit", "probit", "cloglog"]


def regress(frame, link="logit", relax=(), reference=None, **reading):
    data = of.Dataset.from_pandas(frame, "pain", **reading)
    return of.regress(data, link, relax=relax, reference=reference)


def assert_same_slopes(fit, other):
    np.testing.assert_allclose(fit.coefficients, other.coefficients, rtol=1e-6)


def test_two_classes_give_the_odds_ratio_of_their_table():
    table = pd.DataFrame({"drug": list("aabb"), "pain": [0, 1, 0, 1], "n": [30, 10, 15, 25]})
    fit = regress(table, counts="n")
    ratio, error = (25 / 15) / (10 / 30), np.sqrt((1 / table["n"]).sum())
    z, ends = np.log(ratio) / error, np.array(stats.norm.interval(0.95, np.log(ratio), error))
    expected = [np.log(ratio), error, z, 2 * stats.norm.sf(z), *ends, ratio, *np.exp(ends)]
    np.testing.assert_allclose(fit.coefficients.loc["drug=b"], expected)
    assert fit.references == {"drug": "a"}
    assert fit.proportional_odds.empty


def test_terms_come_in_column_order_and_only_logit_has_odds_ratios(survey):
    table = regress(survey, "probit").coefficients
    assert list(table.index) == ["region=north", "region=south", "age", "smoker=yes"]
    assert list(table) == ["estimate", "std_error", "z", "p_value", "low", "high"]


def test_reversing_the_order_turns_every_sign(survey):
    data = of.Dataset.from_pandas(survey)
    up, down = of.regress(data), of.regress(data, order=[3, 2, 1, 0])
    np.testing.assert_allclose(down.coefficients["estimate"], -up.coefficients["estimate"])


@given(power=st.integers(-250, 250), shift=st.sampled_from([0, 1e6]))
@settings(max_examples=15)
def test_units_scale_a_slope_and_change_no_test(power, shift):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=60), "pain": np.arange(60) % 3})
    fit, scaled = regress(frame), regress(frame.assign(x=(frame["x"] + shift) * 10.0**power))
    figures = ["estimate", "std_error"]
    np.testing.assert_allclose(
        scaled.coefficients[figures] * 10.0**power, fit.coefficients[figures], rtol=1e-6
    )
    assert scaled.proportional_odds.at["x", "p_value"] == pytest.approx(
        fit.proportional_odds.at["x", "p_value"]
    )


def test_a_date_counts_in_days_and_a_ranked_column_in_steps(survey):
    steps = ["south", "east", "north"]
    dated = survey.assign(age=pd.to_datetime(survey["age"], unit="D"))
    fit = regress(dated, ranked={"region": steps})
    assert_same_slopes(fit, regress(survey.assign(region=survey["region"].map(steps.index))))
    assert "The effect of 'age' is per day." in fit.notes


def test_empty_classes_and_unused_labels_take_no_part(survey):
    regions = pd.Categorical(survey["region"], ["abroad", "east", "north", "west", "south"])
    fit = regress(survey.assign(region=regions), order=[-1, 0, 1, 1.5, 2, 3, 4])
    assert_same_slopes(fit, regress(survey))
    assert list(fit.cut_points.index) == ["0 | 1", "1 | 2", "2 | 3"]
    assert fit.references["region"] == "east"
    assert "Left out as classes without rows: '-1', '1.5', '4'." in fit.notes


def test_rows_with_gaps_are_dropped_and_counted(survey):
    holed = survey.astype({"pain": float})
    holed.loc[:2, "smoker"], holed.loc[2:3, "pain"] = None, np.nan
    fit = regress(holed)
    assert_same_slopes(fit, regress(survey[4:]))
    assert (fit.n_rows, fit.n_dropped) == (len(survey) - 4, 4)
    assert f"4 of {len(survey)} rows (3 in 'smoker', 2 in 'pain')" in fit.notes[0]


def test_whole_weights_are_cases_and_others_are_sampling_weights(survey):
    data, counts = of.Dataset.from_pandas(survey), np.arange(len(survey)) % 3 * 1.0
    counted = survey.assign(n=counts)
    assert_same_slopes(of.regress(replace(data, weights=counts)), regress(counted, counts="n"))
    sampled = regress(counted, weights="n")
    assert sampled.standard_errors == "robust"
    assert_same_slopes(of.regress(replace(data, weights=counts * 1000.5)), sampled)


def test_copies_of_a_row_in_its_group_add_no_evidence(survey):
    people = survey.assign(person=np.arange(len(survey)))
    once, thrice = (regress(pd.concat([people] * n), group="person") for n in (1, 3))
    assert_same_slopes(once, thrice)
    np.testing.assert_allclose(*(each.proportional_odds["statistic"] for each in (once, thrice)))


def test_few_groups_widen_the_intervals_by_students_t(survey):
    age = regress(survey.assign(ward=np.arange(len(survey)) % 6), group="ward").coefficients.loc[
        "age"
    ]
    assert age["p_value"] == pytest.approx(2 * stats.t.sf(abs(age["z"]), 5))
    assert age["high"] - age["estimate"] == pytest.approx(2.570582 * age["std_error"])


@pytest.mark.parametrize("labels", [("a", "b"), (0, 1)])
def test_an_effect_that_rests_on_one_group_has_no_error(survey, labels):
    wards = np.arange(len(survey)) % 10
    fit = regress(survey.assign(pilot=np.where(wards == 0, *labels), ward=wards), group="ward")
    assert list(fit.coefficients["std_error"].isna()) == [False] * 4 + [True]
    assert "no standard errors for 'pilot'" in fit.notes[-1]


def test_redundant_columns_are_named_and_left_out(survey):
    extra = survey.assign(risk=survey["age"] / 7 - (survey["smoker"] == "yes"), year=5, site="x")
    fit = regress(extra)
    assert_same_slopes(fit, regress(survey))
    assert fit.redundant == ["year", "site", "risk"]
    assert "'risk', which follows from 'age', 'smoker=yes'" in fit.notes[-1]


def is_separated(X, y):
    """Whether some direction moves no row's margins inwards, and some of them outwards."""
    at_cut = np.eye(y.max() + 1)[y]
    outwards = np.r_[np.c_[-X, at_cut[:, :-1]][y < y.max()], np.c_[X, -at_cut[:, 1:]][y > 0]]
    best = linprog(-outwards.sum(axis=0), -outwards, np.zeros(len(outwards)), bounds=(-1, 1))
    return best.fun < -1e-7


@given(seed=st.integers(0, 10**6), link=st.sampled_from(LINKS))
@settings(max_examples=60)
def test_separation_is_found_exactly_when_a_linear_programme_finds_it(seed, link):
    random = np.random.default_rng(seed)
    X = random.normal(size=(random.integers(8, 30), 2)).round(random.integers(0, 2))
    y = np.digitize(X @ [3, 2] + random.normal(size=len(X)), [-1, 2][: random.integers(1, 3)])
    assume(1 < len(set(y)) == y.max() + 1 and np.linalg.matrix_rank(X - X[0]) == 2)
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(pain=y)
    if is_separated(X, y):
        with pytest.raises(of.DataError, match="Separation"):
            regress(frame, link)
    else:
        assert np.isfinite(regress(frame, link).coefficients["std_error"]).all()


@pytest.mark.parametrize("link", LINKS)
def test_separation_names_its_columns(survey, link):
    noise, pain = np.random.default_rng(0).normal(size=len(survey)), survey["pain"]
    is_rare = (pain == 3) & (noise > 1)
    for columns, message in [
        ({"score": pain + noise / 100}, "Separation: 'score' tells"),
        ({"dose": is_rare * noise}, "Separation: 'dose' tells"),
        ({"a": noise, "b": pain / 5 - noise}, "a mix of 'a', 'b' tells"),
        ({"ward": np.where(is_rare, "acute", "other")}, "'ward=acute' is in the class '3'"),
    ]:
        with pytest.raises(of.DataError, match=message):
            regress(survey.assign(**columns), link)


def test_a_label_that_lacks_a_middle_class_is_neither_tested_nor_relaxed(survey):
    rows = survey.query("not (region == 'north' and pain == 1)")
    assert list(regress(rows).proportional_odds["p_value"].isna()) == [True, False, False]
    with pytest.raises(of.DataError, match="no row with 'region=north' is in the class '1'"):
        regress(rows, relax="region")


def test_cuts_that_cross_are_refused():
    random = np.random.default_rng(0)
    x, noise = random.normal(size=500), random.logistic(size=500)
    frame = pd.DataFrame({"x": x, "pain": np.where(noise > 1 - x, 2, noise > -1 + x)})
    assert "cross" in regress(frame).proportional_odds.at["x", "remark"]
    with pytest.raises(of.DataError, match="the cuts cross"):
        regress(frame, relax="x")


@pytest.mark.parametrize(
    ("columns", "arguments", "message"),
    [
        ({"pain": lambda rows: np.take(list("abcd"), rows["pain"])}, {}, "have no order"),
        ({"pain": 1}, {}, "only the class '1'"),
        ({"age": np.inf}, {}, "'age' holds an infinite value"),
        ({"age": lambda rows: rows["age"].where(rows["pain"] > 9)}, {}, "Every row has a missing"),
        (
            {"town": lambda rows: [f"t{n % 101}" for n in rows.index]},
            {"keep": ["town"]},
            "101 labels",
        ),
        ({}, {"ignore": ["age", "region", "smoker"]}, "no numeric or nominal column"),
        ({}, {"group": "region"}, "need 5 groups"),
        ({}, {"link": "logt"}, "Did you mean 'logit'"),
        ({}, {"relax": "pain"}, "not among the columns"),
        ({}, {"reference": {"age": 40}}, "no reference level"),
        ({}, {"reference": {"region": "west"}}, "No complete row has 'west'"),
        ({}, {"reference": "west"}, "must be a dictionary"),
    ],
)
def test_refusals(survey, columns, arguments, message):
    with pytest.raises(of.UsageError, match=message):
        regress(survey.assign(**columns), **arguments)


def test_too_many_parameters_are_refused():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 1001))).add_prefix("x")
    with pytest.raises(of.DataError, match="1,001 parameters"):
        regress(frame.assign(pain=[0, 1] * 3))
