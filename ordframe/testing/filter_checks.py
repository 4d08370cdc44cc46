"""The rules for a filter, each as a function of the filter and a task that becomes two tables."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial
from itertools import product, zip_longest
from typing import Any

import numpy as np

from ordframe import registry
from ordframe.arrays import Bools, Floats
from ordframe.data import Attribute, Dataset
from ordframe.errors import UsageError, listing
from ordframe.filter import Filter
from ordframe.meta.filtering import FilteredClassifier
from ordframe.testing.check import (
    Check,
    Demand,
    Inconclusive,
    Stage,
    Suite,
    Violation,
    brief,
    presuming,
)
from ordframe.testing.fitting import (
    ROUNDING,
    global_draws,
    require_no_reseeding,
    require_unchanged,
    snapshot,
    trained,
)
from ordframe.testing.landmarks import noisy_task
from ordframe.testing.learner_checks import as_drawn
from ordframe.testing.model_file_checks import through_a_file
from ordframe.testing.strategies import LearningTask, learning_tasks

_TARGET, _GROUP = "class", "group"


def tables(task: LearningTask) -> tuple[Dataset, Dataset]:
    """Return the training rows, and the queries as labelled rows, with free text and groups.

    By turns the target stands last or first, is nominal or numeric, and is missing in the last row.
    """
    data, turn = task.as_dataset(), len(task.y)
    *features, target = data.attributes
    target = Attribute(_TARGET) if turn % 3 == 0 else target
    attributes = [*features, Attribute("note", "string"), Attribute(_GROUP, is_group=True), target]

    def table(X: Floats, y: Any, weights: Floats, notes: list[str]) -> Dataset:
        rows = np.arange(len(X))
        cells = np.column_stack([X, rows % len(notes), rows // 2, y])
        whole = Dataset(data.relation, attributes, cells, weights.copy(), {"note": notes}, _TARGET)
        return whole if turn % 2 else whole.select([_TARGET, *(each.name for each in attributes)])

    y = np.append(task.y[:-1], np.nan) if turn % 5 == 0 else task.y
    n_queries = len(task.queries)
    new = table(
        task.queries,
        np.resize(task.y, n_queries),
        np.resize(task.weights, n_queries),
        ["new", "good"],
    )
    return table(task.X, y, task.weights, ["good", "bad"]), new


def learns_from_some_data(filter: Filter, task: LearningTask) -> None:
    try:
        filter.fit_transform(tables(task)[0])
    except UsageError as refusal:
        raise Violation(
            f"It refused every example, the last with: {refusal}\n"
            f"The columns are named x0, x1..., note, {_GROUP} and {_TARGET}."
        ) from refusal


def gives_a_table(filter: Filter, task: LearningTask) -> None:
    training, new = tables(task)
    try:
        kept = filter.fit(training)._resample(training)
        filter._transform(training)
    except UsageError as refusal:  # A filter need not suit every table.
        raise Inconclusive(str(refusal)) from refusal
    if not isinstance(kept, Dataset) or kept.attributes != training.attributes:
        raise Violation("_resample must return a Dataset with the same columns.")
    if (
        kept.weights.shape != (len(kept),)
        or not (np.isfinite(kept.weights) & (kept.weights >= 0)).all()
    ):
        raise Violation(f"_resample gave {len(kept)} rows the weights {brief(kept.weights)}.")
    for data in training, new, _unlabelled(new):
        changed = filter.transform(data)
        for attribute, values in zip(changed.attributes, changed.values.T, strict=True):
            known, n_labels = values[~np.isnan(values)], len(attribute.labels)
            is_code = attribute.type != "nominal" or np.isin(known, range(n_labels)).all()
            if np.isinf(known).any() or not is_code:
                holds = "finite numbers" if is_code else f"the codes of its {n_labels} labels"
                raise Violation(
                    f"The column {attribute.name} must hold {holds}, not {brief(values)}."
                )


def wipes_out_no_column(filter: Filter, task: LearningTask) -> None:
    # A logarithm may fairly make every negative number missing.
    X = np.where(task.n_labels, task.X, np.abs(task.X) + 1)
    X[:, 1] = 7.25
    training, _ = tables(replace(task, X=X))
    changed = _applied(_fitted(filter, training), training)
    for attribute, values in zip(changed.attributes, changed.values.T, strict=True):
        if np.isnan(values).all():
            raise Violation(
                f"The column {attribute.name} came out missing in every training row.\n"
                "Pass over missing values in _fit, and do not divide by a spread of 0."
            )


def treats_each_row_alone(filter: Filter, task: LearningTask) -> None:
    training, new = tables(task)
    fitted = _fitted(filter, training)

    def taken_after(data: Dataset, rows: slice) -> Dataset:
        return _applied(fitted, data).with_rows(rows)

    for data, rows in product([new, training], [slice(1), slice(-1, None), slice(None, None, -1)]):
        _require_same(
            "Giving it one of the rows, or all in another order,",
            partial(taken_after, data, rows),
            partial(_applied, fitted, data.with_rows(rows)),
            "Settle all columns, labels and statistics in _fit, and keep the order of the rows.",
        )


def needs_no_class(filter: Filter, task: LearningTask) -> None:
    training, new = tables(task)
    fitted = _fitted(filter, training)

    def features(data: Dataset) -> Dataset:
        changed = _applied(fitted, data)
        return changed if changed.find(_TARGET) is None else _unlabelled(changed)

    _require_same(
        "Hiding the class of new rows",
        lambda: features(new),
        lambda: features(_unlabelled(new)),
        "Use the class only in _fit and _resample. In _transform it leaks the answer.",
    )


def leaves_the_design_alone(filter: Filter, task: LearningTask) -> None:
    training, new = tables(task)
    fitted, named = _fitted(filter, training), repr(filter.get_parameters())
    for data in training, new, _unlabelled(new):
        changed = _applied(fitted, data)
        if not np.array_equal(changed.weights, data.weights):
            raise Violation(
                f"_transform turned the weights {brief(data.weights)} into "
                f"{brief(changed.weights)}.\nWeight rows in _resample."
            )
        # The user who names one of these columns wants it changed.
        for name in (each for each in (_TARGET, _GROUP) if repr(each) not in named):
            before, after = _column(data, name), _column(changed, name)
            if before != after:
                raise Violation(
                    f"_transform changed or removed the column {name!r}.\n"
                    "Work on data.features, which leaves out the target and the groups."
                )
        if repr(_TARGET) not in named and changed.attributes[changed.target_index].name != _TARGET:
            raise Violation("_transform made another column the target. Use data.with_columns.")


def resamples_whole_rows(filter: Filter, task: LearningTask) -> None:
    training, _ = tables(task)
    fitted = _fitted(filter, training)
    with presuming():
        kept = fitted._resample(deepcopy(training))
        is_source = np.all(_is_same(kept.X[:, None], training.X), axis=2)
    is_copy, sources = is_source.any(axis=1), is_source.argmax(axis=1)
    if not _is_same(kept.values[is_copy], training.values[sources[is_copy]]).all():
        raise Violation("_resample parted rows from their classes or groups. Use data.with_rows.")
    stood_still = np.array_equal(kept.weights, training.weights[: len(kept)])
    if (
        is_copy.all()
        and stood_still
        and not np.array_equal(kept.weights, training.weights[sources])
    ):
        raise Violation("_resample moved the rows, but not their weights. Use data.with_rows.")


def deterministic(filter: Filter, task: LearningTask) -> None:
    def results() -> list[Dataset]:
        training, new = tables(task)
        fitted = _fitted(filter, training)
        return [_applied(fitted, training, resample=True), _applied(fitted, new)]

    first, draws = results(), global_draws()
    second = results()
    require_no_reseeding(draws)
    for change in map(_difference, first, second):
        if change:
            raise Violation(f"Two fits to the same rows differ in {change}.")


def leaves_inputs_unchanged(filter: Filter, task: LearningTask) -> None:
    given = training, new = tables(task)
    with presuming():
        filter.fit_transform(training)
        filter.transform(new)
    for change in map(_difference, tables(task), given):
        if change:
            raise Violation(f"It changed its input, in {change}.\ndata.values_in returns a copy.")


def applying_changes_nothing(filter: Filter, task: LearningTask) -> None:
    training, new = tables(task)
    fitted = _fitted(filter, training)
    state = snapshot(vars(fitted))
    with presuming():
        fitted.transform(new)
    require_unchanged("Applying it to new rows", state, vars(fitted))


def fits_are_independent(filter: Filter, task: LearningTask) -> None:
    other = replace(task, X=np.where(task.n_labels, task.X, 1 + 2 * task.X), y=task.y[::-1])

    def refitted() -> Dataset:
        fitted = _fitted(_fitted(filter, tables(other)[0]), tables(task)[0])
        _fitted(filter, tables(other)[0])
        return _applied(fitted, tables(task)[1])

    _require_same(
        "Fitting other rows before and after",
        lambda: _applied(_fitted(filter, tables(task)[0]), tables(task)[1]),
        refitted,
        "Assign what is learned anew in each _fit, to the instance and not to the class.",
    )


def keeps_its_parameters(filter: Filter, task: LearningTask) -> None:
    training, new = tables(task)
    parameters = filter.get_parameters()
    before, rebuilt = snapshot(parameters), type(filter)(**parameters)
    require_unchanged("Building it from its own parameters", before, rebuilt.get_parameters())
    with presuming():
        filter.fit_transform(training)
        filter.transform(new)
    require_unchanged("Fitting", before, filter.get_parameters())


def survives_a_model_file(filter: Filter, task: LearningTask) -> None:
    with presuming():
        filter.get_parameters()
        model: Any = trained(FilteredClassifier("zero-r", filter=filter), task)
    loaded: Any = through_a_file(model, (registry.filters, type(filter)))
    _require_same(
        "Saving and loading",
        lambda: _applied(model.filter_, task.as_dataset()),
        lambda: loaded.filter_.transform(task.as_dataset()),
        "Keep what is learned in attributes of the instance.",
    )


def _fitted(filter: Filter, data: Dataset) -> Filter:
    with presuming():
        return deepcopy(filter).fit(deepcopy(data))


def _applied(fitted: Filter, data: Dataset, resample: bool = False) -> Dataset:
    with presuming():
        return deepcopy(fitted).transform(deepcopy(data), resample=resample)


def _unlabelled(data: Dataset) -> Dataset:
    return data.with_columns({_TARGET: np.full(len(data), np.nan)})


def _column(data: Dataset, name: str) -> tuple[Attribute, bytes] | None:
    if (place := data.find(name)) is None:
        return None
    return data.attributes[place], np.nan_to_num(data.values_in(name), nan=-np.inf).tobytes()


def _require_same(
    action: str, plain: Callable[[], Dataset], altered: Callable[[], Dataset], repair: str
) -> None:
    """Blame the action for a change, unless the plain way varies by itself."""
    reference = plain()
    if change := _difference(reference, altered()):
        if any(_difference(reference, plain()) for _ in range(5)):
            raise Inconclusive("the results are not repeatable")
        raise Violation(f"{action} changed {change}.\n{repair}")


def _difference(first: Dataset, second: Dataset) -> str | None:
    if first.attributes != second.attributes:
        pairs = zip_longest(first.attributes, second.attributes)
        before, after = next(pair for pair in pairs if pair[0] != pair[1])
        return f"the columns: {_declaration(before)}, then {_declaration(after)}"
    if len(first) != len(second):
        return f"the number of rows: {len(first)}, then {len(second)}"
    names = [*(f"the column {each.name}" for each in first.attributes), "the weights"]
    columns = (np.column_stack([data.values, data.weights]).T for data in (first, second))
    for name, one, other in zip(names, *columns, strict=True):
        if not _is_same(one, other).all():
            return f"{name}: {brief(one)}, then {brief(other)}"
    return None


def _declaration(attribute: Attribute | None) -> str:
    if attribute is None:
        return "none"
    return f"{attribute.name} ({listing(attribute.labels, most=4) or attribute.type})"


def _is_same(first: Floats, second: Floats) -> Bools:
    return np.isclose(first, second, rtol=ROUNDING, atol=ROUNDING, equal_nan=True)


def _check(name: str, rule: str, test: Callable[..., None], stages: Stage = Stage.PLAIN) -> Check:
    return Check(name, rule, test, as_drawn, stages, examples=_ORDINARY)


# These sizes give each layout of `tables` its turn.
_ORDINARY = [
    partial(noisy_task, n_rows=size, width=4, n_labels=4, missing=0.1) for size in (61, 60)
]
_CHECKS = [
    Check(
        "learns",
        "It accepts some training rows.",
        learns_from_some_data,
        as_drawn,
        Stage.PLAIN,
        Demand.ONCE,
    ),
    _check(
        "valid table",
        "After a fit it keeps all new rows, and gives values that suit their columns.",
        gives_a_table,
        Stage.SHARED,
    ),
    _check(
        "no column wiped out",
        "Neither a gap nor a constant value makes a whole column missing.",
        wipes_out_no_column,
        Stage.OWN,
    ),
    _check(
        "each row alone",
        "A row's result and the columns do not depend on the other rows that it is applied to.",
        treats_each_row_alone,
        Stage.PLAIN | Stage.LARGE,
    ),
    _check(
        "needs no class",
        "New rows give the same features with and without their class.",
        needs_no_class,
    ),
    _check(
        "target, weights and groups",
        "_transform leaves them alone, unless a parameter names the column.",
        leaves_the_design_alone,
    ),
    _check(
        "whole rows",
        "A resampled row takes its class, group and weight along.",
        resamples_whole_rows,
        Stage.OWN,
    ),
    _check(
        "deterministic",
        "The same rows always give the same result.",
        deterministic,
        Stage.PLAIN | Stage.LARGE,
    ),
    _check("inputs unchanged", "The data is only read.", leaves_inputs_unchanged),
    _check(
        "applying changes nothing",
        "A fitted filter is the same after it was applied.",
        applying_changes_nothing,
    ),
    _check(
        "independent fits",
        "A fit keeps nothing from an earlier one, and shares nothing with a later one.",
        fits_are_independent,
    ),
    _check(
        "parameters unchanged",
        "Each parameter stays as it was given, in an attribute of its name.",
        keeps_its_parameters,
    ),
    _check(
        "model file",
        "Within the wrapper filtered, it does the same after saving and loading.",
        survives_a_model_file,
        Stage.OWN,
    ),
]


@cache
def filter_suite() -> Suite:
    """Return the checks and examples for filters."""
    return Suite(
        kind="filter",
        checks=_CHECKS,
        strategies={Stage.PLAIN: learning_tasks(extreme=False), Stage.EXTREME: learning_tasks()},
        landmarks={
            Stage.PLAIN: _ORDINARY,
            Stage.LARGE: [
                partial(noisy_task, n_rows=31, width=100),
                partial(noisy_task, n_rows=2_101, width=2, n_labels=300, missing=0.01),
            ],
        },
        n_examples=100,
        typical_call=lambda filter: filter.fit_transform(tables(_ORDINARY[0]())[0]),
    )
