"""What the built-in filters share: naming columns, and working through them one by one."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

from ordframe.arrays import Floats
from ordframe.data import Attribute, Dataset
from ordframe.data.labels import Coded, label_text
from ordframe.data.weights import with_mean_one
from ordframe.errors import UsageError, excerpt
from ordframe.filter import Filter
from ordframe.runtime.threads import thread_map

Lesson = TypeVar("Lesson")
Result = TypeVar("Result")

_ROWS_WORTH_THREADS = 20_000


def texts_in(given: Any) -> list[str]:
    """Return a parameter that holds one name or several as a list. A spec reads 3 as a number."""
    is_list = isinstance(given, Iterable) and not isinstance(given, str)
    return list(map(label_text, given if is_list else [given]))


def column_named(data: Dataset, name: Any, types: Iterable[str], user: Filter) -> Attribute:
    """Return a column, unless the filter cannot work on its type."""
    attribute = data.attributes[data.index(label_text(name))]
    if attribute.type not in types:
        raise UsageError(
            f"{str(user).partition('(')[0]} needs a {' or '.join(types)} column, and "
            f"{excerpt(attribute.name)} is {attribute.type}. Name another."
        )
    return attribute


def counted_weights(data: Dataset) -> Floats:
    """Return the weights as numbers of rows. Those that are only ratios may well sum to 1."""
    weights = data.weights
    return with_mean_one(weights, weights > 0) if data.has_relative_weights else weights


class PerColumn(Filter, Generic[Lesson]):
    """Learns a lesson from each of some columns, and then changes each by its lesson.

    `columns` names them. By default they are the features of the `usual_types`, so the target,
    IDs and the group column change only if they are named.
    """

    types: ClassVar[tuple[str, ...]]
    usual_types: ClassVar[tuple[str, ...]]

    def __init__(self, columns: Any = None) -> None:
        self.columns = columns

    @abstractmethod
    def _learn(self, attribute: Attribute, values: Floats, data: Dataset) -> Lesson:
        """Return what must be known of a training column."""

    @abstractmethod
    def _change(
        self, attribute: Attribute, values: Floats, lesson: Lesson, data: Dataset
    ) -> Floats | list[Coded]:
        """Return a column's new values, or the columns that take its place."""

    def _usual_columns(self, data: Dataset) -> list[Attribute]:
        return [each for each in data.features if each.type in self.usual_types]

    def _fit(self, data: Dataset) -> None:
        if self.columns is None:
            chosen = self._usual_columns(data)
        else:
            chosen = [column_named(data, name, self.types, self) for name in texts_in(self.columns)]
        names = [each.name for each in chosen]
        self.lessons_ = _by_name(data, names, partial(self._learn, data=data))

    def _transform(self, data: Dataset) -> Dataset:
        def change(attribute: Attribute, values: Floats) -> Floats | list[Coded]:
            return self._change(attribute, values, self.lessons_[attribute.name], data)

        return data.with_columns(_by_name(data, list(self.lessons_), change))


def _by_name(
    data: Dataset, names: list[str], work: Callable[[Attribute, Floats], Result]
) -> dict[str, Result]:
    def on_column(name: str) -> Result:
        return work(data.attributes[data.index(name)], data.values_in(name))

    # Asking for the values lays them out now, and not once in each thread.
    is_large = len(data.values) > _ROWS_WORTH_THREADS
    return dict(zip(names, thread_map(on_column, names, worthwhile=is_large), strict=True))
