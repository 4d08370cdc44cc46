"""Carry out a Weka command line, and put its report together."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

from ordframe import persistence, specs
from ordframe.data import Dataset
from ordframe.learner import BaseLearner
from ordframe.runtime.files import atomic_write
from ordframe.weka import trial
from ordframe.weka.command import Command
from ordframe.weka.inputs import load_model, read_test, read_training
from ordframe.weka.matrices import confusion_text, costs_text, read_costs
from ordframe.weka.models import model_text
from ordframe.weka.numbers import trimmed
from ordframe.weka.predictions import predictions_text
from ordframe.weka.printers import Printer
from ordframe.weka.schemes import Style
from ordframe.weka.statistics import per_class_text, summary_text
from ordframe.weka.trial import Trial


def run(command: Command) -> str:
    """Return the report. Notes on the data go to the log."""
    return "".join(_Run(command).sections()) + "\n"


class _Run:
    def __init__(self, command: Command) -> None:
        """Check the class's flags and read every file, ahead of any long work."""
        self.command, self.style = command, Style()
        self.training: Dataset | None = None
        self.test: Dataset | None = None
        if command.is_loaded:
            self.model = load_model(command.source, command.class_name, command.class_column)
            features, self.target = self.model.features_, self.model.target_
        else:
            scheme = command.scheme()
            self.model, self.style = specs.model(scheme.estimator()), scheme.innermost.style
            is_ordinal = self.model._needs_order()
            self.training = read_training(
                command.source, command.class_column, needs_order=is_ordinal
            )
            features, self.target = self.training.features, self.training.target
            _mention(self.training.notes)
        if command.test:
            self.test = read_test(
                command.test, features, self.target, needs_classes=not command.printer
            )
        self.costs = read_costs(command.costs, len(self.target.labels)) if command.costs else None

    def sections(self) -> Iterator[str]:
        command = self.command
        if command.shows_model and not command.printer:
            yield self._model_section()
        if self.costs is not None:
            yield f"\n{costs_text(self.costs)}"
        if command.printer:
            *_, main_trial = self._trials(on_training=True)
            yield self._predictions_section(main_trial(), command.printer)
        else:
            trials = self._trials(on_training=command.shows_training_statistics)
            yield from map(self._statistics_section, trials)
        if command.save_to:
            persistence.save(self._fitted, command.save_to)

    @cached_property
    def _fitted(self) -> BaseLearner:
        return self.model if self.training is None else specs.model(self.model).fit(self.training)

    def _trials(self, *, on_training: bool) -> Iterator[Callable[[], Trial]]:
        """Yield the rounds of testing, not yet run. The last is the one that matters most."""
        if self.training is not None and on_training:
            yield partial(self._test_fitted, trial.TRAINING, self.training)
        if self.training is not None and self.command.holdout:
            yield partial(trial.held_out, self.model, self.training, self.command.holdout)
        if self.test is not None:
            yield partial(self._test_fitted, trial.TEST, self.test)

    def _test_fitted(self, name: str, data: Dataset) -> Trial:
        tested = trial.of_fitted(name, self._fitted, data, self.training)
        if name == trial.TEST:
            _mention(tested.data.remarks)
        return tested

    def _model_section(self) -> str:
        start = time.perf_counter()
        fitted = self._fitted
        timing = _time_taken("build model", start)
        flags = "".join(f'"{w}" ' if " " in w else f"{w} " for w in self.command.class_flags)
        options = f"\nOptions: {flags}\n" if flags else ""
        heading = "=== Classifier model (full training set) ==="
        return f"{options}\n{heading}\n\n{model_text(fitted, self.style)}\n{timing}"

    def _statistics_section(self, run_trial: Callable[[], Trial]) -> str:
        start = time.perf_counter()
        done = run_trial()
        if done.name == trial.FOLDS:
            timing = _time_taken("perform cross-validation", start)
            heading = "\n\n=== Stratified cross-validation ==="
        else:
            timing = _time_taken(f"test model on {done.name}", start)
            heading = f"\n=== Error on {done.name} ==="
        parts = [summary_text(done.scored, done.scored_baseline, done.unlabelled, self.costs)]
        if self.command.shows_per_class:
            parts.append(per_class_text(done.scored, done.classes))
        parts.append(confusion_text(done.scored.confusion, done.classes))
        return f"{timing}{heading}\n\n" + "\n\n".join(parts)

    def _predictions_section(self, done: Trial, printer: Printer) -> str:
        text = predictions_text(done, printer, self.target.name)
        if printer.file:
            with atomic_write(printer.file) as file:
                file.write(f"{text}\n".encode())
        place = "under" if done.name == trial.FOLDS else "on"
        shown = "" if printer.file and printer.file_only else text
        return f"\n\n=== Predictions {place} {done.name} ===\n\n{shown}"


def _time_taken(work: str, start: float) -> str:
    return f"\nTime taken to {work}: {trimmed(time.perf_counter() - start, 2)} seconds\n"


def _mention(notes: Iterable[str]) -> None:
    for note in notes:
        logging.getLogger("ordframe").warning("Note: %s", note)
