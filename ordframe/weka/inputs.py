"""Read the files that a command names, as Weka would see them."""

import logging
from pathlib import Path

import numpy as np

from ordframe.data import Dataset
from ordframe.data.attribute import Attribute
from ordframe.errors import DataError, UsageError, listing
from ordframe.learner import BaseLearner
from ordframe.persistence import load
from ordframe.specs import describe
from ordframe.weka.declarations import class_of, classifiers
from ordframe.weka.flags import column_at
from ordframe.weka.tables import labels_by_first_appearance, read_table


def read_training(path: Path, class_column: str | None, *, needs_order: bool) -> Dataset:
    data = labels_by_first_appearance(read_table(path, []))
    position = column_at(class_column or "last", len(data.attributes), "-c")
    target = data.attributes[position]
    if target.type == "numeric" and np.isnan(data.values[:, position]).all():
        raise DataError(f"The class {target.name!r} is empty. Fill it, or choose another with -c.")
    if target.type not in ("nominal", "string"):
        raise UsageError(
            f"The class {target.name!r} is {target.type}, and regression is not supported. Choose "
            "a nominal one with -c, or make classes with `ordframe convert IN OUT.arff`: of its "
            "whole numbers with `--target NAME`, or of ranges with `--bins N`."
        )
    data = data.with_target(target.name)
    if len(data.classes) < 2:
        raise DataError(
            f"The class {target.name!r} needs two labels or more. Choose another with -c."
        )
    if needs_order and not data.has_order:
        raise UsageError(
            f"{path} declares no order for the classes {listing(data.classes)}. Make an ARFF file "
            "that does, lowest first, with `ordframe convert IN OUT.arff --order A,B,C`."
        )
    return data


def read_test(
    path: Path, features: list[Attribute], target: Attribute, *, needs_classes: bool
) -> Dataset:
    data = read_table(path, [*features, target])
    if needs_classes and data.find(target.name) is None:
        raise DataError(
            f"{path} has no column {target.name!r} to score against. Add it, or ask for "
            "predictions alone with -p 0."
        )
    return data


def load_model(path: Path, class_name: str, class_column: str | None) -> BaseLearner:
    model = load(path)
    # A class with no model of its own runs whatever its base is.
    if classifiers()[class_name].models and class_name != (found := class_of(model)):
        remedy = f"Name {found} instead" if found else "Apply it with `ordframe predict`"
        raise UsageError(f"{path} holds {describe(model)}, not {class_name}. {remedy}.")
    if class_column is not None:
        logging.getLogger("ordframe").warning(
            "-c has no effect with -l: the class is %r, as in training.", model.target_.name
        )
    return model
