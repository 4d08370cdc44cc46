"""How a plugin says what one of Weka's filters means, and the reading of a filter's flags."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ordframe.data import Attribute
from ordframe.errors import UsageError, excerpt
from ordframe.filter import Filter
from ordframe.registry import weka_classes
from ordframe.weka.classes import ending_like, short_name
from ordframe.weka.declarations import WekaClass, declared
from ordframe.weka.flags import Flags, column_at, columns_in
from ordframe.weka.numbers import java_double

Value = TypeVar("Value")

ALL = "first-last"


class Options:
    """Takes a filter's flags, and lists them as Weka does in the name of the filtered relation.

    Take them in the order of that list.
    """

    def __init__(self, class_name: str, flags: Flags) -> None:
        self.class_name, self.flags = class_name, flags
        self.words: list[str] = []

    def switch(self, flag: str) -> bool:
        is_given = self.flags.switch(flag)
        self.words += [flag] * is_given
        return is_given

    def text(self, flag: str, default: str) -> str:
        value = _or_else(self.flags.text(flag), default)
        self.words += [flag, value] if value else []
        return value

    def integer(self, flag: str, default: int) -> int:
        value = _or_else(self.flags.integer(flag), default)
        self.words += [flag, str(value)]
        return value

    def number(self, flag: str, default: float) -> float:
        value = _or_else(self.flags.number(flag), default)
        self.words += [flag, java_double(value)]
        return value

    def refuse(self, advice: str, *flags: str) -> None:
        """Stop at any of these flags, which Weka has and ordframe lacks."""
        self.flags.refuse(short_name(self.class_name), dict.fromkeys(flags, advice))


def _or_else(value: Value | None, default: Value) -> Value:
    return default if value is None else value


@dataclass(frozen=True)
class Columns:
    """A table's columns as Weka numbers them: all of them, wherever the class stands."""

    attributes: Sequence[Attribute]
    target: Attribute | None
    """None if no class was named with `-c`."""
    withheld: Collection[Attribute] = ()
    """Those that count in the numbering, but that a filter within a model does not get."""

    def at(self, word: str, flag: str = "-C") -> Attribute:
        """Return the one column that a flag names."""
        return self.attributes[column_at(word, len(self.attributes), flag)]

    def within(self, ranges: str, invert: bool = False) -> list[Attribute]:
        """Return the columns in the ranges of `-R`, or with `invert` the others, in file order."""
        named = set(columns_in(ranges, len(self.attributes), "-R") if ranges else ())
        return [each for at, each in enumerate(self.attributes) if (at in named) != invert]

    def names(self, chosen: Sequence[Attribute], *types: str) -> list[str]:
        """Return the names of those chosen columns that the filter gets, and of these types."""
        given = [each for each in chosen if each not in self.withheld]
        return [each.name for each in given if not types or each.type in types]

    def names_but_class(self, chosen: Sequence[Attribute], *types: str) -> list[str]:
        return self.names([each for each in chosen if each != self.target], *types)

    def require_nominal_class(self, owner: str) -> None:
        if self.target is None:
            raise UsageError(f"{owner} needs a class. Name it with -c, as in -c last.")
        if self.target.type != "nominal":
            raise UsageError(
                f"{owner} needs a nominal class, and {excerpt(self.target.name)} is "
                f"{self.target.type}. Choose another with -c, or discretize it first."
            )


class WekaFilter(WekaClass, ABC):
    """One of Weka's filters: how its flags and a table's columns make a `Filter`."""

    resamples_second_file: bool = False
    """Whether the rows of a batch's second file are dropped as those of the first are."""
    is_reseeded: bool = False
    """Whether FilteredClassifier gives it a seed, in the place of `-S` and its filter's `seed`."""

    def __init__(self, options: Options) -> None:
        """Take this class's flags. Any that are left over are reported to the user."""
        self.options = options

    @abstractmethod
    def filter_for(self, columns: Columns) -> Filter:
        """Return the filter, not yet fitted, that does what the flags ask of these columns."""

    def relation_after(self, relation: str) -> str:
        """Return the name that Weka gives to a filtered relation."""
        return f"{relation}-{self.options.class_name}{''.join(self.options.words)}"


def is_filter(words: Sequence[str]) -> bool:
    """Whether a command line is that of a filter, supported or not."""
    name, *flags = words
    if found := ending_like(name, weka_classes.names()):
        return issubclass(weka_classes.get(found), WekaFilter)
    if {"filters", "supervised", "unsupervised"}.intersection(name.split(".")):
        return True
    return "-i" in flags and not {"-t", "-l"}.intersection(flags)


def read_filter(name: str, flags: Flags) -> WekaFilter:
    """Take all the flags that are left, for the filter `name`."""
    options = Options(_full_name(name), flags)
    options.refuse("There is no debugging output; leave it out.", "-output-debug-info")
    declaration: WekaFilter = weka_classes.get(options.class_name)(options)
    options.switch("-do-not-check-capabilities")  # It changes no result in Weka.
    flags.finish(short_name(options.class_name))
    return declaration


def _full_name(name: str) -> str:
    found = [full for full in weka_classes.names() if ending_like(name, [full])]
    found = [full for full in found if issubclass(weka_classes.get(full), WekaFilter)]
    if len(found) > 1:
        raise UsageError(f"{name} may mean {' or '.join(found)}. Name one in full.")
    if not found:  # No filter is suggested, since a similar name may do something else.
        supported = [full for full, cls in declared().items() if issubclass(cls, WekaFilter)]
        listed = ", ".join(full.removeprefix("weka.filters.") for full in supported)
        raise UsageError(f"The filter {name!r} is not supported. Supported filters: {listed}.")
    return found[0]
