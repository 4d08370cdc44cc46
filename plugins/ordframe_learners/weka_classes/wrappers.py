"""The classifiers that wrap another one."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ordframe.data.formats.weka_costs import parse_cost_line, read_cost_file
from ordframe.errors import UsageError
from ordframe.weka.declarations import ModelView, Scheme, WekaClassifier, class_of
from ordframe.weka.flags import Flags
from ordframe.weka.matrices import cost_rows
from ordframe.weka.schemes import read_base

if TYPE_CHECKING:
    from ordframe.meta import cost_sensitive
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
        flags.only("MultiClassClassifier", "-M", 0, "Each class is set against all others.")
        advice = "It belongs to methods other than -M 0, one against all; leave it out."
        flags.refuse("MultiClassClassifier", {"-P": advice, "-L": advice})
        # They act on random codes alone, yet Weka writes them into every scheme string.
        flags.number("-R")
        flags.integer("-S")
        return Scheme("one-vs-all", {}, read_base(flags, "functions.Logistic"))

    def text(self, model: "Decomposition", view: ModelView) -> str:
        singles = {str(each): range(each, each + 1) for each in range(1, len(view.labels) + 1)}
        return "MultiClassClassifier\n\n" + _parts(model, view, singles, "\n\n")


class CostSensitiveClassifier(WekaClassifier):
    """A base that heeds what each mistake costs.

    -W CLASS              the base learner (ZeroR)
    -cost-matrix "[0 1; 5 0]"  a row for each actual class
    -C FILE               the same from a file, as for -m
    -M                    predict the least expected cost, instead of reweighting the rows
    """

    models = ("cost-sensitive",)
    nearest_to = ("MetaCost",)

    def read(self, flags: Flags) -> Scheme:
        advice = 'Give the costs with -C FILE or -cost-matrix "[0 1; 5 0]".'
        flags.refuse("CostSensitiveClassifier", {"-N": advice})
        flags.integer("-S")  # The seed for resampling, which no learner here needs.
        line, path = flags.text("-cost-matrix"), flags.path("-C")
        method = "least-cost" if flags.switch("-M") else "reweight"
        if line is not None:  # As in Weka, it overrules a file.
            costs = parse_cost_line(line)
        elif path is not None:
            costs = read_cost_file(path)
        else:
            raise UsageError(f"CostSensitiveClassifier does not look for a cost file. {advice}")
        params = {"costs": costs.tolist(), "method": method}
        return Scheme("cost-sensitive", params, read_base(flags, "rules.ZeroR"))

    def text(self, model: "cost_sensitive.CostSensitiveClassifier", view: ModelView) -> str:
        method = {
            "reweight": "reweighted training instances",
            "least-cost": "minimized expected misclasification cost",  # Weka's spelling.
        }[model.method]
        return (
            f"CostSensitiveClassifier using {method}\n\n{class_of(model.estimator_) or ''} \n\n"
            f"Classifier Model\n{view.text(model.estimator_)}\n\n"
            f"Cost Matrix\n{cost_rows(model.costs_)}"
        )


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
