"""The model section of a report: any supported model, fitted, in Weka's style."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ordframe.data import Attribute
from ordframe.learner import BaseLearner
from ordframe.registry import learners, wrappers
from ordframe.specs import as_learner, describe
from ordframe.weka import bayes, classes, trees
from ordframe.weka.schemes import Style


def class_of(model: BaseLearner) -> str | None:
    """Return the Weka class that a model stands for, if there is one."""
    name = wrappers.name_of(type(model)) or learners.name_of(type(model))
    return next((full for full, names in classes.REGISTRY_NAMES.items() if name in names), None)


def model_text(fitted: BaseLearner, style: Style) -> str:
    return _View(fitted.features_, fitted.target_.labels, style).text(fitted)


@dataclass(frozen=True)
class _View:
    """The names to show a model with. Those inside a wrapper know only codes."""

    features: Sequence[Attribute]
    labels: Sequence[str]
    style: Style

    def text(self, model: Any) -> str:
        names = self.features, self.labels
        match class_of(model):
            case classes.STUMP if self.features:
                return trees.stump_text(model.model_, *names)
            case classes.REPTREE if self.features:
                return trees.reptree_text(model.model_, *names, self.style.decimals)
            case classes.J48 if self.features:
                return trees.j48_text(model.model_, *names, is_pruned=model.prune)
            case classes.NAIVE_BAYES if self.features:
                layout = bayes.by_class_text if self.style.by_class else bayes.table_text
                return layout(model.model_, *names)
            case classes.ORDINAL:
                return "OrdinalClassClassifier\n\n" + self._parts(model, self._cuts(), "\n")
            case classes.MULTI_CLASS:
                return "MultiClassClassifier\n\n" + self._parts(model, self._singles(), "\n\n")
            case classes.LWL:
                return _local_text(model)
            case None:
                return describe(model)
        # ZeroR, which every learner amounts to without attributes.
        shares = model._predict_proba(np.full((1, len(self.features)), np.nan))
        return f"ZeroR predicts class value: {self.labels[shares.argmax()]}"

    def _cuts(self) -> list[tuple[str, range]]:
        end = len(self.labels) + 1
        return [(f"{first}-last", range(first, end)) for first in range(2, end)]

    def _singles(self) -> list[tuple[str, range]]:
        return [(str(each), range(each, each + 1)) for each in range(1, len(self.labels) + 1)]

    def _parts(self, wrapper: Any, positives: list[tuple[str, range]], gap: str) -> str:
        """Show each two-class model, under the classes, counted from 1, on its positive side."""
        if len(self.labels) <= 2:
            return "".join(f"Classifier 1\n{self.text(only)}{gap}" for only in wrapper.estimators_)
        parts: list[str] = []
        for part, (name, members) in zip(wrapper.estimators_, positives, strict=True):
            side = self.labels[members[0] - 1] if len(members) == 1 else name
            parts.append(
                f"Classifier {len(parts) + 1}, using indicator values: Strings: {name} \n"
                f"Invert: false\nCols: {','.join(map(str, members))}\n\n"
                f"{replace(self, labels=[f'neg_{side}', f'pos_{side}']).text(part)}{gap}"
            )
        return "".join(parts)


def _local_text(model: Any) -> str:
    base = as_learner(model.learner)
    name = class_of(base) or describe(base)
    kernel = "inverse-distance" if model.kernel == "inverse" else model.kernel
    return (
        "Locally weighted learning\n===========================\n"
        f"Using classifier: {f'{classes.ORDINAL} -W {name}' if model.uses_order else name}\n"
        f"Using {kernel} weighting kernels\nUsing {model.k or 'all'} neighbours"
    )
