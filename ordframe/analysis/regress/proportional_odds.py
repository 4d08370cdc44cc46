"""The test, for each column, of whether its effect is the same at every cut."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ordframe.analysis.regress.design import is_affordable
from ordframe.analysis.regress.model import Model, classes_by_label, influences
from ordframe.arrays import Ints
from ordframe.runtime.cumulative_link import CumulativeLink
from ordframe.runtime.threads import library_threads


class _Outcome(NamedTuple):
    statistic: float = np.nan
    remark: str = ""
    """Why there is no statistic, or why the column cannot be relaxed."""


def tests_by_column(model: Model) -> pd.DataFrame:
    """Test each column that is not relaxed. With one cut there is nothing to test."""
    sources = model.design.sources[~model.is_relaxed]
    features = np.unique(sources).tolist() if model.solver.n_cuts > 1 else []
    with library_threads():
        rows = [_test(model.with_all_terms_of(feature), feature) for feature in features]
    names = [model.cases.rows.features[at].name for at in features]
    return pd.DataFrame(rows, names, ["statistic", "df", "p_value", "remark"])


def _test(model: Model, feature: int) -> tuple[float, int, float, str]:
    solver, units = model.solver, model.cases.units
    is_tested = model.design.sources[~model.is_relaxed] == feature
    n_terms = int(is_tested.sum())
    freedom = n_terms * (solver.n_cuts - 1)
    if not is_affordable(len(model.cases.rows), len(solver.parameters) + freedom):
        outcome = _Outcome(remark="a slope for each cut takes too many parameters")
    elif _has_empty_cell(model, feature):
        outcome = _Outcome(remark="one of its labels has no row in some class")
    elif units is None:
        outcome = _likelihood_ratio_test(solver.relaxing(is_tested), solver)
    else:
        outcome = _robust_score_test(solver.relaxing(is_tested), n_terms, units)
    return outcome.statistic, freedom, chdtrc(freedom, outcome.statistic), outcome.remark


def _has_empty_cell(model: Model, feature: int) -> bool:
    """Whether a label lacks a class in a way that would inflate the statistic.

    Without a middle class, its cuts would cross without end. Without a class at either end the
    likelihood still has a sound limit, but a robust variance sees none of that class's noise.
    """
    if feature not in model.design.references:
        return False
    has_class = np.array(list(classes_by_label(model.cases, feature).values()))
    return not (has_class[:, 1:-1] if model.cases.units is None else has_class).all()


def _likelihood_ratio_test(relaxed: CumulativeLink, fitted: CumulativeLink) -> _Outcome:
    is_finite, crosses = relaxed.maximise_likelihood(), relaxed.count_crossed_rows() > 0
    statistic = max(2 * (relaxed.log_likelihood - fitted.log_likelihood), 0)
    if crosses:
        return _Outcome(
            statistic if is_finite else np.nan, "a slope for each cut makes the cuts cross"
        )
    return _Outcome(statistic, "" if is_finite else "its slope at some cut is infinite")


def _robust_score_test(relaxed: CumulativeLink, n_terms: int, units: Ints) -> _Outcome:
    """Ask whether the units, taken together, pull the slopes apart more than chance would.

    This is the generalised score test. Unlike a likelihood ratio, it holds whatever the weights
    are and however a group's rows depend on each other.
    """
    pulls = influences(relaxed, units)[:, -n_terms * relaxed.n_cuts :]
    apart = np.diff(pulls.reshape(len(pulls), n_terms, -1)).reshape(len(pulls), -1)
    # The statistic is the explained sum of squares when the pulls predict a column of ones.
    slopes, _, rank, _ = np.linalg.lstsq(apart, np.ones(len(apart)))
    if rank < apart.shape[1] or rank >= len(apart):
        return _Outcome(remark="there are too few groups or rows for it")
    return _Outcome(float(apart.sum(axis=0) @ slopes))
