"""What `fit` and `predict` take: targets, orders, weights and tables."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import NotFittedError

import ordframe as of

ORDER = ["poor", "fair", "good", "best"]
DAY = pd.Timestamp("2020-01-01")


def ordinal(**params):
    return of.model("ordinal-logistic").set_params(**params)


@pytest.fixture
def frame(ranked):
    X, ranks = ranked
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "size": np.where(rng.random(120) < 0.1, np.nan, X[:, 0]),
            "kind": pd.Categorical(rng.choice(["b", "a", None], 120), ["b", "a", "unused"]),
            "town": np.where(ranks > 1, "Oslo", rng.choice(["Bern", None], 120)),
            "flag": X[:, 1] > 0,
            "maybe": pd.array(rng.choice([True, False, None], 120), dtype="boolean"),
            "count": pd.array(rng.choice([1, 2, None], 120), dtype="Int64"),
            "level": pd.Categorical(rng.choice(["lo", "hi"], 120), ["lo", "hi"], ordered=True),
            "day": DAY + pd.to_timedelta(rng.integers(99, size=120), "D"),
            "wait": pd.to_timedelta(rng.integers(99, size=120), "h"),
            "name": [f"person {row}" for row in range(120)],
        }
    )
    return frame, ranks


@pytest.mark.parametrize(
    "target",
    [
        lambda ranks: ranks * 10 - 15,
        lambda ranks: ranks.astype(float).tolist(),
        lambda ranks: pd.Series(ranks, dtype="Int8"),
        lambda ranks: pd.Categorical(ranks, [2, 0, 3, 1]),
        lambda ranks: pd.Categorical.from_codes(ranks, ORDER, ordered=True),
        lambda ranks: pd.Categorical.from_codes(ranks, [2.5, 1.5, 1, 0], ordered=True),
        lambda ranks: pd.DataFrame({"y": pd.cut(ranks, 4)}),
    ],
)
def test_numbers_and_ordered_categoricals_bring_their_order(ranked, target):
    X, ranks = ranked
    model = ordinal().fit(X, target(ranks))
    expected = model.order_[ordinal().fit(X, ranks).predict(X)]
    assert list(model.predict(X)) == list(expected)
    assert model.score(X, target(ranks)) == ordinal().fit(X, ranks).score(X, ranks)


@pytest.mark.parametrize("spec", ["auto", "frank-hall:stump", "local:stump", "lwl:auto"])
@pytest.mark.parametrize("container", [np.array, list, pd.Series, pd.Categorical])
def test_text_labels_without_an_order_are_refused(ranked, spec, container):
    X, ranks = ranked
    with pytest.raises(of.DataError, match=r"have no order.*order=\["):
        of.model(spec).fit(X, container([ORDER[rank] for rank in ranks]))


def test_a_plain_learner_claims_no_order_for_text(ranked):
    X, ranks = ranked
    assert of.model("stump").fit(X, np.array(ORDER)[ranks]).order_ is None


@pytest.mark.parametrize(
    ("order", "message"),
    [
        (ORDER[:3], "leaves out 'best'"),
        ([*ORDER, "poor"], "'poor' twice"),
        ("poor,fair", "must list the classes"),
        (set(ORDER), "must list the classes"),
        ([], "must list the classes"),
    ],
)
def test_a_bad_order_is_refused(ranked, order, message):
    X, ranks = ranked
    with pytest.raises(of.UsageError, match=message):
        ordinal(order=order).fit(X, np.array(ORDER)[ranks])


def test_a_listed_class_without_rows_keeps_its_column(ranked):
    X, ranks = ranked
    model = ordinal(order=["poor", "fair", "empty", "good", "best"]).fit(X, np.array(ORDER)[ranks])
    assert list(model.classes_) == ["best", "empty", "fair", "good", "poor"]
    expected = np.insert(ordinal().fit(X, ranks).predict_proba(X)[:, [3, 1, 2, 0]], 1, 0, axis=1)
    np.testing.assert_allclose(model.predict_proba(X), expected)


def test_measurements_are_refused_unless_listed(ranked):
    X, ranks = ranked
    with pytest.raises(of.DataError, match="continuous"):
        ordinal().fit(X, np.sqrt(ranks))
    with pytest.raises(of.DataError, match="2,000 classes"):
        ordinal().fit(np.zeros((2000, 1)), np.arange(2000))
    roots = np.sqrt([0, 1, 2, 3])
    assert set(ordinal(order=roots).fit(X, roots[ranks]).predict(X)) == set(roots)


@pytest.mark.parametrize("spec", ["auto", "local:reptree"])
def test_unlabelled_and_weightless_rows_change_nothing(ranked, spec):
    X, ranks = ranked
    labels = [ORDER[rank] for rank in ranks]
    model = of.model(spec).set_params(order=ORDER)
    expected = model.fit(X, labels).predict_proba(X)
    more = np.vstack([X, 100 * X[:3]]), [*labels, None, np.nan, "best"], [1] * 122 + [0]
    np.testing.assert_array_equal(model.fit(*more).predict_proba(X), expected)


@pytest.mark.parametrize(
    ("weights", "message"),
    [([-1] + [1] * 119, "negative"), ([1, 2], "one weight per row"), ([np.nan] * 120, "NaN")],
)
def test_bad_weights_are_refused(ranked, weights, message):
    with pytest.raises(ValueError, match=message):
        ordinal().fit(*ranked, sample_weight=weights)


def test_a_failed_fit_leaves_no_model(ranked):
    X, ranks = ranked
    model = ordinal().fit(X, ranks)
    with pytest.raises(of.DataError, match="120 rows but y has 5"):
        model.fit(X[:, :2], ranks[:5])
    with pytest.raises(NotFittedError):
        model.predict(X)


@given(st.lists(st.integers(0, 9), min_size=2, max_size=7).filter(any))
def test_the_median_has_the_least_expected_rank_error(counts):
    shares, ranks = np.array(counts) / sum(counts), np.arange(len(counts))
    risks = np.abs(ranks[:, None] - ranks) @ np.array(counts)
    assert ordinal(decision="median")._decide(shares[None]) == [risks.argmin()]


def test_the_median_follows_the_order_and_not_the_alphabet():
    labels = ["poor"] * 4 + ["fair"] * 2 + ["good"] * 1 + ["best"] * 3
    X = np.zeros((10, 1))
    assert ordinal(order=ORDER).fit(X, labels).predict(X[:1]) == ["poor"]
    assert ordinal(order=ORDER, decision="median").fit(X, labels).predict(X[:1]) == ["fair"]


@pytest.mark.parametrize("spec", ["auto", "ordinal-logistic", "local:stump", "naive-bayes"])
def test_a_frame_gives_what_its_dataset_gives(frame, spec):
    X, ranks = frame
    data = of.Dataset.from_pandas(X.assign(rank=ranks))
    by_frame, by_dataset = of.model(spec).fit(X, ranks), of.model(spec).fit(data)
    expected = by_dataset.predict_proba(data)
    np.testing.assert_allclose(by_frame.predict_proba(X), expected)
    np.testing.assert_allclose(by_frame.predict_proba(data), expected)
    np.testing.assert_allclose(by_dataset.predict_proba(X), expected)
    np.testing.assert_allclose(by_dataset.predict_proba(data.X), expected)


def test_rows_to_predict_are_matched_by_label_whatever_their_dtype(frame):
    X, ranks = frame
    model = ordinal().fit(X, ranks)
    expected = model.predict_proba(X)
    recoded = X.assign(kind=X["kind"].cat.reorder_categories(["a", "unused", "b"]))
    np.testing.assert_allclose(model.predict_proba(recoded), expected)
    np.testing.assert_allclose(model.predict_proba(X.astype(object)), expected)
    one_by_one = [model.predict_proba(pd.DataFrame([row])) for row in X[:20].to_dict("records")]
    np.testing.assert_allclose(np.vstack(one_by_one), expected[:20])


@pytest.mark.parametrize("dtype", [int, float, "Int8", str])
def test_booleans_may_come_back_as_numbers(frame, dtype):
    X, ranks = frame
    model = ordinal().fit(X, ranks)
    np.testing.assert_array_equal(
        model.predict_proba(X.astype({"flag": dtype})), model.predict_proba(X)
    )


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [("town", 1, "labels, not codes"), ("day", 1, "holds numbers"), ("size", DAY, "holds dates")],
)
def test_a_column_of_another_kind_is_refused_unless_empty(frame, column, value, message):
    X, ranks = frame
    model = ordinal().fit(X, ranks)
    with pytest.raises(of.DataError, match=message):
        model.predict(X.assign(**{column: value}))
    empty = pd.Series(value, X.index).mask(np.ones(120, dtype=bool))
    np.testing.assert_array_equal(
        model.predict_proba(X.assign(**{column: empty})),
        model.predict_proba(X.assign(**{column: None})),
    )


def test_an_unseen_label_counts_as_missing(frame):
    X, ranks = frame
    model = of.model("naive-bayes").fit(X, ranks)
    unseen, missing = X.assign(town="Lima"), X.assign(town=np.nan)
    np.testing.assert_array_equal(model.predict_proba(unseen), model.predict_proba(missing))


@pytest.mark.parametrize("gap", [" ", "?", "n/a", None])
@pytest.mark.parametrize("spelling", [repr, float])
def test_measurements_held_as_text_are_numbers_and_no_ids(ranked, gap, spelling):
    X, ranks = ranked
    sizes = X[1:, 0].tolist()
    clean = pd.DataFrame({"size": [np.nan, *sizes]})
    typed = pd.DataFrame({"size": [gap, *map(spelling, sizes)], "ticket": map(str, range(120))})
    expected = ordinal().fit(clean, ranks).predict_proba(clean)
    np.testing.assert_allclose(ordinal().fit(typed, ranks).predict_proba(typed), expected)


def test_a_typo_among_measurements_is_named(ranked):
    X, ranks = ranked
    with pytest.raises(of.DataError, match=r"'size' must be of the type numeric.*1\.5o"):
        ordinal().fit(pd.DataFrame({"size": ["1.5o", *X[1:, 0]]}), ranks)


def test_periods_are_the_dates_that_they_start_on(ranked):
    ranks = ranked[1]
    periods = pd.DataFrame({"month": pd.period_range("2020", periods=120, freq="M")})
    periods["month"] = periods["month"].shift()
    dates = pd.DataFrame({"month": periods["month"].dt.start_time})
    expected = ordinal().fit(dates, ranks).predict_proba(dates)
    np.testing.assert_allclose(ordinal().fit(periods, ranks).predict_proba(periods), expected)


def test_columns_named_like_an_arrays_are_not_taken_by_place(ranked):
    X, ranks = ranked
    table = pd.DataFrame(X).add_prefix("x").assign(rank=ranks)
    model = ordinal().fit(of.Dataset.from_pandas(table))
    backwards = table.iloc[:, ::-1]
    np.testing.assert_array_equal(model.predict_proba(backwards), model.predict_proba(X))
    with pytest.raises(of.DataError, match="by name or by place"):
        model.predict(backwards.drop(columns="rank"))


class Always(of.BaseLearner):
    def __init__(self, shares):
        self.shares = shares

    def _fit(self, X, y, weights, schema):
        pass

    def _predict_proba(self, X):
        return [self.shares] * len(X)


def test_a_learners_probabilities_are_checked_before_they_decide(ranked):
    X, ranks = ranked
    assert Always([0, 0, 1, 0]).fit(X, ranks).predict(X[:1]) == [2]
    for shares in [np.nan] * 4, [0, 0, 1]:
        with pytest.raises(of.UsageError, match="finite probability for each row and class"):
            Always(shares).fit(X, ranks).predict(X)


def test_wrong_columns_are_refused_by_name(frame, mixed):
    X, ranks = frame
    model = ordinal().fit(X, ranks)
    with pytest.raises(ValueError, match="now missing:\n- town"):
        model.predict(X.drop(columns="town"))
    with pytest.raises(of.DataError, match="'size' must be of the type numeric"):
        model.predict(X.assign(size="big"))
    with pytest.raises(of.DataError, match="'tags' holds lists"):
        model.fit(X.assign(tags=[[1]] * 120), ranks)
    with pytest.raises(of.DataError, match=r"lacks columns .* 'roof'"):
        model.fit(mixed).predict(mixed.to_pandas().drop(columns="roof"))


@pytest.mark.parametrize("code", [-1, 0.5, 3])
def test_an_array_must_hold_label_codes_in_nominal_columns(mixed, code):
    with pytest.raises(of.DataError, match="no label code of the nominal column 'roof'"):
        of.model("naive-bayes").fit(mixed).predict([[50, 90, code, 0, 0]])


def test_a_model_keeps_what_it_was_trained_on(mixed):
    model = ordinal(order=mixed.classes[::-1]).fit(mixed)
    assert model.features_ == mixed.features
    assert (model.target_.name, model.target_.labels) == ("rating", mixed.classes[::-1])
    assert model.score(mixed) == np.mean(model.predict(mixed) == mixed.column("rating"))


def test_a_feature_may_share_the_targets_name(ranked):
    X, ranks = pd.DataFrame(ranked[0], columns=["class", "b", "c"]), ranked[1]
    model = ordinal().fit(X, ranks)
    np.testing.assert_array_equal(model.predict(of.Dataset.from_pandas(X)), model.predict(X))


def test_codes_are_not_scored_against_labels(mixed):
    with pytest.raises(of.DataError, match="labels, not codes"):
        ordinal().fit(mixed).score(mixed.X, mixed.y)


@pytest.mark.parametrize("spec", ["auto", "logistic", "local:stump"])
def test_no_rows_give_no_predictions(mixed, spec):
    assert of.model(spec).fit(mixed).predict_proba(mixed.take([])).shape == (0, 4)
