"""The `analyze` command."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ordframe.cli.options import DETECT, DataFile, DataOptions, Json, with_data_options
from ordframe.cli.outputs import check_output

if TYPE_CHECKING:
    from ordframe.analysis import Settings


def _models(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Models")


@with_data_options
def analyze(
    file: DataFile,
    options: DataOptions,
    html: Annotated[
        Path | None, typer.Option(metavar="REPORT", help="Write a self-contained HTML page.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Draw the result to a PNG, SVG or PDF file.")
    ] = None,
    learner: Annotated[
        list[str] | None, _models("NAME", "One more learner, to try alone and under each wrapper.")
    ] = None,
    model: Annotated[list[str] | None, _models("SPEC", "One more model to rank.")] = None,
    metric: Annotated[
        str, _models("NAME", "What to rank by; see `ordframe plugins`.")
    ] = "accuracy",
    runs: Annotated[int, _models("N", "Cross-validations behind the ranking.")] = 1,
    folds: Annotated[int | None, _models("N", "In each run. Default: 10.")] = None,
    max_rows: Annotated[
        int | None, _models("N", "Compare on a sample. Default: what takes minutes at most.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Of all random choices.")] = 1,
    json: Json = False,
) -> None:
    """Find whether the classes are ordered, and which model uses that order best.

    Example: ordframe analyze arff_samples/esl.arff --html report.html
    """
    for path in filter(None, [html, plot]):
        check_output(path, [file])
    if plot:
        from ordframe.report import plots

        plots.format_of(plot)
    data = options.load(file)

    from ordframe import analysis
    from ordframe.report import console
    from ordframe.report.analysis import show

    given_order = options.order and data.classes
    with console.progress_bar("Analyzing") as progress:
        result = analysis.analyze(
            data,
            order=DETECT if options.detects_order else given_order or None,
            learners=learner or (),
            models=model or (),
            metric=metric,
            runs=runs,
            folds=folds,
            max_rows=max_rows,
            seed=seed,
            progress=progress,
        )
    if json:
        console.print_json(result.to_dict())
    else:
        show(result)
    if html:
        from ordframe.report.html import save_page

        save_page(result, html, _command(file, options, result.settings))
    if plot:
        plots.save_plot(result, plot)


def _command(file: Path, options: DataOptions, settings: "Settings") -> str:
    """Return the command line that repeats a run, even if the models' defaults change."""
    flags = {
        name: value
        for name, value in asdict(options).items()
        if value != getattr(DataOptions, name)
    }
    flags |= {"learner": settings.learners, "model": settings.models}
    flags |= {
        name: getattr(settings, name) for name in ("metric", "runs", "folds", "max_rows", "seed")
    }
    words = ["ordframe", "analyze", str(file)]
    for name, value in flags.items():
        for each in value if isinstance(value, list) else [value]:
            words += [f"--{name.replace('_', '-')}", str(each)]
    return shlex.join(words)
