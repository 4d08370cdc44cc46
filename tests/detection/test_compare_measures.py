import json

import numpy as np
import pandas as pd
import pytest

import ordframe as of
from ordframe.detection import families


class SizeOnly(of.LSM):
    def separability(self, a, b):
        return float(abs(len(a) - len(b)))


class SpreadGap(of.LSM):
    def separability(self, a, b):
        return float(abs(a.std() - b.std()))


class NarrowOnly(of.LSM):
    def separability(self, a, b):
        return 1 / (a.shape[1] < 3) * float(np.linalg.norm(a.mean(axis=0) - b.mean(axis=0)))


def found_in(result, family):
    own = result.trials[result.trials["family"] == family]
    return own.groupby("measure")["is_hit"].mean().to_dict()


def test_a_measure_is_credited_with_what_it_can_see():
    measures = {"size": SizeOnly(), "dr": "dr", "spread": SpreadGap}
    result = of.compare_measures(measures, tasks=4)
    assert list(result.recovered) == ["dr", "spread", "size"]
    assert result.recovered["size"] < 0.2  # One order in twelve is right by chance, at most.
    assert found_in(result, "spread only")["spread"] == 1 > found_in(result, "spread only")["dr"]
    assert result.false_alarms["size"] == 0
    again = of.compare_measures(measures, tasks=4)
    assert again.trials["is_hit"].tolist() == result.trials["is_hit"].tolist()


def test_a_measure_that_makes_orders_up_is_shown_to():
    class Fabricating(SpreadGap):
        def unbiased_matrix(self, classes):
            ranks = np.arange(len(classes), dtype=float)
            return abs(ranks - ranks[:, None])

        matrix = unbiased_matrix

    result = of.compare_measures([Fabricating(), "centroid"], tasks=3)
    assert result.false_alarms["Fabricating"] > 0.6 > 0.2 > result.false_alarms["centroid"]


def test_a_failure_is_a_miss_and_the_others_go_on():
    figures = of.compare_measures([NarrowOnly, "categorical-dr"], tasks=1).to_dict()["measures"]
    assert figures["NarrowOnly"]["failures"][0].startswith("straight: ZeroDivisionError")
    assert figures["NarrowOnly"]["recovered"]["of"] == len(families.ORDERED)
    assert figures["categorical-dr"]["failures"] == []


def test_own_data_replace_the_generated_tasks(samples):
    iris = of.read(samples / "iris.arff")
    wrong = iris.with_order([iris.classes[at] for at in (1, 0, 2)])
    result = of.compare_measures("centroid", [iris, samples / "lev.arff", wrong, wrong], tasks=6)
    figures = result.to_dict()["measures"]["centroid"]
    # Clopper and Pearson's interval for 2 of 4, and for 0 of 6.
    assert figures["recovered"]["interval"] == pytest.approx([0.0676, 0.9324], abs=1e-4)
    assert figures["false_alarms"]["interval"] == pytest.approx([0, 1 - 0.025 ** (1 / 6)])
    with pytest.raises(of.DataError, match="must declare the order"):
        of.compare_measures(
            "dr", of.Dataset.from_pandas(pd.DataFrame({"x": [1.5] * 6, "y": [*"abc"] * 2}))
        )


def test_the_command_sets_a_measure_beside_the_built_in_ones(cli, samples):
    given = "--data", samples / "clinic.csv", "--order", "mild,moderate,severe", "--missing", 999
    _, out, _ = cli("compare-measures", "energy", *given, "--tasks", 1, "--json")
    assert set(json.loads(out)["measures"]) == {"energy", "centroid", "dr"}
    assert "1 of 1" in cli("compare-measures", "dr", *given, "--tasks", 1)[1]
    assert "Did you mean 'dr'" in cli("compare-measures", "drr")[2]
