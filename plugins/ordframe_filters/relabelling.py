"""Filters that change the labels of one nominal column."""

from dataclasses import replace
from typing import Any

from ordframe.data import Attribute, Dataset
from ordframe.data.classes import Classes
from ordframe.data.labels import label_text, places_in, recoded_as, whole_codes
from ordframe.errors import UsageError, excerpt, listing
from ordframe.filter import Filter
from ordframe.parameters import check_flag
from ordframe_filters.per_column import column_named, texts_in


def labels_named(attribute: Attribute, given: Any) -> list[str]:
    """Return labels as a column spells them, unless it lacks one."""
    names = texts_in(given)
    places = places_in(names, attribute.labels).tolist()
    if unknown := [name for name, place in zip(names, places, strict=True) if place < 0]:
        raise UsageError(
            f"{excerpt(attribute.name)} has no label {listing(unknown)}. "
            f"Its labels are {listing(attribute.labels)}."
        )
    return [attribute.labels[place] for place in places]


def relabelled(
    data: Dataset, attribute: Attribute, labels: list[str], renamed: list[str] | None = None
) -> Dataset:
    """Declare other labels. Each row keeps its label, or its `renamed` one, if that is declared."""
    declared = replace(attribute, labels=labels, cuts=None)
    codes = recoded_as(declared, data.values_in(attribute.name), renamed or attribute.labels)
    return data.with_columns({attribute.name: [(declared, codes)]})


class MergeManyValues(Filter):
    """Makes one label of several. It takes the place of the first, or stands `at_end`."""

    def __init__(
        self, column: Any, labels: Any, name: Any = "merged", at_end: bool = False
    ) -> None:
        self.column = column
        self.labels = labels
        self.name = name
        self.at_end = at_end

    def _check_params(self) -> None:
        check_flag("at_end", self.at_end)

    def _transform(self, data: Dataset) -> Dataset:
        attribute = column_named(data, self.column, ["nominal"], self)
        merged, name = labels_named(attribute, self.labels), label_text(self.name)
        if data.is_ordered(attribute) and not self.at_end:  # Only neighbours keep the order true.
            ranks = Classes(attribute, whole_codes(data.values_in(attribute.name)))
            return data.with_columns({attribute.name: [ranks.merged(merged, name).column]})
        renamed = [name if label in merged else label for label in attribute.labels]
        labels = list(dict.fromkeys(renamed))
        if self.at_end:
            labels.sort(key=lambda label: label == name)
        return relabelled(data, attribute, labels, renamed)


class SwapValues(Filter):
    """Exchanges the places of two labels in a column's order. Each row keeps its label."""

    def __init__(self, column: Any, first: Any, second: Any) -> None:
        self.column = column
        self.first = first
        self.second = second

    def _transform(self, data: Dataset) -> Dataset:
        attribute = column_named(data, self.column, ["nominal"], self)
        first, second = labels_named(attribute, [self.first, self.second])
        other = {first: second, second: first}
        return relabelled(data, attribute, [other.get(each, each) for each in attribute.labels])
