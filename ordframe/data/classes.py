"""What the classes are, and in which order. Every entry point asks here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set, Sized
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ordframe.arrays import Floats, Ints
from ordframe.data.attribute import Attribute
from ordframe.data.labels import (
    MISSING_TEXT,
    Coded,
    categories_as_labels,
    code_column,
    folded,
    label_text,
    number_in,
    numbers_as_labels,
    places_in,
    texts_as_labels,
    whole_codes,
)
from ordframe.errors import DataError, UsageError, excerpt, listing

DETECT = "detect"
"""The `order` that asks for the order to be found in the training rows."""
MAX_CLASSES = 1000
MAX_UNDECLARED_CLASSES = 30
_ALWAYS_FEW = 10
_MOST_FRACTIONAL_STEPS = 20  # As from 0 to 10 in halves.
_MARK = "ordframe classes"


@dataclass(frozen=True, eq=False)
class Classes:
    """Each row's class, as a position among the labels of a nominal attribute."""

    attribute: Attribute
    codes: Ints
    """-1 for a row without a class."""
    own_values: NDArray[Any] | None = None
    """The labels as the user gave them, such as numbers, if they did not come from a table."""

    @classmethod
    def of_column(
        cls, attribute: Attribute, column: Floats, texts: Sequence[str], listed: Sequence[object]
    ) -> Self:
        """Return a table's column as classes, or say why it cannot be a set of classes."""
        target = f"The target {excerpt(attribute.name)}"
        if attribute.type in ("date", "relational"):
            raise DataError(
                f"{target} is a {attribute.type} column. Name the classes with --target."
            )
        if attribute.type != "nominal":
            known = column[~np.isnan(column)]
            distinct = np.unique(known)
            if attribute.type == "numeric":
                if not listed:
                    _check_numbers(attribute.name, distinct, len(known), _most_classes(len(known)))
                attribute, column = numbers_as_labels(attribute, column)
            elif listed or len(distinct) <= max(MAX_UNDECLARED_CLASSES, len(known) // 2):
                attribute, column = texts_as_labels(attribute, column, texts)
            else:
                raise DataError(
                    f"{target} is free text or an ID, with {len(distinct):,} different values. "
                    "Name the column of classes with --target."
                )
        if not listed:
            _check_far_off(attribute)
        return cls(attribute, whole_codes(column))

    @classmethod
    def of(cls, y: Any, listed: Sequence[object] = ()) -> Self:
        """Return the classes of a list, an array or a Series, by the same rules as a column's."""
        from ordframe.data.frames import factorize

        name, codes, values, is_ordered = factorize(y)
        texts, places = list(map(label_text, values)), np.arange(len(values), dtype=np.float64)
        if is_ordered is not None:
            attribute, places = categories_as_labels(name, places, texts, is_ordered)
        else:
            if _are_numbers(values) and not listed:
                distinct = np.sort(np.array(values, dtype=np.float64))
                _check_numbers(
                    name, distinct, int(np.count_nonzero(codes >= 0)), most_whole=len(distinct)
                )
            places[_missing_texts(texts, list(map(label_text, listed)))] = np.nan
            attribute, places = texts_as_labels(Attribute(name), places, texts)
        value_of = dict(zip(texts, values, strict=True))
        own_values = _label_array(value_of[label] for label in attribute.labels)
        return cls(attribute, np.append(whole_codes(places), -1)[codes], own_values)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def labels(self) -> list[str]:
        """The classes as text; lowest first if `has_order`."""
        return self.attribute.labels

    @property
    def values(self) -> NDArray[Any]:
        """The classes as predictions give them."""
        return np.array(self.labels, dtype=object) if self.own_values is None else self.own_values

    @property
    def has_order(self) -> bool:
        return self.attribute.has_order

    @property
    def column(self) -> Coded:
        """The classes as a table holds them."""
        return self.attribute, code_column(self.codes)

    def places_of(self, labels: Iterable[object]) -> Ints:
        """Return each label's code, or -1. The number 1 matches "1", and "Low" matches "low"."""
        return places_in(list(map(label_text, labels)), self.labels)

    def used(self) -> Ints:
        """Return the codes that have rows."""
        has_rows = np.zeros(len(self) + 1, dtype=bool)  # The last place takes the -1.
        has_rows[self.codes] = True
        return np.flatnonzero(has_rows[:-1])

    def in_order(self, order: Iterable[Any]) -> Self:
        """Recode by an order, which must list every class that has rows and may add others."""
        listed = list(order)
        places = self.places_of(listed)
        texts = list(map(label_text, listed))
        # A class that one label spells exactly is not also a near match for another.
        spelled = set(texts)
        for rank, place in enumerate(places.tolist()):
            if place >= 0 and texts[rank] != self.labels[place] in spelled:
                places[rank] = -1
        labels = [
            text if at < 0 else self.labels[at] for text, at in zip(texts, places, strict=True)
        ]
        self._check_listing(labels)
        ranks = np.full(len(self) + 1, -1)
        ranks[places[places >= 0]] = np.flatnonzero(places >= 0)
        own = self.own_values
        if own is not None:  # Predictions must equal the target's own values.
            pairs = zip(listed, places, strict=True)
            own = _label_array(value if at < 0 else own[at] for value, at in pairs)
        attribute = replace(self.attribute, labels=labels, has_order=True, far_off=[])
        return type(self)(attribute, ranks[self.codes], own)

    def require_order(self) -> None:
        """Refuse classes that have no order, which sorting could only guess."""
        _check_far_off(self.attribute)
        if not self.has_order:
            raise DataError(
                f"The classes {listing(self.labels)} have no order. List them from lowest to "
                'highest with order=[...] (--order a,b,c in a command), or use order="detect".'
            )

    def merged(self, group: Iterable[object], name: str | None) -> Self:
        """Return the classes with the neighbours in `group` made one."""
        if not self.has_order:
            raise UsageError("Only classes with an order have neighbours. Give it with --order.")
        labels, named = self.labels, list(map(label_text, group))
        places = self.places_of(named)
        if unknown := [label for label, at in zip(named, places, strict=True) if at < 0]:
            raise UsageError(f"Cannot merge {listing(unknown)}: the classes are {listing(labels)}.")
        if len(set(places)) < 2:
            raise UsageError("A merge needs at least two classes, as in --merge 1,2,3.")
        first, last = places.min(), places.max()
        if between := [labels[at] for at in range(first, last) if at not in places]:
            raise UsageError(
                "Only neighbouring classes can be merged. "
                f"Add {listing(between)} to {listing(named)}."
            )
        label = name or f"{labels[first]}-{labels[last]}"
        fewer = [*labels[:first], label, *labels[last + 1 :]]
        if fewer.count(label) > 1:
            raise UsageError(
                f"There is a class {excerpt(label)} already. Give the merge another name."
            )
        codes = np.minimum(self.codes, first) + np.maximum(self.codes - last, 0)
        return type(self)(replace(self.attribute, labels=fewer, cuts=None), codes)

    def marked_codes(self) -> Ints:
        """Return the codes with their labels in the dtype's metadata, which indexing preserves.

        That tells them from the codes that scikit-learn makes, which follow the alphabet.
        """
        return self.codes.view(np.dtype(np.int64, metadata={_MARK: self.labels}))

    def _check_listing(self, order: list[str]) -> None:
        if repeated := [label for label, count in Counter(order).items() if count > 1]:
            raise UsageError(f"The order names {listing(repeated)} twice. Name each label once.")
        listed, known = set(order), set(self.labels)
        used = [self.labels[code] for code in self.used()]
        if left_out := [label for label in used if label not in listed]:
            strangers = [label for label in order if label not in known]
            also = f" and names {listing(strangers)}, which it does not hold" if strangers else ""
            raise DataError(
                f"The order of {excerpt(self.attribute.name)} leaves out "
                f"{listing(left_out)}{also}. Put {listing(used)} in order, lowest first, with "
                "commas between them."
            )


def marked_labels(y: Any) -> list[str] | None:
    """Return the labels that codes stand for, if the codes come from `Dataset.y`."""
    labels: list[str] | None = (getattr(getattr(y, "dtype", None), "metadata", None) or {}).get(
        _MARK
    )
    return labels


def detects(order: object) -> bool:
    """Return whether an `order` parameter asks for detection."""
    return isinstance(order, str) and order == DETECT


def listed_in(order: Any) -> list[Any]:
    """Check an `order` parameter, and return the classes that it lists, if any."""
    if order is None or detects(order):
        return []
    is_list = isinstance(order, Sized) and not isinstance(order, str | Set | Mapping)
    listed = list(order) if is_list else []
    if not listed or any(each is None or (each == each) is False for each in listed):
        raise UsageError(
            f'order must list the classes from lowest to highest, or be "detect", not {order!r}.'
        )
    return listed


def lookalike_notes(attribute: Attribute) -> list[str]:
    """Point out declared classes that differ only by case or spacing."""
    groups = defaultdict(list)
    for label in attribute.labels:
        groups[folded(label)].append(label)
    return [
        f"The classes {listing(group)} differ only by case or spacing, and are kept apart."
        for group in groups.values()
        if len(group) > 1
    ]


def _most_classes(n_rows: int) -> int:
    """Return how many different numbers in a table's column can pass for classes.

    Twelve prices in twelve rows are not twelve classes.
    """
    return min(MAX_UNDECLARED_CLASSES, max(_ALWAYS_FEW, n_rows // 2))


def _check_numbers(name: str, distinct: Floats, n_rows: int, most_whole: int) -> None:
    """Refuse sorted, distinct numbers that look like measurements and not like classes."""
    if np.isfinite(distinct).all():
        if (distinct == distinct.round()).all():
            if len(distinct) <= most_whole:
                return
        elif 2 * len(distinct) <= n_rows and _are_evenly_spaced(distinct):
            return
    is_few = len(distinct) <= _most_classes(n_rows)
    raise DataError(
        f"The target {excerpt(name)} is continuous, with {len(distinct):,} different values. Cut "
        "it into classes with --bins N (in Python, pandas.cut), "
        f"{'list the values as classes with --order, ' * is_few}"
        "or name another column with --target."
    )


def _check_far_off(attribute: Attribute) -> None:
    """Ask whether a class such as 99 is a rank or a code for no answer."""
    if far_off := attribute.far_off:
        scale = [label for label in attribute.labels if label not in far_off]
        raise DataError(
            f"In {excerpt(attribute.name)}, {listing(far_off)} lies far off the scale from "
            f"{excerpt(scale[0])} to {excerpt(scale[-1])}. If it stands for no answer, name it "
            "with --missing. If it is a class, list all the classes with --order (in Python, "
            "missing= and order=)."
        )


def _are_evenly_spaced(distinct: Floats) -> bool:
    """Whether numbers lie on a short, even scale, as half stars do. Steps may go unused."""
    steps = (distinct - distinct[0]) / np.diff(distinct).min(initial=np.inf)
    return bool(round(steps[-1]) <= _MOST_FRACTIONAL_STEPS and np.allclose(steps, steps.round()))


def _missing_texts(texts: Sequence[str], listed: Sequence[str]) -> list[int]:
    """Return where the texts are that mean no class: blank ones, and "?" or "NA" among numbers."""
    is_among_numbers = {number_in(text) is None for text in texts if text not in MISSING_TEXT} == {
        False
    }
    markers = set(MISSING_TEXT if is_among_numbers else [""]) - set(listed)
    return [at for at, text in enumerate(texts) if text.strip() in markers]


def _are_numbers(values: Iterable[object]) -> bool:
    return all(isinstance(value, Real | np.bool_) for value in values)


def _label_array(labels: Iterable[object]) -> NDArray[Any]:
    """Return labels as an array of numbers if they all are, and otherwise of objects."""
    values = list(labels)
    if _are_numbers(values):
        return np.array(values)
    if any(isinstance(value, str) for value in values):
        values = [label_text(value) for value in values]
    return np.fromiter(values, dtype=object, count=len(values))
