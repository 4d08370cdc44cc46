"""Evaluate one model, by cross-validation or on a test set."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.data import Attribute, Dataset
from ordframe.errors import DataError
from ordframe.evaluation.folds import check_folds, deal_folds
from ordframe.evaluation.jobs import Job, run_jobs
from ordframe.evaluation.result import Evaluation
from ordframe.evaluation.study import Entrant, Study, build, load
from ordframe.learner import BaseLearner, predictions_of
from ordframe.metric import Predictions
from ordframe.specs import describe


def cross_validate(
    model: Any,
    data: Any,
    folds: int = 10,
    seed: int = 1,
    *,
    order: Any = None,
    progress: Callable[[int, int], None] | None = None,
) -> Evaluation:
    """Predict each row from the other folds. The folds are Weka's, row for row.

    `model` is a spec or an estimator, and `data` a `Dataset` or a file's path. `order` lists the
    classes from lowest to highest, or is "detect" to find the order within each training fold.
    """
    learner = build(model, order)
    study = Study.of(load(data, order), [learner], order)
    rows = study.rows
    check_folds(rows, folds, seed)
    dealt = deal_folds(rows, folds, seed)
    found = Predictions(
        study.reported.codes,
        np.full(len(rows), -1),
        np.empty((len(rows), rows.schema.n_classes)),
        rows.weights,
    )

    def record(_: Study, job: Job, name: str, outcome: tuple[Predictions, Ints]) -> None:
        part, tested = outcome
        found.predicted[tested], found.probabilities[tested] = part.predicted, part.probabilities
        if progress:
            progress(int((found.predicted >= 0).sum()), len(rows))

    job = Job({"": Entrant.of(learner, study)}, folds, seed, _with_rows, folds=dealt)
    run_jobs([(study, job)], record)
    priors = [study.prior(training) for training, _ in dealt]
    tests = [test for _, test in dealt]
    return _evaluation(found, model, rows.name, study.reported.attribute, tests, priors, rows.notes)


def evaluate(model: Any, train: Any, test: Any, *, order: Any = None) -> Evaluation:
    """Fit a model to `train` and predict `test`, whose columns and labels are matched by name.

    The arguments are as for `cross_validate`.
    """
    learner, train = build(model, order), load(train, order)
    study = Study.of(train, [learner], order)
    target = study.reported.attribute
    test = load(test, None, [*train.features, target]).aligned_to(train.features, target)
    if not len(test):
        raise DataError(f"The test set {test.name!r} has no rows. Add some.")
    training, actual = np.arange(len(train)), test.coded_classes().codes
    found = Entrant.of(learner, study).fit_and_predict(
        study, training, test.X, actual, test.weights
    )
    tests, notes = [np.arange(len(test))], [*study.rows.notes, *test.notes]
    return _evaluation(found, model, test.name, target, tests, [study.prior(training)], notes)


def apply_model(model: BaseLearner, data: Dataset, *, labelled: bool = True) -> Evaluation:
    """Predict rows with a model that is fitted already, matching columns and labels by name."""
    rows = data.aligned_to(model.features_, model.target_, labelled=labelled)
    found = predictions_of(model, rows.X, rows.coded_classes().codes, rows.weights)
    tests, priors = [np.arange(len(rows))], [np.full(found.n_classes, np.nan)]
    return _evaluation(found, model, rows.name, model.target_, tests, priors, rows.remarks)


def _with_rows(predictions: Predictions, tests: list[Ints]) -> tuple[Predictions, Ints]:
    return predictions, np.concatenate(tests)


def _evaluation(
    found: Predictions,
    model: Any,
    dataset: str,
    target: Attribute,
    tests: Sequence[Ints],
    priors: Sequence[Floats],
    notes: Sequence[str],
) -> Evaluation:
    return Evaluation(
        found.actual,
        found.predicted,
        found.probabilities,
        found.weights,
        model=describe(model),
        dataset=dataset,
        classes=list(target.labels),
        has_order=target.has_order,
        folds=tuple(tests),
        priors=np.array(priors),
        notes=tuple(dict.fromkeys(notes)),
    )
