"""The `compare` command."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ordframe.cli.options import (
    DETECT,
    CostsFile,
    DataOptions,
    Json,
    Plot,
    chosen_format,
    folds_from,
    with_data_options,
)
from ordframe.cli.outputs import check_output, check_plot
from ordframe.errors import UsageError, unknown_name

if TYPE_CHECKING:
    from ordframe.data import Dataset


class Format(StrEnum):
    TERMINAL = "terminal"
    MARKDOWN = "markdown"
    LATEX = "latex"
    CSV = "csv"
    JSON = "json"


@with_data_options
def compare(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="The data sets.")],
    options: DataOptions,
    model: Annotated[list[str], typer.Option(metavar="SPEC", help="Give it once for each model.")],
    runs: Annotated[int, typer.Option(metavar="N", help="Cross-validations of each model.")] = 10,
    folds: Annotated[
        str, typer.Option(metavar="N|all", help="In each run; all leaves out one group or row.")
    ] = "10",
    seed: Annotated[int, typer.Option(metavar="N", help="Of the first run; each adds 1.")] = 1,
    metric: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="What to compare. Default: accuracy, or cost with --costs."
        ),
    ] = None,
    costs: CostsFile = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="SPEC", help="The model to beat. Default: the first.")
    ] = None,
    significance: Annotated[float, typer.Option(metavar="P", help="The t-test's level.")] = 0.05,
    format: Annotated[
        Format, typer.Option(metavar="NAME", help="Print terminal, markdown, latex, csv or json.")
    ] = Format.TERMINAL,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="RESULTS",
            help="Write the table (.md, .tex, .csv, .json), each fold for Weka (.arff), "
            "or all five into a folder.",
        ),
    ] = None,
    plot: Plot = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    cache: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Keeps finished runs. Default: in your cache folder."),
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither reuse nor keep finished runs.")
    ] = False,
    json: Json = False,
) -> None:
    """Compare models on data sets, with repeated folds and significance tests.

    If it is interrupted, the same command resumes.

    Example: ordframe compare arff_samples/lev.arff --model stump --model local:stump
    """
    from ordframe.evaluation import experiment
    from ordframe.evaluation.aims import metric_for
    from ordframe.evaluation.cache import default_folder
    from ordframe.evaluation.comparison import check_level
    from ordframe.report import comparison as results
    from ordframe.report import console
    from ordframe.report.comparison_tables import View

    check_level("significance", significance)
    if baseline is not None and baseline not in model:
        raise unknown_name("baseline", baseline, model)
    if cache and no_cache:
        raise UsageError("--cache and --no-cache contradict each other. Give one.")
    shown = chosen_format(format, json)
    outputs = [path for given in out or () for path in results.paths_for(given)]
    for given in out or ():
        is_folder = given.expanduser().is_dir()
        for path in results.paths_for(given) if is_folder else [given]:
            check_output(path, [*files, costs])
    if plot:
        check_plot(plot, [*files, costs])
    metric = metric_for(metric, costs)
    datasets = _load_all(files, options)
    cache = None if no_cache else cache or default_folder()
    with _telling_how_to_resume(cache), console.progress_bar("Comparing") as progress:
        table = experiment.compare(
            model,
            datasets,
            runs,
            folds_from(folds),
            seed,
            order=DETECT if options.detects_order else None,
            metric=metric,
            costs=costs,
            cache=cache,
            scheduler=scheduler,
            progress=progress,
        )
    view = View(table, metric, baseline or model[0], significance)
    for path in outputs:  # Files come first, since a closed pipe ends the command at its output.
        results.write(view, path)
    if plot:
        from ordframe.report.plots import save_plot

        save_plot(table, plot, metric)
    results.show(view, shown)
    if table.failures:
        raise typer.Exit(1)


def _load_all(files: list[Path], options: DataOptions) -> "list[Dataset]":
    """Apply `--bins` to the files whose target is numeric, and leave the others as they are."""

    def has_numeric_target(file: Path) -> bool:
        data = replace(options, bins=None, order=None).load(file)
        return data.attributes[data.target_index].type == "numeric"

    # If no target is numeric, the option is a mistake, which loading reports.
    binned = (options.bins is not None and [*filter(has_numeric_target, files)]) or files
    unbinned = replace(options, bins=None)
    return [(options if file in binned else unbinned).load(file) for file in files]


@contextmanager
def _telling_how_to_resume(cache: Path | None) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        if cache:
            print("Stopped. Finished runs are kept, and the same command resumes.", file=sys.stderr)
        raise
