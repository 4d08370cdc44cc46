"""What the resamples conclude where the truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ordframe as of
from ordframe.report.detection import definition, headline, sentences


class MeanGap(of.LSM):
    """A plugin's measure: biased by class size, with no batched or unbiased form."""

    def separability(self, a, b):
        return float(np.abs(a.mean(axis=0) - b.mean(axis=0)).sum())


def around(centres, sizes=40, n_columns=4, seed=0):
    centres = np.array(centres, dtype=float).reshape(len(centres), -1)
    y = np.arange(len(centres)).repeat(sizes)
    X = np.random.default_rng(seed).normal(size=(len(y), n_columns))
    X[:, : centres.shape[1]] += centres[y]
    return X, y


@pytest.mark.parametrize(
    ("name", "merged"),
    [("iris", []), ("swd", []), ("lev", [slice(3, 5)]), ("esl", [slice(6, 9), slice(0, 3)])],
)
def test_known_orders_are_reliable(samples, name, merged):
    data = of.read(samples / f"{name}.arff")
    for group in merged:
        data = data.with_merged(data.classes[group])
    found = of.detect(data)
    assert (found.reliable, found.order, found.uncertain) == (True, data.classes, [])
    assert found.tiers == [[label] for label in data.classes]


@pytest.mark.parametrize("measure", ["centroid", "dr", "energy", MeanGap])
@pytest.mark.parametrize("gap", [0, 6])
def test_unequal_classes_without_an_order_are_no_finding(measure, gap):
    draws = [around(gap * np.eye(3), [100, 10, 10], 60, seed) for seed in range(20)]
    assert sum(of.detect(*draw, measure=measure).is_finding for draw in draws) <= 1


def test_heavy_weights_do_not_turn_noise_into_an_order():
    X, y = around([0, 0, 0], [100, 20, 20], 60)
    data = of.Dataset.from_pandas(pd.DataFrame(X).add_prefix("x").assign(y=y), target="y")
    weights = np.random.default_rng(0).integers(20, 50, len(y)).astype(float)
    assert of.detect(replace(data, weights=weights)).conclusion == "no-evidence"


@pytest.mark.parametrize("measure", ["dr", "energy", MeanGap])
def test_every_measure_can_find_an_order_in_unequal_classes(measure):
    assert of.detect(*around([0, 3, 6], [200, 20, 40]), measure=measure).reliable


def test_one_wild_value_does_not_hide_an_order():
    X, y = around([0, 2, 4, 6], 60)
    X[100, 1] = 99_999
    assert of.detect(X, y).reliable


def test_tied_scores_are_no_support():
    found = of.detect(*around([0, 50, 100]), measure="svm-acc")
    assert (found.verdict, found.conclusion) == ("ambiguous", "no-evidence")
    assert "0, 1 and 2 can come in any order" in definition(found)[0]


def test_twin_classes_may_swap():
    found = of.detect(*around([0, 4, 4, 8, 12]))
    assert (found.conclusion, found.reliable) == ("partly-ordered", False)
    assert [set(pair) for pair in found.uncertain] == [{1, 2}]
    assert [set(tier) for tier in found.tiers] == [{0}, {1, 2}, {3}, {4}]
    assert found.to_dict()["tiers"] == found.tiers
    assert "ordered, except that" in headline(found)
    low, high = found.position_intervals.T
    assert found.positions == pytest.approx([0, 1 / 3, 1 / 3, 2 / 3, 1], abs=0.05)
    assert (high[:-1] > low[1:]).tolist() == [False, True, False, False]


def test_a_weak_trend_is_likely_and_never_reliable():
    draws = [of.detect(*around(np.arange(6) / 2, 30, seed=seed)) for seed in range(20)]
    likely = [found for found in draws if found.conclusion == "likely-ordered"]
    assert sum(found.is_finding for found in draws) >= 16
    assert len(likely) >= 5
    assert all("probably" in headline(found) and not found.reliable for found in likely)


def test_a_mere_trend_does_not_overrule_the_declared_order():
    X, y = around([0, 6, 3, 9])
    found = of.detect(X, y)
    assert found.contradicts_declared
    assert replace(found, conclusion="likely-ordered", support=0.95).contradicts_declared
    assert not replace(found, conclusion="likely-ordered", support=0.2).contradicts_declared


@pytest.mark.parametrize(("centres", "apart"), [([0, 0, 5], 2), ([0, 0, 0, 5, 0, 0], 3)])
def test_a_class_that_merely_stands_apart_is_named(centres, apart):
    found = of.detect(*around(centres))
    assert (found.conclusion, found.stands_apart) == ("no-evidence", apart)
    assert f"The class {apart} stands apart" in sentences(found)[1]


@pytest.mark.parametrize("centres", [[0, 0, 0], 5 * np.eye(4), [0, 3, 20]])
def test_no_class_stands_apart_in_noise_among_equals_or_in_an_order(centres):
    assert of.detect(*around(centres)).stands_apart is None


def test_the_caveat_comes_once_and_the_verdict_is_small_print():
    line, noise = (of.detect(*around(centres)) for centres in ([0, 3, 6], [0, 0, 0]))
    assert [" ".join(sentences(each)).count("a ranking") for each in (line, noise)] == [1, 0]
    assert "verdict" not in " ".join(sentences(line) + sentences(noise))
    assert "the verdict is ordinal" in definition(noise)[0]


def test_two_clusters_are_no_order():
    assert of.detect(*around([0, 0, 0, 9, 9, 9])).conclusion == "no-evidence"


def test_a_trend_in_two_tiers_comes_with_a_warning():
    found = of.detect(*around([0, 0, 9, 9]))
    trend = replace(found, conclusion="likely-ordered", support=0.3, tiers=[[0, 1], [2, 3]])
    assert sentences(trend)[2:4] == [
        "Only these tiers keep their order throughout: (0 and 1) < (2 and 3).",
        "They may be no more than two clusters.",
    ]


def test_a_trend_through_many_close_classes_is_found():
    found = of.detect(*around(np.arange(20) / 3, 10))
    assert found.conclusion == "partly-ordered"
    assert "roughly" in headline(found)


def test_classes_on_a_ring_are_not_ordered():
    angles = np.arange(6) * np.pi / 3
    found = of.detect(*around(6 * np.column_stack([np.cos(angles), np.sin(angles)])))
    assert (found.conclusion, found.reliable) == ("not-ordered", False)
    assert found.tiers == [found.order]


def test_a_stray_class_does_not_hide_the_chain():
    found = of.detect(*around([[0, 0], [3, 0], [6, 0], [9, 0], [12, 0], [5, 14]], 100))
    assert (found.verdict, found.reliable) == ("not-ordinal", False)
    assert (found.chains[0].order, found.chains[0].is_confirmed) == ([0, 1, 2, 3, 4], True)
    assert any("chain: 0 < 1 < 2 < 3 < 4." in sentence for sentence in sentences(found))


def test_a_tiny_class_is_left_uncertain():
    found = of.detect(*around([0, 5, 10, 15], [30, 30, 30, 1]))
    assert (found.conclusion, found.too_small, found.uncertain) == ("partly-ordered", [3], [(2, 3)])
    assert np.isnan(found.position_intervals[3]).all()


@pytest.mark.parametrize(("sizes", "resamples"), [(40, 0), (40, 5), (3, 200)])
def test_too_little_resampling_proves_nothing(sizes, resamples):
    found = of.detect(*around([0, 9, 18], sizes), resamples=resamples)
    assert (found.conclusion, found.reliable, found.verdict) == ("untested", False, "ordinal")
    assert "not tested" in headline(found)
    assert "the verdict is ordinal" in sentences(found)[-1]
    assert (found.tiers, definition(found)) == ([[0, 1, 2]], [])


def test_proposed_orders_are_confirmed_or_refuted():
    X, y = around([0, 3, 6, 9])
    right, wrong = (of.detect(X, y, propose=order).proposed for order in ([3, 2, 0], [0, 3, 2]))
    assert (right.is_confirmed, right.is_refuted, right.holds_in) == (True, False, 1)
    assert (wrong.is_confirmed, wrong.is_refuted, wrong.holds_in) == (False, True, 0)


def test_resampling_is_seeded_and_stops_once_settled():
    X, y = around([0, 0, 0])
    steps = []
    found = of.detect(X, y, resamples=10_000, progress=lambda *step: steps.append(step))
    assert found.resamples < 100
    assert steps[-1] == (found.resamples, found.resamples)
    assert np.array_equal(of.detect(X, y).position_intervals, found.position_intervals)
    assert not np.array_equal(of.detect(X, y, seed=2).position_intervals, found.position_intervals)


def test_luck_among_many_triples_does_not_refute_the_true_order():
    y = np.repeat(np.arange(60), 10)
    X = np.random.default_rng(0).normal(size=(len(y), 3)) + y[:, None] * [0.3, 0, 0]
    found = of.detect(X, y, resamples=40, propose=np.roll(np.arange(60), 1).tolist())
    assert not found.declared.is_refuted
    assert found.proposed.is_refuted
