"""Filters that drop or move whole columns."""

from dataclasses import replace
from typing import Any

from ordframe.data import Dataset
from ordframe.filter import Filter
from ordframe.parameters import check_flag
from ordframe_filters.per_column import texts_in


class Remove(Filter):
    """Drops the named columns."""

    def __init__(self, columns: Any) -> None:
        self.columns = columns

    def _transform(self, data: Dataset) -> Dataset:
        return data.without(texts_in(self.columns))


class Select(Filter):
    """Keeps the named columns in that order, and with `keep_target` the groups and the target."""

    def __init__(self, columns: Any, keep_target: bool = True) -> None:
        self.columns = columns
        self.keep_target = keep_target

    def _check_params(self) -> None:
        check_flag("keep_target", self.keep_target)

    def _transform(self, data: Dataset) -> Dataset:
        names = texts_in(self.columns)
        if self.keep_target:
            names += [each.name for each in data.attributes if each.is_group]
            names.append(data.attributes[data.target_index].name)
        elif data.target_index not in map(data.index, names):
            data = replace(data, target_name=None)
        return data.select(names)


class Reorder(Filter):
    """Puts the named columns first, in that order. The others follow."""

    def __init__(self, columns: Any) -> None:
        self.columns = columns

    def _transform(self, data: Dataset) -> Dataset:
        return data.select([*texts_in(self.columns), *(each.name for each in data.attributes)])
