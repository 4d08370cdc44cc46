import json
import pickle
from collections import Counter
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pytest
import skops.io
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import ordframe as of
from ordframe import registry
from ordframe.persistence.archive import write_archive
from ordframe.persistence.trust import refused_types


class Shares:
    def __init__(self, values):
        self.values = values


class Majority(of.BaseLearner):
    """Predicts the class shares."""

    def _fit(self, X, y, weights, schema):
        self.shares_ = Shares(np.bincount(y, weights, schema.n_classes) / weights.sum())

    def _predict_proba(self, X):
        return np.tile(self.shares_.values, (len(X), 1))


@pytest.fixture(scope="module")
def data(samples):
    return of.read(samples / "mixed.arff")


@pytest.fixture(scope="module")
def saved(data, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "tree.model"
    of.save(of.model("reptree").fit(data), path)
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.model"


def members(path):
    with ZipFile(path) as archive:
        return json.loads(archive.read("model.json")), archive.read("model.skops")


def rewrite(path, header, state):
    with ZipFile(path, "w") as archive:
        archive.writestr("model.json", json.dumps(header))
        archive.writestr("model.skops", state)


@pytest.mark.parametrize("wrapper", ["", "frank-hall:"])
@pytest.mark.parametrize("learner", ["logistic", "forest(n_estimators=5)", "boosting(max_iter=5)"])
def test_stand_ins_give_scikit_learns_probabilities(data, path, wrapper, learner):
    model = of.model(wrapper + learner).fit(data.take(slice(150)))
    expected = model.predict_proba(data)
    of.save(model, path)
    of.save(of.load(path), path)
    np.testing.assert_array_equal(of.load(path).predict_proba(data), expected)


def test_saving_leaves_the_model_alone_and_a_loaded_one_can_be_refitted(data, path):
    model = of.model("logistic").fit(data)
    of.save(model, path)
    assert isinstance(model.estimator_, LogisticRegression)
    assert (of.load(path).fit(data).predict_proba(data) == model.predict_proba(data)).all()


@pytest.mark.parametrize(
    "learner",
    [
        ExtraTreesClassifier(2, random_state=0),
        make_pipeline(StandardScaler(), LogisticRegression()),
    ],
)
def test_the_users_own_scikit_learn_classifier(data, path, learner):
    model = of.FrankHallClassifier(learner).fit(data)
    of.save(model, path)
    assert (of.load(path).predict_proba(data) == model.predict_proba(data)).all()


@pytest.mark.parametrize(
    "order", [pd.Index([30, 20, 10]), range(30, 0, -10), np.array([30, 20, 10])]
)
def test_a_model_of_a_frame_keeps_its_columns_and_order(path, order):
    frame = pd.DataFrame({"size": np.arange(9.0), "kind": pd.Categorical(list("aabbccaab"))})
    model = of.FrankHallClassifier("stump", order=order).fit(frame, np.repeat([10, 20, 30], 3))
    of.save(model, path)
    assert of.load(path).order_.tolist() == [30, 20, 10]
    assert of.load(path).predict(frame).tolist() == [10] * 3 + [20] * 3 + [30] * 3


def test_the_header_holds_the_version_the_schema_and_the_order(saved):
    header, _ = members(saved)
    assert (header["format_version"], header["model"], header["target"]) == (1, "reptree", "rating")
    assert (header["classes"], header["has_order"]) == (["poor", "fair", "good", "excellent"], True)
    assert header["features"][1:3] == [
        {"name": "area", "type": "numeric"},
        {"name": "roof", "type": "nominal", "labels": ["tile", "slate", "metal"]},
    ]


def test_a_plugins_own_classes_are_trusted_while_it_is_registered(data, path):
    model = Majority().fit(data)
    registry.learners.register("majority", Majority)
    try:
        of.save(model, path)
        assert (of.load(path).predict_proba(data) == model.predict_proba(data)).all()
    finally:
        registry.learners.unregister("majority")
    with pytest.raises(of.DataError, match=r"not trusted: '.*Shares'\. Install the plugin"):
        of.load(path)
    assert of.load(path, trusted=[f"{__name__}.Shares"]).predict(data)[0] == model.predict(data)[0]


@pytest.mark.parametrize(
    "name",
    [
        "builtins.print",
        "ordframe.files.atomic_write",
        "ordframe.files.Path",
        "ordframe.registry.Registry",
        "ordframe.__main__.main",
        "not_installed.Learner",
    ],
)
def test_functions_and_other_classes_are_not_trusted(name):
    assert refused_types([name]) == [name]


@pytest.mark.parametrize("part", [Counter(a=1), lambda: 0, iter([])])
def test_a_model_that_could_not_be_loaded_is_not_saved(data, path, part):
    path.write_text("the old model")
    model = of.model("zero-r").fit(data)
    model.extra_ = part
    with pytest.raises(of.UsageError, match="Cannot save zero-r"):
        of.save(model, path)
    assert path.read_text() == "the old model"


def test_only_a_fitted_ordframe_model_is_saved(path):
    with pytest.raises(of.UsageError, match="not fitted"):
        of.save(of.model("stump"), path)
    with pytest.raises(of.UsageError, match=r"ordframe\.model\(classifier\)"):
        of.save(LogisticRegression(), path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pickle.dumps([1]), "this is a pickle"),
        (pickle.dumps([1], protocol=0), "not an ordframe model file"),
        (b"\xac\xed\x00\x05", "model of Weka's own"),
        (b"", "not an ordframe model file"),
        (skops.io.dumps([1]), "not an ordframe model file"),
    ],
    ids=["pickle", "text pickle", "java", "empty", "skops"],
)
def test_other_files_are_refused_by_name(path, content, message):
    path.write_bytes(content)
    with pytest.raises(of.DataError, match=rf"a\.model: .*{message}"):
        of.load(path)


def test_a_later_format_asks_for_an_upgrade(saved, path):
    header, state = members(saved)
    rewrite(path, header | {"format_version": 2}, state)
    with pytest.raises(of.DataError, match=r"format version 2.*Upgrade"):
        of.load(path)


def test_state_that_was_changed_and_zipped_again_is_damaged(saved, path):
    header, state = members(saved)
    rewrite(path, header, state.replace(b"slate", b"stone"))
    with pytest.raises(of.DataError, match="damaged"):
        of.load(path)


def test_the_most_compressible_model_loads_and_a_file_that_expands_further_does_not(data, path):
    model = of.model("zero-r").fit(data)
    model.zeros_ = np.zeros(2_000_000)
    of.save(model, path)
    assert len(of.load(path).zeros_) == 2_000_000
    with ZipFile(path, "a", ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(30_000_000))
    with pytest.raises(of.DataError, match="damaged"):
        of.load(path)


def test_an_archive_of_something_else_is_refused(path):
    with path.open("wb") as file:
        write_archive(file, {}, skops.io.dumps(LogisticRegression()))
    with pytest.raises(of.DataError, match="no fitted model"):
        of.load(path)


@given(place=st.floats(0, 1, exclude_max=True), flips=st.integers(0, 255))
def test_a_cut_or_changed_file_is_refused_unless_the_model_is_whole(data, saved, place, flips):
    content, damaged = bytearray(saved.read_bytes()), saved.with_name("damaged.model")
    at = int(place * len(content))
    content[at] ^= flips
    damaged.write_bytes(content if flips else content[:at])
    try:
        model = of.load(damaged)
    except of.DataError:
        return
    assert flips
    assert (model.predict_proba(data) == of.load(saved).predict_proba(data)).all()
