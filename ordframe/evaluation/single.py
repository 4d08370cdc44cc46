"""Evaluate one model, by cross-validation or on a test set."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints, starts_of
from ordframe.data import Attribute, Dataset
from ordframe.data.labels import label_text
from ordframe.errors import DataError, counted
from ordframe.evaluation.folds import Dealer
from ordframe.evaluation.jobs import Job, run_jobs
from ordframe.evaluation.result import Evaluation
from ordframe.evaluation.study import Entrant, Study, build, load
from ordframe.learner import BaseLearner, predictions_of
from ordframe.metric import Predictions
from ordframe.specs import describe


def cross_validate(
    model: Any,
    data: Any,
    folds: Any = 10,
    seed: int = 1,
    *,
    order: Any = None,
    costs: Any = None,
    progress: Callable[[int, int], None] | None = None,
) -> Evaluation:
    """Predict each row from the other folds. The folds are Weka's, or keep the groups whole.

    `model` is a spec or an estimator, and `data` a `Dataset` or a file's path. `folds` is a number,
    "all" to leave out one group or row at a time, or a scikit-learn splitter. `order` lists the
    classes from lowest to highest, or is "detect" to find the order within each training fold.
    `costs` is a matrix or a file's path. It adds the metric `cost`, and a model without a decision
    of its own then predicts the class of least expected cost.
    """
    study = Study.of(load(data, order), [build(model, order)], order, costs=costs)
    learner, rows = study.model_for(model, order), study.rows
    dealer = Dealer.of(rows, folds, seed)
    dealt = dealer.deal(rows, seed)
    tested = np.concatenate([test for _, test in dealt])
    parts: list[Predictions] = []
    n_done = 0

    def record(_: Study, job: Job, name: str, part: Predictions) -> bool:
        nonlocal n_done
        parts.append(part)
        n_done += len(part)
        if progress:
            progress(n_done, len(tested))
        return True

    job = Job({"": Entrant.of(learner, study)}, replace(dealer, given=dealt), seed, _predictions)
    run_jobs([(study, job)], record)
    in_file_order = np.argsort(tested, kind="stable")
    places = np.split(np.argsort(in_file_order), starts_of([test for _, test in dealt])[1:-1])
    result = _evaluation(
        Predictions.joined(parts)[in_file_order],
        model,
        rows.name,
        study.reported.attribute,
        places,
        [study.prior(training) for training, _ in dealt],
        [*rows.notes, *dealer.notes(rows), *study.aim.notes],
    )
    return replace(result, rows=tested[in_file_order], costs=study.costs)


def evaluate(
    model: Any, train: Any, test: Any, *, order: Any = None, costs: Any = None
) -> Evaluation:
    """Fit a model to `train` and predict `test`, whose columns and labels are matched by name.

    The arguments are as for `cross_validate`.
    """
    learner, train = build(model, order), load(train, order)
    study = Study.of(train, [learner], order, costs=costs)
    target = study.reported.attribute
    test = load(test, None, [*train.features, target])
    test = test.remarking(*_shared_group_notes(train, test)).aligned_to(train.features, target)
    if not len(test):
        raise DataError(f"The test set {test.name!r} has no rows. Add some.")
    training, actual = np.arange(len(train)), test.coded_classes().codes
    found = Entrant.of(study.model_for(model, order), study).fit_and_predict(
        study, training, test.X, actual, test.weights
    )
    tests, notes = [np.arange(len(test))], [*study.rows.notes, *test.notes, *study.aim.notes]
    result = _evaluation(found, model, test.name, target, tests, [study.prior(training)], notes)
    return replace(result, costs=study.costs)


def apply_model(model: BaseLearner, data: Dataset, *, labelled: bool = True) -> Evaluation:
    """Predict rows with a model that is fitted already, matching columns and labels by name."""
    rows = data.aligned_to(model.features_, model.target_, labelled=labelled)
    found = predictions_of(model, rows.X, rows.coded_classes().codes, rows.weights)
    tests, priors = [np.arange(len(rows))], [np.full(found.n_classes, np.nan)]
    return _evaluation(found, model, rows.name, model.target_, tests, priors, rows.remarks)


def _shared_group_notes(train: Dataset, test: Dataset) -> Iterator[str]:
    for name in (each.name for each in train.attributes if each.is_group):
        if test.find(name) is not None:
            seen, tested = (set(map(label_text, each.column(name))) for each in (train, test))
            if shared := seen & tested:
                yield (
                    f"The test rows share {counted(len(shared), 'group')} with the training rows, "
                    "so new groups may score worse than this."
                )


def _predictions(predictions: Predictions, tests: list[Ints]) -> Predictions:
    return predictions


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
        in_range=found.in_range,
        model=describe(model),
        dataset=dataset,
        classes=list(target.labels),
        has_order=target.has_order,
        rows=np.arange(len(found)),
        folds=tuple(tests),
        priors=np.array(priors),
        notes=tuple(dict.fromkeys(notes)),
    )
