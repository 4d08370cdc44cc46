"""Carry out a Weka command line, and put its report together."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ordframe import persistence, specs
from ordframe.data import Dataset
from ordframe.data.formats.weka_costs import read_cost_file
from ordframe.data.observations import Observations
from ordframe.errors import UsageError
from ordframe.evaluation.folds import shuffled
from ordframe.evaluation.result import Evaluation
from ordframe.evaluation.single import apply_model, cross_validate, evaluate
from ordframe.learner import BaseLearner, needs_order
from ordframe.runtime.files import atomic_write
from ordframe.weka.command import Command, Holdout
from ordframe.weka.declarations import ModelView
from ordframe.weka.inputs import load_model, read_test, read_training
from ordframe.weka.matrices import confusion_text, costs_text
from ordframe.weka.numbers import trimmed
from ordframe.weka.predictions import predictions_text
from ordframe.weka.printers import Printer
from ordframe.weka.statistics import per_class_text, summary_text
from ordframe.weka.tables import mention

FOLDS = "cross-validation"
SPLIT = "test split"
TEST = "test data"
TRAINING = "training data"


class _Round(NamedTuple):
    """One round of testing: its name, the rows that were tested, and the result."""

    name: str
    data: Dataset
    result: Evaluation


def run(command: Command) -> str:
    """Return the report. Notes on the data go to the log."""
    return "".join(_Run(command).sections()) + "\n"


class _Run:
    def __init__(self, command: Command) -> None:
        """Check the class's flags and read every file, ahead of any long work."""
        self.command = command
        self.style: dict[str, Any] = {}
        self.training: Dataset | None = None
        self.test: Dataset | None = None
        if command.is_loaded:
            self.model = load_model(command.source, command.class_name, command.class_column)
            features, self.target = self.model.features_, self.model.target_
        else:
            scheme = command.scheme()
            self.model, self.style = specs.model(scheme.estimator()), scheme.innermost.style
            is_ordinal = needs_order(self.model)
            self.training = read_training(
                command.source, command.class_column, needs_order=is_ordinal
            )
            features, self.target = self.training.features, self.training.target
            mention(self.training.notes)
        if command.test:
            self.test = read_test(
                command.test, features, self.target, needs_classes=not command.printer
            )
        self.costs = (
            read_cost_file(command.costs, len(self.target.labels)) if command.costs else None
        )

    def sections(self) -> Iterator[str]:
        command = self.command
        if command.shows_model and not command.printer:
            yield self._model_section()
        if self.costs is not None:
            yield f"\n{costs_text(self.costs)}"
        if command.printer:
            *_, main_round = self._rounds(on_training=True)
            yield self._predictions_section(main_round(), command.printer)
        else:
            rounds = self._rounds(on_training=command.shows_training_statistics)
            yield from map(self._statistics_section, rounds)
        if command.save_to:
            persistence.save(self._fitted, command.save_to)

    @cached_property
    def _fitted(self) -> BaseLearner:
        return self.model if self.training is None else specs.model(self.model).fit(self.training)

    def _rounds(self, *, on_training: bool) -> Iterator[Callable[[], _Round]]:
        """Yield the rounds of testing, not yet run. The last is the one that matters most."""
        if self.training is not None and on_training:
            yield partial(self._test_fitted, TRAINING, self.training)
        if self.training is not None and self.command.holdout:
            yield partial(_held_out, self.model, self.training, self.command.holdout)
        if self.test is not None:
            yield partial(self._test_fitted, TEST, self.test)

    def _test_fitted(self, name: str, data: Dataset) -> _Round:
        result = apply_model(self._fitted, data)
        if (training := self.training) is not None:
            rows = Observations.of(training).usable()
            result = replace(result, priors=rows.schema.prior(rows.y, rows.weights)[np.newaxis])
        if name == TEST:
            mention(result.notes)
        return _Round(name, data, result)

    def _model_section(self) -> str:
        start = time.perf_counter()
        fitted = self._fitted
        timing = _time_taken("build model", start)
        flags = "".join(f'"{w}" ' if " " in w else f"{w} " for w in self.command.class_flags)
        options = f"\nOptions: {flags}\n" if flags else ""
        heading = "=== Classifier model (full training set) ==="
        view = ModelView(fitted.features_, fitted.target_.labels, self.style)
        return f"{options}\n{heading}\n\n{view.text(fitted)}\n{timing}"

    def _statistics_section(self, run_round: Callable[[], _Round]) -> str:
        start = time.perf_counter()
        done = run_round()
        if done.name == FOLDS:
            timing = _time_taken("perform cross-validation", start)
            heading = "\n\n=== Stratified cross-validation ==="
        else:
            timing = _time_taken(f"test model on {done.name}", start)
            heading = f"\n=== Error on {done.name} ==="
        # Weka sums fold after fold, and the order of a sum can move its last printed digit.
        result, rows = done.result, np.concatenate(done.result.folds)
        rows = rows[result.is_scored[rows]]
        scored, unlabelled = result[rows], float(result.weights[result.actual < 0].sum())
        baseline = None if self.training is None else result.baseline[rows]
        parts = [summary_text(scored, baseline, unlabelled, self.costs)]
        if self.command.shows_per_class:
            parts.append(per_class_text(scored, result.classes))
        parts.append(confusion_text(scored.confusion, result.classes))
        return f"{timing}{heading}\n\n" + "\n\n".join(parts)

    def _predictions_section(self, done: _Round, printer: Printer) -> str:
        text = predictions_text(done.result, done.data, printer, self.target.name)
        if printer.file:
            with atomic_write(printer.file) as file:
                file.write(f"{text}\n".encode())
        place = "under" if done.name == FOLDS else "on"
        shown = "" if printer.file and printer.file_only else text
        return f"\n\n=== Predictions {place} {done.name} ===\n\n{shown}"


def _held_out(model: BaseLearner, data: Dataset, holdout: Holdout) -> _Round:
    """Cross-validate, or else train on a percentage of the rows and test on the rest."""
    percentage, seed = holdout.percentage, holdout.seed
    if percentage is None:
        return _Round(FOLDS, data, cross_validate(model, data, folds=holdout.folds, seed=seed))
    rows = np.arange(len(data)) if holdout.preserve_order else shuffled(len(data), seed)
    size = math.floor(len(data) * percentage / 100 + 0.5)
    if size in (0, len(data)):
        purpose, remedy = ("testing", "Lower") if size else ("training", "Raise")
        raise UsageError(
            f"-split-percentage {percentage:g} leaves none of the {len(data)} rows for {purpose}. "
            f"{remedy} it."
        )
    test = data.take(rows[size:])
    return _Round(SPLIT, test, evaluate(model, data.take(rows[:size]), test))


def _time_taken(work: str, start: float) -> str:
    return f"\nTime taken to {work}: {trimmed(time.perf_counter() - start, 2)} seconds\n"
