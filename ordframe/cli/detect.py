"""The `detect` command."""

from pathlib import Path
from typing import Annotated

import typer

from ordframe.cli.options import DataFile, DataOptions, Json, items, with_data_options


@with_data_options
def detect(
    file: DataFile,
    options: DataOptions,
    measure: Annotated[
        str, typer.Option(metavar="NAME", help="How to score two classes; see `ordframe plugins`.")
    ] = "centroid",
    scale: Annotated[
        str, typer.Option(metavar="whiten|standard|none", help="Only none depends on units.")
    ] = "whiten",
    resamples: Annotated[
        int, typer.Option(metavar="N", help="The most to draw. 0 skips the test against noise.")
    ] = 200,
    seed: Annotated[int, typer.Option(metavar="N", help="Of the resampling.")] = 1,
    propose: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="Test this order of some or all classes.")
    ] = None,
    feature_bins: Annotated[
        int | None, typer.Option(metavar="N", help="Bin numeric features for a nominal measure.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Draw the result to a PNG, SVG or PDF file.")
    ] = None,
    json: Json = False,
) -> None:
    """Find whether the classes are ordered, and in which order.

    Example: ordframe detect arff_samples/lev.arff --plot order.png
    """
    from ordframe import detection
    from ordframe.report import console
    from ordframe.report.detection import show

    if plot:
        from ordframe.cli.outputs import check_plot

        check_plot(plot, [file])
    data = options.load(file)
    with console.progress_bar("Resampling") as progress:
        found = detection.detect(
            data,
            measure=measure,
            scale=scale,
            resamples=resamples,
            seed=seed,
            propose=None if propose is None else items(propose),
            feature_bins=feature_bins,
            progress=progress,
        )
    if plot:  # First, since a closed pipe ends the command at its output.
        from ordframe.report.plots import save_plot

        save_plot(found, plot)
    if json:
        console.print_json(found.to_dict())
    else:
        show(found)
