"""The wrapper `filtered`, with the column numbers and seeds of Weka's FilteredClassifier."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np

from ordframe.arrays import Floats, Ints, Schema
from ordframe.data import Dataset
from ordframe.data.attribute import DeclaredSchema
from ordframe.data.formats.arff.tokens import MISSING
from ordframe.data.observations import Observations
from ordframe.errors import UsageError
from ordframe.filter import Filter
from ordframe.learner import BaseLearner
from ordframe.meta.filtering import FilteredClassifier
from ordframe.parameters import check_whole
from ordframe.runtime.kernels.shuffling import first_state, next_integer, one_below
from ordframe.specs import as_learner
from ordframe.weka.filters import Columns, WekaFilter, read_filter
from ordframe.weka.flags import Flags
from ordframe.weka.predictions import value_writer


class WekaFilteredClassifier(FilteredClassifier):
    """Weka's FilteredClassifier, whose filter is a Weka class with its flags.

    Parameters
    ----------
    learner, decision : As for `FilteredClassifier`.
    filter : Text such as "weka.filters.unsupervised.attribute.Remove -R 1".
    seed : With the training rows, it decides the seeds of the filter and of the learner.
    """

    def __init__(
        self,
        learner: Any = "j48",
        *,
        filter: str = "weka.filters.supervised.attribute.Discretize",
        seed: int = 1,
        decision: Any = "mode",
    ) -> None:
        super().__init__(learner, filter=filter, decision=decision)
        self.seed = seed

    def _check_params(self) -> None:
        self._declaration()
        check_whole("seed", self.seed, -(2**31), highest=2**31 - 1)

    def _declaration(self) -> WekaFilter:
        return read_filter(*Flags.after_class(str(self.filter)))

    def _parts(self, rows: Observations, data: Dataset) -> tuple[Filter, BaseLearner]:
        declaration, learner = self._declaration(), as_learner(self.learner)
        schema, seeds = DeclaredSchema.of(rows.schema), self._seeds(rows, data)
        if declaration.is_reseeded:
            name, words = declaration.options.class_name, list(declaration.options.words)
            words[words.index("-S") + 1] = str(next(seeds))
            declaration = read_filter(name, Flags(words))
        if "seed" in learner.get_params(deep=False):
            learner = copy(learner).set_params(seed=next(seeds))
        self.relation_ = declaration.relation_after(schema.relation)
        self.filter_text_ = " ".join([declaration.options.class_name, *declaration.options.words])
        columns = Columns(schema.columns, schema.target, schema.set_aside)
        return declaration.filter_for(columns), learner

    def _fit_splits(
        self, X: Floats, y: Ints, weights: Floats, schema: Schema, splits: Ints
    ) -> list[Self]:
        """Label the two sides as Weka's wrappers do, since the seeds depend on the labels."""
        whole, fitted = DeclaredSchema.of(schema), []
        for split in splits:
            first, *others = np.flatnonzero(split).tolist()
            side = f"{first + 1}-last" if others else whole.target.labels[first]
            target = replace(whole.target, labels=[f"neg_{side}", f"pos_{side}"])
            binary = replace(whole, n_classes=2, declared_target=target)
            fitted.append(self._fitted(X, split[y], weights, binary))
        return fitted

    def _seeds(self, rows: Observations, data: Dataset) -> Iterator[int]:
        """Yield the seeds that Weka draws, from the text of one training row."""
        row = one_below(len(rows), first_state(self.seed))
        state = first_state(_java_hash(_row_text(rows, data, row)) + self.seed)
        while True:
            seed, state = next_integer(state)
            yield seed


def _row_text(rows: Observations, data: Dataset, row: int) -> str:
    schema = DeclaredSchema.of(rows.schema)
    if schema.is_split or (schema.set_aside and rows.set_aside is None):
        raise UsageError(
            "Under this wrapper, FilteredClassifier cannot draw Weka's seeds for its filter or its "
            "base. Make FilteredClassifier the outermost class, or filter the file first."
        )
    texts = {}
    for table in filter(None, [data, rows.set_aside]):
        for attribute, value in zip(table.attributes, table.values[row].tolist(), strict=True):
            is_missing = np.isnan(value)
            texts[attribute.name] = MISSING if is_missing else value_writer(table, attribute)(value)
    return ",".join(texts[each.name] for each in schema.columns)


def _java_hash(text: str) -> int:
    code = 0
    for unit in np.frombuffer(text.encode("utf-16-le"), "<u2").tolist():
        code = (31 * code + unit + 2**31) % 2**32 - 2**31
    return code
