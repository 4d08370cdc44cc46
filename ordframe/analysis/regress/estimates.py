"""A model's estimates in the columns' own units, with standard errors and intervals."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from ordframe.analysis.regress.model import Model, influences
from ordframe.arrays import Floats, Ints

_CONFIDENCE = 0.95


def slopes_and_cuts(model: Model) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a table of the slopes, in column order, and one of the cut points."""
    design, solver = model.design, model.solver
    cut_names = [f"{low} | {high}" for low, high in pairwise(model.cases.classes)]
    places, cut_places = _places(model)
    covariance = _covariance(model)
    errors = np.sqrt(covariance.diagonal())
    errors[places[np.isin(design.sources, features_without_errors(model))]] = np.nan

    # A slope that is not relaxed is the same at every cut, and is listed once.
    terms, cuts = np.nonzero(model.is_relaxed[:, None] | (np.arange(solver.n_cuts) == 0))
    names = [
        f"{design.names[term]} [{cut_names[cut]}]" if model.is_relaxed[term] else design.names[term]
        for term, cut in zip(terms, cuts, strict=True)
    ]
    listed, scales = places[terms, cuts], design.scales[terms]
    slopes = _table(model, names, solver.parameters[listed] / scales, errors[listed] / scales)

    # The solver's cuts hold where the standardised terms are 0, and these where the columns are.
    to_cuts = np.eye(len(covariance))[cut_places]
    to_cuts[np.arange(solver.n_cuts), places] = -design.zeros[:, None]
    cut_errors = np.sqrt((to_cuts @ covariance @ to_cuts.T).diagonal())
    return slopes, _table(model, cut_names, to_cuts @ solver.parameters, cut_errors)


def with_odds_ratios(slopes: pd.DataFrame) -> pd.DataFrame:
    with np.errstate(over="ignore"):  # For a column in tiny units, one unit is a vast step.
        return slopes.assign(
            odds_ratio=np.exp(slopes["estimate"]),
            odds_ratio_low=np.exp(slopes["low"]),
            odds_ratio_high=np.exp(slopes["high"]),
        )


def features_without_errors(model: Model) -> list[int]:
    """Return the features with an effect that rests on one independent unit.

    Robust errors come from how units differ, so they would be far too small. That is so for a
    label that one unit alone has, and for a number that is the same in all other units.
    """
    units, rows = model.cases.units, model.cases.rows
    if units is None:
        return []

    def rests_on_one_unit(feature: int) -> bool:
        column = rows.X[:, feature]
        values, counts = np.unique(column, return_counts=True)
        if feature in model.design.references or len(values) == 2:
            return any(np.ptp(units[column == value]) == 0 for value in values)
        return bool(np.ptp(units[column != values[counts.argmax()]]) == 0)

    return list(filter(rests_on_one_unit, np.unique(model.design.sources).tolist()))


def _places(model: Model) -> tuple[Ints, Ints]:
    """Return the solver's parameter for each term at each cut, and its parameter for each cut."""
    is_relaxed, n_cuts = model.is_relaxed, model.solver.n_cuts
    common, by_cut = np.split(np.arange(len(model.solver.parameters)), [(~is_relaxed).sum()])
    places = np.empty((len(is_relaxed), n_cuts), dtype=np.int64)
    places[~is_relaxed], places[is_relaxed] = common[:, None], by_cut[n_cuts:].reshape(-1, n_cuts)
    return places, by_cut[:n_cuts]


def _covariance(model: Model) -> Floats:
    """Return the inverse of the observed information, or the sandwich over independent units."""
    if (units := model.cases.units) is None:
        return np.asarray(np.linalg.inv(model.solver.derivatives()[1]))
    pulls = influences(model.solver, units)
    return pulls.T @ pulls * (len(pulls) / (len(pulls) - 1))


def _table(model: Model, names: list[str], estimates: Floats, errors: Floats) -> pd.DataFrame:
    # An error that comes from a few groups is itself uncertain, which Student's t allows for.
    rows = model.cases.rows
    freedom = np.inf if model.cases.units is None else rows.n_independent - 1
    z, reach = estimates / errors, errors * stdtrit(freedom, (1 + _CONFIDENCE) / 2)
    columns = {
        "estimate": estimates,
        "std_error": errors,
        "z": z,
        "p_value": 2 * stdtr(freedom, -np.abs(z)),
        "low": estimates - reach,
        "high": estimates + reach,
    }
    return pd.DataFrame(columns, names)
