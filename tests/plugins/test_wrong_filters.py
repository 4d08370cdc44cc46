"""The kit blames each fault in a filter on the right check, and on no other."""

from dataclasses import replace

import numpy as np
import pytest

import ordframe as of
from ordframe.data import Attribute
from ordframe.testing import check_filter, verify

noise = np.random.default_rng(0)


class Centre(of.Filter):
    def _fit(self, data):
        self.centres_ = self._centres(data)

    def _names(self, data):
        return [each.name for each in data.features if each.type == "numeric"]

    def _centres(self, data):
        return {name: self._centre(data.values_in(name)) for name in self._names(data)}

    def _centre(self, values):
        return np.nan_to_num(values).mean()

    def _transform(self, data):
        centres = self.centres_.items()
        return data.with_columns({name: data.values_in(name) - at for name, at in centres})


class CentresNewRowsOnThemselves(Centre):
    def _transform(self, data):
        centres = self._centres(data).items()
        return data.with_columns({name: data.values_in(name) - at for name, at in centres})


class DropsColumnsThatAreEmptyNow(Centre):
    def _transform(self, data):
        return data.without(n for n in self.centres_ if np.isnan(data.values_in(n)).all())


class DropsRowsWithGaps(Centre):
    def _transform(self, data):
        return data.with_rows(~np.isnan(data.X).any(axis=1))


class CodesBeyondTheLabels(Centre):
    def _transform(self, data):
        signs = Attribute("x0", "nominal", ["low", "high"])
        return data.with_columns({"x0": [(signs, np.sign(data.values_in("x0")))]})


class SpreadsAGap(Centre):
    def _centre(self, values):
        return values.mean()


class CentresEveryNumber(Centre):
    def _names(self, data):
        return [each.name for each in data.attributes if each.type == "numeric"]


class ForgetsTheWeights(Centre):
    def _transform(self, data):
        return replace(data, weights=np.ones(len(data)))


class LeaksTheClass(Centre):
    def _transform(self, data):
        shift = np.nan_to_num(data.values_in(self.target_name_))
        return data.with_columns({name: data.values_in(name) + shift for name in self.centres_})


class LeavesTheWeightsBehind(Centre):
    def _resample(self, data):
        return replace(data, cells=data.values[::-1])


class ShufflesWithoutASeed(Centre):
    def _resample(self, data):
        return data.with_rows(noise.permutation(len(data)))


class WeightsInPlace(Centre):
    def _resample(self, data):
        data.weights[0] *= 2
        return data


class CountsItsRows(Centre):
    def _transform(self, data):
        self.n_rows_ = len(data)
        return data


class KeepsItsFirstFit(Centre):
    def _fit(self, data):
        vars(self).setdefault("centres_", self._centres(data))


class FillsInItsParameter(Centre):
    def __init__(self, columns=None):
        self.columns = columns

    def _names(self, data):
        self.columns = super()._names(data)
        return self.columns


class KeepsALambda(Centre):
    def _fit(self, data):
        super()._fit(data)
        self.finish_ = lambda values: values


@pytest.mark.parametrize(
    ("wrong", "check"),
    [
        (CentresNewRowsOnThemselves, "each row alone"),
        (DropsColumnsThatAreEmptyNow, "each row alone"),
        (DropsRowsWithGaps, "valid table"),
        (CodesBeyondTheLabels, "valid table"),
        (SpreadsAGap, "no column wiped out"),
        (CentresEveryNumber, "target, weights and groups"),
        (ForgetsTheWeights, "target, weights and groups"),
        (LeaksTheClass, "needs no class"),
        (LeavesTheWeightsBehind, "whole rows"),
        (ShufflesWithoutASeed, "deterministic"),
        (WeightsInPlace, "inputs unchanged"),
        (CountsItsRows, "applying changes nothing"),
        (KeepsItsFirstFit, "independent fits"),
        (FillsInItsParameter, "parameters unchanged"),
        (KeepsALambda, "model file"),
    ],
)
def test_a_wrong_filter_fails_the_right_check(wrong, check):
    [failure] = verify(wrong, examples=10, shrink=False).failures
    assert failure.check.name == check
    with pytest.raises(Exception) as caught:  # noqa: PT011
        exec(failure.code.replace(f"from {__name__} import", "#"), {wrong.__name__: wrong})
    assert " ".join(str(caught.value).split())[:20] in failure.observed


def test_a_sound_filter_passes():
    result = check_filter(Centre, examples=20)
    assert {outcome.status for outcome in result.checks.values()} == {"passed"}


def test_a_filter_that_refuses_every_example_does_not_pass():
    [failure] = verify("remove(columns=age)", examples=2).failures
    assert "The columns are named x0" in failure.observed
