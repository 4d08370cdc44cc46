"""The commands that make and use a model file: `train` and `predict`."""

from pathlib import Path
from typing import Annotated

import typer

from ordframe.cli.options import (
    DETECT,
    DataFile,
    DataOptions,
    Json,
    TableOptions,
    with_data_options,
)
from ordframe.cli.outputs import check_csv, check_output


@with_data_options
def train(
    file: DataFile,
    options: DataOptions,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.")],
    model: Annotated[
        str, typer.Option(metavar="SPEC", help="LEARNER, WRAPPER:LEARNER or a Weka scheme.")
    ] = "auto",
    json: Json = False,
) -> None:
    """Fit a model to all rows, and save it for `ordframe predict`.

    Example: ordframe train arff_samples/mixed.arff --model frank-hall:reptree --out rating.model
    """
    from ordframe import persistence
    from ordframe.evaluation.study import build
    from ordframe.learner import layers
    from ordframe.report import console
    from ordframe.report.model_files import show_saved

    check_output(out, [file])
    learner = build(model, DETECT if options.detects_order else None)
    data = options.load(file)
    with console.progress_bar("Training"):
        learner.fit(data)
    persistence.save(learner, out)
    notes = data.notes
    if any(layer.keeps_rows for layer in layers(learner)):
        notes.append("The model file holds the training rows. Share it only as you would the data.")
    saved = {**persistence.summary(learner), "out": str(out), "notes": notes}
    if json:
        console.print_json(saved)
    else:
        show_saved(saved)


@with_data_options
def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `ordframe train`.")],
    file: DataFile,
    options: TableOptions,
    out: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Write to this file instead of printing.")
    ] = None,
    json: Json = False,
) -> None:
    """Apply a saved model to new rows, whose columns and labels are matched by name.

    Example: ordframe predict rating.model arff_samples/mixed.arff --out predictions.csv
    """
    from ordframe import persistence
    from ordframe.data.spreadsheet_text import write_csv
    from ordframe.evaluation.single import apply_model
    from ordframe.report import console
    from ordframe.report.model_files import (
        predicted_rows,
        predicted_values,
        show_notes,
        show_predictions,
    )

    if out:
        check_csv(out, [model, file])
    fitted = persistence.load(model)
    data = options.read(file, expected=fitted.features_)
    with console.progress_bar("Predicting"):
        result = apply_model(fitted, data, labelled=False)
    show_notes(result.notes)
    if out:
        write_csv(out, predicted_rows(result))
    if json:
        console.print_json(predicted_values(result))
    elif not out:
        show_predictions(result)
