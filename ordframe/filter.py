"""The interface that every filter implements."""

from abc import ABC, abstractmethod
from copy import deepcopy
from typing import Any, Self

from ordframe import registry
from ordframe.data import Dataset
from ordframe.data.alignment import with_same_columns
from ordframe.errors import UsageError
from ordframe.parameters import format_call


class Filter(ABC):
    """A change to data that is learned from one `Dataset`, and can be applied to another.

    Write `_transform`. The other private methods are optional. Keep each parameter of `__init__`
    in an attribute of the same name.
    """

    def fit(self, data: Dataset) -> Self:
        """Learn from training rows."""
        self._check_params()
        vars(self).pop("attributes_", None)  # A fit that fails must not leave half a filter.
        target = data.attributes[data.target_index].name
        self._fit(data.with_target(target))
        self.attributes_, self.target_name_ = list(data.attributes), target
        return self

    def transform(self, data: Dataset, *, resample: bool = False) -> Dataset:
        """Return all the rows, changed as was learned. Columns and labels are matched by name.

        With `resample`, the rows are first dropped, shuffled or weighted as training rows are.
        """
        if not hasattr(self, "attributes_"):
            raise UsageError(f"The filter {self} has learned nothing yet. Call fit first.")
        data = with_same_columns(data, self.attributes_, self.target_name_)
        if resample:
            data = self._resample(data)
        changed = self._transform(data)
        if not isinstance(changed, Dataset) or len(changed) != len(data):
            raise UsageError(
                f"_transform of the filter {self} must return a Dataset with all of its rows. "
                "Drop or add rows in _resample."
            )
        return changed

    def fit_transform(self, data: Dataset) -> Dataset:
        """Learn from training rows, and return them resampled and changed."""
        return self.fit(data).transform(data, resample=True)

    def get_parameters(self) -> dict[str, Any]:
        """Return the arguments that the filter was made with."""
        return {name: getattr(self, name) for name in registry.parameters_of(type(self))}

    def __repr__(self) -> str:
        cls, given = type(self), vars(self)
        changed = {
            name: given[name]
            for name, parameter in registry.parameters_of(cls).items()
            if name in given and repr(given[name]) != repr(parameter.default)
        }
        return format_call(registry.filters.name_of(cls) or cls.__name__, changed)

    def _check_params(self) -> None:  # noqa: B027
        """Raise `UsageError` for a bad parameter."""

    def _fit(self, data: Dataset) -> None:  # noqa: B027
        """Learn from the training rows, and keep the result in attributes that end in `_`."""

    def _resample(self, data: Dataset) -> Dataset:
        """Drop, shuffle or weight training rows. Rows that are to be predicted never come here."""
        return data

    @abstractmethod
    def _transform(self, data: Dataset) -> Dataset:
        """Return the same rows, in the same order, with new columns or values.

        `data` has the columns that `_fit` saw, but its target may be missing throughout.
        """


def new_filter(spec: Any) -> Filter:
    """Return a checked filter from a spec such as "discretize(bins=5)", or a copy of a filter."""
    if not isinstance(spec, str | Filter):
        raise UsageError(
            f'A filter is a spec such as "discretize(bins=5)" or an instance of Filter, not '
            f"{spec!r}. For several filters, nest the wrapper: filtered(...):filtered(...):j48."
        )
    made: Filter = registry.filters.create(spec) if isinstance(spec, str) else deepcopy(spec)
    made._check_params()
    return made
