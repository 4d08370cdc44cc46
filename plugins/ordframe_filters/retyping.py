"""Filters that give columns another type."""

from typing import Any

import numpy as np

from ordframe.arrays import Floats
from ordframe.data import Attribute, Dataset
from ordframe.data.dates import DateFormat
from ordframe.data.labels import Coded, number_text, recoded_as, whole_codes
from ordframe.data.limits import check_cells
from ordframe.errors import DataError, UsageError, excerpt, listing
from ordframe.parameters import check_flag, check_whole
from ordframe.weka.flags import MOST_DECIMALS
from ordframe.weka.numbers import trimmed
from ordframe_filters.per_column import PerColumn


class NumericToNominal(PerColumn[list[str]]):
    """Makes a label of each training value, perhaps rounded. Other values become missing."""

    types, usual_types = ("numeric", "date"), ("numeric",)

    def __init__(self, columns: Any = None, decimals: int | None = None) -> None:
        self.columns = columns
        self.decimals = decimals

    def _check_params(self) -> None:
        check_whole("decimals", self.decimals, 0, or_none=True, highest=MOST_DECIMALS)

    def _learn(self, attribute: Attribute, values: Floats, data: Dataset) -> list[str]:
        return list(dict.fromkeys(self._texts(attribute, _distinct(values))))

    def _change(
        self, attribute: Attribute, values: Floats, lesson: list[str], data: Dataset
    ) -> list[Coded]:
        distinct = _distinct(values)
        codes = np.where(np.isnan(values), np.nan, np.searchsorted(distinct, values))
        nominal = Attribute(attribute.name, "nominal", lesson, attribute.weight)
        return [(nominal, recoded_as(nominal, codes, self._texts(attribute, distinct)))]

    def _texts(self, attribute: Attribute, values: Floats) -> list[str]:
        if attribute.type == "date":
            return list(map(DateFormat(attribute.date_format).format, values.tolist()))
        if self.decimals is None:
            return list(map(number_text, values.tolist()))
        return [trimmed(value, self.decimals) for value in values.tolist()]


def _distinct(values: Floats) -> Floats:
    return np.unique(values[~np.isnan(values)]) + 0.0  # Adding 0 turns -0 into 0.


class StringToNominal(PerColumn[list[str]]):
    """Makes a label of each training text, in order of appearance. Other texts become missing."""

    types = usual_types = ("string",)

    def _usual_columns(self, data: Dataset) -> list[Attribute]:
        others = [each for each in data.attributes if each.name != data.target_name]
        texts = [each for each in others if each.type == "string"]
        if chosen := [each for each in texts if not (each.is_id or each.is_group)]:
            return chosen
        raise UsageError("string-to-nominal finds no free text that is not an ID. Name columns.")

    def _learn(self, attribute: Attribute, values: Floats, data: Dataset) -> list[str]:
        texts, codes = data.contents_of(attribute), whole_codes(values).tolist()
        return [texts[code] for code in dict.fromkeys(codes) if code >= 0]

    def _change(
        self, attribute: Attribute, values: Floats, lesson: list[str], data: Dataset
    ) -> list[Coded]:
        if attribute.type not in ("string", "nominal") and not np.isnan(values).all():
            raise DataError(
                f"The column {excerpt(attribute.name)} held text in training, but is "
                f"{attribute.type} here. Read it as text, with --nominal."
            )
        nominal = Attribute(attribute.name, "nominal", lesson, attribute.weight, has_order=False)
        return [(nominal, recoded_as(nominal, values, data.contents_of(attribute)))]


class NominalToBinary(PerColumn[None]):
    """Makes a 0/1 column of each label. Two labels share one column, unless `every_label`."""

    types = usual_types = ("nominal",)

    def __init__(
        self, columns: Any = None, every_label: bool = False, nominal: bool = False
    ) -> None:
        self.columns = columns
        self.every_label = every_label
        self.nominal = nominal

    def _check_params(self) -> None:
        check_flag("every_label", self.every_label)
        check_flag("nominal", self.nominal)

    def _learn(self, attribute: Attribute, values: Floats, data: Dataset) -> None:
        """The declared labels settle everything."""

    def _transform(self, data: Dataset) -> Dataset:
        n_labels = sum(len(each.labels) for each in data.attributes if each.name in self.lessons_)
        check_cells(len(data), n_labels)
        return super()._transform(data)

    def _change(
        self, attribute: Attribute, values: Floats, lesson: None, data: Dataset
    ) -> list[Coded]:
        name, labels, weight = attribute.name, attribute.labels, attribute.weight
        if len(labels) <= 2 and not self.every_label:
            single = f"{name}={labels[1]}" if len(labels) == 2 else name
            return [(attribute if self.nominal else Attribute(single, weight=weight), values)]
        return [
            (
                Attribute(f"{name}={label}", "nominal", ["f", "t"], weight)
                if self.nominal
                else Attribute(f"{name}={label}", weight=weight),
                np.where(np.isnan(values), np.nan, values == code),
            )
            for code, label in enumerate(labels)
        ]


class OrdinalToNumeric(PerColumn[None]):
    """Replaces each label by its place in the declared order, from 0."""

    types = usual_types = ("nominal",)

    def _learn(self, attribute: Attribute, values: Floats, data: Dataset) -> None:
        if not attribute.has_order:
            raise UsageError(
                f"The labels of {excerpt(attribute.name)} ({listing(attribute.labels)}) have no "
                "order to number them by. Give it with --ranked NAME=A,B,C, or name other columns."
            )

    def _change(
        self, attribute: Attribute, values: Floats, lesson: None, data: Dataset
    ) -> list[Coded]:
        return [(Attribute(attribute.name, weight=attribute.weight), values)]
