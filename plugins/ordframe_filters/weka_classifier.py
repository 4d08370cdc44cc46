"""The flags and the model text of Weka's FilteredClassifier."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ordframe.data.table import Table
from ordframe.errors import UsageError
from ordframe.weka.classes import short_name
from ordframe.weka.declarations import (
    ModelView,
    Scheme,
    WekaClassifier,
    class_of,
    classifiers,
    given,
)
from ordframe.weka.filters import read_filter
from ordframe.weka.flags import Flags
from ordframe.weka.schemes import classifier_named, read_scheme

if TYPE_CHECKING:  # A mistyped flag is reported without waiting for scikit-learn to load.
    from ordframe_filters.weka_wrapper import WekaFilteredClassifier


class FilteredClassifier(WekaClassifier):
    """A filter and a learner, both fitted within each fold.

    -F "FILTER FLAGS"     the filter (the supervised Discretize)
    -W CLASS              the base learner (J48)
    -S SEED               with the training rows, it decides the seeds of both (1)
    """

    models = ("weka-filtered",)

    def read(self, flags: Flags) -> Scheme:
        advice = "Change the class in the file first, by running the filter alone."
        flags.refuse("FilteredClassifier", {"-doNotCheckForModifiedClassAttribute": advice})
        if (text := flags.text("-F")) is not None:
            read_filter(*Flags.after_class(text))
        base = classifier_named(flags.text("-W") or "trees.J48")
        if not classifiers()[base].models:  # In Weka it would stand between the seed and its use.
            raise UsageError(
                f"FilteredClassifier -W {short_name(base)} is not supported. Name its base instead."
            )
        params = given(filter=text, seed=flags.integer("-S"))
        return Scheme("weka-filtered", params, read_scheme(base, flags.nested()))

    def text(self, model: "WekaFilteredClassifier", view: ModelView) -> str:
        from ordframe.data.formats.arff.writer import header_text
        from ordframe.specs import describe

        columns, base = model.filtered_columns_, model.estimator_
        header = Table(model.relation_, columns, np.empty((0, len(columns))), np.empty(0))
        target = model.data_columns_[model.class_place_]
        features = [each for each in columns if each.can_be_feature and each != target]
        return (
            f"FilteredClassifier using {class_of(base) or describe(base)} on data filtered through "
            f"{model.filter_text_}\n\nFiltered Header\n{header_text(header)}\n\n"
            f"Classifier Model\n{replace(view, features=features).text(base)}"
        )
