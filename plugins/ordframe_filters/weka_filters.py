"""What the flags of Weka's filters mean here."""

from collections.abc import Sequence
from typing import Any

from ordframe.data import Attribute
from ordframe.errors import UsageError, excerpt
from ordframe.filter import Filter
from ordframe.weka.filters import ALL, Columns, Options, WekaFilter
from ordframe.weka.flags import column_at, columns_in, stretches_in
from ordframe_filters import discretizing, numbers, relabelling, retyping, rows, selecting

_NUMBERS = ("numeric", "date")
_UNSET_CLASS = "-unset-class-temporarily"
_SPREAD = "-spread-attribute-weight"
_SAME_WEIGHT = "Each new attribute has the weight of the old one; leave it out."


class Remove(WekaFilter):
    """Drops columns.

    -R RANGE              the columns (none)
    -V                    keep them instead, in that order
    """

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.invert, self.ranges = options.switch("-V"), options.text("-R", "")

    def filter_for(self, columns: Columns) -> Filter:
        if not (self.invert and self.ranges):
            return _selection(columns, columns.within(self.ranges, not self.invert))
        stretches = stretches_in(self.ranges, len(columns.attributes), "-R")
        places = [at for stretch in stretches for at in sorted(stretch)]
        return _selection(columns, [columns.attributes[at] for at in places])


class Reorder(WekaFilter):
    """Moves columns.

    -R RANGE              the columns to keep, in their new order (first-last)
    """

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.ranges = options.text("-R", ALL)

    def filter_for(self, columns: Columns) -> Filter:
        stretches = stretches_in(self.ranges, len(columns.attributes), "-R")
        return _selection(columns, [columns.attributes[at] for each in stretches for at in each])


def _selection(columns: Columns, kept: list[Attribute]) -> Filter:
    names = columns.names(kept)
    if len(set(names)) < len(names):
        raise UsageError("-R names a column twice, and copies are not supported. Name each once.")
    if not names:
        raise UsageError("-R leaves no column. Keep at least one.")
    return selecting.Select(names, keep_target=False)


class _ChangesFeatures(WekaFilter):
    """Leaves the class alone, unless told otherwise."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.changes_class = options.switch(_UNSET_CLASS)

    def _names(self, columns: Columns, chosen: Sequence[Attribute], *types: str) -> list[str]:
        names = columns.names if self.changes_class else columns.names_but_class
        return names(chosen, *types)


class Discretize(_ChangesFeatures):
    """Bins of equal width or frequency.

    -B N                  bins (10)
    -F                    of equal frequency, not width
    -R RANGE, -V          the columns (first-last), or all the others
    -D                    a column of two labels for each cut
    -Y                    label the bins by number
    -precision N          decimals in the labels (6)
    -unset-class-temporarily
    """

    def __init__(self, options: Options) -> None:
        options.refuse("Give the number of bins with -B.", "-O")
        options.refuse(_SAME_WEIGHT, _SPREAD)
        self.params: dict[str, Any] = {
            "binary": options.switch("-D"),
            "numbered": options.switch("-Y"),
            "binning": "frequency" if options.switch("-F") else "width",
        }
        self.invert, self.params["bins"] = options.switch("-V"), options.integer("-B", 10)
        if options.number("-M", -1) > 0:
            raise UsageError("Discretize -M is not supported. Give the number of bins with -B.")
        self.ranges = options.text("-R", ALL)
        self.params["decimals"] = options.integer("-precision", 6)
        super().__init__(options)

    def filter_for(self, columns: Columns) -> Filter:
        names = self._names(columns, columns.within(self.ranges, self.invert), *_NUMBERS)
        return discretizing.Discretize(names, **self.params)


class SupervisedDiscretize(WekaFilter):
    """Fayyad and Irani's bins.

    -R RANGE, -V          the columns (first-last), or all the others
    -E                    the better encoding of a cut
    -D, -Y, -precision N  as for the unsupervised Discretize
    """

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        options.refuse("Fayyad and Irani's criterion is the only one; leave it out.", "-K")
        options.refuse(_SAME_WEIGHT, _SPREAD)
        self.params: dict[str, Any] = {
            "binary": options.switch("-D"),
            "numbered": options.switch("-Y"),
            "better_encoding": options.switch("-E"),
        }
        self.invert, self.ranges = options.switch("-V"), options.text("-R", ALL)
        self.params["decimals"] = options.integer("-precision", 6)

    def filter_for(self, columns: Columns) -> Filter:
        columns.require_nominal_class("The supervised Discretize")
        names = columns.names(columns.within(self.ranges, self.invert), *_NUMBERS)
        return discretizing.SupervisedDiscretize(names, **self.params)


class NumericToNominal(WekaFilter):
    """A label for each number.

    -R RANGE, -V          the columns (first-last), or all the others
    """

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.ranges, self.invert = options.text("-R", ALL), options.switch("-V")

    def filter_for(self, columns: Columns) -> Filter:
        names = columns.names(columns.within(self.ranges, self.invert), *_NUMBERS)
        return retyping.NumericToNominal(names, decimals=6)


class StringToNominal(WekaFilter):
    """A label for each text.

    -R RANGE              the columns (last)
    """

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        options.refuse("In Weka it swallows the next word. Name the columns with -R.", "-V")
        self.ranges = options.text("-R", "last")

    def filter_for(self, columns: Columns) -> Filter:
        # Withheld columns are named too, so that a model refuses to go on without them.
        chosen = columns.within(self.ranges)
        return retyping.StringToNominal([each.name for each in chosen if each.type == "string"])


class SupervisedNominalToBinary(WekaFilter):
    """A 0/1 column for each label, if the class is nominal.

    -N, -A                as for the unsupervised NominalToBinary
    """

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        options.refuse(_SAME_WEIGHT, _SPREAD)
        self.nominal, self.every_label = options.switch("-N"), options.switch("-A")

    def filter_for(self, columns: Columns) -> Filter:
        columns.require_nominal_class("The supervised NominalToBinary")
        return self._filter_of(columns.names_but_class(columns.attributes, "nominal"))

    def _filter_of(self, names: list[str]) -> Filter:
        return retyping.NominalToBinary(names, self.every_label, self.nominal)


class NominalToBinary(SupervisedNominalToBinary):
    """A 0/1 column for each label.

    -R RANGE, -V          the columns (first-last), or all the others
    -N                    make the new columns nominal, with the labels f and t
    -A                    a column for each label, even where there are only two
    """

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.ranges, self.invert = options.text("-R", ALL), options.switch("-V")

    def filter_for(self, columns: Columns) -> Filter:
        chosen = columns.within(self.ranges, self.invert)
        return self._filter_of(columns.names_but_class(chosen, "nominal"))


class OrdinalToNumeric(WekaFilter):
    """The place of each label.

    -R RANGE|NAMES        the columns (first-last)
    """

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        options.switch(_UNSET_CLASS)  # Weka leaves the class alone even so.
        self.ranges = options.text("-R", ALL)

    def filter_for(self, columns: Columns) -> Filter:
        numbers = {each.name: str(number) for number, each in enumerate(columns.attributes, 1)}
        try:
            chosen = columns.within(self.ranges)
        except UsageError:
            words = (word.strip() for word in self.ranges.split(","))
            chosen = columns.within(",".join(numbers.get(word, word) for word in words))
        return retyping.OrdinalToNumeric(columns.names_but_class(chosen, "nominal"))


class ReplaceMissingValues(_ChangesFeatures):
    """Means and modes in the gaps.

    -unset-class-temporarily
    """

    def filter_for(self, columns: Columns) -> Filter:
        names = self._names(columns, columns.attributes, "nominal", *_NUMBERS)
        return numbers.ReplaceMissingValues(names)


class Normalize(_ChangesFeatures):
    """Numbers within a range.

    -S SCALE              the length of the new range (1)
    -T TRANSLATION        its start (0)
    -unset-class-temporarily
    """

    def __init__(self, options: Options) -> None:
        self.scale, self.translation = options.number("-S", 1), options.number("-T", 0)
        super().__init__(options)

    def filter_for(self, columns: Columns) -> Filter:
        names = self._names(columns, columns.attributes, *_NUMBERS)
        return numbers.Normalize(names, self.scale, self.translation)


class Standardize(_ChangesFeatures):
    """Numbers with mean 0 and deviation 1.

    -unset-class-temporarily
    """

    def filter_for(self, columns: Columns) -> Filter:
        return numbers.Standardize(self._names(columns, columns.attributes, *_NUMBERS))


class MergeManyValues(_ChangesFeatures):
    """One label for several.

    -C COLUMN             (last)
    -R RANGE              the labels to merge (1,2)
    -L LABEL              the new label, which stands last (merged)
    -unset-class-temporarily
    """

    def __init__(self, options: Options) -> None:
        self.column, self.label = options.text("-C", "last"), options.text("-L", "merged")
        self.ranges = options.text("-R", "1,2")
        super().__init__(options)

    def filter_for(self, columns: Columns) -> Filter:
        attribute = _nominal(columns, self.column)
        if attribute == columns.target and not self.changes_class:
            raise UsageError(f"MergeManyValues changes the class only with {_UNSET_CLASS}.")
        labels = _labels_in(attribute, self.ranges, "-R")
        return relabelling.MergeManyValues(attribute.name, labels, self.label, at_end=True)


class SwapValues(WekaFilter):
    """Two labels in each other's place.

    -C COLUMN             (last)
    -F LABEL, -S LABEL    the places of the two labels (first and last)
    """

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.column = options.text("-C", "last")
        self.places = {"-F": options.text("-F", "first"), "-S": options.text("-S", "last")}

    def filter_for(self, columns: Columns) -> Filter:
        attribute = _nominal(columns, self.column)
        first, second = (
            attribute.labels[column_at(word, len(attribute.labels), flag, "labels")]
            for flag, word in self.places.items()
        )
        return relabelling.SwapValues(attribute.name, first, second)


def _nominal(columns: Columns, word: str) -> Attribute:
    attribute = columns.at(word)
    if attribute.type != "nominal":
        raise UsageError(
            f"-C {word} is {excerpt(attribute.name)}, which is {attribute.type}. "
            "Name a nominal column."
        )
    return attribute


def _labels_in(attribute: Attribute, ranges: str, flag: str) -> list[str]:
    labels = attribute.labels
    return [labels[at] for at in columns_in(ranges, len(labels), flag, "labels")]


class RemoveWithValues(WekaFilter):
    """Drops rows by their value in one column.

    -C COLUMN             (last)
    -S NUMBER             drop the rows with less than this (0)
    -L RANGE              drop the rows with these labels (first-last)
    -V                    drop the other rows instead
    -M                    also drop the rows with no value
    -H                    take the dropped labels out of the header
    -F                    drop no row of a batch's second file
    """

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.limit, self.column = options.number("-S", 0), options.text("-C", "last")
        self.ranges = options.text("-L", ALL)
        self.params: dict[str, Any] = {
            "invert": options.switch("-V"),
            "missing": options.switch("-M"),
            "drop_labels": options.switch("-H"),
        }
        self.resamples_second_file = not options.switch("-F")

    def filter_for(self, columns: Columns) -> Filter:
        attribute = columns.at(self.column)
        if attribute.type != "nominal":
            return rows.RemoveWithValues(attribute.name, below=self.limit, **self.params)
        labels = _labels_in(attribute, self.ranges, "-L")
        return rows.RemoveWithValues(attribute.name, labels, **self.params)


class Randomize(WekaFilter):
    """Shuffles the rows.

    -S SEED               (42)
    """

    is_reseeded = True

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.seed = options.integer("-S", 42)

    def filter_for(self, columns: Columns) -> Filter:
        return rows.Randomize(self.seed)


class StratifiedRemoveFolds(WekaFilter):
    """Keeps one fold.

    -N FOLDS              (10)
    -F FOLD               the fold to keep (1)
    -V                    keep the others instead
    -S SEED               shuffle first, if above 0 (0)
    """

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.seed, self.invert = options.integer("-S", 0), options.switch("-V")
        self.folds, self.fold = options.integer("-N", 10), options.integer("-F", 1)

    def filter_for(self, columns: Columns) -> Filter:
        columns.require_nominal_class("StratifiedRemoveFolds")
        return rows.StratifiedRemoveFolds(self.folds, self.fold, self.invert, self.seed)


class ClassBalancer(WekaFilter):
    """The same total weight for each class."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        options.integer("-num-intervals", 10)  # It acts on numeric classes alone.

    def filter_for(self, columns: Columns) -> Filter:
        columns.require_nominal_class("ClassBalancer")
        return rows.ClassBalancer()
