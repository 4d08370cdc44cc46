"""Class labels, their codes and their order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.validation import column_or_1d

from ordframe.arrays import Ints
from ordframe.data import Attribute, Dataset
from ordframe.data.labels import label_text, matches
from ordframe.errors import DataError, UsageError, listing

DETECT = "detect"
MAX_CLASSES = 1000


@dataclass(frozen=True, eq=False)
class Classes:
    """Each row's class as a position in `labels`, or -1 for a row without one."""

    codes: Ints
    labels: NDArray[Any]
    has_order: bool
    source: Attribute
    may_be_recoded: bool = False
    """Whether the target has the form that scikit-learn's `LabelEncoder` gives it."""
    may_be_continuous: bool = False
    """Whether the labels are merely the values found, which nobody declared as classes."""

    @classmethod
    def declared_in(cls, data: Dataset) -> "Classes":
        """Return the classes of a `Dataset`."""
        return cls(data.y, np.array(data.classes, dtype=object), data.has_order, data.target)

    @classmethod
    def found_in(cls, y: Any) -> "Classes":
        """Code a target. Numbers and ordered Categoricals have an order; text has none."""
        if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
            y = y.iloc[:, 0]
        name = getattr(y, "name", None)
        source = Attribute("class" if name is None else str(name), "nominal")
        if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
            declared = pd.Categorical(y)
            labels = _label_array(declared.categories)
            if declared.ordered or not _are_numbers(labels):
                return cls(declared.codes.astype(np.int64), labels, declared.ordered, source)
        is_coded = isinstance(y, np.ndarray) and y.dtype == np.intp
        if isinstance(y, list | tuple) or pd.api.types.is_extension_array_dtype(y):
            y = np.array(y, dtype=object)  # Any other type would spoil NaN, or whole numbers.
        codes, found = pd.factorize(column_or_1d(y, warn=True), sort=True)
        labels = _label_array(found)
        return cls(codes.astype(np.int64), labels, _are_numbers(labels), source, is_coded, True)

    @property
    def attribute(self) -> Attribute:
        """The target as files and reports declare it."""
        return replace(self.source, labels=_texts(self.labels), has_order=self.has_order)

    def in_order(self, order: Iterable[Any]) -> "Classes":
        """Recode by an order, which must hold every class that has rows and may add others."""
        wanted = _label_array(order)
        places = np.array(matches(_texts(wanted), _texts(self.labels)))
        is_known = ~np.isnan(places)
        known = places[is_known].astype(np.int64)
        strays = np.setdiff1d(self.codes[self.codes >= 0], known)
        if self._are_places_in(wanted) and (len(strays) or not _are_numbers(wanted)):
            return self.in_order(np.argsort(np.argsort(wanted)).tolist())
        if len(strays):
            raise self._mismatch(wanted, self.labels[strays])
        if len(set(known)) < len(known):
            raise UsageError(f"order names a class twice: {_listed(wanted)}. List each once.")
        ranks = np.full(len(self.labels) + 1, -1)
        ranks[known] = np.flatnonzero(is_known)
        labels = wanted.astype(object)
        labels[is_known] = self.labels[known]  # Predictions must equal the target's own values.
        return replace(self, codes=ranks[self.codes], labels=_label_array(labels), has_order=True)

    def places_among(self, labels: Sequence[str]) -> Ints:
        """Return where each class stands among other labels, or -1."""
        return np.nan_to_num(matches(_texts(self.labels), labels), nan=-1).astype(np.int64)

    def refuse_unordered(self) -> None:
        """Refuse classes that have no order, which sorting could only guess."""
        if not self.has_order:
            raise DataError(
                f"The classes {_listed(self.labels)} have no order. List them from lowest to "
                'highest with order=[...] (--order a,b,c in a command), or use order="detect".'
            )

    def refuse_too_many(self) -> None:
        """Refuse more classes than any rating has, since memory grows with their number."""
        if len(self.labels) > MAX_CLASSES:
            raise DataError(
                f"The target has {len(self.labels):,} classes, past the limit of {MAX_CLASSES:,}. "
                "Cut it into fewer, with pandas.cut or --bins N."
            )

    def refuse_fractions(self) -> None:
        """Refuse a target that looks like a measurement."""
        labels = self.labels
        if not (self.may_be_continuous and labels.dtype.kind == "f"):
            return
        if not (np.isfinite(labels) & (labels == labels.round())).all():
            raise DataError(
                f"The target is continuous: {_listed(labels)}. Cut it into classes with "
                "pandas.cut, or make it an ordered Categorical if these are its classes."
            )

    def _are_places_in(self, wanted: NDArray[Any]) -> bool:
        """Whether scikit-learn has replaced each label by its place among the sorted `wanted`.

        Without the last place, a class is missing and there is no telling which.
        """
        return self.may_be_recoded and self.labels[0] >= 0 and self.labels[-1] == len(wanted) - 1

    def _mismatch(self, wanted: NDArray[Any], strays: NDArray[Any]) -> DataError:
        remedy = "List every class in it, as the target spells them."
        if self.may_be_recoded and self.labels[0] == 0:
            remedy = (
                "If these are codes from cross_val_predict, Voting, Stacking or Bagging, list "
                "exactly the classes that the target holds, and give each a row in every fold."
            )
        return DataError(f"The order {_listed(wanted)} leaves out {_listed(strays)}. {remedy}")


def detects(order: object) -> bool:
    """Return whether an `order` parameter asks for detection."""
    return isinstance(order, str) and order == DETECT


def check_order(order: Any) -> None:
    """Refuse an `order` parameter that is not None, "detect" or a list of distinct labels."""
    if order is None or detects(order):
        return
    is_list = isinstance(order, Sequence | np.ndarray | pd.Index | pd.Series)
    if isinstance(order, str) or not is_list or not len(order) or pd.isna(list(order)).any():
        raise UsageError(
            f'order must list the classes from lowest to highest, or be "detect", not {order!r}.'
        )
    labels = pd.Index(_label_array(order))
    if labels.has_duplicates:
        repeated = _listed(labels[labels.duplicated()])
        raise UsageError(f"order names {repeated} twice. List each class once.")


def _label_array(labels: Any) -> NDArray[Any]:
    """Return labels as an array of numbers if they all are, and otherwise of objects."""
    values = list(labels)
    if all(isinstance(value, Real | np.bool_) for value in values):
        return np.array(values)
    if any(isinstance(value, str) for value in values):
        values = _texts(values)
    return np.fromiter(values, dtype=object, count=len(values))


def _texts(labels: Any) -> list[str]:
    return [label_text(label) for label in labels]


def _listed(labels: Any) -> str:
    return listing(_texts(labels))


def _are_numbers(labels: NDArray[Any]) -> bool:
    return labels.dtype.kind in "biuf"
