"""The classifiers that wrap another one."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ordframe.errors import UsageError
from ordframe.weka.declarations import ModelView, Scheme, WekaClassifier
from ordframe.weka.flags import Flags
from ordframe.weka.schemes import read_base

if TYPE_CHECKING:
    from ordframe.meta.decomposition import Decomposition


class OrdinalClassClassifier(WekaClassifier):
    """Frank and Hall's model for each cut in the order.

    -W CLASS              the base learner (J48)
    -S                    no smoothing
    """

    models = ("frank-hall",)

    def read(self, flags: Flags) -> Scheme:
        rule = "differences" if flags.switch("-S") else "smoothed"
        return Scheme("frank-hall", {"rule": rule}, read_base(flags, "trees.J48"))

    def text(self, model: "Decomposition", view: ModelView) -> str:
        end = len(view.labels) + 1
        cuts = {f"{first}-last": range(first, end) for first in range(2, end)}
        return "OrdinalClassClassifier\n\n" + _parts(model, view, cuts, "\n")


class MultiClassClassifier(WekaClassifier):
    """A model for each class against the rest.

    -W CLASS              the base learner, used one against all (Logistic)
    """

    models = ("one-vs-all",)

    def read(self, flags: Flags) -> Scheme:
        if method := flags.integer("-M"):
            raise UsageError(
                f"MultiClassClassifier -M {method} is not supported. Use -M 0, one against all."
            )
        advice = "It belongs to methods other than -M 0, one against all; leave it out."
        flags.refuse("MultiClassClassifier", {"-P": advice, "-L": advice})
        # They act on random codes alone, yet Weka writes them into every scheme string.
        flags.number("-R")
        flags.integer("-S")
        return Scheme("one-vs-all", {}, read_base(flags, "functions.Logistic"))

    def text(self, model: "Decomposition", view: ModelView) -> str:
        singles = {str(each): range(each, each + 1) for each in range(1, len(view.labels) + 1)}
        return "MultiClassClassifier\n\n" + _parts(model, view, singles, "\n\n")


class WeightedInstancesHandlerWrapper(WekaClassifier):
    """Its base, unchanged, since every learner takes weights.

    -W CLASS              runs this class as it is (ZeroR)
    """

    def read(self, flags: Flags) -> Scheme:
        advice = "Every learner takes weights as they are; leave it out."
        flags.refuse("WeightedInstancesHandlerWrapper", {"-force-resample-with-weights": advice})
        flags.integer("-S")  # The seed for resampling, which no learner here needs.
        return read_base(flags, "rules.ZeroR")


def _parts(wrapper: "Decomposition", view: ModelView, positives: dict[str, range], gap: str) -> str:
    """Show each two-class model, under the classes, counted from 1, on its positive side."""
    if len(view.labels) <= 2:
        return "".join(f"Classifier 1\n{view.text(only)}{gap}" for only in wrapper.estimators_)
    parts: list[str] = []
    for part, (name, members) in zip(wrapper.estimators_, positives.items(), strict=True):
        side = view.labels[members[0] - 1] if len(members) == 1 else name
        parts.append(
            f"Classifier {len(parts) + 1}, using indicator values: Strings: {name} \n"
            f"Invert: false\nCols: {','.join(map(str, members))}\n\n"
            f"{replace(view, labels=[f'neg_{side}', f'pos_{side}']).text(part)}{gap}"
        )
    return "".join(parts)
