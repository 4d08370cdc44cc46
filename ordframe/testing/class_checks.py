"""The rules that a learner does not mix up its classes, judged on tasks that are easy to learn.

A learner need not learn even those. It fails only if what it has learned points the wrong way.
"""

from copy import deepcopy
from dataclasses import replace

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.data.decisions import is_mode
from ordframe.data.labels import places_in
from ordframe.errors import UsageError
from ordframe.learner import BaseLearner, needs_order, requested_decision
from ordframe.testing.check import Inconclusive, Violation, brief, presuming
from ordframe.testing.fitting import ROUNDING, answers, fit, predict, trained
from ordframe.testing.strategies import LearningTask

_CLEAR_LEAD = 0.1
_MOST_LOSS_BY_CHANCE = 0.15
_MOST_GAIN_BY_CHANCE = 0.03
_SURE = 0.9
_NUMBERINGS = (0, 1, 2, 3, 4), (2, 4, 0, 3, 1), (1, 4, 2, 0, 3), (3, 0, 4, 1, 2)
_DECLARE = "Derive from ordframe.ordinal.OrdinalLearner, so that its codes are ranks."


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


def follows_the_decision(learner: BaseLearner, task: LearningTask) -> None:
    if "decision" not in learner.get_params(deep=False):
        return
    # Lopsided, so that the cheapest class is often not the likeliest.
    costs = (1 - np.eye(task.n_classes)) * 30.0 ** np.arange(task.n_classes)[:, np.newaxis]
    with presuming():
        found = answers(trained(deepcopy(learner).set_params(decision=costs), task), task.X)
    risks = found.probabilities @ costs
    excess = _of_own_class(risks, found.predicted) - risks.min(axis=1)
    if excess.max() > ROUNDING * costs.max():
        row = excess.argmax()
        raise Violation(
            f"With decision={costs.tolist()}, the probabilities {brief(found.probabilities[row])} "
            f"gave class {found.predicted[row]}, but the cheapest is {risks[row].argmin()}.\n"
            "If has_chosen_decision(self), _decide must return super()._decide(probabilities)."
        )


def passes_over_a_harmless_gap(learner: BaseLearner, task: LearningTask) -> None:
    def with_noise(rows: Floats, value: Floats | float) -> Floats:
        return np.column_stack([rows, np.broadcast_to(value, len(rows))])

    noise = np.random.default_rng(0).normal(0, 0.3, len(task.y))
    wider = replace(task, X=with_noise(task.X, noise), n_labels=np.append(task.n_labels, 0))
    with presuming():
        model = fit(learner, wider)
        known, missing = (model._predict_proba(with_noise(task.queries, x)) for x in (0, np.nan))
    # Giving up on such a row is fair, but not being sure of a class.
    is_sure = (missing > _SURE).any(axis=1).all()
    if is_sure and len(set(missing.argmax(axis=1))) == 1 < len(set(known.argmax(axis=1))):
        raise Violation(
            f"With a gap in a column of noise, the centres of all classes get {brief(missing[0])}."
            "\nTreat missing values in _predict_proba as in _fit."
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
    if needs_order(learner):
        return
    truth, numberings = _classes_of(task), np.array(_NUMBERINGS)
    with presuming():
        found = np.array(
            [predict(learner, replace(task, y=codes[task.y]))[:, codes] for codes in numberings]
        )
    # Ties and seeds may favour one numbering, but hardly the true order over several others.
    in_order, *shuffled = (_of_own_class(each, truth).mean() for each in found)
    if max(shuffled) < (1 - _MOST_LOSS_BY_CHANCE) * in_order:
        raise Violation(
            f"The true class gets a probability of {in_order:.2f} on average, but of at most "
            f"{max(shuffled):.2f} once the classes are numbered out of order.\n{_DECLARE}"
        )
    is_next = abs(numberings[:, truth, np.newaxis] - numberings[:, np.newaxis]) == 1
    gains = (found - found.mean(axis=0))[is_next]
    if gains.mean() > _MOST_GAIN_BY_CHANCE:
        raise Violation(
            f"A class gains {gains.mean():.2f} in probability when its code is next to that of the "
            f"true class.\n{_DECLARE}"
        )


def _classes_of(task: LearningTask) -> Ints:
    """Return the class at whose centre each query of an easy task lies."""
    return np.asarray(task.y[np.abs(task.queries[:, :1] - task.X[:, 0]).argmin(axis=1)])


def _of_own_class(probabilities: Floats, classes: Ints) -> Floats:
    return probabilities[np.arange(len(classes)), classes]
