"""A table means the same whether it comes as a file, a frame, a `Dataset` or to a command."""

import json
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ordframe as of

N_ROWS = 36
RANKS = np.arange(N_ROWS) % 3
# Each kind of column: its type, and how a whole number from 0 up is spelled in it.
KINDS = {
    "fractions": ("numeric", lambda n: str(n / 8)),
    "incomes": ("numeric", lambda n: str(1000 + 37 * n)),
    "negatives": ("numeric", lambda n: str(-(n % 5))),
    "thousands": ("numeric", lambda n: f"{1000.5 * n:,}"),
    "words": ("nominal", lambda n: ["red", "dark blue", "=1+1", "żółty"][n % 4]),
    "booleans": ("nominal", lambda n: str(n % 2 == 0)),
    "dates": ("date", lambda n: ["2024-02-29", "1969-12-31", "9999-12-31"][n % 3]),
}
TARGETS = {
    "whole numbers": (["2", "9", "10"], None),
    "half stars": (["0.5", "1.5", "2"], None),
    "words": (["low", "medium", "high"], ["low", "medium", "high"]),
    "another spelling": (["low", "medium", "high"], ["Low", "MEDIUM", "high"]),
    "a class without rows": (["1", "2", "4"], [1, 2, 3, 4]),
}


@st.composite
def tables(draw):
    """Columns of text, their types, and the order to give."""
    random = np.random.default_rng(draw(st.integers(0, 999)))
    columns, types = {}, []
    for kind in draw(st.lists(st.sampled_from(list(KINDS)), min_size=1, max_size=3, unique=True)):
        kind_type, spell = KINDS[kind]
        cells = [spell(int(n)) for n in 20 * RANKS + random.integers(30, size=N_ROWS)]
        cells[5] = draw(st.sampled_from([cells[5], "", *["?", "NA"] * (kind_type != "nominal")]))
        columns[kind] = cells
        types.append(kind_type)
    labels, order = TARGETS[draw(st.sampled_from(list(TARGETS)))]
    columns["y"] = [labels[rank] for rank in RANKS]
    columns["y"][7] = draw(st.sampled_from([columns["y"][7], ""]))
    return columns, types, order


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(table=tables())
def test_every_entry_point_agrees(table, cli, tmp_path):
    columns, types, order = table
    file, saved = tmp_path / "table.csv", tmp_path / "model"
    pd.DataFrame(columns).to_csv(file, index=False)
    data = of.read(file, order=order)
    assert [each.type for each in data.features] == types
    model = of.model("frank-hall:naive-bayes").set_params(order=order)
    expected, matrix = of.evaluate(model, file, file), of.detect(data, resamples=0).matrix
    assert expected.classes == data.classes

    for frame in pd.read_csv(file), pd.DataFrame(columns), pl.DataFrame(columns), pa.table(columns):
        converted = of.Dataset.from_pandas(frame, order=order)
        np.testing.assert_array_equal(converted.X, data.X)
        assert (converted.classes, converted.y.tolist()) == (data.classes, data.y.tolist())
        X = (
            frame.drop(columns="y")
            if isinstance(frame, pd.DataFrame | pa.Table)
            else frame.drop("y")
        )
        assert model.fit(X, frame["y"]).target_.labels == data.classes
        for rows in X, data:
            by_rank = model.predict_proba(rows)[:, np.argsort(model.class_codes_)]
            np.testing.assert_allclose(by_rank, expected.probabilities)
        assert model.score(X, frame["y"]) == pytest.approx(expected.accuracy)
        found = of.detect(X, frame["y"], resamples=0, propose=order)
        np.testing.assert_allclose(np.sort(found.matrix, None), np.sort(matrix, None), atol=1e-9)

    options = ["--order", ",".join(map(str, order))] if order else []
    assert cli("train", file, "--model", "frank-hall:naive-bayes", "--out", saved, *options)[0] == 0
    answer = json.loads(cli("predict", saved, file, "--json")[1])
    assert answer["predicted"] == [data.classes[code] for code in expected.predicted]
    np.testing.assert_allclose(answer["probabilities"], expected.probabilities)


def test_a_frames_text_is_taken_as_spelled():
    X = pd.DataFrame({"gene": np.array(["AA", "Aa", "aa"])[RANKS]})
    assert of.model("naive-bayes").fit(X, RANKS).score(X, RANKS) == 1
    assert len(of.detect(X, RANKS).features) == 3
    assert of.Dataset.from_pandas(X).classes == ["AA", "Aa", "aa"]


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        ([*map(str, range(900, 3000, 70)), "?"], "numeric", [900, 970, np.nan]),
        (["5.1", "4.9", "5.1", "?"], "numeric", [5.1, 4.9, np.nan]),
        (["1.5", "2.5", "None"], "numeric", [1.5, 2.5, np.nan]),
        (["1", "2", "2", "None"], "nominal", [0, 1, 2]),
        (["01", "02", "02"], "nominal", [0, 1, 1]),
        (["1.1", "1.10", "1.1"], "nominal", [0, 1, 0]),
        (["b", "a", "b", ""], "nominal", [1, 0, np.nan]),
        (["NA", "EU", "NA"], "nominal", [1, 0, 1]),
        (pd.period_range("1970", periods=3, freq="D"), "date", [0, 864e5, 2 * 864e5]),
        ([date(1970, 1, 1), None, date(9999, 12, 31)], "date", [0, np.nan, 2932896 * 864e5]),
        (
            pd.array([Decimal(3), Decimal("0.1"), None], pd.ArrowDtype(pa.decimal128(18, 5))),
            "numeric",
            [3, 0.1, np.nan],
        ),
        (
            pd.arrays.ArrowExtensionArray(
                pa.DictionaryArray.from_arrays([1, 0, None], ["lo", "hi"], ordered=True)
            ),
            "nominal",
            [1, 0, np.nan],
        ),
    ],
)
def test_fit_and_from_pandas_read_a_column_alike(cells, kind, values):
    X = pd.DataFrame({"x": cells})
    y = np.arange(len(X)) % 2
    data, model = of.Dataset.from_pandas(X.assign(y=y)), of.model("lwl:stump").fit(X, y)
    assert [each.type for each in data.features] == [kind]
    assert model.features_ == data.features
    for found in data.X, model.X_:
        np.testing.assert_array_equal(found[[0, 1, -1], 0], values)
    np.testing.assert_array_equal(model.predict_proba(X), model.predict_proba(data))


@pytest.mark.parametrize("name", TARGETS)
def test_one_answer_to_what_the_classes_are(name):
    labels, order = TARGETS[name]
    frame = pd.DataFrame({"x": RANKS + np.arange(N_ROWS) / 100, "y": np.array(labels)[RANKS]})
    classes = ["1", "2", "3", "4"] if name == "a class without rows" else labels
    data, model = of.Dataset.from_pandas(frame), of.FrankHallClassifier("stump", order=order)
    assert of.Dataset.from_pandas(frame, order=order).classes == classes
    assert list(map(str, model.fit(frame[["x"]], frame["y"]).order_)) == classes
    assert list(model.fit(data).order_) == classes
    for result in (
        of.cross_validate(model, data),
        of.cross_validate("frank-hall:stump", data, order=order),
    ):
        assert (result.classes, result.mae) == (classes, 0)
    for found in (
        of.detect(data, propose=order or labels),
        of.detect(frame[["x"]], frame["y"], propose=order or labels),
    ):
        assert (found.proposed.order, found.proposed.is_confirmed) == (labels, True)


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas])
def test_other_frames_are_read_by_name(mixed, convert):
    frame = mixed.to_pandas()
    X, y = frame.drop(columns="rating"), frame["rating"]
    expected = of.model("naive-bayes").fit(mixed).predict_proba(mixed)
    for training in (mixed,), (X, y), (convert(X), convert(frame)["rating"]):
        model = of.model("naive-bayes").fit(*training)
        np.testing.assert_allclose(model.predict_proba(convert(X.iloc[:, ::-1])), expected)


def test_a_polars_enum_declares_the_order():
    y = pl.Series(
        np.array(["low", "mid", "high"])[RANKS], dtype=pl.Enum(["low", "mid", "high", "top"])
    )
    assert list(of.FrankHallClassifier().fit(RANKS[:, None], y).order_) == [
        "low",
        "mid",
        "high",
        "top",
    ]


def test_a_files_labels_are_text_and_equal_a_frames_numbers_as_labels(cli, tmp_path):
    file = tmp_path / "table.csv"
    file.write_text("x,y\n9,\n" + "".join(f"{rank},{rank + 3}\n" for rank in RANKS))
    cli("train", file, "--model", "naive-bayes", "--out", tmp_path / "m")
    X = pd.read_csv(file)
    y = X.pop("y")
    trained, fitted = of.load(tmp_path / "m"), of.model("naive-bayes").fit(X, y)
    assert (trained.predict(X)[2], fitted.predict(X)[2]) == ("4", 4.0)
    assert trained.target_.labels == fitted.target_.labels
    assert of.score("mae", trained.predict(X), fitted.predict(X)) == 0
    assert trained.score(X, y) == fitted.score(X, trained.predict(X)) == 1
