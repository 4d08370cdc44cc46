"""Detection where rows come in groups, such as several measurements of each person."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ordframe as of
from ordframe.detection.groups import Groups
from ordframe.detection.method import Method
from ordframe.report.detection import headline, sentences


def table(people, y, step=0.0, noise=0.05, spread=1.0, n_columns=5, seed=0):
    """Each person has a place of their own, and each class moves the first column one step."""
    random = np.random.default_rng(seed)
    X = random.normal(random.normal(0, spread, (people.max() + 1, n_columns))[people], noise)
    X[:, 0] += step * y
    return pd.DataFrame(X).add_prefix("x").assign(person=people, y=y)


def detect(frame, **options):
    return of.detect(of.Dataset.from_pandas(frame, target="y", group="person"), **options)


def test_near_copies_of_few_people_are_no_evidence():
    people = np.arange(30).repeat(100)
    frames = [table(people, people % 3, seed=seed) for seed in range(20)]
    assert sum(detect(frame).is_finding for frame in frames) <= 1
    as_rows = [of.detect(frame.filter(like="x"), frame.y).reliable for frame in frames[:6]]
    assert sum(as_rows) >= 2


@pytest.mark.parametrize("measure", ["centroid", "dr", "energy"])
def test_an_order_among_people_is_found(measure):
    people = np.arange(60).repeat(5)
    found = detect(table(people, people % 3, step=5), measure=measure)
    assert (found.reliable, found.order, found.group_counts) == (True, list("012"), [20, 20, 20])
    assert any("60 groups" in note for note in found.notes)


def test_an_order_within_people_is_found_although_they_differ_far_more():
    people, y = np.arange(87).repeat(20), np.tile(np.arange(5), 87 * 4)
    found = detect(table(people, y, step=1, noise=1, spread=5))
    assert (found.reliable, found.order) == (True, list("01234"))


def test_classes_that_share_people_do_not_become_neighbours():
    people = np.arange(30).repeat(10)
    y = people % 2 + np.arange(300) % 2  # Everyone has class 1, and one of 0 and 2.
    draws = [detect(table(people, y, n_columns=100, seed=seed)) for seed in range(10)]
    assert not any(found.is_finding for found in draws)


def test_a_class_of_one_person_is_too_small():
    people = np.arange(31).repeat(20)
    found = detect(table(people, np.where(people < 30, people % 3, 3), step=9))
    assert (found.too_small, found.reliable, found.group_counts[3]) == (["3"], False, 1)
    assert any("Too few groups to place with any certainty: 3." in s for s in sentences(found))


def test_three_people_test_nothing():
    people = np.arange(3).repeat(60)
    found = detect(table(people, np.arange(180) % 3, step=9))
    assert (found.conclusion, found.too_small) == ("untested", list("012"))
    assert "at least 4 groups" in headline(found)


def test_groups_of_one_row_change_nothing():
    people = np.arange(90)
    frame = table(people, people % 3, step=1)
    grouped, plain = detect(frame), of.detect(frame.filter(like="x"), frame.y)
    assert (grouped.support, grouped.group_counts) == (plain.support, None)
    assert np.array_equal(grouped.position_intervals, plain.position_intervals)


def test_weights_and_single_rows_go_with_groups():
    people = np.append(np.arange(4), np.arange(4, 44).repeat(5))
    y = np.where(people < 4, 0, 1 + people % 2)
    data = of.Dataset.from_pandas(table(people, y, step=20), target="y", group="person")
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    assert of.detect(replace(data, weights=weights)).reliable


def test_quarters_keep_groups_whole_and_hold_every_class():
    random = np.random.default_rng(0)
    people = np.arange(24).repeat(6)
    y = np.where(people < 4, np.arange(144) % 3, np.arange(144) % 2)
    groups = Groups(people, [np.flatnonzero(y == code) for code in range(3)])
    for _ in range(20):
        quarters = groups.quarters(np.arange(3), random)
        assert all([set(y[rows]) for rows in each] == [{0}, {1}, {2}] for each in quarters)
        held = [np.unique(people[np.concatenate(each)]) for each in quarters]
        assert sorted(np.concatenate(held)) == list(range(24))


def test_every_class_reaches_every_quarter_where_no_dealing_allows_it():
    # Each of five classes lacks one of five people, so two who share a quarter leave one empty.
    people, y = np.nonzero(1 - np.eye(5))
    groups = Groups(people, [np.flatnonzero(y == code) for code in range(5)])
    for quarter in groups.quarters(np.arange(5), np.random.default_rng(0)):
        assert [set(y[rows]) for rows in quarter] == [{code} for code in range(5)]


def test_crossed_scores_are_products_of_differences():
    first, second = np.random.default_rng(0).normal(size=(2, 3, 6, 4))
    a, b = first.mean(axis=1), second.mean(axis=1)
    expected = ((a[:, None] - a) * (b[:, None] - b)).sum(axis=2)
    crossed = Method.of("centroid", "none").crossed_matrix(list(first), list(second), list(first))
    assert crossed == pytest.approx(expected)


def test_the_command_takes_the_group(cli, tmp_path):
    people = np.arange(30).repeat(20)
    table(people, people % 3).to_csv(tmp_path / "people.csv", index=False)
    _, out, _ = cli("detect", tmp_path / "people.csv", "--group", "person")
    assert out.startswith("There is no evidence")
    assert "The rows come in 30 groups." in out
