"""The `explain` command."""

from typing import Annotated

import typer

from ordframe.cli.options import DETECT, DataFile, DataOptions, Html, Json, Plot, with_data_options
from ordframe.cli.outputs import check_output, check_plot


@with_data_options
def explain(
    file: DataFile,
    options: DataOptions,
    model: Annotated[
        str, typer.Option(metavar="SPEC", help="LEARNER, WRAPPER:LEARNER or a Weka scheme.")
    ] = "auto",
    folds: Annotated[int, typer.Option(metavar="N", help="Each is held out in turn.")] = 5,
    seed: Annotated[int, typer.Option(metavar="N", help="Of all random choices.")] = 1,
    html: Html = None,
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Show which columns a model relies on, and how each one moves the class.

    Example: ordframe explain arff_samples/lev.arff --html reasons.html
    """
    if html:
        check_output(html, [file])
    if plot:
        check_plot(plot, [file])
    data = options.load(file)

    from ordframe.analysis import explain as explanation
    from ordframe.report import console
    from ordframe.report.explanation import show

    order = DETECT if options.detects_order else None
    with console.progress_bar("Explaining") as progress:
        found = explanation.explain(model, data, folds, seed, order=order, progress=progress)
    if html:  # Files come first, since a closed pipe ends the command at its output.
        found.save_html(html)
    if plot:
        from ordframe.report.plots import save_plot

        save_plot(found, plot)
    if json:
        console.print_json(found.to_dict())
    else:
        show(found)
