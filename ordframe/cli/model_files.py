"""The commands that make and use a model file: `train` and `predict`."""

from pathlib import Path
from typing import Annotated

import typer

from ordframe.cli.options import (
    DETECT,
    CostsFile,
    DataFile,
    DataOptions,
    Json,
    TableOptions,
    all_items,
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
    costs: CostsFile = None,
    json: Json = False,
) -> None:
    """Fit a model to all rows, and save it for `ordframe predict`.

    Example: ordframe train arff_samples/mixed.arff --model frank-hall:reptree --out rating.model
    """
    from ordframe import persistence
    from ordframe.evaluation.aims import Aim
    from ordframe.evaluation.study import build
    from ordframe.learner import layers
    from ordframe.report import console
    from ordframe.report.model_files import show_saved
    from ordframe.runtime.source_files import IN_FILE

    check_output(out, [file, costs])
    order = DETECT if options.detects_order else None
    learner = build(model, order)
    data = options.load(file)
    notes = data.notes
    if costs:
        aim = Aim.of(None, costs, data.coded_classes())
        learner = build(aim.spec_for(model), order)
        notes += aim.notes
    with console.progress_bar("Training"):
        learner.fit(data)
    persistence.save(learner, out)
    if any(layer.keeps_rows for layer in layers(learner)):
        notes.append("The model file holds the training rows. Share it only as you would the data.")
    if IN_FILE.search(model):
        notes.append("The model file holds no code. Give `predict` each .py file with --plugin.")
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
    carry: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Columns to copy into the output, such as an ID."),
    ] = None,
    plugin: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE.py", help="Run this file, which defines a part of the model."),
    ] = None,
    json: Json = False,
) -> None:
    """Apply a saved model to new rows, whose columns and labels are matched by name.

    Example: ordframe predict rating.model arff_samples/mixed.arff --out predictions.csv
    """
    from ordframe import persistence
    from ordframe.data.spreadsheet_text import write_csv
    from ordframe.evaluation.single import apply_model
    from ordframe.evaluation.strange_rows import StrangeRows
    from ordframe.report import console
    from ordframe.report.model_files import (
        carried_columns,
        predicted_rows,
        predicted_values,
        show_notes,
        show_predictions,
    )
    from ordframe.runtime.source_files import import_file

    if out:
        check_csv(out, [model, file])
    for source in plugin or ():
        import_file(source)
    fitted = persistence.load(model)
    data = options.read(file, expected=fitted.features_)
    carried = carried_columns(data, all_items(carry))
    with console.progress_bar("Predicting"):
        rows = data.aligned_to(fitted.features_, fitted.target_, labelled=False)
        result, strange = apply_model(fitted, rows), StrangeRows.of(fitted, rows.X)
    show_notes([*result.notes, *strange.notes])
    if out:
        write_csv(out, predicted_rows(result, carried))
    if json:
        console.print_json(predicted_values(result, carried, strange))
    elif not out:
        show_predictions(predicted_rows(result, carried))
