"""The `evaluate` command."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ordframe.cli.options import (
    DETECT,
    CostsFile,
    DataFile,
    DataOptions,
    Json,
    folds_from,
    with_data_options,
)
from ordframe.cli.outputs import check_csv, check_plot
from ordframe.errors import DataError, UsageError
from ordframe.runtime.quick_start import import_scikit_learn


@with_data_options
def evaluate(
    file: DataFile,
    options: DataOptions,
    model: Annotated[
        str, typer.Option(metavar="SPEC", help="Such as frank-hall:reptree, or a Weka scheme.")
    ],
    test: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Test on this file instead of on folds.")
    ] = None,
    folds: Annotated[
        str | None,
        typer.Option(metavar="N|all", help="Default: 10; all leaves out one group or row."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Of the folds. Default: 1.")] = None,
    metric: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Also report a plugin's metric.")
    ] = None,
    costs: CostsFile = None,
    predictions: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Write each row's prediction to this file.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Draw the confusion matrix: PNG, SVG or PDF.")
    ] = None,
    json: Json = False,
) -> None:
    """Measure one model, by cross-validation on Weka's folds or on a test file.

    Example: ordframe evaluate arff_samples/lev.arff --model frank-hall:reptree
    """
    import_scikit_learn()
    from ordframe.data.spreadsheet_text import write_csv
    from ordframe.evaluation import single
    from ordframe.evaluation.aims import metric_for
    from ordframe.evaluation.plugin import find_metric
    from ordframe.report import console
    from ordframe.report.evaluation import prediction_rows, show

    given = {"folds": None if folds is None else folds_from(folds), "seed": seed}
    dealing: dict[str, Any] = {key: each for key, each in given.items() if each is not None}
    if test and dealing:
        raise UsageError("--test replaces the folds. Leave out --folds and --seed, or --test.")
    for name in metric or ():
        find_metric(metric_for(name, costs))
    if predictions:
        check_csv(predictions, [file, test, costs])
    if plot:
        check_plot(plot, [file, test, costs])
    data, order = options.load(file), DETECT if options.detects_order else None
    with console.progress_bar("Evaluating") as progress:
        if test:
            held_out = options.load_held_out(test, data)
            result = single.evaluate(model, data, held_out, order=order, costs=costs)
        else:
            result = single.cross_validate(
                model, data, order=order, costs=costs, progress=progress, **dealing
            )
    if not (result.n_scored or predictions):
        raise DataError(
            f"No row of {test} has a class in the column {data.target.name!r}. "
            "Label some, or add --predictions FILE to get the predictions alone."
        )
    if predictions:  # Files come first, since a closed pipe ends the command at its output.
        write_csv(predictions, prediction_rows(result))
    if plot:
        from ordframe.report.plots import save_plot

        save_plot(result, plot)
    extra = {name: result.score(name) for name in metric or ()}
    if json:
        console.print_json(result.to_dict() | extra | {"probabilities": result.probabilities})
    else:
        show(result, result.scores() | extra)
