"""A learner behind a filter, which learns from the training rows of each fit."""

from dataclasses import replace
from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints, Schema
from ordframe.data import Attribute, Dataset
from ordframe.data.attribute import DeclaredSchema, named_apart
from ordframe.data.labels import code_column
from ordframe.data.observations import Observations
from ordframe.errors import DataError, UsageError, listing
from ordframe.filter import Filter, new_filter
from ordframe.learner import BaseLearner, fitted_inside
from ordframe.specs import as_learner


class FilteredClassifier(BaseLearner):
    """Filters the training rows for a learner, and changes new rows in the same way.

    Parameters
    ----------
    learner : A spec such as "reptree", or any classifier with `predict_proba`.
    filter : A spec such as "discretize(bins=5)", or a `Filter`.
    decision : As for `FrankHallClassifier`.
    """

    def __init__(
        self,
        learner: Any = "reptree",
        *,
        filter: Any = "supervised-discretize",
        decision: Any = "mode",
    ) -> None:
        self.learner = learner
        self.filter = filter
        self.decision = decision

    def _check_params(self) -> None:
        new_filter(self.filter)

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        self._fit_rows(Observations.of_arrays(X, y, weights, schema))

    def _fit_rows(self, rows: Observations) -> None:
        schema = DeclaredSchema.of(rows.schema)
        columns, place = schema.without_set_aside()
        cells = np.insert(rows.X, place, code_column(rows.y), axis=1)
        data = Dataset(schema.relation, columns, cells, rows.weights, {}, columns[place].name)
        self.filter_, learner = self._parts(rows, data)
        try:
            self.filter_.fit(data)
            kept, groups = self._resampled(data, rows.groups)
            filtered = self.filter_.transform(kept)
        except UsageError as fault:
            if not (names := [each.name for each in schema.set_aside]):
                raise
            raise UsageError(
                f"{fault} Within a model, a filter gets only the features and the class, not "
                f"{listing(names)}. `ordframe convert --filter` works on every column."
            ) from fault
        self.data_columns_, self.class_place_ = columns, place
        self._check_classes(kept, filtered)
        self.filtered_columns_ = filtered.attributes
        inner = replace(Observations.of(filtered), groups=groups)
        self.estimator_ = fitted_inside(learner, inner.usable())

    def _predict_proba(self, X: Floats) -> Floats:
        cells = np.insert(X, self.class_place_, np.nan, axis=1)
        filtered = self.filter_.transform(
            Dataset("new rows", self.data_columns_, cells, np.ones(len(X)))
        )
        if filtered.attributes != self.filtered_columns_:
            raise UsageError(
                f"The filter {self.filter} gave other columns for new rows than for the training "
                "rows. It must settle its columns and labels in _fit."
            )
        return self.estimator_._predict_proba(filtered.X)

    def _parts(self, rows: Observations, data: Dataset) -> tuple[Filter, BaseLearner]:
        """Return the filter and the learner for these rows, which `data` holds too."""
        return new_filter(self.filter), as_learner(self.learner)

    def _resampled(self, data: Dataset, groups: Ints | None) -> tuple[Dataset, Ints | None]:
        """Return the rows to train on, and their groups, which travel with them as a column."""
        if groups is None:
            return self.filter_._resample(data), None
        group = named_apart(Attribute("group", is_group=True), data.attributes)
        cells = np.column_stack([data.values, groups])
        kept = self.filter_._resample(
            replace(data, attributes=[*data.attributes, group], cells=cells)
        )
        return kept.without([group.name]), kept.groups

    def _check_classes(self, before: Dataset, after: Dataset) -> None:
        """Refuse a filter that leaves nothing to learn, or after which the codes mean otherwise."""
        target = self.data_columns_[self.class_place_]
        is_declared_alike = after.target_name == target.name and target in after.attributes
        if not (is_declared_alike and np.array_equal(after.y, before.y)):
            raise UsageError(
                f"The filter {self.filter} changes or removes the class, which a model cannot "
                "follow. Apply it to the file first, with `ordframe convert --filter`."
            )
        if not (after.weights > 0).any():
            raise DataError(f"The filter {self.filter} leaves no row to train on. Loosen it.")
