"""Filters with one fault each."""

from dataclasses import replace

import numpy as np

import ordframe as of
from ordframe.data import Attribute


def numeric_names(data):
    return [each.name for each in data.features if each.type == "numeric"]


def finite(values):
    """Return the finite values, or a single 0 if there are none."""
    kept = values[np.isfinite(values)]
    return kept if len(kept) else np.zeros(1)


class Centre(of.Filter):
    """Subtracts its training median from each numeric feature."""

    def _fit(self, data):
        self.medians_ = {
            name: float(np.median(finite(data.values_in(name)))) for name in numeric_names(data)
        }

    def _transform(self, data):
        return data.with_columns(
            {name: self._changed(data, name, median) for name, median in self.medians_.items()}
        )

    def _changed(self, data, name, median):
        return data.values_in(name) - median


class FillsFromNewRows(Centre):
    """Fills in missing values with the median of the rows at hand, not of the training rows."""

    def _changed(self, data, name, median):
        values = data.values_in(name)
        return np.where(np.isnan(values), np.median(finite(values)), values)


class FillsByClass(Centre):
    """Fills in a missing value with the median of the row's class, which leaks the answer."""

    def _fit(self, data):
        super()._fit(data)
        self.by_class_ = {
            name: [
                float(np.median(finite(data.values_in(name)[data.y == code])))
                for code in range(data.schema.n_classes)
            ]
            for name in self.medians_
        }

    def _changed(self, data, name, median):
        values = data.values_in(name)
        return np.where(np.isnan(values), np.append(self.by_class_[name], median)[data.y], values)


class DividesByZeroRange(Centre):
    """Divides by the training range, which turns a constant column into NaN and infinities."""

    def _fit(self, data):
        super()._fit(data)
        self.ranges_ = {name: float(np.ptp(finite(data.values_in(name)))) for name in self.medians_}

    def _changed(self, data, name, median):
        return super()._changed(data, name, median) / self.ranges_[name]


class MissingBecomesHigh(Centre):
    """Bins with `np.digitize`, which silently puts missing values into the top bin."""

    def _changed(self, data, name, median):
        codes = np.digitize(data.values_in(name), [median]).astype(float)
        return [(Attribute(name, "nominal", ["low", "high"]), codes)]


class FlagsOnlyWhereMissing(Centre):
    """Adds a missing-value flag only if the rows at hand need one, so its columns vary."""

    def _changed(self, data, name, median):
        values = data.values_in(name)
        if not (missing := np.isnan(values)).any():
            return values
        flag = Attribute(f"{name} is missing"), missing.astype(float)
        return [(Attribute(name), np.where(missing, median, values)), flag]


class KeepsFirstMedians(Centre):
    """Keeps the medians of an earlier fit when it is fitted to other data."""

    def _fit(self, data):
        known = getattr(self, "medians_", {})
        super()._fit(data)
        self.medians_ = {name: known.get(name, median) for name, median in self.medians_.items()}


class DropsWeights(Centre):
    """Rebuilds the data with a weight of 1 for every row."""

    def _transform(self, data):
        return replace(super()._transform(data), weights=np.ones(len(data)))


class SortsRowsToPredict(of.Filter):
    """Groups the rows by class in `_transform`, so its answers are no longer in the rows' order."""

    def _transform(self, data):
        return data.take(np.argsort(data.y, kind="stable"))


class UndersamplesToNothing(of.Filter):
    """Cuts every class to the size of the smallest, so an absent class leaves no rows at all."""

    def _resample(self, data):
        members = [np.flatnonzero(data.y == code) for code in range(data.schema.n_classes)]
        size, rng = min(map(len, members)), np.random.default_rng(0)
        return data.take(np.sort(np.concatenate([rng.permutation(m)[:size] for m in members])))

    def _transform(self, data):
        return data


FAULTY = [
    FillsFromNewRows,
    FillsByClass,
    DividesByZeroRange,
    MissingBecomesHigh,
    FlagsOnlyWhereMissing,
    KeepsFirstMedians,
    DropsWeights,
    SortsRowsToPredict,
    UndersamplesToNothing,
]
