"""Filters that cut numbers into bins."""

from abc import abstractmethod
from typing import Any

from ordframe.arrays import Floats
from ordframe.data import Attribute, Dataset
from ordframe.data.binning import MAX_BINS, METHODS, bin_codes, bin_cuts, bin_labels
from ordframe.data.labels import Coded
from ordframe.parameters import check_choice, check_flag, check_whole
from ordframe.weka.flags import MOST_DECIMALS
from ordframe_filters.entropy_cuts import entropy_cuts
from ordframe_filters.per_column import PerColumn, counted_weights


class _Binning(PerColumn[list[float]]):
    types, usual_types = ("numeric", "date"), ("numeric",)

    binary: bool
    numbered: bool
    decimals: int

    @abstractmethod
    def _learn(self, attribute: Attribute, values: Floats, data: Dataset) -> list[float]:
        """Return the cuts, in ascending order."""

    def _check_params(self) -> None:
        check_flag("binary", self.binary)
        check_flag("numbered", self.numbered)
        check_whole("decimals", self.decimals, 0, highest=MOST_DECIMALS)

    def _change(
        self, attribute: Attribute, values: Floats, lesson: list[float], data: Dataset
    ) -> list[Coded]:
        cuts_by_name = {attribute.name: lesson}
        if self.binary and lesson:
            cuts_by_name = {f"{attribute.name}_{at}": [cut] for at, cut in enumerate(lesson, 1)}
        return [
            (
                Attribute(name, "nominal", self._labels(cuts), attribute.weight),
                bin_codes(values, cuts),
            )
            for name, cuts in cuts_by_name.items()
        ]

    def _labels(self, cuts: list[float]) -> list[str]:
        if not (self.numbered and cuts):
            return bin_labels(cuts, self.decimals)
        return [f"'B{number}of{len(cuts) + 1}'" for number in range(1, len(cuts) + 2)]


class Discretize(_Binning):
    """Cuts numbers into bins of equal "width" or "frequency"."""

    def __init__(
        self,
        columns: Any = None,
        bins: int = 10,
        binning: str = "width",
        binary: bool = False,
        numbered: bool = False,
        decimals: int = 6,
    ) -> None:
        self.columns = columns
        self.bins = bins
        self.binning = binning
        self.binary = binary
        self.numbered = numbered
        self.decimals = decimals

    def _check_params(self) -> None:
        super()._check_params()
        check_choice("binning", self.binning, METHODS)
        check_whole("bins", self.bins, 1, highest=MAX_BINS)

    def _learn(self, attribute: Attribute, values: Floats, data: Dataset) -> list[float]:
        return bin_cuts(values, data.weights, self.bins, self.binning)


class SupervisedDiscretize(_Binning):
    """Cuts numbers where that best separates the classes, by Fayyad and Irani's rule."""

    def __init__(
        self,
        columns: Any = None,
        better_encoding: bool = False,
        binary: bool = False,
        numbered: bool = False,
        decimals: int = 6,
    ) -> None:
        self.columns = columns
        self.better_encoding = better_encoding
        self.binary = binary
        self.numbered = numbered
        self.decimals = decimals

    def _check_params(self) -> None:
        super()._check_params()
        check_flag("better_encoding", self.better_encoding)

    def _learn(self, attribute: Attribute, values: Floats, data: Dataset) -> list[float]:
        return entropy_cuts(values, data.y, counted_weights(data), self.better_encoding)
