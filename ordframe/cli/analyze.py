"""The `analyze` command."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ordframe.cli.options import (
    DETECT,
    CostsFile,
    DataFile,
    DataOptions,
    Html,
    Json,
    Plot,
    as_item,
    folds_from,
    with_data_options,
)
from ordframe.cli.outputs import check_output, check_plot
from ordframe.errors import listing

if TYPE_CHECKING:
    from ordframe.analysis import Analysis, Settings, Standing
    from ordframe.data import Dataset


def _models(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Models")


@with_data_options
def analyze(
    file: DataFile,
    options: DataOptions,
    html: Html = None,
    plot: Plot = None,
    learner: Annotated[
        list[str] | None, _models("NAME", "One more learner, to try alone and under each wrapper.")
    ] = None,
    model: Annotated[list[str] | None, _models("SPEC", "One more model to rank.")] = None,
    metric: Annotated[
        str | None, _models("NAME", "What to rank by. Default: accuracy, or cost with --costs.")
    ] = None,
    costs: CostsFile = None,
    runs: Annotated[int, _models("N", "Cross-validations behind the ranking.")] = 1,
    folds: Annotated[str | None, _models("N|all", "In each run. Default: 10.")] = None,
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
        check_output(html, [file, costs])
    if plot:
        check_plot(plot, [file, costs])
    data = options.load(file)

    from ordframe.analysis.pipeline import Analyst
    from ordframe.analysis.warming import compiling_ahead
    from ordframe.report import analysis as report
    from ordframe.report import console

    # `load` has applied a listed order. Passing it on tells the analysis not to overrule it.
    order = DETECT if options.detects_order else data.classes if options.order else None
    dealing = None if folds is None else folds_from(folds)
    analyst = Analyst.of(
        data, order, learner or (), model or (), metric, runs, dealing, max_rows, seed, costs
    )
    # A closed pipe ends the command at its output, so files must be written before that.
    is_prompt = not json and (console.stdout.is_terminal or not (html or plot))
    with console.progress_bar("Looking for an order") as progress, compiling_ahead():
        survey = analyst.survey(progress)
    if is_prompt:
        report.show_survey(survey)
    with console.progress_bar("Comparing models") as progress:
        result = analyst.ranked(survey, progress)
    if is_prompt:
        report.show_ranking(result)
    with console.progress_bar("Testing the order") as progress:
        result = analyst.tested(result, progress)
    if html:
        from ordframe.report.html import save_page

        with console.progress_bar("Explaining the best model"):
            save_page(result, html, _repeating(file, options, result.settings, costs))
    if plot:
        from ordframe.report.plots import save_plot

        save_plot(result, plot)
    if json:
        console.print_json(result.to_dict())
        return
    if not is_prompt:
        report.show_survey(result)
        report.show_ranking(result)
    report.show_ending(result, _training(file, options, data, result, costs))


def _repeating(file: Path, options: DataOptions, settings: "Settings", costs: Path | None) -> str:
    """Return the command that repeats a run, even if the defaults change."""
    flags = asdict(settings)
    del flags["order"]  # The data options have it as the user typed it.
    flags["learner"], flags["model"] = flags.pop("learners"), flags.pop("models")
    return _command("analyze", file, options, flags | {"costs": costs})


def _training(
    file: Path, options: DataOptions, data: "Dataset", result: "Analysis", costs: Path | None
) -> dict[str, str]:
    """Return, under their titles, the commands that fit the best model to the same columns."""
    from ordframe.analysis.candidates import BASELINE
    from ordframe.evaluation.plugin import COST

    used = {each.name for each in data.without_row_ids().features}
    row_ids = [each.name for each in data.features if each.name not in used]
    order = {} if result.order_source == "declared" else {"order": options.order or DETECT}

    def command(best: "Standing", ignore: Sequence[str] = (), keep: Sequence[str] = ()) -> str:
        chosen = replace(
            options,
            ignore=[*(options.ignore or []), *map(as_item, [*row_ids, *ignore])] or None,
            keep=[*(options.keep or []), *map(as_item, keep)] or None,
        )
        is_by_cost = result.settings.metric == COST
        model = {"model": best.name, "costs": costs} if is_by_cost else {"model": best.model}
        return _command("train", file, chosen, order | model | {"out": "best.model"})

    suspects, fair, commands = result.suspect_columns, result.best_without_suspects, {}
    title = "To fit the best model to all rows, and save it"
    if fair and fair.name != BASELINE:
        commands[f"{title}, without {listing(suspects)}"] = command(fair, ignore=suspects)
    if result.beats_guessing:
        title += f", with {listing(suspects)}" if suspects else ""
        commands[title] = command(result.best, keep=suspects)
    return commands


def _command(name: str, file: Path, options: DataOptions, flags: dict[str, Any]) -> str:
    defaults = asdict(DataOptions())
    changed = {flag: value for flag, value in asdict(options).items() if value != defaults[flag]}
    words = ["ordframe", name, str(file)]
    for flag, value in (changed | flags).items():
        for each in value if isinstance(value, list) else [] if value is None else [value]:
            words += [f"--{flag.replace('_', '-')}", str(each)]
    return shlex.join(words)
