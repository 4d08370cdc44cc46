"""What the models of a study aim for: the decision that suits its metric, or its costs."""

import os
import re
from dataclasses import dataclass
from typing import Any, Self

from ordframe import specs
from ordframe.data.classes import Classes
from ordframe.data.costs import Costs
from ordframe.data.decisions import MODE, Decision, is_mode
from ordframe.errors import UsageError
from ordframe.evaluation.plugin import COST, NO_COSTS, find_metric

_STATED = re.compile(r"\bdecision\s*=")


def metric_for(asked: str | None, costs: Any) -> str:
    """Return the metric that was asked for. By default it is accuracy, or with costs their mean."""
    if asked == COST and costs is None:
        raise UsageError(NO_COSTS)
    return asked or ("accuracy" if costs is None else COST)


def load_costs(given: Any) -> Costs:
    """Return the costs in a file, or in any form that `Costs.of` takes."""
    if not isinstance(given, str | os.PathLike):
        return Costs.of(given)
    from ordframe.data.formats.cost_tables import read_costs

    return read_costs(given)


@dataclass(frozen=True, eq=False)
class Aim:
    """The metric that the models are judged by, and the costs of their mistakes on one data set."""

    metric: str
    costs: Costs | None
    """Under the names of the classes, so that they hold in whichever order a model works."""

    @classmethod
    def of(cls, metric: str | None, costs: Any, classes: Classes) -> Self:
        """Take costs as a matrix or a file's path."""
        named = None if costs is None else load_costs(costs).for_classes(classes.attribute)
        return cls(metric_for(metric, costs), named)

    @property
    def decision(self) -> Any:
        if self.costs and self.metric == COST:
            return self.costs.as_lists()
        return find_metric(self.metric).decision

    @property
    def notes(self) -> list[str]:
        """Say how the models decide, and how the costs were read."""
        notes = [self.costs.reading()] if self.costs else []
        if not is_mode(self.decision):
            rule = (
                "the class of least expected cost"
                if self.metric == COST
                else f"by decision={self.decision}, which suits {self.metric}"
            )
            notes.append(f"A model without a decision of its own predicts {rule}.")
        return notes

    def spec_for(self, spec: Any, *, has_order: bool = True) -> Any:
        """Return a model that decides as suits the aim, unless its spec says how it decides."""
        lacks_order = Decision.of(self.decision).uses_order and not has_order
        is_stated = _STATED.search(specs.describe(spec))
        decision = MODE if lacks_order or is_stated else self.decision
        model = specs.model(spec)
        deciding = specs.with_decision(model, decision)
        return spec if deciding is model else deciding
