import io
import pickle
import re
import zipfile
from collections import Counter
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pytest
import skops.io
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    VotingClassifier,
)
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import ordframe as of
from ordframe import registry
from ordframe.persistence.archive import Archive, read_archive, write_archive
from ordframe.persistence.foreign import refused_types
from ordframe.persistence.state import Writer
from ordframe.specs import describe
from persistence.make_fixtures import SPECS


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


def rewrite(path, source, change):
    """Write a model file with a changed header, and a checksum that agrees with it."""
    header, members, _ = read_archive(source)
    members = {name: content for name, content in members.items() if name != "model.json"}
    with path.open("wb") as file:
        write_archive(file, Archive(header | change, members))


@pytest.mark.parametrize("two_classes", [False, True])
@pytest.mark.parametrize("spec", ["logistic", "forest(n_estimators=5)", "boosting(max_iter=5)"])
def test_plain_arrays_give_scikit_learns_probabilities(data, path, spec, two_classes):
    model, y = of.model(spec), data.y > 1 if two_classes else data.y
    of.save(model.fit(data, y), path)
    rows = model.encoding_.apply(data.X, keep_missing=spec != "logistic")
    expected = model._new_estimator().fit(rows, y).predict_proba(rows)
    np.testing.assert_allclose(of.load(path).predict_proba(data), expected, atol=1e-12)


@pytest.mark.parametrize("spec", SPECS.values())
def test_a_model_is_stored_under_its_name_and_comes_back_whole(data, path, spec):
    model = of.model(spec).fit(data.take(slice(80)))
    of.save(model, path)
    with ZipFile(path) as archive:
        assert not [name for name in archive.namelist() if name.endswith(".skops")]
        assert not re.search(
            r"ordframe[._](?!version)|sklearn", archive.read("model.json").decode()
        )
    loaded = of.load(path)
    assert (describe(loaded), set(vars(loaded))) == (describe(model), set(vars(model)))
    np.testing.assert_array_equal(loaded.predict_proba(data), model.predict_proba(data))
    assert (loaded.fit(data).predict(data) == model.fit(data).predict(data)).all()


def test_boosting_knows_its_rounds_after_loading(data, path):
    of.save(of.model("boosting(max_iter=7)").fit(data), path)
    assert of.load(path).n_iter_ == 7


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "learner",
    [
        ExtraTreesClassifier(2, random_state=0),
        GradientBoostingClassifier(n_estimators=2),
        HistGradientBoostingClassifier(max_iter=2),
        make_pipeline(SimpleImputer(), StandardScaler(), SelectKBest(k=3), LogisticRegression()),
        KNeighborsClassifier(algorithm="kd_tree"),
        KNeighborsClassifier(algorithm="ball_tree"),
        MLPClassifier((3,), max_iter=5),
        CalibratedClassifierCV(LinearSVC(), cv=2),
        CalibratedClassifierCV(GaussianNB(), method="isotonic", cv=StratifiedKFold(2)),
        GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9, 1e-3]}, cv=2, scoring="accuracy"),
    ],
    ids=lambda learner: type(learner).__name__,
)
def test_the_users_own_scikit_learn_classifier(data, path, learner):
    model = of.FrankHallClassifier(learner).fit(data)
    of.save(model, path)
    assert (of.load(path).predict_proba(data) == model.predict_proba(data)).all()


def test_a_model_inside_scikit_learns_is_stored_under_its_name_too(data, path):
    voting = VotingClassifier([("a", of.model("reptree")), ("b", GaussianNB())], voting="soft")
    model = of.model(make_pipeline(SimpleImputer(), voting)).fit(data)
    of.save(model, path)
    assert not any(b"ordframe_learners" in each for each in read_archive(path).members.values())
    assert (of.load(path).predict_proba(data) == model.predict_proba(data)).all()
    assert isinstance(model.estimator_[-1].estimators_[0], of.BaseLearner)


@pytest.mark.parametrize(
    "cut",
    [
        np.arange(9.0),
        np.arange(9),
        pd.date_range("2024", periods=9),
        pd.to_timedelta(range(9), "h"),
    ],
)
def test_a_target_of_intervals(path, cut):
    X, y = np.arange(9.0)[:, None], pd.cut(cut, 3)
    of.save(of.FrankHallClassifier("stump", order=y.categories).fit(X, y), path)
    assert list(of.load(path).predict(X)) == list(y)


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
    header = read_archive(saved).header
    assert (header["format_version"], header["model"], header["target"]) == (2, "reptree", "rating")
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
        "ordframe.runtime.files.atomic_write",
        "ordframe.runtime.files.Path",
        "ordframe_learners.reptree.REPTree",
        "ordframe_learners.kernels.tree.Tree",
        "sklearn.utils.parallel.Parallel",
        "sklearn.base.clone",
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


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 3}, r"format version 3.*Upgrade ordframe"),
        ({"state_version": 2}, r"version 2 of the state of REPTree.*Upgrade"),
        ({"learner": "absent"}, r"learner 'absent'.*Install the plugin"),
        ({"parameters": {"folds": 0}}, "folds must be"),
        ({"state": {"_predict_proba": 1}}, "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_here_says_why(saved, path, change, message):
    rewrite(path, saved, change)
    with pytest.raises(of.DataError, match=message):
        of.load(path)


def test_a_file_that_was_changed_and_zipped_again_is_damaged(saved, path):
    with ZipFile(saved) as old, ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"slate", b"stone"))
    with pytest.raises(of.DataError, match="damaged"):
        of.load(path)


def tree_field(field, value):
    return lambda model: model.model_.nodes[field].put(0, value)


@pytest.mark.parametrize(
    ("spec", "forge"),
    [
        ("reptree", tree_field("first_child", 10**6)),
        ("reptree", tree_field("first_child", 0)),
        ("reptree", tree_field("attribute", 5)),
        ("j48", tree_field("attribute", -1)),
        ("j48", tree_field("n_children", 10**6)),
        ("j48", lambda model: setattr(model, "n_classes_", 9)),
        ("stump", lambda m: setattr(m, "model_", m.model_._replace(attribute=5))),
        ("frank-hall:naive-bayes", lambda m: m.estimators_[1].model_.label_starts.put(3, 99)),
        ("naive-bayes(kernel=True)", lambda m: m.model_.point_spans.put(1, 10**6)),
        ("forest(n_estimators=2)", lambda m: m.estimator_.roots.put(1, 10**6)),
        ("boosting(max_iter=2)", lambda m: m.estimator_.first_totals.put(0, 4)),
        ("auto", lambda m: m.forest_.nodes["first_child"].put(-1, 10**6)),
        ("local:stump", lambda m: m.y_.put(0, 4)),
        ("lwl:j48", lambda m: m.X_.put(2, 3)),
        (DecisionTreeClassifier(), lambda m: m.estimator_.tree_.children_right.put(0, 10**6)),
        (DecisionTreeClassifier(), lambda m: m.estimator_.tree_.feature.put(0, 10**6)),
    ],
)
def test_forged_indexes_are_refused_before_compiled_code_follows_them(data, path, spec, forge):
    model, writer = of.model(spec).fit(data), Writer()
    forge(model)
    with path.open("wb") as file:
        write_archive(file, Archive(writer.model(model), writer.members))
    with pytest.raises(of.DataError, match="damaged"):
        of.load(path)


@pytest.mark.parametrize("spec", ["j48", "naive-bayes"])
def test_a_label_code_that_the_model_lacks_counts_as_missing(data, spec):
    model, strange, missing = of.model(spec).fit(data), data.X.copy(), data.X.copy()
    strange[:, 2:], missing[:, 2:] = 10**9, np.nan
    np.testing.assert_array_equal(model._predict_proba(strange), model._predict_proba(missing))


@pytest.mark.parametrize("width", [4, 600])
def test_no_training_row_can_be_read_back_from_auto(path, width):
    X = np.random.default_rng(0).normal(size=(60, width))
    of.save(of.model("auto").fit(X, np.arange(60) % 3), path)
    standard = (X - X.mean(axis=0)) / X.std(axis=0)
    places = (standard + (rankdata(X, axis=0) / 60 - 0.5 / 60 - 0.5) * 12**0.5) / 2
    for name, content in read_archive(path).members.items():
        array = np.load(io.BytesIO(content)) if name.endswith(".npy") else np.empty(0)
        for points in (array, array.T) if array.ndim == 2 else ():
            for rows in (X, standard, places) if points.shape[1] == width else ():
                assert cdist(points, rows, "cosine").min() > 1e-6


def test_train_says_when_the_file_holds_the_rows(cli, samples, path):
    said = {
        spec: "holds the training rows"
        in cli("train", samples / "iris.arff", "--model", spec, "--out", path)[1]
        for spec in ("auto", "local:stump", "frank-hall:lwl:stump")
    }
    assert said == {"auto": False, "local:stump": True, "frank-hall:lwl:stump": True}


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
        write_archive(file, Archive(Writer().model(of.model("stump")), {}))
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


@pytest.mark.parametrize("spec", ["knn", "lwl:stump", "filtered:j48", "conformal:j48"])
def test_no_model_file_holds_the_ids_that_were_left_out(spec, samples, path):
    data = of.read(samples / "clinic.csv", order=["mild", "moderate", "severe"], group="patient")
    of.save(of.model(spec).fit(data), path)
    with zipfile.ZipFile(path) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert data.column("patient")[0].encode() not in content
