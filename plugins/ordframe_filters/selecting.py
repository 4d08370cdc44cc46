"""Filters that drop or move whole columns."""

from typing import Any

from ordframe.data import Dataset
from ordframe.filter import Filter
from ordframe.parameters import check_flag
from ordframe_filters.per_column import texts_in


class Remove(Filter):
    """Drops the named columns. With `invert` it keeps only them, the target and the groups."""

    def __init__(self, columns: Any, invert: bool = False) -> None:
        self.columns = columns
        self.invert = invert

    def _check_params(self) -> None:
        check_flag("invert", self.invert)

    def _fit(self, data: Dataset) -> None:
        names = texts_in(self.columns)
        if self.invert:
            groups = [each.name for each in data.attributes if each.is_group]
            kept = data.with_rows(slice(0)).select([*names, *groups, str(data.target_name)])
        else:
            kept = data.with_rows(slice(0)).without(names)
        self.kept_ = [each.name for each in kept.attributes]

    def _transform(self, data: Dataset) -> Dataset:
        return data.select(self.kept_)


class Reorder(Filter):
    """Puts the named columns first, in that order. The others follow."""

    def __init__(self, columns: Any) -> None:
        self.columns = columns

    def _transform(self, data: Dataset) -> Dataset:
        return data.select([*texts_in(self.columns), *(each.name for each in data.attributes)])
