"""The rules that a learner does not mix up its classes, judged on tasks that are easy to learn.

A learner need not learn even those. It fails only if what it has learned points the wrong way.
"""

from dataclasses import replace

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.data.decisions import is_mode
from ordframe.data.labels import places_in
from ordframe.errors import UsageError
from ordframe.learner import BaseLearner, needs_order, requested_decision
from ordframe.testing.check import Inconclusive, Violation, brief, presuming
from ordframe.testing.fitting import answers, predict, trained
from ordframe.testing.strategies import LearningTask

_CLEAR_LEAD = 0.1
_MOST_LOSS_BY_CHANCE = 0.15
_SURE = 0.9


def picks_a_class(learner: BaseLearner, task: LearningTask) -> None:
    with presuming():
        predict(learner, task)
    try:
        model = trained(learner, task)
    except UsageError as refusal:  # Its order or its costs may be those of other classes.
        raise Inconclusive(str(refusal)) from refusal
    picks = answers(model, task.queries).predicted
    is_array = isinstance(picks, np.ndarray) and picks.shape == (len(task.queries),)
    if not (is_array and picks.dtype.kind in "iu" and np.isin(picks, range(task.n_classes)).all()):
        raise Violation(
            f"_decide gave {brief(picks)}, not an integer array with a class from 0 to "
            f"{task.n_classes - 1} for each of {len(task.queries)} rows."
        )
    for row, pick in zip(task.queries, picks, strict=True):
        alone = answers(model, np.array([row]))
        [own], [probabilities] = alone.predicted, alone.probabilities
        is_tie = np.isclose(probabilities[own], probabilities[pick])
        if not is_tie and is_mode(requested_decision(learner)):
            raise Violation(
                f"The row {brief(row)} is of class {pick}, but of {own} if asked alone."
            )


def keeps_classes_apart(learner: BaseLearner, task: LearningTask) -> None:
    with presuming():
        model = trained(learner, task)
        found = answers(model, task.queries)
        # A model that detects an order has numbered the classes anew.
        truth = places_in(task.as_dataset().classes, model.target_.labels)[_classes_of(task)]
    probabilities, likeliest = found.probabilities, found.probabilities.argmax(axis=1)
    own = _of_own_class(probabilities, truth)
    tells_all_apart = len(set(likeliest)) == len(truth)
    misleads = (probabilities.max(axis=1) - own > _CLEAR_LEAD).any()
    if (tells_all_apart and misleads) or own.mean() < 0.5 / task.n_classes:
        raise Violation(
            f"At the centres of the classes {brief(truth)}, the likeliest are {brief(likeliest)}.\n"
            "Column c must belong to the code c in y, whichever classes have rows."
        )
    is_sure = own > _SURE
    if is_mode(requested_decision(learner)) and is_sure.all() and (found.predicted != truth).all():
        raise Violation(
            f"It is sure of the classes {brief(truth)}, but picks {brief(found.predicted)}."
        )


def declares_its_use_of_order(learner: BaseLearner, task: LearningTask) -> None:
    def merit(new_class: Ints) -> float:
        with presuming():
            probabilities = predict(learner, replace(task, y=new_class[task.y]))
        return float(_of_own_class(probabilities, new_class[_classes_of(task)]).mean())

    if needs_order(learner):
        return
    in_order = merit(np.arange(task.n_classes))
    # Ties and seeds may favour one numbering, but hardly the true order over several others.
    shuffled = max(
        merit(np.array(codes)) for codes in [(2, 4, 0, 3, 1), (1, 4, 2, 0, 3), (3, 0, 4, 1, 2)]
    )
    if shuffled < (1 - _MOST_LOSS_BY_CHANCE) * in_order:
        raise Violation(
            f"The true class gets a probability of {in_order:.2f} on average, but of at most "
            f"{shuffled:.2f} once the classes are numbered out of order.\n"
            "Derive from ordframe.ordinal.OrdinalLearner, so that its codes are ranks."
        )


def _classes_of(task: LearningTask) -> Ints:
    """Return the class at whose centre each query of an easy task lies."""
    return np.asarray(task.y[np.abs(task.queries[:, :1] - task.X[:, 0]).argmin(axis=1)])


def _of_own_class(probabilities: Floats, classes: Ints) -> Floats:
    return probabilities[np.arange(len(classes)), classes]
