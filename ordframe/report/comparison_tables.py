"""A comparison as tables: for the terminal, Markdown, LaTeX and CSV."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan

from ordframe.data.spreadsheet_text import csv_text
from ordframe.errors import counted
from ordframe.evaluation.comparison import Comparison
from ordframe.evaluation.plugin import find_metric
from ordframe.evaluation.significance import TTest
from ordframe.report import console
from ordframe.report.grids import Grid, as_latex, as_markdown

_MARKS = {"win": " v", "loss": " *"}


@dataclass(frozen=True)
class View:
    """One metric of a comparison, tested against one of its models."""

    table: Comparison
    metric: str
    baseline: str
    significance: float

    def tests(self) -> dict[str, list[TTest]]:
        """Return the tests of every model but the baseline."""
        return {
            model: self.table.t_test(model, self.baseline, self.metric, self.significance)
            for model in self.table.models
            if model != self.baseline
        }


def grid_of(view: View) -> Grid:
    """Lay out one data set with a row for each model, or several with a column for each."""
    table = view.table
    direction = "higher" if table.higher_is_better(view.metric) else "lower"
    title = (
        f"{view.metric} ({direction} is better), "
        f"mean of {counted(table.runs, 'run')} of {table.folds} folds"
    )
    if len(table.datasets) == 1:
        return Grid(f"{table.datasets[0]}: {title}", *_one_dataset(view), [], _notes(view))
    scores = _marked_scores(view)
    rows = [list(row) for row in zip(table.datasets, *scores.values(), strict=True)]
    return Grid(title, ["Data set", *table.models], rows, _totals(view), _notes(view))


def show(view: View) -> None:
    """Print the table, in several parts if it is wider than the terminal."""
    grid = grid_of(view)
    console.say(grid.title, "bold")
    names, *columns = zip(grid.header, *grid.rows, *grid.totals, strict=True)
    header, *rows = zip(names, *map(_aligned, columns), strict=True)
    for part in console.table_parts(header, rows):
        for column in part.columns:
            column.justify = "left"  # Justifying to the right would strip the room for marks.
        part.rows[len(grid.rows) - 1].end_section = True
        console.say()
        console.stdout.print(part)
    console.say()
    for note in grid.notes:
        console.say(note)


def markdown(view: View) -> str:
    return as_markdown(grid_of(view))


def latex(view: View) -> str:
    return as_latex(grid_of(view))


def csv(view: View) -> str:
    """Return a row for each data set and model, with numbers in full."""
    table, metric, tests = view.table, view.metric, view.tests()
    means, intervals = table.mean(metric), table.interval(metric, 1 - view.significance)
    records = table.win_tie_loss(metric, view.baseline, view.significance)
    ranking = table.ranking(metric)
    failures = {(each.dataset, each.model): each.message for each in table.failures}
    rows = []
    for place, dataset in enumerate(table.datasets):
        for model in table.models:
            test = tests[model][place] if model in tests else None
            wins, ties, losses = records.get(model, (None, None, None))
            row = {
                "dataset": dataset,
                "model": model,
                "metric": metric,
                "mean": means[model][place],
                "low": intervals[model][place][0],
                "high": intervals[model][place][1],
                "baseline": view.baseline,
                "difference": test and test.difference,
                "p_value": test and test.p_value,
                "outcome": test and test.outcome,
                "wins": wins,
                "ties": ties,
                "losses": losses,
                "mean_rank": ranking.mean_ranks[model],
                "friedman_p_value": ranking.p_value,
                "failure": failures.get((dataset, model)),
            }
            rows.append(row)
    return csv_text([rows[0].keys(), *(row.values() for row in rows)])


def _marked_scores(view: View) -> dict[str, list[str]]:
    table, tests = view.table, view.tests()
    cells = {model: list(map(_number, means)) for model, means in table.mean(view.metric).items()}
    for model, found in tests.items():
        for place, test in enumerate(found):
            cells[model][place] += _MARKS.get(test.outcome or "", "")
    for failure in table.failures:
        cells[failure.model][table.datasets.index(failure.dataset)] = "failed"
    return cells


def _one_dataset(view: View) -> tuple[list[str], list[list[str]]]:
    confidence, tests = 1 - view.significance, view.tests()
    intervals = view.table.interval(view.metric, confidence)
    rows = []
    for model, [score] in _marked_scores(view).items():
        [(low, high)] = intervals[model]
        against = ["baseline", ""]
        if model in tests:
            against = [_number(tests[model][0].difference, "+.4f"), _p(tests[model][0].p_value)]
        rows.append([model, score, "n/a" if isnan(low) else f"{low:.3f} to {high:.3f}", *against])
    return ["Model", "Mean", f"{100 * confidence:g}% interval", "Difference", "p"], rows


def _totals(view: View) -> list[list[str]]:
    table = view.table
    ranks = table.ranking(view.metric).mean_ranks.values()
    records = table.win_tie_loss(view.metric, view.baseline, view.significance)
    tallies = ["/".join(map(str, records.get(model, ["baseline"]))) for model in table.models]
    return [
        ["Average", *map(_number, table.average(view.metric).values())],
        ["Mean rank", *(_number(rank, ".2f") for rank in ranks)],
        ["Win/tie/loss", *tallies],
    ]


def _notes(view: View) -> list[str]:
    table, notes = view.table, []
    if len(table.models) > 1:
        notes.append(
            f"v is significantly better than {view.baseline}, and * significantly worse "
            f"(corrected resampled t-test, level {view.significance:g})."
        )
    ranking = table.ranking(view.metric)
    if not isnan(ranking.p_value):
        notes.append(
            f"Friedman's test of equal ranks: chi-squared {ranking.statistic:.2f}, "
            f"p {_p(ranking.p_value)}."
        )
    if 1 < len(table.datasets) != ranking.n_datasets:
        notes.append(
            f"Averages and ranks cover {ranking.n_datasets} of the {len(table.datasets)} data "
            "sets, since the others lack scores."
        )
    if find_metric(view.metric).uses_order:
        notes += [
            f"{dataset}: The classes have no order, which {view.metric} needs. Add --order."
            for dataset, has_order in zip(table.datasets, table.has_order, strict=True)
            if not has_order
        ]
    return [*notes, *map(str, table.failures), *table.notes]


def _aligned(column: Sequence[str]) -> list[str]:
    """Pad a column to one width, with its marks hanging to the right of the digits."""
    marked = [cell[-2:] in _MARKS.values() for cell in column]
    hang = "  " if any(marked) else ""
    cells = [cell if mark else cell + hang for cell, mark in zip(column, marked, strict=True)]
    width = max(map(len, cells))
    return [cell.rjust(width) for cell in cells]


def _number(value: float, form: str = ".4f") -> str:
    return "n/a" if isnan(value) else format(value, form)


def _p(value: float) -> str:
    return _number(value, ".2g")
