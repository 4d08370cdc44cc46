"""ZeroR, which the other learners amount to when there are no attributes."""

from typing import TYPE_CHECKING

import numpy as np

from ordframe.weka.declarations import ModelView, Scheme, WekaClassifier
from ordframe.weka.flags import Flags

if TYPE_CHECKING:
    from ordframe.learner import BaseLearner


class ZeroR(WekaClassifier):
    """The class shares."""

    models = ("zero-r",)

    def read(self, flags: Flags) -> Scheme:
        return Scheme("zero-r")

    def text(self, model: "BaseLearner", view: ModelView) -> str:
        return zero_r_text(model, view)


def zero_r_text(model: "BaseLearner", view: ModelView) -> str:
    shares = model._predict_proba(np.full((1, len(view.features)), np.nan))
    return f"ZeroR predicts class value: {view.labels[int(shares.argmax())]}"
