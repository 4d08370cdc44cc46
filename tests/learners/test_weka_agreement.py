from pathlib import Path

import numpy as np
import pytest

import ordframe as of
from ordframe.evaluation.folds import shuffled, weka_folds

RECORDED = np.load(Path(__file__).with_name("weka_probabilities.npz"))
SCHEMES = np.load(Path(__file__).with_name("weka_schemes.npz"))


@pytest.mark.parametrize("case", RECORDED.files)
def test_cross_validated_probabilities_are_wekas(case, samples):
    name, spec = case.split(" ", 1)
    result = of.cross_validate(spec, of.read(samples / f"{name}.arff"), folds=10, seed=1)
    np.testing.assert_allclose(result.probabilities, RECORDED[case], atol=1e-6)


def schemes_with(name):
    return pytest.mark.parametrize("scheme", [each for each in SCHEMES.files if name in each])


def ours_and_wekas(scheme, samples):
    return of.cross_validate(scheme, samples / "mixed.arff").probabilities, SCHEMES[scheme]


@schemes_with("CostSensitiveClassifier")
def test_costs_act_as_in_weka(scheme, samples):
    np.testing.assert_allclose(*ours_and_wekas(scheme, samples), atol=1e-6)


@schemes_with("Logistic")
def test_logistic_regression_finds_wekas_optimum(scheme, samples):
    np.testing.assert_allclose(*ours_and_wekas(scheme, samples), atol=1e-3)


@schemes_with("SMO")
def test_support_vector_machines_give_wekas_classes(scheme, samples):
    ours, wekas = ours_and_wekas(scheme, samples)
    assert (ours.argmax(axis=1) == wekas.argmax(axis=1)).mean() >= 0.98
    assert np.abs(ours - wekas).mean() < 0.01


@schemes_with("RandomForest")
def test_the_forest_differs_from_wekas_only_by_chance(scheme, samples):
    ours, wekas = ours_and_wekas(scheme, samples)
    reseeded = of.cross_validate(f"{scheme} -S 2", samples / "mixed.arff").probabilities
    assert np.abs(ours - wekas).mean() < 1.2 * np.abs(ours - reseeded).mean()


def test_shuffle_is_wekas():
    assert shuffled(10, seed=1).tolist() == [6, 9, 7, 8, 4, 2, 0, 3, 1, 5]


def test_folds_are_wekas():
    folds = weka_folds(np.array([0] * 6 + [1] * 4), 3, seed=1)
    assert [(training.tolist(), test.tolist()) for training, test in folds] == [
        ([3, 7, 4, 9, 1, 2], [6, 8, 0, 5]),
        ([8, 2, 6, 5, 1, 7, 0], [9, 4, 3]),
        ([8, 5, 4, 9, 6, 3, 0], [7, 2, 1]),
    ]
