"""Filters within a model."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
import pytest

import ordframe as of
from filters.weka_cases import COLUMNS, FILTERED, HERE
from ordframe.specs import describe

PLUGIN = """
class Shift(of.Filter):
    def __init__(self, column="age"):
        self.column = column

    def _fit(self, data):
        self.first_ = data.values_in(self.column)[:1]

    def _transform(self, data):
        return data.with_columns({self.column: data.values_in(self.column) - self.first_})

@of.hookimpl
def ordframe_filters():
    return {"shift": Shift}
"""


class Spy(of.BaseLearner):
    seen: ClassVar[list] = []

    def _fit_rows(self, rows):
        self.seen.append(rows)
        self.prior_ = rows.schema.prior(rows.y, rows.weights)

    def _fit(self, X, y, weights, schema):
        raise AssertionError("The names and groups were not passed on.")

    def _predict_proba(self, X):
        return np.tile(self.prior_, (len(X), 1))


@pytest.fixture
def data(samples):
    return of.read(samples / "mixed.arff")


def probabilities(spec, data):
    return of.cross_validate(spec, data, folds=3).probabilities


def test_the_filter_learns_within_each_fold(data):
    result = of.cross_validate("filtered(filter=discretize(bins=3)):naive-bayes", data, folds=3)
    for test in result.folds:
        bins = of.registry.filters.create("discretize(bins=3)")
        training = bins.fit_transform(data.take(np.setdiff1d(range(len(data)), test)))
        wanted = of.evaluate("naive-bayes", training, bins.transform(data.take(test)))
        np.testing.assert_allclose(result.probabilities[test], wanted.probabilities)


@pytest.mark.parametrize("outer", ["", "frank-hall:", "one-vs-all:", "decide(decision=median):"])
def test_columns_keep_their_names_under_any_wrapper(outer, data):
    found = probabilities(f"{outer}filtered(filter=remove(columns=[age, roof])):j48", data)
    np.testing.assert_allclose(found, probabilities(f"{outer}j48", data.without(["age", "roof"])))


def test_wekas_numbers_count_the_class_and_free_text_under_a_wrapper():
    data = of.read(HERE / "awkward.arff", "class")
    ordinal = "weka.classifiers.meta.OrdinalClassClassifier"
    found = probabilities(f'{ordinal} -W {FILTERED} -- -F "{COLUMNS}.Remove -R 4,last"', data)
    np.testing.assert_allclose(found, probabilities(ordinal, data.without(["colour", "count"])))


def test_arrays_have_numbered_columns(data):
    model = of.model("filtered(filter=select(columns=x1)):stump").fit(data.X, data.y)
    wanted = of.model("stump").fit(data.X[:, [1]], data.y).predict_proba(data.X[:, [1]])
    np.testing.assert_allclose(model.predict_proba(data.X), wanted)


def test_rows_are_dropped_only_in_training_and_keep_their_groups(data):
    data, Spy.seen[:] = data.take(~np.isnan(data.values_in("age"))), []
    data = data.with_group("age")
    spec = "remove-with-values(column=roof, labels=tile, drop_labels=true)"
    model = of.FilteredClassifier(Spy(), filter=spec).fit(data)
    [rows], is_kept = Spy.seen, data.values_in("roof") != 0
    assert rows.features[1].labels == ["slate", "metal"]
    assert rows.groups.tolist() == np.unique(data.groups[is_kept], return_inverse=True)[1].tolist()
    assert len(model.predict(data)) == len(data)


@pytest.mark.parametrize(
    "spec",
    [
        "filtered(filter=numeric-to-nominal):naive-bayes",
        "frank-hall:filtered(filter=standardize):filtered:stump",
        "lwl(k=20):filtered(filter=remove(columns=age)):stump",
        "filtered(filter=remove-with-values(column=roof, labels=tile, drop_labels=true)):stump",
        "filtered(filter=shift(column=area)):stump",
        f'{FILTERED} -F "{COLUMNS}.Reorder -R last-2" -W REPTree',
    ],
)
def test_models_are_saved_and_loaded(spec, data, site):
    site.install("shifting", PLUGIN)
    model, new = of.model(spec).fit(data.take(slice(100))), data.take(slice(100, 110))
    of.save(model, "saved.model")
    loaded = of.load("saved.model")
    assert describe(of.model(describe(loaded))) == describe(model)
    np.testing.assert_array_equal(loaded.predict_proba(new), model.predict_proba(new))


def test_a_file_names_the_filter_that_is_not_installed(data, site):
    class Same(of.Filter):
        def _transform(self, data):
            return data

    of.registry.filters.register("same", Same)
    of.save(of.FilteredClassifier("stump", filter=Same()).fit(data), "saved.model")
    of.registry.filters.unregister("same")
    with pytest.raises(of.DataError, match="the filter 'same', which is not known here"):
        of.load("saved.model")


def test_saved_runs_depend_on_a_plugins_filter(site):
    from ordframe.evaluation.code import modules_in

    site.install("shifting", PLUGIN)
    assert "shifting" in modules_in("frank-hall:filtered(filter=shift(column=area)):stump")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("standardize(within_groups=true)", "ordframe convert IN OUT --group"),
        ("swap-values(column=class, first=low, second=high)", "changes or removes the class"),
        ("select(columns=x, keep_target=false)", "changes or removes the class"),
        ("nominal-to-binary(columns=class)", "changes or removes the class"),
        ("remove-with-values(column=count, below=99, missing=true)", "no row to train on"),
        ("string-to-nominal(columns=note)", "only the features and the class, not 'note'"),
        ("string-to-nominal", "only the features and the class, not 'note'"),
        ("remove(columns=note)", "only the features and the class, not 'note'"),
        ("[normalize, discretize]", "nest the wrapper"),
    ],
)
def test_what_a_model_cannot_do_is_refused(spec, message):
    data = of.read(HERE / "awkward.arff", "class", group="single")
    with pytest.raises(of.UsageError, match=message):
        of.model(f"filtered(filter={spec}):stump").fit(data)


class DropsRows(of.Filter):
    def _transform(self, data):
        return data.take(slice(1, None))


class CountsRows(of.Filter):
    def _transform(self, data):
        renamed = replace(data.attributes[0], name=f"of {len(data)}")
        return data.with_columns({"age": [(renamed, data.values_in("age"))]})


@pytest.mark.parametrize(
    ("wrong", "message"), [(DropsRows(), "in _resample"), (CountsRows(), "other columns")]
)
def test_a_faulty_filter_is_caught(wrong, message, data):
    with pytest.raises(of.UsageError, match=message):
        of.FilteredClassifier("stump", filter=wrong).fit(data).predict(data.take([0, 1]))
