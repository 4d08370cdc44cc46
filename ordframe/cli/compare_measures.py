"""The `compare-measures` command."""

from pathlib import Path
from typing import Annotated

import typer

from ordframe.cli.options import DataOptions, Json, with_data_options
from ordframe.errors import UsageError

_YARDSTICKS = ("centroid", "dr")  # The default and the published one. Both are quick.


@with_data_options
def compare_measures(
    options: DataOptions,
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME...", help="Names, or file.py:Class. Default: all measures."),
    ] = None,
    data: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="A file with a known order, in place of generated tasks."
        ),
    ] = None,
    scale: Annotated[
        str, typer.Option(metavar="NAME", help="whiten, standard or none.")
    ] = "whiten",
    tasks: Annotated[
        int,
        typer.Option(metavar="N", help="To generate of each family; with --data, shuffled copies."),
    ] = 20,
    seed: Annotated[int, typer.Option(metavar="N", help="Of the tasks and resamples.")] = 1,
    json: Json = False,
) -> None:
    """Find how many true orders each measure recovers, and how many it makes up.

    Example: ordframe compare-measures dr --data arff_samples/lev.arff
    """
    from ordframe import registry
    from ordframe.detection import comparison
    from ordframe.report import console
    from ordframe.report.measures import show

    if options.detects_order:
        raise UsageError("The true order must be known. List it with --order, lowest class first.")
    measures = dict.fromkeys([*(names or registry.measures.names()), *_YARDSTICKS])
    datasets = list(map(options.load, data or []))
    with console.progress_bar("Comparing measures") as progress:
        found = comparison.compare_measures(
            list(measures), datasets, scale=scale, tasks=tasks, seed=seed, progress=progress
        )
    if json:
        console.print_json(found.to_dict())
    else:
        show(found)
