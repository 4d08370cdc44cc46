"""A regression from end to end."""

from collections.abc import Iterable, Mapping
from math import nan
from typing import Any

from ordframe.analysis.regress import estimates
from ordframe.analysis.regress.cases import Cases
from ordframe.analysis.regress.design import Design
from ordframe.analysis.regress.model import Model
from ordframe.analysis.regress.result import Regression
from ordframe.data import Dataset
from ordframe.data.classes import detects
from ordframe.errors import UsageError, excerpt, listing
from ordframe.evaluation.study import load
from ordframe.parameters import check_choice
from ordframe.runtime.links import LINKS
from ordframe.runtime.threads import library_threads


def regress(
    data: Any,
    link: str = "logit",
    *,
    order: Any = None,
    relax: str | Iterable[str] = (),
    reference: Mapping[str, object] | None = None,
) -> Regression:
    """Estimate how each column moves the class, by maximum likelihood and with no penalty.

    Args:
        data: A `Dataset`, or the path of a file. Groups or sampling weights make the errors robust.
        link: "logit", "probit" or "cloglog".
        order: The classes from lowest to highest, if the data do not declare them so.
        relax: The columns that get a slope for each cut.
        reference: {column: label}, the label that a column's others are compared with. By default
            it is the first.

    Raises:
        DataError: If the classes have no order, some effect is infinite, or relaxed cuts cross.
    """
    check_choice("link", link, LINKS)
    if detects(order):
        raise UsageError(
            "A detected order does not say which end is high, and every sign depends on that. "
            "List the classes from lowest to highest with --order a,b,c (in Python, order=[...])."
        )
    if not isinstance(reference, Mapping | None):
        raise UsageError(f"reference must be a dictionary of column and label, not {reference!r}.")
    data = load(data, order).without_row_ids()
    names = [relax] if isinstance(relax, str) else relax
    relaxed = sorted({_feature(data, name) for name in names})
    chosen = {_feature(data, name): label for name, label in (reference or {}).items()}
    cases = Cases.of(data)
    with library_threads():
        design = Design.of(cases.rows, chosen, favoured=relaxed)
        return _findings(Model.fit(cases, design, link, relaxed))


def _feature(data: Dataset, name: str) -> int:
    """Return a column's position among the features."""
    column = data.attributes[data.index(name)]
    if column not in data.features:
        raise UsageError(
            f"{excerpt(column.name)} is not among the columns that get an effect. Choose from "
            f"{listing([each.name for each in data.features])}."
        )
    return data.features.index(column)


def _findings(model: Model) -> Regression:
    cases, design, solver, rows = model.cases, model.design, model.solver, model.cases.rows
    names = [each.name for each in rows.features]
    slopes, cuts = estimates.slopes_and_cuts(model)
    notes = [*rows.notes, *design.notes]
    if lacking := [names[at] for at in estimates.features_without_errors(model)]:
        unit = "row" if rows.groups is None else "group"
        notes.append(
            f"There are no standard errors for {listing(lacking)}, since an effect there rests on "
            f"a single {unit}."
        )
    aic = 2 * (len(solver.parameters) - solver.log_likelihood)
    is_grouped, is_sampled = rows.groups is not None, cases.has_sampling_weights
    return Regression(
        dataset=rows.name,
        target=rows.classes.attribute.name,
        classes=cases.classes,
        link=model.link,
        coefficients=estimates.with_odds_ratios(slopes) if model.link == "logit" else slopes,
        cut_points=cuts,
        references={names[at]: label for at, label in design.references.items()},
        relaxed=[names[at] for at in model.relaxed],
        redundant=design.redundant,
        log_likelihood=solver.log_likelihood,
        aic=nan if is_sampled else aic,
        standard_errors="cluster-robust" if is_grouped else "robust" if is_sampled else "model",
        n_rows=len(rows),
        n_dropped=cases.n_dropped,
        n_groups=rows.n_independent if is_grouped else None,
        notes=notes,
        _model=model,
    )
