"""Folds that keep groups whole, leave one out, or come from scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import model_selection
from sklearn.neighbors import KNeighborsClassifier

import ordframe as of


def people(n_people=30, n_rows=20, seed=0, **choices):
    """Near-identical rows for each person, whose class has nothing to do with them."""
    random = np.random.default_rng(seed)
    who = np.arange(n_people).repeat(n_rows)
    X = random.normal(size=(n_people, 4))[who] + random.normal(0, 0.01, (len(who), 4))
    frame = pd.DataFrame(X).add_prefix("x").assign(who=who, y=who % 3)
    return of.Dataset.from_pandas(frame, **{"group": "who"} | choices)


def by_loop(model, data, splits):
    right = [
        of.model(model).fit(data.take(training)).predict(data.take(test))
        == np.array(data.classes)[data.y[test]]
        for training, test in splits
    ]
    return np.concatenate(right).mean()


def test_a_model_cannot_recognise_the_people():
    assert of.cross_validate(KNeighborsClassifier(), people(group=None)).accuracy == 1
    scores = [of.cross_validate("local:stump", people(seed=seed)).accuracy for seed in range(8)]
    assert np.mean(scores) == pytest.approx(1 / 3, abs=0.1)


@given(st.lists(st.integers(1, 30), min_size=5, max_size=40), st.integers(2, 5), st.integers(0, 99))
def test_every_group_is_whole_and_no_fold_is_empty(sizes, n_folds, seed):
    who = np.arange(len(sizes)).repeat(sizes)
    y = np.random.default_rng(seed).permutation(len(who)) % 3
    data = of.Dataset.from_pandas(pd.DataFrame({"x": y / 2, "who": who, "y": y}), group="who")
    folds = of.cross_validate("zero-r", data, n_folds, seed).fold_of_row
    assert len(set(zip(who, folds, strict=True))) == len(sizes)
    assert set(folds) == set(range(n_folds))


def test_grouped_folds_are_stratified_and_follow_the_seed():
    data = people()
    first, second = (of.cross_validate("zero-r", data, seed=seed) for seed in (1, 2))
    assert all(np.bincount(data.y[test]).tolist() == [20, 20, 20] for test in first.folds)
    assert (first.fold_of_row != second.fold_of_row).any()


@pytest.mark.parametrize("model", ["frank-hall:reptree", "logistic"])
def test_grouped_folds_score_as_a_loop_over_them(model):
    data = people().take(np.random.default_rng(0).random(600) < 0.7)
    result = of.cross_validate(model, data, folds=5)
    expected = by_loop(model, data, model_selection.PredefinedSplit(result.fold_of_row).split())
    assert result.accuracy == pytest.approx(expected)
    assert of.compare([model], data, runs=1, folds=5).mean()[model] == pytest.approx([expected])


def test_all_leaves_out_one_group_or_one_row():
    data = people(9, 4)
    assert sorted(each.tolist() for each in of.cross_validate("stump", data, "all").folds) == (
        np.arange(36).reshape(9, 4).tolist()
    )
    assert len(of.cross_validate("stump", people(9, 4, group=None), "all").folds) == 36
    table = of.compare(["stump"], data, folds="all")
    assert (table.runs, table.folds) == (1, 9)


@pytest.mark.parametrize(
    "splitter",
    [
        model_selection.GroupKFold(3),
        model_selection.GroupShuffleSplit(4, random_state=0),
        model_selection.TimeSeriesSplit(3),
        model_selection.LeavePGroupsOut(2),
    ],
)
@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_any_splitter_gives_its_own_folds(splitter):
    data = people(9, 7)
    splits = list(splitter.split(data.X, data.y, data.groups))
    result = of.cross_validate("naive-bayes", data, splitter)
    assert [result.rows[each].tolist() for each in result.folds] == [
        test.tolist() for _, test in splits
    ]
    expected = by_loop("naive-bayes", data, splits)
    assert result.accuracy == pytest.approx(expected)
    assert of.compare("naive-bayes", data, folds=splitter).mean()["naive-bayes"] == pytest.approx(
        [expected]
    )
    parts_groups = isinstance(splitter, model_selection.TimeSeriesSplit)
    assert any("parts some groups" in note for note in result.notes) == parts_groups


def test_intervals_count_groups():
    who = np.arange(30).repeat(50)
    frame = pd.DataFrame({"x": who % 2 + 0.5, "who": who, "y": who % 2})
    table = of.compare("stump", of.Dataset.from_pandas(frame, group="who"))
    assert table.interval()["stump"] == [pytest.approx((0.025 ** (1 / 30), 1))]


def test_saved_runs_of_other_folds_are_not_reused(tmp_path):
    for data, folds in [
        (people(group=None), 5),
        (people(), 5),
        (people(), model_selection.GroupKFold(5)),
    ]:
        saved, fresh = (
            of.compare("j48", data, runs=1, folds=folds, cache=cache) for cache in (tmp_path, None)
        )
        assert saved.mean() == fresh.mean()


def test_unsuitable_folds_are_refused_with_the_remedy():
    with pytest.raises(ValueError, match=r"6 groups, too few for 10 folds\. Ask for at most 6"):
        of.cross_validate("stump", people(6))
    with pytest.raises(ValueError, match="Name the groups with group="):
        of.cross_validate("stump", people(group=None), model_selection.GroupKFold())
    with pytest.raises(ValueError, match="from 6 to 9 folds"):
        of.compare("stump", [people(6), people(9)], folds="all")


def test_a_class_of_one_group_is_named():
    result = of.cross_validate("j48", people(5), "all")
    assert "Only one group has rows of '2'" in result.notes[-1]


def test_the_commands_take_groups_and_all(cli, tmp_path):
    people(6, 5).to_pandas().to_csv(path := tmp_path / "people.csv", index=False)
    for command, expected in [("evaluate", "6 folds of 30 rows"), ("compare", "1 run of 6 folds")]:
        code, out, _ = cli(command, path, "--model", "stump", "--group", "who", "--folds", "all")
        assert code == 0
        assert expected in out


def test_a_test_file_with_the_same_people_is_pointed_out(cli, tmp_path):
    frame = people(6, 5).to_pandas()
    frame[:20].to_csv(train := tmp_path / "train.csv", index=False)
    frame[10:].to_csv(test := tmp_path / "test.csv", index=False)
    _, out, _ = cli("evaluate", train, "--test", test, "--model", "stump", "--group", "who")
    assert "share 2 groups with the training rows" in out
