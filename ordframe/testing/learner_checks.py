"""The rules for a learner or a wrapper, each as a function of the learner and a task."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from ordframe.arrays import Floats, Ints
from ordframe.learner import BaseLearner
from ordframe.testing.batch_checks import batched_equals_looped
from ordframe.testing.check import (
    Case,
    Check,
    Demand,
    Inconclusive,
    Stage,
    Suite,
    Violation,
    brief,
    presuming,
)
from ordframe.testing.class_checks import (
    declares_its_use_of_order,
    follows_the_decision,
    keeps_classes_apart,
    passes_over_a_harmless_gap,
    picks_a_class,
)
from ordframe.testing.fitting import (
    ROUNDING,
    difference,
    fit,
    global_draws,
    predict,
    require_no_reseeding,
    require_same,
    require_unchanged,
    snapshot,
    through_pickle,
)
from ordframe.testing.landmarks import easy_task, noisy_task
from ordframe.testing.model_file_checks import declares_kept_rows, survives_a_model_file
from ordframe.testing.strategies import LearningTask, learning_tasks
from ordframe.testing.wrapper_checks import keeps_rows_whole, serves_its_learner, takes_any_learner


def gives_probabilities(learner: BaseLearner, task: LearningTask) -> None:
    rows = np.vstack([task.X, task.queries])
    found = fit(learner, task)._predict_proba(rows)
    shape = len(rows), task.n_classes
    if not isinstance(found, np.ndarray) or found.shape != shape:
        given = f"shape {found.shape}" if isinstance(found, np.ndarray) else type(found).__name__
        raise Violation(f"_predict_proba gave {given}, not an array of shape {shape}.")
    is_valid = (found >= 0).all(axis=1) & (np.abs(found.sum(axis=1) - 1) < ROUNDING)
    if not is_valid.all():
        row = is_valid.argmin()
        raise Violation(f"The row {brief(rows[row])} got {brief(found[row])}.")
    for absent in np.setdiff1d(np.arange(task.n_classes), task.y):
        # The usual cause is columns that follow the classes seen, not the classes declared.
        if (found[: len(task.X), absent] == 1).any():
            raise Violation(f"A training row was surely of class {absent}, which has no rows.")


def deterministic(learner: BaseLearner, task: LearningTask) -> None:
    with presuming():
        first, draws = predict(learner, task), global_draws()
        second = predict(learner, task)
    require_no_reseeding(draws)
    if change := difference(first, second):
        raise Violation(f"Two fits to the same rows gave {change}.")


def drops_weightless_rows(learner: BaseLearner, task: LearningTask) -> None:
    if not has_fit_parameter(learner, "sample_weight"):
        raise Inconclusive("fit takes no weights")

    def weighted(X: Floats, y: Ints, weights: Floats) -> Floats:
        return deepcopy(learner).fit(X, y, sample_weight=weights).predict_proba(task.queries)

    padded = np.vstack([task.X.max(axis=0) + 10, task.queries[:1], task.X])
    require_same(
        "Adding two rows of weight 0",
        lambda: weighted(task.X.copy(), task.y.copy(), task.weights.copy()),
        lambda: weighted(padded, np.r_[task.y[:2], task.y], np.r_[0, 0, task.weights]),
    )


def leaves_inputs_unchanged(learner: BaseLearner, task: LearningTask) -> None:
    given, schema = deepcopy(task), task.schema
    with presuming():
        model = deepcopy(learner)._fitted(given.X, given.y, given.weights, schema)
        model._predict_proba(given.queries)
    for name in "X", "y", "weights", "queries":
        if not np.array_equal(after := getattr(given, name), getattr(task, name), equal_nan=True):
            raise Violation(f"It turned {name} into {brief(after)}.")
    if snapshot(vars(schema)) != snapshot(vars(task.schema)):
        raise Violation("It changed the schema, which other fits share.")


def leaves_parameters_unchanged(learner: BaseLearner, task: LearningTask) -> None:
    with presuming():
        before = snapshot(learner.get_params(deep=False))
        model = learner._fitted(*task.for_fit())
    require_unchanged("Fitting", before, model.get_params(deep=False))


def predicting_changes_nothing(learner: BaseLearner, task: LearningTask) -> None:
    with presuming():
        model = fit(learner, task)
        state = snapshot(vars(model))
        first = np.array(model._predict_proba(task.queries.copy()))
        model._predict_proba(task.X.copy())
    if change := difference(first, model._predict_proba(task.queries.copy())):
        raise Violation(f"Predicting the same rows twice gave {change}.")
    require_unchanged("Predicting", state, vars(model))


def fits_are_independent(learner: BaseLearner, task: LearningTask) -> None:
    other = replace(task, X=np.where(task.n_labels, task.X, 1 - task.X), y=task.y[::-1])
    wider = replace(
        other,
        X=np.tile(other.X, 2),
        n_labels=np.tile(task.n_labels, 2),
        n_classes=task.n_classes + 1,
    )

    def refitted(other: LearningTask) -> Floats:
        template = deepcopy(learner)  # As in a wrapper, the fits are shallow copies of this.
        with presuming():
            earlier = template._fitted(*other.for_fit())
        model = earlier._fitted(*task.for_fit())
        for sibling in template, earlier:
            sibling._fitted(*other.for_fit())
        return model._predict_proba(task.queries.copy())

    for action, earlier in {"other rows": other, "more columns and classes": wider}.items():
        plain, altered = partial(predict, learner, task), partial(refitted, earlier)
        require_same(f"Fitting {action} before and after", plain, altered)


def survives_cloning(learner: BaseLearner, task: LearningTask) -> None:
    require_same("Cloning", lambda: predict(learner, task), lambda: predict(clone(learner), task))
    # A grid search builds a learner with one value, and then sets another.
    for name, built in _with_other_numbers(learner):
        reset = built.set_params(**{name: getattr(learner, name)})
        if snapshot(vars(reset)) != snapshot(vars(learner)):
            action = f"Giving {name} to set_params, and not to the constructor,"
            require_same(action, partial(predict, learner, task), partial(predict, reset, task))


def batches_follow_the_parameters(learner: BaseLearner, task: LearningTask) -> None:
    for name, built in _with_other_numbers(learner):
        try:
            with suppress(Inconclusive):  # A fit may refuse that value.
                batched_equals_looped(built, task)
        except Violation as violation:
            raise Violation(f"With {name}={getattr(built, name)!r}: {violation}") from None


def _with_other_numbers(learner: BaseLearner) -> Iterator[tuple[str, BaseLearner]]:
    """Yield the name of each numeric parameter, and the learner with another value for it."""
    parameters = learner.get_params(deep=False)
    for name, value in parameters.items():
        if isinstance(value, int | float):
            other = not value if isinstance(value, bool) else 2 * value + 1
            try:
                built = type(learner)(**parameters | {name: other})
            except ValueError:
                continue
            yield name, built


def returns_itself(learner: BaseLearner, task: LearningTask) -> None:
    with presuming():
        returned = learner.fit(task.X.copy(), task.y.copy())
    if returned is not learner:
        raise Violation(f"fit returned {returned!r}.")


def survives_pickling(learner: BaseLearner, task: LearningTask) -> None:
    def restored() -> Floats:
        model = through_pickle(fit(through_pickle(learner), task))
        return model._predict_proba(task.queries.copy())

    require_same("Pickling", lambda: predict(learner, task), restored)


def _invariance(name: str, action: str, change: Callable[[LearningTask], LearningTask]) -> Check:
    def invariant(learner: BaseLearner, task: LearningTask) -> None:
        require_same(action, lambda: predict(learner, task), lambda: predict(learner, change(task)))

    return Check(name, f"{action} changes nothing.", invariant, complete, Stage.PLAIN, Demand.TRAIT)


def as_drawn(task: LearningTask) -> Case:
    return {"task": task}


def complete(task: LearningTask) -> Case:
    # A known value of the column keeps the stand-in at the data's own scale.
    known = np.nan_to_num(np.fmin.reduce(np.vstack([task.X, task.queries])))
    X, queries = (np.where(np.isnan(rows), known, rows) for rows in (task.X, task.queries))
    return {"task": replace(task, X=X, queries=queries)}


def one_class(task: LearningTask) -> Case:
    return complete(task.take(task.y == task.y[0]))


def absent_class(task: LearningTask) -> Case:
    absent = (task.y[0] + len(task.y)) % (task.n_classes + 1)
    return complete(replace(task, y=task.y + (task.y >= absent), n_classes=task.n_classes + 1))


def _relabelled(task: LearningTask) -> LearningTask:
    def turned(rows: Floats) -> Floats:
        return np.where(task.n_labels, (rows + 1) % np.maximum(task.n_labels, 1), rows)

    return replace(task, X=turned(task.X), queries=turned(task.queries))


def _weights_as_rows(task: LearningTask) -> LearningTask:
    repeated = task.take(np.r_[0, np.arange(len(task.y))])
    return replace(repeated, weights=repeated.weights / np.r_[2, 2, np.ones(len(task.y) - 1)])


# Enough rows for a learner to split them, with values that no shorter float holds.
_ORDINARY = partial(noisy_task, n_rows=90, width=4, n_labels=4, missing=0.1)
_LANDMARKS = {
    Stage.PLAIN: [_ORDINARY],
    Stage.LARGE: [
        partial(noisy_task, n_rows=30, width=600),
        partial(noisy_task, n_rows=2_100, width=2, n_labels=300, missing=0.01),
    ],
}
_EASY = [
    partial(easy_task, classes=classes, n_classes=max(classes) + 1)
    for classes in [(0, 1), (0, 1, 2), (0, 2), (1, 2, 3), tuple(range(11))]
]
_ONE_CLASS = partial(easy_task, classes=(1,), n_classes=3)

_CHECKS = [
    Check(
        "valid probabilities",
        "Each row gets a probability for each class, none negative, with a sum of 1.",
        gives_probabilities,
        complete,
        Stage.SHARED,
    ),
    Check(
        "one class",
        "Rows that are all of one class can be learned from, as in a small neighbourhood.",
        gives_probabilities,
        one_class,
    ),
    Check(
        "absent class",
        "A declared class with no rows keeps its column.",
        gives_probabilities,
        absent_class,
    ),
    Check("missing values", "NaN may stand in any row or column.", gives_probabilities, as_drawn),
    Check(
        "deterministic",
        "The same rows always give the same model.",
        deterministic,
        as_drawn,
        Stage.SHARED,
    ),
    Check("zero weight", "A zero weight equals a dropped row.", drops_weightless_rows, complete),
    Check("inputs unchanged", "The arrays are only read.", leaves_inputs_unchanged, as_drawn),
    Check(
        "parameters unchanged",
        "A fit leaves the parameters as they were given.",
        leaves_parameters_unchanged,
        as_drawn,
        Stage.PLAIN,
    ),
    Check(
        "predicting changes nothing",
        "A fitted model is the same after it has predicted.",
        predicting_changes_nothing,
        as_drawn,
    ),
    Check(
        "independent fits",
        "A fit keeps nothing from an earlier one, and shares nothing with a later one.",
        fits_are_independent,
        as_drawn,
    ),
    Check(
        "batched equals looped",
        "Rows, fits and splits give the same together as one at a time.",
        batched_equals_looped,
        as_drawn,
        Stage.SHARED,
    ),
    Check(
        "batches follow the parameters",
        "Batched fits equal single ones with other values of the numeric parameters too.",
        batches_follow_the_parameters,
        as_drawn,
        Stage.OWN,
        examples=[_ORDINARY],
    ),
    Check(
        "cloning",
        "The constructor only stores its parameters, so that a clone is the same learner.",
        survives_cloning,
        complete,
    ),
    Check("pickling", "A pickled model predicts the same.", survives_pickling, as_drawn),
    Check(
        "fit returns self",
        "As in scikit-learn, fit returns the learner itself.",
        returns_itself,
        as_drawn,
        Stage.OWN,
        examples=[_EASY[1]],
    ),
    Check(
        "model file",
        "A model that is saved and loaded predicts the same.",
        survives_a_model_file,
        as_drawn,
        Stage.OWN,
        examples=[_ORDINARY, partial(_ORDINARY, unit=1e-6), _EASY[3], _ONE_CLASS],
    ),
    Check(
        "follows the decision",
        "A learner that takes the parameter decision picks its classes by it.",
        follows_the_decision,
        as_drawn,
        Stage.OWN,
        examples=[_ORDINARY],
    ),
    Check(
        "harmless gaps",
        "A gap in a column that says nothing does not send every row to one class.",
        passes_over_a_harmless_gap,
        as_drawn,
        Stage.OWN,
        examples=[_EASY[1]],
    ),
    Check(
        "valid classes",
        "Each row is given one of the classes, whatever other rows are asked.",
        picks_a_class,
        as_drawn,
        Stage.OWN,
        examples=[_ORDINARY, _EASY[3], _ONE_CLASS],
    ),
    Check(
        "classes in their columns",
        "Each column of probabilities, and each predicted code, stands for its own class.",
        keeps_classes_apart,
        as_drawn,
        Stage.OWN,
        examples=_EASY,
    ),
    Check(
        "order declared",
        "A learner whose results depend on the order of the classes says so.",
        declares_its_use_of_order,
        as_drawn,
        Stage.OWN,
        examples=[partial(easy_task, classes=(0, 1, 2, 3, 4), n_classes=5)],
    ),
    _invariance("row order invariant", "Reordering rows", lambda t: t.take(slice(None, None, -1))),
    _invariance("weights as counts", "Halving a row into two of half its weight", _weights_as_rows),
    _invariance("label invariant", "Renumbering the labels of nominal columns", _relabelled),
    Check(
        "kept rows declared",
        "A model file holds training rows only if keeps_rows says so.",
        declares_kept_rows,
        as_drawn,
        Stage.OWN,
        Demand.TRAIT,
        [partial(noisy_task, n_rows=90, width=4)],
    ),
]
_WRAPPER_CHECKS = [
    Check(
        "serves its learner",
        "The learner inside gets the kind of arguments that _fit is promised.",
        serves_its_learner,
        as_drawn,
        Stage.PLAIN,
    ),
    Check(
        "whole rows",
        "The rows that its learner gets keep their classes, weights and nominal columns.",
        keeps_rows_whole,
        as_drawn,
        Stage.OWN,
        examples=[_ORDINARY],
    ),
    Check(
        "takes any learner",
        "The parameter learner may hold a spec, a learner or a scikit-learn classifier.",
        takes_any_learner,
        as_drawn,
        Stage.OWN,
        examples=[_EASY[1]],
    ),
]


@cache
def learner_suite(is_wrapper: bool) -> Suite:
    """Return the checks and examples for learners, or for wrappers."""
    return Suite(
        kind="learner",
        checks=_CHECKS + _WRAPPER_CHECKS if is_wrapper else _CHECKS,
        strategies={Stage.PLAIN: learning_tasks(extreme=False), Stage.EXTREME: learning_tasks()},
        landmarks=_LANDMARKS,
        n_examples=100,
        typical_call=lambda learner: predict(learner, noisy_task(n_rows=45, width=2)),
    )
