"""A regression as tables: its effects, its cut points, and its test of proportional odds."""

from math import isnan
from typing import Any

from ordframe.analysis.regress import Regression
from ordframe.errors import counted, excerpt, listing
from ordframe.report import console
from ordframe.report.grids import Grid, as_latex, as_markdown
from ordframe.report.prose import Section, p_text

_LEVEL = 0.05
_VAST_LOG_ODDS = 50
_MEANINGS = {
    "logit": "An odds ratio multiplies the odds of being above a cut between classes.",
    "probit": "Estimates are in standard deviations of the noise on a hidden normal scale.",
    "cloglog": "exp(-estimate) is a hazard ratio, of stopping at a class once it is reached.",
}
_ERRORS = {
    "model": "",
    "robust": "The weights are taken as sampling weights, so the standard errors are robust.",
    "cluster-robust": "The standard errors are cluster-robust, and p-values follow Student's t.",
}


def show(fit: Regression, format: str) -> None:
    if format == "json":
        console.print_json(fit.to_dict())
    elif format == "terminal":
        for place, grid in enumerate(grids_of(fit)):
            if place:
                console.say()
            _show(grid)
    else:
        print(*map(as_latex if format == "latex" else as_markdown, grids_of(fit)), sep="\n", end="")


def grids_of(fit: Regression) -> list[Grid]:
    tests = [_tests(fit)] if len(fit.proportional_odds) else []
    return [_effects(fit), _cuts(fit), *tests]


def sections(fit: Regression) -> list[Section]:
    """Return the tables for a page, each under its first note."""
    return [
        Section(grid.title, grid.notes[0], table=[grid.header, *grid.rows], notes=grid.notes[1:])
        for grid in grids_of(fit)
    ]


def figure(value: float) -> str:
    """Return a number with three decimals, or with three digits if it is tiny or huge."""
    if isnan(value):
        return "n/a"
    return f"{value:.3f}" if value == 0 or 0.01 <= abs(value) < 1e5 else f"{value:#.3g}"


def ratio_figures(effect: Any) -> list[str]:
    """Return an odds ratio and its interval's ends, with the decimals that tell them from 1."""
    ratios = effect.odds_ratio, effect.odds_ratio_low, effect.odds_ratio_high
    if abs(effect.estimate) + effect.std_error < 0.005:
        return [f"{ratio:.6f}" for ratio in ratios]
    return list(map(figure, ratios))


def _show(grid: Grid) -> None:
    console.say(grid.title, "bold")
    for part in console.table_parts(grid.header, grid.rows, tight=True):
        console.say()
        console.stdout.print(part)
    console.say()
    for note in grid.notes:
        console.say(note)


def _effects(fit: Regression) -> Grid:
    has_odds = "odds_ratio" in fit.coefficients
    rows = []
    for effect in fit.coefficients.itertuples():
        ends = [figure(effect.low), figure(effect.high)]
        *ratio, low, high = ratio_figures(effect) if has_odds else ends
        interval = "n/a" if isnan(effect.std_error) else f"{low} to {high}"
        test = [_statistic(effect.z), p_text(effect.p_value)]
        rows.append([*_estimate(effect), *test, *ratio, interval])
    header = ["Term", "Estimate", "SE", "z", "p", *["Odds ratio"] * has_odds, "95% interval"]
    groups = f" in {counted(fit.n_groups, 'group')}" if fit.n_groups else ""
    title = (
        f"{fit.dataset}: cumulative {fit.link} regression of {fit.target}, "
        f"{counted(fit.n_rows, 'row')}{groups}"
    )
    return Grid(title, header, rows, [], _notes(fit))


def _notes(fit: Regression) -> list[str]:
    references = ", ".join(f"{name}={label}" for name, label in fit.references.items())
    likelihood = f"Log-likelihood {fit.log_likelihood:.2f}"
    notes = [
        f"A positive estimate pushes towards the higher classes: {' < '.join(fit.classes)}.",
        _MEANINGS[fit.link],
        references and f"Reference levels: {references}.",
        f"{likelihood}, weighted." if isnan(fit.aic) else f"{likelihood}, AIC {fit.aic:.2f}.",
        _ERRORS[fit.standard_errors],
    ]
    vast = fit.coefficients.index[fit.coefficients["estimate"].abs() > _VAST_LOG_ODDS].tolist()
    if vast and fit.link == "logit":
        notes.append(
            f"One unit of {listing(vast)} is a vast step. Rescale for a usable odds ratio."
        )
    return [*filter(None, notes), *fit.notes]


def _cuts(fit: Regression) -> Grid:
    rows = list(map(_estimate, fit.cut_points.itertuples()))
    note = "They divide the scale of a row's score, the sum of each estimate times its value."
    return Grid("Cut points", ["Cut", "Estimate", "SE"], rows, [], [note])


def _tests(fit: Regression) -> Grid:
    tests = list(fit.proportional_odds.itertuples())
    rows = [
        [each.Index, _statistic(each.statistic), str(each.df), p_text(each.p_value)]
        for each in tests
    ]
    notes = []
    if failed := [each for each in tests if each.p_value < _LEVEL]:
        names = listing([each.Index for each in failed])
        notes.append(f"The effect differs from cut to cut (p < {_LEVEL}) for {names}.")
        if not all(each.remark for each in failed):
            notes.append("To give a column a slope for each cut, name it with --relax.")
    elif not all(isnan(each.p_value) for each in tests):
        notes.append(f"No column's effect clearly differs from cut to cut (p < {_LEVEL}).")
    notes += [
        f"{excerpt(each.Index)} {'has no test' if isnan(each.p_value) else 'cannot be relaxed'}, "
        f"since {each.remark}."
        for each in tests
        if each.remark and not each.p_value >= _LEVEL
    ]
    assumption = "proportional odds" if fit.link == "logit" else "equal slopes"
    method = "likelihood ratio" if fit.standard_errors == "model" else "robust score test"
    header = ["Column", "Chi-squared", "df", "p"]
    return Grid(f"Test of {assumption} ({method})", header, rows, [], notes)


def _estimate(row: Any) -> list[str]:
    return [row.Index, figure(row.estimate), figure(row.std_error)]


def _statistic(value: float) -> str:
    return "n/a" if isnan(value) else f"{value:z.2f}"
