"""`ordframe train`."""

from pathlib import Path
from typing import Annotated

import typer

from ordframe.cli.options import DETECT, DataFile, DataOptions, Json, with_data_options
from ordframe.cli.outputs import check_output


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
    from ordframe.evaluation.task import build
    from ordframe.report import console
    from ordframe.report.model_files import show_saved

    check_output(out, [file])
    learner = build(model, DETECT if options.detects_order else None)
    data = options.load(file)
    with console.progress_bar("Training"):
        learner.fit(data)
    persistence.save(learner, out)
    saved = {**persistence.summary(learner), "out": str(out), "notes": data.notes}
    if json:
        console.print_json(saved)
    else:
        show_saved(saved)
