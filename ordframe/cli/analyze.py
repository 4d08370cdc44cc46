"""The `analyze` command."""

import shlex
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ordframe.cli.options import DETECT, DataFile, DataOptions, Json, as_item, with_data_options
from ordframe.cli.outputs import check_output, check_plot

if TYPE_CHECKING:
    from ordframe.analysis import Analysis, Settings
    from ordframe.data import Dataset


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
    if html:
        check_output(html, [file])
    if plot:
        check_plot(plot, [file])
    data = options.load(file)

    from ordframe import analysis
    from ordframe.report import console
    from ordframe.report.analysis import show

    # `load` has applied a listed order. Passing it on tells the analysis not to overrule it.
    order = DETECT if options.detects_order else data.classes if options.order else None
    with console.progress_bar("Analyzing") as progress:
        result = analysis.analyze(
            data,
            order=order,
            learners=learner or (),
            models=model or (),
            metric=metric,
            runs=runs,
            folds=folds,
            max_rows=max_rows,
            seed=seed,
            progress=progress,
        )
    if html:  # Files come first, since a closed pipe ends the command at its output.
        from ordframe.report.html import save_page

        save_page(result, html, _repeating(file, options, result.settings))
    if plot:
        from ordframe.report.plots import save_plot

        save_plot(result, plot)
    if json:
        console.print_json(result.to_dict())
    else:
        show(result, _training(file, options, data, result))


def _repeating(file: Path, options: DataOptions, settings: "Settings") -> str:
    """Return the command that repeats a run, even if the defaults change."""
    flags = asdict(settings)
    del flags["order"]  # The data options have it as the user typed it.
    flags["learner"], flags["model"] = flags.pop("learners"), flags.pop("models")
    return _command("analyze", file, options, flags)


def _training(file: Path, options: DataOptions, data: "Dataset", result: "Analysis") -> str:
    """Return the command that fits the best model to all rows, and to the same columns."""
    used = {each.name for each in data.without_row_ids().features}
    if others := [each.name for each in data.features if each.name not in used]:
        options = replace(options, ignore=[*(options.ignore or []), *map(as_item, others)])
    order = {} if result.order_source == "declared" else {"order": options.order or DETECT}
    return _command(
        "train", file, options, order | {"model": result.best.model, "out": "best.model"}
    )


def _command(name: str, file: Path, options: DataOptions, flags: dict[str, Any]) -> str:
    defaults = asdict(DataOptions())
    changed = {flag: value for flag, value in asdict(options).items() if value != defaults[flag]}
    words = ["ordframe", name, str(file)]
    for flag, value in (changed | flags).items():
        for each in value if isinstance(value, list) else [value]:
            words += [f"--{flag.replace('_', '-')}", str(each)]
    return shlex.join(words)
